import pytest

from playground.cluster.cluster import Cluster
from playground.course.goals import check_goal
from playground.course.spec import Goal
from playground.course.start import run_command
from playground.sandbox.sandbox import Sandbox

SCENE = """
kubectl taint node node02 gpu=true:NoSchedule
kubectl create deployment web --image=nginx --replicas=2
kubectl annotate deployment web owner=muzzi
kubectl run db --image=redis -l app=db,tier=back
kubectl run stuck --image=nginx --overrides='{"spec": {"nodeSelector": {"disk": "ssd"}}}'
kubectl run far --image=nginx --overrides='{"spec": {"nodeName": "node02"}}'
kubectl run leaving --image=nginx
sleep 5
kubectl delete pod leaving --wait=false
"""
WEB_PODS = {"kind": "Pod", "selector": "app=web"}
WEB = {"kind": "Deployment", "name": "web"}
DB = {"kind": "Pod", "name": "db"}
GPU_NODE = {"kind": "Node", "name": "node02"}

CASES = {
    "pods that meet every condition": (
        WEB_PODS | {"count": 2, "status": "Running", "nodes": "node01", "beside": "app=db", "owner": "ReplicaSet"},
        "",
    ),
    "a missing object": ({"kind": "Pod", "name": "nope"}, "not found"),
    "another namespace": (DB | {"namespace": "kube-system"}, "not found"),
    "too few": (WEB_PODS | {"count": 3}, "2 of 3"),
    "too many": (WEB_PODS | {"count": 1}, "2 instead of 1"),
    "an object that should be gone": (DB | {"count": 0}, "still there"),
    "a terminating pod counts as gone": ({"kind": "Pod", "name": "leaving", "count": 0}, ""),
    "one pod of many in another state": ({"kind": "Pod", "status": "Running"}, "Pending"),
    "a pod on another node": (DB | {"nodes": "node02"}, "on node01"),
    "a pod on no node": ({"kind": "Pod", "name": "stuck", "nodes": "node02"}, "Pending"),
    "a pod away from its neighbour": ({"kind": "Pod", "name": "far", "beside": "app=db"}, "on node02"),
    "waiting together is not being beside": ({"kind": "Pod", "name": "stuck", "beside": "run=stuck"}, "Pending"),
    "a label with another value": (DB | {"labels": "tier=front"}, "has tier=back"),
    "a missing label": (DB | {"labels": "app=db,debug"}, "lacks debug"),
    "an unwanted label": (DB | {"labels": "!tier"}, "has tier=back"),
    "an annotation": (WEB | {"annotations": {"owner": "muzzi"}}, ""),
    "another annotation": (WEB | {"annotations": {"owner": "babo"}}, "has owner=muzzi"),
    "a number in a field": (WEB | {"fields": {".status.readyReplicas": "2"}}, ""),
    "another value in a field": (DB | {"fields": {".spec.containers[0].image": "nginx"}}, "has image=redis"),
    "an index past the end": (DB | {"fields": {".spec.containers[1].image": "nginx"}}, "lacks image"),
    "a bare pod": (DB | {"owner": "none"}, ""),
    "a missing item": (DB | {"fields": {'.spec.tolerations[?(@.key=="gpu")].key': "gpu"}}, "lacks tolerations[gpu]"),
    "an item's field": (
        DB | {"fields": {'.status.conditions[?(@.type=="Ready")].status': "False"}},
        "has conditions[Ready].status=True",
    ),
    "a key with a dot": (DB | {"fields": {r".metadata.annotations.a\.io/b": "c"}}, "lacks a.io/b"),
    "a missing owner": (DB | {"owner": "ReplicaSet"}, "lacks ReplicaSet"),
    "a taint with parts left out": (GPU_NODE | {"taints": ["gpu", "gpu:NoSchedule", "gpu=true"]}, ""),
    "a taint with another effect": (GPU_NODE | {"taints": "gpu:NoExecute"}, "has gpu=true:NoSchedule"),
    "a missing taint": (GPU_NODE | {"taints": "disk:NoSchedule"}, "lacks disk:NoSchedule"),
    "an unwanted taint": (GPU_NODE | {"no_taints": "gpu"}, "has gpu=true:NoSchedule"),
    "exactly the allowed nodes": (WEB | {"allowed_nodes": "node01"}, ""),
    "a node too many": (WEB | {"allowed_nodes": "node02"}, "can also run on node01"),
    "a node too few": (WEB | {"allowed_nodes": ["node01", "node02"]}, "cannot run on node02"),
}


@pytest.fixture(scope="module")
def cluster():
    sandbox = Sandbox.new(Cluster.new())
    for line in SCENE.strip().splitlines():
        run_command(sandbox, line, "scene")
    return sandbox.cluster


@pytest.mark.parametrize(("goal", "found"), CASES.values(), ids=CASES)
def test_a_goal_says_what_it_found(cluster, goal, found):
    verdict = check_goal(Goal(id="goal", **goal), cluster)
    assert (verdict.met, verdict.found % verdict.values) == (not found, found)
