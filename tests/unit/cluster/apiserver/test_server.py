import pytest

from playground.cluster.apiserver.registry import Kind
from playground.machinery.discovery import Resource
from playground.machinery.errors import Conflict, Forbidden, NotSimulated, StatusError, TooManyRequests
from playground.machinery.objects import clone, condition_of

RUNNING = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}


def create_pod(api, name="a", node="node01", **metadata):
    spec = {"nodeName": node, "containers": [{"name": "main", "image": "nginx"}]}
    return api.create({"kind": "Pod", "metadata": {"name": name, "namespace": "default", **metadata}, "spec": spec})


def create_budget(api, name="budget", *, allowed, healthy=1, **spec):
    metadata = {"name": name, "namespace": "default"}
    budget = api.create({"kind": "PodDisruptionBudget", "metadata": metadata, "spec": {"selector": {}, **spec}})
    api.update_status(budget, {"disruptionsAllowed": allowed, "currentHealthy": healthy, "desiredHealthy": 1})


def test_a_write_that_changes_nothing_is_no_write(api):
    pod = create_pod(api)
    assert api.update(clone(pod)) is pod
    assert api.update_status(pod, pod["status"] | {"conditions": [], "observedGeneration": 0}) is pod


def test_a_dry_run_stores_nothing(api, client):
    pod, revision = create_pod(api), api.store.revision
    client.create("Pod", "default", pod | {"metadata": {"name": "b"}}, dry_run=True)
    client.patch("Pod", "default", "a", {"metadata": {"labels": {"a": "b"}}}, "merge", dry_run=True)
    client.delete("Pod", "default", "a", dry_run=True)
    client.evict("default", "a", dry_run=True)
    assert api.store.revision == revision


def test_a_stale_update_conflicts(api):
    pod = create_pod(api)
    api.update_status(pod, RUNNING)
    with pytest.raises(Conflict, match="the object has been modified"):
        api.update(pod)


def test_a_client_gets_copies_with_computed_fields(api, client):
    stored = clone(create_pod(api))
    api.server.on_read["Pod"] = lambda pod: pod | {"status": {"phase": "Computed"}}
    seen = client.get("Pod", "default", "a")
    seen["spec"].clear()
    assert seen["status"] == {"phase": "Computed"}
    assert api.get("Pod", "default", "a") == stored


def test_a_grace_period_can_be_shortened_but_not_lengthened(api):
    create_pod(api)
    asked = (None, 60, 10)
    deadlines = [api.delete("Pod", "default", "a", grace_seconds=s)["metadata"]["deletionTimestamp"] for s in asked]
    assert deadlines == ["2026-01-01T00:00:30Z", "2026-01-01T00:00:30Z", "2026-01-01T00:00:10Z"]
    api.delete("Pod", "default", "a", grace_seconds=0)
    assert api.list("Pod") == []


def test_a_pod_without_a_node_goes_at_once(api):
    create_pod(api, node="")
    api.delete("Pod", "default", "a")
    assert api.list("Pod") == []


@pytest.mark.parametrize(("policy", "finalizer"), [("Orphan", "orphan"), ("Foreground", "foregroundDeletion")])
def test_propagation_holds_an_object_until_its_finalizer_goes(api, policy, finalizer):
    create_pod(api, node="")
    held = clone(api.delete("Pod", "default", "a", propagation=policy))
    assert held["metadata"].pop("finalizers") == [finalizer]
    api.update(held)
    assert api.list("Pod") == []


def test_a_terminating_namespace_takes_nothing_new_and_goes_when_finalized(api):
    api.create({"kind": "Namespace", "metadata": {"name": "team"}})
    namespace = api.delete("Namespace", "", "team")
    with pytest.raises(Forbidden, match="because it is being terminated"):
        create_pod(api, namespace="team")
    api.finalize_namespace(namespace)
    assert api.find("Namespace", "", "team") is None


def test_each_eviction_uses_up_the_budget(api):
    for name in "ab":
        api.update_status(create_pod(api, name), RUNNING)
    create_budget(api, allowed=1)
    assert (
        condition_of(api.server.evict(api.request, "default", "a"), "DisruptionTarget")["reason"]
        == "EvictionByEvictionAPI"
    )
    with pytest.raises(TooManyRequests):
        api.server.evict(api.request, "default", "b")


@pytest.mark.parametrize(
    ("phase", "budget"),
    [
        pytest.param("Pending", {"healthy": 0}, id="it has not started"),
        pytest.param("Running", {"healthy": 1}, id="the others meet the budget"),
        pytest.param("Running", {"healthy": 0, "unhealthyPodEvictionPolicy": "AlwaysAllow"}, id="the policy allows it"),
    ],
)
def test_an_unready_pod_is_evicted_despite_its_budget_when(api, phase, budget):
    api.update_status(create_pod(api), {"phase": phase})
    create_budget(api, allowed=0, **budget)
    assert "deletionTimestamp" in api.server.evict(api.request, "default", "a")["metadata"]


def test_a_pod_under_two_budgets_cannot_be_evicted(api):
    api.update_status(create_pod(api), RUNNING)
    for name in "xy":
        create_budget(api, name, allowed=1)
    with pytest.raises(StatusError, match="more than one PodDisruptionBudget"):
        api.server.evict(api.request, "default", "a")


def test_a_limit_is_refused_as_a_quota_that_names_it(api):
    for name in "abc":
        create_pod(api, name)
    with pytest.raises(Forbidden, match=r"exceeded quota.*limited: pods=3"):
        create_pod(api, "d")
    for name in "wxyz":
        create_budget(api, name, allowed=0)
    with pytest.raises(Forbidden, match=r"exceeded quota.*limited: objects=8"):
        create_budget(api, allowed=0)


def test_writing_a_kind_without_a_strategy_says_that_it_is_not_simulated(client):
    kind = "Thing.example.com"
    client.discovery.register(Kind.of(Resource("Thing", "things", "example.com")))
    with pytest.raises(NotSimulated, match="not simulated here"):
        client.create(kind, "default", {"metadata": {"name": "a"}})


def test_a_repeated_event_is_counted(api):
    pod = create_pod(api)
    for message in "aba":
        api.record_event(pod, "Normal", "Tested", message, "tester")
    assert [(event["message"], event["count"]) for event in api.list("Event")] == [("a", 2), ("b", 1)]


def test_a_burst_of_events_is_combined_and_then_throttled(api):
    pod = create_pod(api)
    for number in range(1, 41):
        api.record_event(pod, "Normal", "Tested", str(number), "tester")
    *single, combined = api.list("Event")
    assert len(single) == 9
    assert (combined["message"], combined["count"]) == ("(combined from similar events): 25", 16)
    api.clock.now_ms += 300_000
    api.record_event(pod, "Normal", "Tested", "later", "tester")
    assert api.list("Event")[-1]["count"] == 17
