"""What recordings cannot show of access control: time passing, saving, and the sandbox's own limits."""

import pytest

from playground.cluster.cluster import Cluster
from playground.machinery.clock import SECOND_MS

UNAUTHORIZED = "error: You must be logged in to the server (Unauthorized)\n"
SIGNED_IN = "system:serviceaccount:default:robot"
WHO = "kubectl auth whoami --token=$T -o jsonpath={.status.userInfo.username}"


def stored(learner, kind):
    return [obj["metadata"]["name"] for obj in learner.sandbox.cluster.store.of_kind(kind).values()]


def test_built_in_roles_are_saved_only_once_changed(learner):
    assert learner.out("kubectl get clusterrole view -o name") == "clusterrole.rbac.authorization.k8s.io/view\n"
    assert stored(learner, "ClusterRole") == []
    learner.do("kubectl label clusterrole cluster-admin a=b")
    assert stored(learner, "ClusterRole") == ["cluster-admin"]
    assert learner.out("kubectl get clusterroles -l a=b -o name").count("\n") == 1


def test_a_deleted_built_in_role_is_gone_for_its_sandbox_alone(new_learner):
    one, other = new_learner(), new_learner()
    assert "NotFound" in one.out("kubectl delete clusterrole admin", "kubectl get clusterrole admin")
    assert "NotFound" not in other.out("kubectl get clusterrole admin")
    assert "created" in one.out("kubectl create clusterrole admin --verb=get --resource=pods")


def test_built_in_roles_do_not_count_against_the_limit_of_objects(new_learner):
    assert new_learner(objects=60).out("kubectl create configmap a") == "configmap/a created\n"


def test_a_token_expires(learner):
    learner.do("kubectl create sa robot; T=$(kubectl create token robot --duration=10m)")
    learner.let_pass(590 * SECOND_MS)
    assert learner.out(WHO).strip() == SIGNED_IN
    learner.let_pass(20 * SECOND_MS)
    assert learner.out(WHO) == UNAUTHORIZED


@pytest.mark.parametrize(
    "change",
    [
        pytest.param("kubectl delete sa robot; kubectl create sa robot", id="its account is replaced"),
        pytest.param("kubectl delete secret anchor", id="the object that it is bound to goes"),
        pytest.param("T=${T}x", id="it is altered"),
    ],
)
def test_a_token_ends_when(learner, change):
    learner.do("kubectl create sa robot; kubectl create secret generic anchor")
    learner.do("T=$(kubectl create token robot --bound-object-kind=Secret --bound-object-name=anchor)")
    assert learner.out(WHO).strip() == SIGNED_IN
    assert learner.out(change, WHO) == UNAUTHORIZED


@pytest.mark.parametrize(
    "room",
    [
        pytest.param("kubectl delete pod first", id="a pod goes"),
        pytest.param("""kubectl patch quota q -p '{"spec":{"hard":{"pods":2}}}'""", id="the quota is raised"),
        pytest.param("kubectl delete quota q", id="the quota goes"),
    ],
)
def test_a_replica_set_gets_its_pod_as_soon_as(learner, room):
    learner.do("kubectl create quota q --hard=pods=1; kubectl run first --image=nginx")
    learner.do("kubectl create deployment web --image=nginx")
    learner.let_pass(600 * SECOND_MS)
    assert learner.out("kubectl get pods -l app=web -o name") == ""
    assert learner.out(room, "kubectl get pods -l app=web -o name").startswith("pod/web-")


def test_roles_that_aggregate_each_other_come_to_rest(learner):
    for name, other in ("ab", "bc", "ca"):
        learner.do(f"kubectl create clusterrole {name} --aggregation-rule=in-{name}=1")
        learner.do(f"kubectl label clusterrole {name} in-{other}=1")
    learner.do("kubectl create clusterrole part --verb=get --resource=nodes; kubectl label clusterrole part in-a=1")
    assert learner.out("kubectl get clusterrole c -o jsonpath={.rules[*].resources}").strip() == '["nodes"]'


def test_kubeadms_objects_are_stored_only_once_they_are_changed():
    assert not Cluster.new().api.find("ConfigMap", "kube-system", "coredns")
    cluster = Cluster.new(system_pods=True)
    assert "kube-system/coredns" not in cluster.store.of_kind("ConfigMap")
    patched = cluster.client().patch("ConfigMap", "kube-system", "coredns", {"data": {"more": ""}}, "merge")
    assert list(patched["data"]) == ["Corefile", "more"]
    cluster.client().delete("ConfigMap", "kube-system", "coredns")
    assert not cluster.copy().api.find("ConfigMap", "kube-system", "coredns")
