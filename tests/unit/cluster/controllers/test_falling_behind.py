"""With no time to compute, all work but the first piece is put off. Saving and loading then must lose none of it."""

import pytest

from playground.cluster.cluster import Cluster
from playground.limits import Limits

SERVICE = {
    "kind": "Service",
    "metadata": {"name": "web"},
    "spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]},
}


@pytest.fixture
def world(make_world):
    return make_world(limits=Limits(compute_seconds=0))


def reload_and_wait(world):
    world.cluster = Cluster.load(*world.cluster.dump())
    world.wait(5)


def test_new_pods_are_still_scheduled(world):
    world.workload("ReplicaSet", replicas=3)
    while not world.all("Pod"):
        world.wait(0.001)
    reload_and_wait(world)
    assert world.statuses() == ["Running"] * 3


def test_a_waiting_pod_still_gets_the_room_that_was_freed(world):
    for name in ("first", "second"):
        requests = {"containers": [{"name": "main", "image": "nginx", "resources": {"requests": {"cpu": "2"}}}]}
        spec = requests | {"nodeSelector": {"kubernetes.io/hostname": "node01"}}
        world.create({"kind": "Pod", "metadata": {"name": name}, "spec": spec})
        world.wait(5)
    assert world.statuses() == ["Pending", "Running"]
    world.delete("Pod", "first")
    while len(world.all("Pod")) > 1:
        world.wait(0.001)
    reload_and_wait(world)
    assert world.statuses() == ["Running"]


def test_deleted_services_are_still_seen_to(world):
    world.create(SERVICE)
    world.wait(1)
    world.api.create({"kind": "Namespace", "metadata": {"name": "ahead-in-the-queue"}})
    for name in ("web", "kubernetes"):
        world.api.delete("Service", "default", name)
    reload_and_wait(world)
    assert world.api.find("Service", "default", "kubernetes")
    assert not world.api.find("Endpoints", "default", "web")
