import pytest

from playground.limits import Limits
from playground.machinery.clock import parse_timestamp
from playground.machinery.core.pod_resources import pod_requests
from playground.machinery.errors import AlreadyExists, BadRequest, Forbidden, Invalid, NotFound
from playground.machinery.objects import name_of, uid_of

UNREACHABLE = ["unreachable:NoSchedule", "unreachable:NoExecute"]
BY_HAND = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "hand"}}


def test_a_pod_takes_a_second_to_start_and_a_second_to_go(world):
    world.pod()
    world.wait(0.9)
    assert world.statuses() == ["ContainerCreating"]
    world.wait(0.2)
    assert world.statuses() == ["Running"]
    world.delete("Pod", "solo")
    world.wait(0.9)
    assert world.statuses() == ["Terminating"]
    world.wait(0.1)
    assert world.statuses() == []


def test_mending_an_image_starts_the_pod_at_the_same_address(world):
    world.pod(image="nosuch")
    world.wait(2)
    address = world.get("Pod", "solo")["status"]["podIP"]
    assert world.statuses() == ["ImagePullBackOff"]
    world.patch("Pod", "solo", spec={"containers": [{"name": "main", "image": "nginx"}]})
    world.wait(2)
    assert world.statuses() == ["Running"]
    assert world.get("Pod", "solo")["status"]["podIP"] == address


def test_heartbeats_are_fresh_without_any_timer_or_write(make_world):
    world = make_world(system_pods=True)
    assert world.cluster.next_due_ms() is None
    before = world.cluster.revision
    world.wait(4000)
    lease = world.cluster.client().get("Lease", "kube-node-lease", "node01")
    heartbeat = world.get("Node", "node01")["status"]["conditions"][0]["lastHeartbeatTime"]
    assert 0 <= world.cluster.now_ms - parse_timestamp(lease["spec"]["renewTime"]) < 10_000
    assert 0 <= world.cluster.now_ms - parse_timestamp(heartbeat) < 300_000
    assert world.cluster.revision == before


def test_a_stopped_node_loses_its_pods_on_the_real_timeline(world):
    world.workload("Deployment", replicas=2)
    world.wait(2)
    (stranded,) = map(name_of, world.api.store.pods_on("node01"))
    world.fault("stop_node", "node01")
    world.wait(49)
    assert world.condition("Node", "node01", "Ready") == ("True", "KubeletReady")
    world.wait(1)
    assert world.condition("Node", "node01", "Ready") == ("Unknown", "NodeStatusUnknown")
    assert world.taints("node01") == UNREACHABLE
    assert world.condition("Pod", stranded, "Ready") == ("False", None)
    world.wait(299)
    assert world.statuses() == ["Running"] * 2
    world.wait(3600)
    assert world.statuses() == ["Running", "Running", "Terminating"]
    assert world.cluster.next_due_ms() is None
    world.fault("start_node", "node01")
    world.wait(1)
    assert (world.statuses(), world.taints("node01")) == (["Running"] * 2, [])


def test_a_node_that_returns_in_time_keeps_its_pods(world):
    world.pod(nodeName="node01")
    world.wait(2)
    world.fault("stop_node", "node01")
    world.pod("late", nodeName="node01")
    world.wait(200)
    assert world.statuses() == ["Pending", "Running"]
    world.fault("start_node", "node01")
    world.wait(600)
    assert world.statuses() == ["Running"] * 2
    assert world.condition("Pod", "solo", "Ready") == ("True", None)


def test_the_out_of_service_taint_frees_a_dead_nodes_pods(world):
    world.pod(nodeName="node01")
    world.fault("stop_node", "node01")
    world.wait(60)
    world.patch(
        "Node", "node01", spec={"taints": [{"key": "node.kubernetes.io/out-of-service", "effect": "NoExecute"}]}
    )
    world.wait(22)
    assert world.statuses() == []


