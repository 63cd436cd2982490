import pytest

from playground.cluster.cluster import Cluster
from playground.course.format.spec import Goal
from playground.course.goals.check import check_goal
from playground.course.running.start import run_command
from playground.sandbox.sandbox import Sandbox

SCENE = """
kubectl taint node node02 gpu=true:NoSchedule
kubectl create deployment web --image=nginx --replicas=2
kubectl create deployment none --image=nginx --replicas=0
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
    "a missing object": ({"kind": "Pod", "name": "nope"}, "Pod `nope` does not exist"),
    "another namespace": (DB | {"namespace": "kube-system"}, "Pod `kube-system/db` does not exist"),
    "too few": (WEB_PODS | {"count": 3}, "Pods that match `app=web`: 2 instead of 3"),
    "too many": (WEB_PODS | {"count": 1}, "Pods that match `app=web`: 2 instead of 1"),
    "an object that should be gone": (DB | {"count": 0}, "Pod `db` still exists"),
    "a terminating pod counts as gone": ({"kind": "Pod", "name": "leaving", "count": 0}, ""),
    "one pod of many in another state": ({"kind": "Pod", "status": "Running"}, "Pod `stuck` has the status Pending"),
    "a pod on another node": (DB | {"nodes": "node02"}, "Pod `db` is on `node01`"),
    "a pod on no node": ({"kind": "Pod", "name": "stuck", "nodes": "node02"}, "Pod `stuck` has the status Pending"),
    "a pod away from its neighbour": (
        {"kind": "Pod", "name": "far", "beside": "app=db"},
        "Pod `far` is on `node02`, where no pod matches `app=db`",
    ),
    "waiting together is not being beside": (
        {"kind": "Pod", "name": "stuck", "beside": "run=stuck"},
        "Pod `stuck` has the status Pending",
    ),
    "a label with another value": (DB | {"labels": "tier=front"}, "Pod `db` has the label `tier=back`"),
    "a missing label": (DB | {"labels": "app=db,debug"}, "Pod `db` has no label `debug`"),
    "an unwanted label": (DB | {"labels": "!tier"}, "Pod `db` has the label `tier=back`"),
    "an annotation": (WEB | {"annotations": {"owner": "muzzi"}}, ""),
    "another annotation": (
        WEB | {"annotations": {"owner": "babo"}},
        "Deployment `web` has the annotation `owner: muzzi`",
    ),
    "a number in a field": (WEB | {"fields": {".status.readyReplicas": "2"}}, ""),
    "another value in a field": (
        DB | {"fields": {".spec.containers[0].image": "nginx"}},
        "Pod `db` has `image: redis`",
    ),
    "an index past the end": (DB | {"fields": {".spec.containers[1].image": "nginx"}}, "Pod `db` does not set `image`"),
    "a bare pod": (DB | {"owner": "none"}, ""),
    "a missing item": (
        DB | {"fields": {'.spec.tolerations[?(@.key=="gpu")].key': "gpu"}},
        "Pod `db` does not set `tolerations[gpu]`",
    ),
    "an item's field": (
        DB | {"fields": {'.status.conditions[?(@.type=="Ready")].status': "False"}},
        "Pod `db` has `conditions[Ready].status: True`",
    ),
    "a key with a dot": (DB | {"fields": {r".metadata.annotations.a\.io/b": "c"}}, "Pod `db` does not set `a.io/b`"),
    "a missing owner": (DB | {"owner": "ReplicaSet"}, "Pod `db` has no owner"),
    "a taint with parts left out": (GPU_NODE | {"taints": ["gpu", "gpu:NoSchedule", "gpu=true"]}, ""),
    "a taint with another effect": (
        GPU_NODE | {"taints": "gpu:NoExecute"},
        "Node `node02` has the taint `gpu=true:NoSchedule`",
    ),
    "a missing taint": (GPU_NODE | {"taints": "disk:NoSchedule"}, "Node `node02` has no taint `disk`"),
    "an unwanted taint": (GPU_NODE | {"no_taints": "gpu"}, "Node `node02` has the taint `gpu=true:NoSchedule`"),
    "exactly the allowed nodes": (WEB | {"allowed_nodes": "node01"}, ""),
    "a node too many": (WEB | {"allowed_nodes": "node02"}, "the pods of Deployment `web` can also run on `node01`"),
    "a node too few": (
        WEB | {"allowed_nodes": ["node01", "node02"]},
        "the pods of Deployment `web` cannot run on every node that is meant for them",
    ),
    "too few ready": (
        WEB | {"fields": {".status.readyReplicas": "3"}},
        "ready pods of Deployment `web`: 2 instead of 3",
    ),
    "a count that is left out at 0": (
        {"kind": "Deployment", "name": "none", "fields": {".status.readyReplicas": "1"}},
        "ready pods of Deployment `none`: 0 instead of 1",
    ),
    "a field that says little alone": (
        DB | {"fields": {".spec.containers[0].resources.limits.cpu": "1"}},
        "Pod `db` does not set `limits.cpu`",
    ),
    "nothing that matches": ({"kind": "NetworkPolicy", "selector": "a=b"}, "no NetworkPolicies match `a=b`"),
    "a name without the labels": (DB | {"selector": "app=web"}, "Pod `db` does not match `app=web`"),
    "enough that are ready": ({"kind": "Pod", "ready": True, "at_least": 4}, ""),
    "too few that are ready": ({"kind": "Pod", "ready": True, "at_least": 5}, "Pod `stuck` has the status Pending"),
    "too few at all": (WEB_PODS | {"at_least": 3}, "Pods that match `app=web`: 2 instead of 3"),
    "none of nothing": ({"kind": "Secret", "at_most": 0}, ""),
    "one too many": ({"kind": "Pod", "status": "Pending", "at_most": 0}, "Pod `stuck` is not as the task asks"),
    "the newest of too many": ({"kind": "Pod", "count": 1, "nodes": "node01"}, "Pod `far` is on `node02`"),
    "a node with any taint": (GPU_NODE | {"no_taints": "*"}, "Node `node02` has the taint `gpu=true:NoSchedule`"),
    "no restart": (DB | {"restarted": True}, "Pod `db` has not been restarted"),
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
