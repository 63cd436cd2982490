import re
from collections import Counter

import pytest

from playground.cluster.controllers.template_hash import template_hash
from playground.limits import Limits
from playground.machinery.objects import clone, has_condition, is_terminating, name_of


def test_a_template_hash_has_the_real_shape():
    hashes = {template_hash({"image": str(number)}, 0) for number in range(3000)}
    assert len(hashes) == 3000
    assert all(re.fullmatch("[4-9bcdf]{8,10}", each) for each in hashes)


def test_pods_are_available_only_after_min_ready_seconds(world):
    world.workload("ReplicaSet", replicas=2, minReadySeconds=10)
    world.wait(10)
    status = world.get("ReplicaSet", "web")["status"]
    assert (status["readyReplicas"], status.get("availableReplicas")) == (2, None)
    world.wait(1)
    assert world.get("ReplicaSet", "web")["status"]["availableReplicas"] == 2


def costing(cost):
    return {"metadata": {"annotations": {"controller.kubernetes.io/pod-deletion-cost": cost}}}


@pytest.mark.parametrize(
    ("kept", "deleted"),
    [
        pytest.param({"image": "nosuch"}, {"nodeSelector": {"no": "node"}}, id="an unscheduled pod goes first"),
        pytest.param(costing("-5"), {"image": "nosuch"}, id="a pending pod goes before a cheap one"),
        pytest.param(costing("1"), {}, id="a cheap pod goes before a costly one"),
    ],
)
def test_scaling_down_ranks_pods(world, kept, deleted):
    for name, options in (("deleted", deleted), ("kept", kept)):
        world.pod(name, **options)
        world.patch("Pod", name, metadata={"labels": {"app": "web"}})
        world.wait(100)
    world.workload("ReplicaSet", replicas=1)
    world.wait(2)
    assert list(map(name_of, world.all("Pod"))) == ["kept"]


def test_scaling_down_takes_the_newest_pod_when_all_else_is_equal(world):
    world.workload("ReplicaSet", replicas=4)
    world.wait(100)
    before = world.all("Pod")
    for replicas in (5, 4):
        world.patch("ReplicaSet", "web", spec={"replicas": replicas})
        world.wait(3)
    assert world.all("Pod") == before


def test_scaling_a_deployment_down_thins_out_the_most_crowded_node(world):
    world.patch("Node", "node02", spec={"unschedulable": True})
    world.workload("Deployment", replicas=2)
    world.wait(100)
    world.patch("Node", "node02", spec={"unschedulable": False})
    for replicas in (3, 2):
        world.patch("Deployment", "web", spec={"replicas": replicas})
        world.wait(3)
    assert sorted(pod["spec"]["nodeName"] for pod in world.all("Pod")) == ["node01", "node02"]


def test_a_million_replicas_stop_at_the_limit_rest_and_resume_when_there_is_room(make_world):
    world = make_world(limits=Limits(pods=10))
    world.pod()
    world.workload("Deployment", replicas=1_000_000)
    assert len(world.all("Pod")) == 10
    assert world.condition("Deployment", "web", "ReplicaFailure") == ("True", "FailedCreate")
    world.wait(3600)
    revision = world.cluster.store.revision
    world.wait(3600)
    assert world.cluster.store.revision - revision <= 4
    world.delete("Pod", "solo", grace_seconds=0)
    assert world.get("Deployment", "web")["status"]["replicas"] == 10
    world.patch("Deployment", "web", spec={"replicas": 3})
    world.wait(2)
    assert world.condition("Deployment", "web", "ReplicaFailure") is None
    assert world.cluster.next_due_ms() is None


def test_a_deployment_without_room_for_its_replica_set_says_so_and_resumes(make_world):
    world = make_world(limits=Limits(objects=make_world().cluster.store.count() + 2))
    world.pod()
    world.workload("Deployment", replicas=0)
    assert world.condition("Deployment", "web", "Progressing") == ("False", "ReplicaSetCreateError")
    world.delete("Pod", "solo", grace_seconds=0)
    assert world.condition("Deployment", "web", "Progressing") == ("True", "NewReplicaSetAvailable")


@pytest.mark.parametrize(
    ("strategy", "most", "least_ready"),
    [
        pytest.param({}, 13, 8, id="a quarter each way by default"),
        pytest.param({"rollingUpdate": {"maxSurge": 0, "maxUnavailable": 1}}, 10, 9, id="no surge"),
        pytest.param({"rollingUpdate": {"maxSurge": 2, "maxUnavailable": 0}}, 12, 10, id="none unavailable"),
        pytest.param({"rollingUpdate": {"maxSurge": 0, "maxUnavailable": "1%"}}, 10, 9, id="rounding leaves room"),
        pytest.param({"type": "Recreate"}, 10, 0, id="all at once"),
    ],
)
def test_a_rollout_keeps_within_its_bounds(world, strategy, most, least_ready):
    world.workload("Deployment", replicas=10, strategy=strategy)
    world.wait(2)
    seen = []

    def look(change):
        active = [pod for pod in world.all("Pod") if not is_terminating(pod)]
        seen.append((len(active), sum(has_condition(pod, "Ready") for pod in active)))

    world.cluster.store.watchers.append(look)
    world.set_image("Deployment", "httpd")
    world.wait(30)
    assert (max(total for total, _ in seen), min(ready for _, ready in seen)) == (most, least_ready)
    assert [pod["spec"]["containers"][0]["image"] for pod in world.all("Pod")] == ["httpd"] * 10


