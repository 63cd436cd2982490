import pytest

from playground.cluster.apiserver.request import Request
from playground.cluster.cluster import Cluster
from playground.machinery.errors import Conflict
from playground.machinery.objects import from_json, to_json

LABELS = {"app": "web"}
TEMPLATE = {"metadata": {"labels": LABELS}, "spec": {"containers": [{"name": "web", "image": "nginx"}]}}


def apply(cluster, manager, **spec):
    obj = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}
    return cluster.client(Request(manager)).apply("Deployment", "default", "web", obj)


@pytest.fixture
def cluster():
    cluster = Cluster.new()
    apply(cluster, "first", replicas=20, selector={"matchLabels": LABELS}, template=TEMPLATE)
    cluster.advance_to(cluster.now_ms + 5000)
    return cluster


def test_only_what_a_client_wrote_has_a_record_and_it_goes_with_its_object(cluster):
    client = cluster.client()
    assert len(cluster.store.field_managers) == 1
    client.shows_managed_fields = True
    entries = client.list("Pod", "default")[0]["metadata"]["managedFields"]
    assert [each["manager"] for each in entries] == ["kube-controller-manager", "kubelet"]
    client.delete("Deployment", "default", "web")
    assert not cluster.store.field_managers


def test_owners_survive_saving_and_are_not_shared_with_a_copy(cluster):
    with pytest.raises(Conflict, match=r'conflict with "first": \.spec\.replicas'):
        apply(Cluster.load(*from_json(to_json(cluster.dump()))), "second", replicas=1)
    before = to_json(cluster.dump())
    apply(cluster.copy(), "second", paused=True)
    assert to_json(cluster.dump()) == before


def test_a_new_owner_is_a_write_and_applying_again_is_none(cluster):
    start = cluster.store.revision
    apply(cluster, "second", replicas=20)
    shared = cluster.store.revision
    cluster.advance_to(cluster.now_ms + 5000)
    apply(cluster, "second", replicas=20)
    assert start < shared == cluster.store.revision
