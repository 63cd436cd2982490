import pytest

from playground.cluster.kinds import BUILT_IN
from playground.limits import Limits
from playground.machinery.decoding import normalize


def expose(world, name="web", **spec):
    spec = {"selector": {"app": "web"}, "ports": [{"port": 80}]} | spec
    world.create({"kind": "Service", "metadata": {"name": name}, "spec": spec})


def sizes(world):
    return sorted(len(each["endpoints"] or ()) for each in world.all("EndpointSlice"))


def test_slices_hold_a_hundred_and_a_change_touches_one_of_them(world):
    world.workload("ReplicaSet", replicas=130)
    world.wait(5)
    expose(world)
    assert sizes(world) == [30, 100]
    before = world.all("EndpointSlice")
    world.patch("ReplicaSet", "web", spec={"replicas": 131})
    world.wait(5)
    assert sizes(world) == [31, 100]
    assert sum(each in before for each in world.all("EndpointSlice")) == 1
    assert len(world.get("Endpoints", "web")["subsets"][0]["addresses"]) == 131
    world.patch("ReplicaSet", "web", spec={"replicas": 0})
    world.wait(5)
    assert sizes(world) == [0]


def test_what_the_controllers_store_is_normalized_and_survives_saving(make_world):
    worlds = make_world(), make_world()
    for world in worlds:
        world.workload("Deployment", replicas=3)
        expose(world, trafficDistribution="PreferSameNode")
        world.wait(5)
    worlds[1].cluster = worlds[1].cluster.copy()
    for world in worlds:
        world.set_image("Deployment", "nosuch")
        world.patch("Node", "node01", metadata={"labels": {"topology.kubernetes.io/zone": "a"}})
        world.wait(5)
    stored = [[*world.all("Endpoints"), *world.all("EndpointSlice")] for world in worlds]
    assert stored[0] == stored[1]
    assert [normalize(BUILT_IN.get(each["kind"]).schema, each) for each in stored[0]] == stored[0]


def test_the_pods_of_a_silent_node_stop_being_ready_endpoints(world):
    world.pod(metadata={"labels": {"app": "web"}}, nodeName="node01")
    expose(world)
    world.wait(5)
    world.fault("stop_node", "node01")
    world.wait(60)
    assert list(world.get("Endpoints", "web")["subsets"][0]) == ["notReadyAddresses", "ports"]


@pytest.mark.parametrize("kind", ["Service", "Endpoints"])
def test_a_foreground_deletion_ends(world, kind):
    expose(world, selector={"app": "web"} if kind == "Service" else None)
    if kind == "Endpoints":
        world.create({"kind": kind, "metadata": {"name": "web"}, "subsets": [{"addresses": [{"ip": "192.0.2.1"}]}]})
    assert len(sizes(world)) == 1
    world.delete(kind, "web", propagation="Foreground")
    assert world.all("EndpointSlice") == world.all("Endpoints") == []


def test_a_full_cluster_gets_its_endpoints_once_there_is_room(make_world):
    world = make_world(limits=Limits(objects=make_world().api.store.count() + 3))
    world.pod("a")
    world.pod("b")
    expose(world)
    assert sizes(world) == []
    world.delete("Pod", "a", grace_seconds=0)
    world.delete("Pod", "b", grace_seconds=0)
    assert sizes(world) == [0]


@pytest.mark.parametrize("kind", ["Service", "Endpoints", "EndpointSlice"])
def test_what_leads_to_the_api_server_comes_back_after_deletion(make_world, kind):
    world = make_world(system_pods=True)
    before = world.get(kind, "kubernetes")
    world.delete(kind, "kubernetes")
    assert world.get(kind, "kubernetes")["metadata"]["uid"] != before["metadata"]["uid"]
    assert world.get("Endpoints", "kubernetes")["subsets"][0]["ports"][0]["port"] == 6443
