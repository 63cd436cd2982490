from playground.insight.details import details_of
from playground.machinery.objects import uid_of
from tests.support.placing import find_pod, run, sandbox_after, workload

RESOURCES = '{"requests":{"cpu":"250m","memory":"64Mi","ephemeral-storage":"1Gi"}}'
OVERRIDES = f'{{"spec":{{"nodeName":"node01","containers":[{{"name":"a","image":"nginx","resources":{RESOURCES}}}]}}}}'


def requests_shown(cluster, *address):
    details = details_of(cluster, uid_of(cluster.api.get(*address)))
    return next(set(fact.values) for fact in details.facts if fact.title == "Requests")


def test_requests_are_shown_in_the_units_of_a_manifest():
    cluster = sandbox_after(f"kubectl run a --image=nginx --overrides='{OVERRIDES}'").cluster
    assert requests_shown(cluster, "Pod", "default", "a") == {"cpu: 250m", "memory: 64Mi", "ephemeral-storage: 1Gi"}
    assert requests_shown(cluster, "Node", "", "node01") == {"cpu: 250m / 2", "memory: 64Mi / 4Gi"}


def test_details_follow_a_replaced_pod_there_and_back():
    sandbox = sandbox_after("kubectl run web --image=nginx")
    earlier, first = sandbox.copy(), uid_of(find_pod(sandbox))
    run(sandbox, "kubectl delete pod web; kubectl run web --image=httpd")
    second = uid_of(find_pod(sandbox))
    assert first != second
    for cluster, selected, shown in ((sandbox.cluster, first, second), (earlier.cluster, second, first)):
        details = details_of(cluster, selected, "Pod/default/web")
        assert (details.uid, details.is_gone) == (shown, False)


def test_details_follow_a_stateful_sets_pod():
    sandbox = sandbox_after(workload("StatefulSet", 1))
    first = uid_of(find_pod(sandbox, "web-0"))
    run(sandbox, "kubectl delete pod web-0")
    assert details_of(sandbox.cluster, first, "Pod/default/web-0").uid == uid_of(find_pod(sandbox, "web-0")) != first


def test_a_namesake_of_another_kind_or_namespace_is_not_followed():
    sandbox = sandbox_after("kubectl run web --image=nginx", "kubectl run web --image=nginx -n kube-system")
    uid = uid_of(find_pod(sandbox))
    run(sandbox, "kubectl create configmap web; kubectl delete pod web")
    details = details_of(sandbox.cluster, uid, "Pod/default/web")
    assert (details.kind, details.name, details.is_gone) == ("Pod", "web", True)
    assert details.story.steps[-1].values["name"] == "web"


def test_an_undone_pod_is_not_mistaken_for_the_next_one_with_its_uid():
    sandbox = sandbox_after()
    undone = sandbox.copy()
    run(sandbox, "kubectl run web --image=nginx")
    run(undone, "kubectl run db --image=nginx")
    uid = uid_of(find_pod(sandbox))
    assert uid == uid_of(find_pod(undone, "db"))
    details = details_of(undone.cluster, uid, "Pod/default/web")
    assert (details.name, details.is_gone, details.story) == ("web", True, None)
