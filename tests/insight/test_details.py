from playground.cluster.objects import uid_of
from playground.insight.details import details_of
from tests.support.placing import sandbox_after

RESOURCES = '{"requests":{"cpu":"250m","memory":"64Mi","ephemeral-storage":"1Gi"}}'
OVERRIDES = f'{{"spec":{{"nodeName":"node01","containers":[{{"name":"a","image":"nginx","resources":{RESOURCES}}}]}}}}'


def requests_shown(cluster, *address):
    details = details_of(cluster, uid_of(cluster.api.get(*address)))
    return next(set(fact.values) for fact in details.facts if fact.title == "Requests")


def test_requests_are_shown_in_the_units_of_a_manifest():
    cluster = sandbox_after(f"kubectl run a --image=nginx --overrides='{OVERRIDES}'").cluster
    assert requests_shown(cluster, "Pod", "default", "a") == {"cpu: 250m", "memory: 64Mi", "ephemeral-storage: 1Gi"}
    assert requests_shown(cluster, "Node", "", "node01") == {"cpu: 250m / 2", "memory: 64Mi / 4Gi"}