def test_recreate_waits_until_the_old_pods_are_gone(world):
    world.workload("Deployment", replicas=2, strategy={"type": "Recreate"})
    world.wait(2)
    world.set_image("Deployment", "httpd")
    assert world.statuses() == ["Terminating"] * 2
    world.wait(1)
    assert world.statuses() == ["ContainerCreating"] * 2


def test_a_stuck_rollout_times_out_after_ten_minutes(world):
    world.workload("Deployment", image="nosuch")
    world.wait(600)
    assert world.condition("Deployment", "web", "Progressing") == ("True", "ReplicaSetUpdated")
    world.wait(1)
    assert world.condition("Deployment", "web", "Progressing") == ("False", "ProgressDeadlineExceeded")
    assert world.cluster.next_due_ms() is None


def test_a_taken_name_gives_another_hash(world):
    world.workload("Deployment")
    (replica_set,) = world.all("ReplicaSet")
    template = clone(replica_set["spec"]["template"])
    template["spec"]["containers"][0]["image"] = "httpd"
    world.patch("ReplicaSet", name_of(replica_set), spec={"template": template})
    assert world.get("Deployment", "web")["status"]["collisionCount"] == 1
    assert len(world.all("ReplicaSet")) == 2


def test_a_replica_set_on_a_tainted_node_does_not_spin(world):
    world.patch("Node", "node01", spec={"taints": [{"key": "out", "effect": "NoExecute"}]})
    world.workload("ReplicaSet", pod={"nodeName": "node01"})
    world.wait(10)
    assert 1 < len(world.all("Pod")) <= 3


def test_a_daemon_set_follows_nodes_that_join_and_leave(world):
    world.workload("DaemonSet")
    world.fault("add_node", "node03")
    world.delete("Node", "node01")
    world.wait(61)
    assert sorted(pod["spec"]["nodeName"] for pod in world.all("Pod")) == ["node02", "node03"]
    assert world.get("DaemonSet", "web")["status"]["numberReady"] == 2


def test_a_daemon_set_replaces_a_failed_pod(world):
    world.workload("DaemonSet")
    world.wait(2)
    pod = world.all("Pod")[0]
    world.api.update_status(pod, pod["status"] | {"phase": "Failed"})
    world.wait(2)
    assert "FailedDaemonPod" in world.reasons("web")
    assert world.statuses() == ["Running"] * 2


def test_owners_in_a_circle_can_be_deleted_in_the_foreground(world):
    world.pod("a")
    world.pod("b")
    for name, owner in ("ab", "ba"):
        uid = world.get("Pod", owner)["metadata"]["uid"]
        reference = {"apiVersion": "v1", "kind": "Pod", "name": owner, "uid": uid, "blockOwnerDeletion": True}
        world.patch("Pod", name, metadata={"ownerReferences": [reference]})
    world.delete("Pod", "a", propagation="Foreground")
    world.wait(3)
    assert world.all("Pod") == []


def test_replacing_one_pod_does_not_read_all_the_others(world, monkeypatch):
    world.workload("Deployment", replicas=60)
    budget = {"minAvailable": "50%", "selector": {"matchLabels": {"app": "web"}}}
    world.create({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": "b"}, "spec": budget})
    world.wait(2)
    victim, calls = name_of(world.all("Pod")[0]), Counter()

    def counting(pod, condition_type):
        calls[name_of(pod)] += 1
        return has_condition(pod, condition_type)

    for module in ("replica_set", "disruption"):
        monkeypatch.setattr(f"playground.cluster.controllers.{module}.has_condition", counting)
    world.delete("Pod", victim)
    world.wait(2)
    assert len(calls) == 2
    assert world.get("PodDisruptionBudget", "b")["status"]["disruptionsAllowed"] == 30


def test_counts_and_annotations_at_the_apis_limits_break_nothing(make_world):
    world = make_world(limits=Limits(pods=5))
    world.workload("Deployment", replicas=2**31 - 1)
    world.set_image("Deployment", "httpd")
    world.patch("Deployment", "web", metadata={"annotations": {"a": "x" * (256 * 1024 - 50)}})
    world.wait(10)
    assert world.get("Deployment", "web")["status"]["unavailableReplicas"] == 2**31 - 1


@pytest.mark.parametrize(
    ("kind", "label"),
    [
        ("Deployment", "pod-template-hash"),
        ("DaemonSet", "controller-revision-hash"),
        ("DaemonSet", "pod-template-generation"),
    ],
)
def test_a_selector_on_the_controllers_own_label_gets_a_warning_and_no_endless_loop(world, kind, label):
    labels = {label: "copied"}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "nginx"}]}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    world.create({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web"}, "spec": spec})
    assert world.all("Pod") == []
    assert world.all("Event")[-1]["message"].endswith("not simulated here")
