import pytest

from playground.cluster.apiserver import change_log
from playground.cluster.cluster import Cluster
from playground.machinery.errors import Expired, Forbidden


@pytest.fixture
def cluster():
    return Cluster.new(["controlplane", "node01"])


@pytest.fixture
def client(cluster):
    return cluster.client()


def create(client, name, namespace="default", **data):
    return client.create("ConfigMap", namespace, {"metadata": {"name": name}, "data": data})


def patch_metadata(client, name, **metadata):
    client.patch("ConfigMap", "default", name, {"metadata": metadata}, "merge")


def test_every_write_is_an_event_with_a_later_version(client):
    create(client, "before")
    start = client.resource_version
    create(client, "a")
    create(client, "elsewhere", "kube-public")
    patch_metadata(client, "a", labels={"x": "1"})
    client.delete("ConfigMap", "default", "a")
    events = client.watch("ConfigMap", "default", start)
    assert [(event.type, event.obj["metadata"]["name"]) for event in events] == [
        ("ADDED", "a"),
        ("MODIFIED", "a"),
        ("DELETED", "a"),
    ]
    versions = [event.obj["metadata"]["resourceVersion"] for event in events]
    assert client.watch("ConfigMap", "default", versions[0]) == events[1:]
    assert client.watch("ConfigMap", "default", versions[2]) == []
    assert len(client.watch("ConfigMap", None, start)) == 4


def test_an_object_enters_and_leaves_a_selection(client):
    start = client.resource_version
    create(client, "a")
    for labels in ({"x": "1"}, {"y": "2"}, {"x": "2"}, {"y": "3"}):
        patch_metadata(client, "a", labels=labels)
    events = client.watch("ConfigMap", "default", start, label_selector="x=1")
    assert [(event.type, event.obj["metadata"]["labels"]) for event in events] == [
        ("ADDED", {"x": "1"}),
        ("MODIFIED", {"x": "1", "y": "2"}),
        ("DELETED", {"x": "1", "y": "2"}),
    ]


def test_a_row_reads_as_it_did_at_the_write(cluster, client):
    start = client.resource_version
    create(client, "a")
    cluster.advance_to(cluster.now_ms + 5000)
    patch_metadata(client, "a", labels={"x": "1"})
    cluster.advance_to(cluster.now_ms + 60_000)
    events = client.watch("ConfigMap", "default", start, as_table=True)
    assert [event.table.rows[0].cells for event in events] == [["a", "0", "0s"], ["a", "0", "5s"]]


def test_changing_an_event_leaves_the_cluster_alone(client):
    start = client.resource_version
    create(client, "a", key="value")
    client.watch("ConfigMap", "default", start)[0].obj["data"].clear()
    assert client.get("ConfigMap", "default", "a")["data"] == {"key": "value"}


def test_watching_needs_its_own_verb(client):
    client.impersonate("jane", (), "")
    with pytest.raises(Forbidden, match='cannot watch resource "configmaps"'):
        client.watch("ConfigMap", "default", client.resource_version)


def test_a_full_log_expires_only_the_kinds_that_lost_a_change(client):
    start = client.resource_version
    first = create(client, "big")["metadata"]["resourceVersion"]
    for round_ in range(change_log.BYTES_KEPT // 1_000_000 + 1):
        recent = client.resource_version
        client.patch("ConfigMap", "default", "big", {"data": {"key": str(round_ % 10) * 1_000_000}}, "merge")
    with pytest.raises(Expired, match=rf"too old resource version: {first} \(\d+\)") as raised:
        client.watch("ConfigMap", "default", first)
    assert raised.value.code == 410
    assert len(client.watch("ConfigMap", "default", recent)) == 1
    assert client.watch("Pod", "default", start) == []


def test_a_copy_can_be_watched_from_where_it_was_made(cluster, client):
    earlier = client.resource_version
    create(client, "a")
    start, other = client.resource_version, cluster.copy().client()
    assert other.watch("ConfigMap", "default", start) == []
    create(other, "b")
    assert [event.obj["metadata"]["name"] for event in other.watch("ConfigMap", "default", start)] == ["b"]
    with pytest.raises(Expired):
        other.watch("ConfigMap", "default", earlier)


def test_a_pod_is_marked_before_it_is_removed(client):
    client.create("Pod", "default", {"metadata": {"name": "p"}, "spec": {"containers": [{"name": "c", "image": "i"}]}})
    start = client.resource_version
    client.delete("Pod", "default", "p", grace_seconds=0)
    events = client.watch("Pod", "default", start, as_table=True)
    assert [(event.type, event.table.rows[0].cells[2]) for event in events] == [
        ("MODIFIED", "Terminating"),
        ("DELETED", "Terminating"),
    ]