@pytest.mark.parametrize(
    ("fault", "condition", "taints", "events"),
    [
        (
            "memory",
            "MemoryPressure",
            ["memory-pressure:NoSchedule"],
            ["EvictionThresholdMet", "NodeHasInsufficientMemory"],
        ),
        ("disk", "DiskPressure", ["disk-pressure:NoSchedule"], ["EvictionThresholdMet", "NodeHasDiskPressure"]),
        ("pid", "PIDPressure", ["pid-pressure:NoSchedule"], ["EvictionThresholdMet", "NodeHasInsufficientPID"]),
        ("network", "NetworkUnavailable", ["network-unavailable:NoSchedule"], []),
        ("not-ready", "Ready", ["not-ready:NoSchedule", "not-ready:NoExecute"], ["NodeNotReady"]),
    ],
)
def test_a_fault_sets_its_condition_and_taints_until_the_node_is_started(world, fault, condition, taints, events):
    world.fault("set_fault", "node01", fault)
    assert world.condition("Node", "node01", condition)[0] == ("False" if condition == "Ready" else "True")
    assert (world.taints("node01"), world.reasons("node01")[1:]) == (taints, events)
    assert world.cluster.kubelet.faults_of("node01") == [fault]
    world.fault("start_node", "node01")
    assert (world.taints("node01"), world.cluster.kubelet.faults_of("node01")) == ([], [])


def test_a_node_that_is_not_ready_starts_no_new_pod(world):
    world.fault("set_fault", "node01", "not-ready")
    world.pod(nodeName="node01")
    world.wait(60)
    assert world.statuses() == ["ContainerCreating"]
    world.fault("start_node", "node01")
    world.wait(2)
    assert world.statuses() == ["Running"]


@pytest.mark.parametrize(
    ("stopped", "seconds", "evicting"),
    [
        pytest.param("bc", 59, 1, id="one node at first"),
        pytest.param("bc", 60, 2, id="the next ten seconds later"),
        pytest.param("bcd", 600, 0, id="none while most are down"),
        pytest.param("abcd", 600, 0, id="none while all are down"),
    ],
)
def test_no_execute_taints_are_rationed(make_world, stopped, seconds, evicting):
    world = make_world(list("abcd"))
    for node in stopped:
        world.fault("stop_node", node)
    world.wait(seconds)
    assert sum("unreachable:NoExecute" in world.taints(node) for node in "abcd") == evicting


def test_a_node_made_by_hand_has_no_kubelet(world):
    world.create(BY_HAND)
    world.pod(nodeName="hand")
    world.wait(60)
    assert world.statuses() == ["Pending"]
    assert world.condition("Node", "hand", "Ready") == ("Unknown", "NodeStatusNeverUpdated")


def test_starting_a_deleted_node_registers_it_again(world):
    addresses = world.get("Node", "node01")["status"]["addresses"]
    world.delete("Node", "node01")
    world.fault("start_node", "node01")
    world.wait(100)
    assert world.get("Node", "node01")["status"]["addresses"] == addresses
    assert world.taints("node01") == []


def test_nodes_outlive_the_namespace_of_their_leases(world):
    world.delete("Namespace", "kube-node-lease")
    world.wait(600)
    assert world.taints("node01") == []
    assert len(world.api.list("Lease")) == 3


@pytest.mark.parametrize(
    ("call", "error"),
    [
        pytest.param(("stop_node", "nope"), NotFound, id="an unknown node"),
        pytest.param(("stop_node", "hand"), BadRequest, id="a node without a machine"),
        pytest.param(("set_fault", "node01", "fire"), BadRequest, id="an unknown fault"),
        pytest.param(("set_fault", "node02", "disk"), BadRequest, id="a fault on a stopped node"),
        pytest.param(("add_node", "node01"), AlreadyExists, id="a taken name"),
        pytest.param(("add_node", "Not_A_Name"), Invalid, id="a bad name"),
        pytest.param(("add_node", "node03"), Forbidden, id="a node too many"),
    ],
)
def test_a_bad_request_about_a_node_is_refused(make_world, call, error):
    world = make_world(limits=Limits(nodes=4))
    world.create(BY_HAND)
    world.fault("stop_node", "node02")
    with pytest.raises(error):
        world.fault(*call)


def test_system_pods_load_the_control_plane_and_leave_the_workers_alike(make_world):
    pods_on = make_world(system_pods=True).api.store.pods_on
    assert sum(pod_requests(pod).get("cpu", 0) for pod in pods_on("controlplane")) == 850
    for node in ("node01", "node02"):
        assert sorted(pod["metadata"]["generateName"] for pod in pods_on(node)) == ["kindnet-", "kube-proxy-"]


def test_a_mirror_pod_comes_back(make_world):
    world = make_world(system_pods=True)
    key = ("Pod", "kube-system", "etcd-controlplane")
    deleted = world.api.delete(*key)
    world.wait(3)
    assert uid_of(world.api.get(*key)) != uid_of(deleted)
    assert world.api.get(*key)["status"]["phase"] == "Running"
