import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.cluster.cluster import Cluster
from playground.cluster.scheduler import pod_info
from playground.machinery.core.host_ports import HostPort
from playground.machinery.core.node_affinity import PREFERRED, REQUIRED
from playground.machinery.core.pod_resources import pod_limits, pod_requests
from playground.machinery.core.taints import format_taint, tolerates
from playground.machinery.objects import condition_of

HOSTNAME = "kubernetes.io/hostname"
MINUTE_MS = 60_000


def container(name="main", cpu=None, **more):
    return {"name": name, "image": "nginx", "resources": {"requests": {"cpu": cpu}} if cpu else {}} | more


def pod(name, app="web", cpu=None, **spec):
    metadata = {"name": name, "namespace": "default", "labels": {"app": app}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": metadata,
        "spec": {"containers": [container(cpu=cpu)]} | spec,
    }


def term(app):
    return {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": app}}}


def shuns(app):
    return {"podAntiAffinity": {REQUIRED: [term(app)]}}


def dislikes(app):
    return {"podAntiAffinity": {PREFERRED: [{"weight": 10, "podAffinityTerm": term(app)}]}}


def spread(app):
    return [term(app) | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"}]


def priority_class(value):
    metadata = {"name": f"p{value}"}
    return {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": metadata, "value": value}


def create(cluster, *objects):
    for obj in objects:
        cluster.api.create(obj)
    cluster.advance_to(cluster.now_ms + 3000)


def delete(cluster, name):
    cluster.api.delete("Pod", "default", name)
    cluster.advance_to(cluster.now_ms + 3000)


def get(cluster, name):
    return cluster.api.get("Pod", "default", name)


def node_of(cluster, name):
    return get(cluster, name)["spec"].get("nodeName")


@pytest.mark.parametrize(
    ("toleration", "expected"),
    [
        pytest.param({"key": "gpu", "value": "yes"}, True, id="Equal is the default operator"),
        pytest.param({"key": "gpu"}, False, id="a missing value is the empty one"),
        pytest.param({"key": "gpu", "operator": "Exists"}, True, id="Exists takes any value"),
        pytest.param({"operator": "Exists"}, True, id="no key stands for every key"),
        pytest.param({"operator": "Exists", "effect": "NoExecute"}, False, id="a stated effect must match"),
    ],
)
def test_tolerations(toleration, expected):
    assert tolerates(toleration, {"key": "gpu", "value": "yes", "effect": "NoSchedule"}) is expected


def test_a_taint_is_written_without_its_empty_parts():
    assert format_taint({"key": "a", "value": "b", "effect": "NoSchedule"}) == "a=b:NoSchedule"
    assert format_taint({"key": "a", "effect": "NoSchedule"}) == "a:NoSchedule"


SIDECAR = container("sidecar", "200m", restartPolicy="Always")


@pytest.mark.parametrize(
    ("spec", "millicores"),
    [
        pytest.param({"initContainers": [container(cpu="50m")]}, 100, id="a small init container adds nothing"),
        pytest.param({"initContainers": [container(cpu="1")]}, 1000, id="a large one sets the request"),
        pytest.param({"initContainers": [SIDECAR]}, 300, id="a sidecar runs beside the containers"),
        pytest.param({"initContainers": [SIDECAR, container(cpu="1")]}, 1200, id="and beside later init containers"),
        pytest.param({"initContainers": [container(cpu="1"), SIDECAR]}, 1000, id="but not beside earlier ones"),
        pytest.param({"resources": {"requests": {"cpu": "2"}}}, 2000, id="the pod's own request wins"),
        pytest.param({"overhead": {"cpu": "5m"}}, 105, id="overhead comes on top"),
    ],
)
def test_pod_requests(spec, millicores):
    assert pod_requests(pod("a", cpu="100m", **spec)) == {"cpu": millicores}


def test_overhead_does_not_make_a_limit():
    limited = container(resources={"limits": {"cpu": "1"}})
    assert pod_limits(pod("a", containers=[limited], overhead={"cpu": "5m", "memory": "1Mi"})) == {"cpu": 1005}


PORT_80 = [container(ports=[{"containerPort": 80, "hostPort": 80}])]
SSD = {"key": "disk", "operator": "In", "values": ["ssd"]}


@pytest.mark.parametrize(
    ("probe", "node", "plugin", "resolvable", "facts"),
    [
        pytest.param(
            pod("probe"),
            "controlplane",
            "TaintToleration",
            False,
            {"taints": [{"key": "node-role.kubernetes.io/control-plane", "effect": "NoSchedule"}]},
            id="the taint",
        ),
        pytest.param(
            pod("probe", nodeSelector={"disk": "ssd", "kubernetes.io/os": "linux"}),
            "node01",
            "NodeAffinity",
            False,
            {"labels": {"disk": "ssd"}},
            id="the missing label",
        ),
        pytest.param(
            pod("probe", affinity={"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [SSD]}]}}}),
            "node01",
            "NodeAffinity",
            False,
            {"terms": [[SSD]]},
            id="the failed expression",
        ),
        pytest.param(pod("probe", cpu="1"), "node01", "NodeResourcesFit", True, {"missing": 500}, id="the missing CPU"),
        pytest.param(
            pod("probe", cpu="3"), "node02", "NodeResourcesFit", False, {"missing": 1000}, id="more than a node has"
        ),
        pytest.param(
            pod("probe", containers=PORT_80),
            "node01",
            "NodePorts",
            True,
            {"port": HostPort("0.0.0.0", "TCP", 80), "rivals": ["default/db"]},
            id="the holder of the port",
        ),
        pytest.param(
            pod("probe", affinity=shuns("db")),
            "node01",
            "InterPodAffinity",
            True,
            {"rivals": ["default/db"], "term": term("db")},
            id="the pod that it shuns",
        ),
        pytest.param(
            pod("probe", "batch"),
            "node01",
            "InterPodAffinity",
            True,
            {"rivals": ["default/db"], "term": term("batch")},
            id="the pod that shuns it",
        ),
        pytest.param(
            pod("probe", "db", topologySpreadConstraints=spread("db")),
            "node01",
            "PodTopologySpread",
            True,
            {"skew": 2, "counts": {"controlplane": 0, "node01": 1, "node02": 0}},
            id="the skew",
        ),
        pytest.param(
            pod("probe", nodeName="node02"), "node01", "NodeName", False, {"node_name": "node02"}, id="the name"
        ),
    ],
)
def test_a_rejection_names(probe, node, plugin, resolvable, facts):
    cluster = Cluster.new()
    containers = [*PORT_80, container("worker", "1500m")]
    create(cluster, pod("db", "db", nodeName="node01", containers=containers, affinity=shuns("batch")))
    [rejection] = cluster.scheduler.evaluate(probe).rejections[node]
    assert (rejection.plugin, rejection.resolvable) == (plugin, resolvable)
    assert {name: rejection.facts[name] for name in facts} == facts


def test_an_evaluation_asks_every_filter_and_changes_nothing():
    cluster = Cluster.new()
    create(cluster, pod("a", cpu="3", nodeSelector={"disk": "ssd"}, schedulingGates=[{"name": "example.com/wait"}]))
    before = json.dumps(cluster.dump())
    evaluation = cluster.scheduler.evaluate(get(cluster, "a"))
    plugins = [rejection.plugin for rejection in evaluation.rejections["controlplane"]]
    assert plugins == ["TaintToleration", "NodeAffinity", "NodeResourcesFit"]
    assert [hold.facts for hold in evaluation.held_by] == [{"gates": ["example.com/wait"]}]
    assert json.dumps(cluster.dump()) == before


def test_a_placed_pod_is_not_in_its_own_way():
    cluster = Cluster.new(["solo"])
    create(cluster, pod("a", cpu="2", affinity=shuns("web")))
    assert cluster.scheduler.evaluate(get(cluster, "a")).rejections == {"solo": []}
    assert len(cluster.scheduler.evaluate(pod("b", cpu="2")).rejections["solo"]) == 2


def test_scores_stay_as_they_stood_until_the_pod_goes():
    cluster = Cluster.new()
    create(cluster, pod("load", cpu="1", nodeName="node01"), pod("a", cpu="500m"))
    placed = get(cluster, "a")
    delete(cluster, "load")
    assert cluster.copy().scheduler.scores_of(placed) == {
        "node01": {"TaintToleration": 300, "NodeResourcesFit": 57, "NodeResourcesBalancedAllocation": 62},
        "node02": {"TaintToleration": 300, "NodeResourcesFit": 85, "NodeResourcesBalancedAllocation": 87},
    }
    delete(cluster, "a")
    assert cluster.scheduler.scores_of(placed) == {}


def test_ties_go_to_the_dice():
    def winner(seed):
        cluster = Cluster.new(seed=seed)
        create(cluster, pod("a"))
        return node_of(cluster, "a")

    assert {winner(seed) for seed in range(8)} == {"node01", "node02"}


def test_freed_room_goes_to_the_highest_priority_and_then_to_the_longest_wait():
    cluster = Cluster.new(["solo"])
    create(cluster, priority_class(5), pod("first", cpu="2", priorityClassName="p5"))
    for waiting in (pod("old", cpu="1"), pod("new", cpu="1"), pod("urgent", cpu="1", priorityClassName="p5")):
        create(cluster, waiting)
    delete(cluster, "first")
    assert [node_of(cluster, name) for name in ("urgent", "old", "new")] == ["solo", "solo", None]


def test_preemption_takes_the_pod_that_started_last():
    cluster = Cluster.new()
    create(cluster, priority_class(5), pod("old", cpu="2", nodeName="node02"))
    create(cluster, pod("young", cpu="2", nodeName="node01"))
    create(cluster, pod("urgent", cpu="2", priorityClassName="p5"))
    assert node_of(cluster, "urgent") == "node01"
    assert cluster.api.find("Pod", "default", "young") is None


@pytest.mark.parametrize("idle_minutes", [0, 61])
def test_a_change_that_no_hint_covers_is_found_by_the_next_flush(idle_minutes):
    cluster = Cluster.new(["solo"])
    create(cluster, pod("loner", "db", affinity=shuns("web")))
    create(cluster, pod("guest"))
    cluster.advance_to(cluster.now_ms + idle_minutes * MINUTE_MS)
    assert cluster.next_due_ms() is None
    delete(cluster, "loner")
    cluster = cluster.copy()
    cluster.advance_to(cluster.now_ms + 3 * MINUTE_MS)
    assert condition_of(get(cluster, "guest"), "PodScheduled")["reason"] == "Unschedulable"
    cluster.advance_to(cluster.now_ms + 3 * MINUTE_MS)
    assert node_of(cluster, "guest") == "solo"


def test_attempts_on_an_unchanged_pod_are_one_series_of_events():
    cluster = Cluster.new(["solo"])
    create(cluster, pod("huge", cpu="8"), *(pod(name) for name in "abc"))
    for name in "abc":
        delete(cluster, name)
    failures = [event for event in cluster.api.list("Event") if event["reason"] == "FailedScheduling"]
    assert [event.get("series", {}).get("count") for event in failures] == [None, 3]


def test_a_waiting_pod_that_is_being_deleted_is_not_placed():
    cluster = Cluster.new(["solo"])
    held = pod("held", cpu="2")
    held["metadata"]["finalizers"] = ["example.com/hold"]
    create(cluster, pod("first", cpu="2"), held)
    delete(cluster, "held")
    delete(cluster, "first")
    assert node_of(cluster, "held") is None
    assert "skip schedule deleting pod: default/held" in [event["message"] for event in cluster.api.list("Event")]


def test_a_pod_with_the_longest_name_is_scheduled():
    cluster = Cluster.new(["solo"])
    create(cluster, pod("a" * 253))
    assert node_of(cluster, "a" * 253) == "solo"


def test_replicas_do_not_each_look_at_all_the_others(monkeypatch):
    looks = []
    matches = pod_info.matches
    monkeypatch.setattr(pod_info, "matches", lambda *arguments: looks.append(1) or matches(*arguments))
    cluster = Cluster.new()
    create(cluster, *(pod(f"web-{number}", affinity=dislikes("web")) for number in range(100)))
    assert len(cluster.store.pods_on("node01")) == len(cluster.store.pods_on("node02")) == 50
    assert len(looks) <= 5 * 100


APPS = st.sampled_from(["web", "db"])
RULES = st.one_of(
    st.just({}),
    st.just({"containers": PORT_80}),
    APPS.map(lambda app: {"affinity": shuns(app)}),
    APPS.map(lambda app: {"affinity": dislikes(app)}),
    APPS.map(lambda app: {"affinity": {"podAffinity": {REQUIRED: [term(app)]}}}),
    APPS.map(lambda app: {"topologySpreadConstraints": spread(app)}),
)
STEPS = st.tuples(st.sampled_from("abcdefg"), APPS, st.sampled_from([None, "700m", "1500m"]), st.integers(1, 3), RULES)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(STEPS, min_size=8, max_size=20))
def test_no_node_is_overfilled_and_loading_changes_nothing(steps):
    live, reloaded = Cluster.new(), Cluster.new()
    for cluster in (live, reloaded):
        create(cluster, *map(priority_class, (1, 2, 3)))
    for name, app, cpu, priority, rules in steps:
        reloaded = reloaded.copy()
        for cluster in (live, reloaded):
            if cluster.api.find("Pod", "default", name):
                cluster.api.delete("Pod", "default", name)
            else:
                cluster.api.create(pod(name, app, cpu, priorityClassName=f"p{priority}", **rules))
            cluster.advance_to(cluster.now_ms + 600)
        for node in ("node01", "node02"):
            assert sum(pod_requests(each).get("cpu", 0) for each in live.store.pods_on(node)) <= 2000
    assert reloaded.dump() == live.dump()
