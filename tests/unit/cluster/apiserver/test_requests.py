"""Each client and each controller writes with a request of its own."""

import pytest

from playground.cluster.apiserver.request import Request
from playground.cluster.auth.users import User, groups_of
from playground.cluster.cluster import Cluster
from playground.course.running.start import start_sandbox
from playground.machinery.errors import Forbidden
from playground.sandbox.inputs import Line

ALICE, BOB = (User(name, groups_of(name, ["system:masters"])) for name in ("alice", "bob"))
WEB = {
    "metadata": {"name": "web"},
    "spec": {
        "selector": {"matchLabels": {"app": "web"}},
        "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [{"name": "c", "image": "nginx"}]}},
    },
}


def test_interleaved_writes_of_two_clients_each_have_their_own_user_and_cause():
    cluster = Cluster.new()
    start = cluster.store.revision
    alice, bob = cluster.client(Request("kubectl", "a1", ALICE)), cluster.client(Request("helm", "b1", BOB))

    alice.create("Deployment", "default", WEB)
    bob.create("ConfigMap", "default", {"metadata": {"name": "settings"}})
    alice.patch("ConfigMap", "default", "settings", {"data": {"a": "1"}}, "merge")
    bob.patch("Deployment", "default", "web", {"spec": {"replicas": 2}}, "merge", subresource="scale")
    alice.delete("ConfigMap", "default", "settings")

    for log in (cluster.store.writes, Cluster.load(*cluster.dump()).store.writes):
        writes = [write for write in log if write.revision > start]
        assert [(it.user, it.actor, it.cause, it.verb, it.kind) for it in writes if it.user] == [
            ("alice", "kubectl", "a1", "create", "Deployment"),
            ("bob", "helm", "b1", "create", "ConfigMap"),
            ("alice", "kubectl", "a1", "update", "ConfigMap"),
            ("bob", "helm", "b1", "update", "Deployment"),
            ("alice", "kubectl", "a1", "delete", "ConfigMap"),
        ]
        by_revision = {write.revision: write for write in writes}
        origins = []
        for write in (it for it in writes if (it.verb, it.kind) == ("create", "Pod")):
            assert write.actor == "replicaset-controller"
            while isinstance(write.cause, int):
                write = by_revision[write.cause]
            origins.append(write.user)
        assert origins == ["alice", "bob"]


def test_one_clients_impersonation_and_dry_run_reach_no_other_write():
    cluster = Cluster.new()
    alice, bob = cluster.client(Request("kubectl", "a1", ALICE)), cluster.client(Request("kubectl", "b1", BOB))
    bob.impersonate("nobody", [], "")
    alice.create("ConfigMap", "default", {"metadata": {"name": "tried"}}, dry_run=True)
    with pytest.raises(Forbidden, match='User "nobody"'):
        bob.create("ConfigMap", "default", {"metadata": {"name": "refused"}})
    alice.create("ConfigMap", "default", {"metadata": {"name": "made"}})

    assert [(write.user, write.key) for write in cluster.store.writes if write.user] == [("alice", "default/made")]


def test_the_endpoint_controllers_updates_are_logged_as_theirs():
    cluster = Cluster.new()
    service = {"metadata": {"name": "web"}, "spec": {"selector": {"app": "web"}, "ports": [{"port": 80}]}}
    cluster.client().create("Service", "default", service)
    cluster.client().create("Deployment", "default", WEB)
    cluster.advance_to(cluster.now_ms + 10_000)

    updates = {(it.kind, it.actor) for it in cluster.store.writes if it.verb == "update" and "Endpoint" in it.kind}
    assert updates == {("Endpoints", "endpoint-controller"), ("EndpointSlice", "endpoint-slice-controller")}


def test_what_a_pod_shell_does_when_it_ends_is_put_down_to_the_line_that_opened_it():
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    opening = "kubectl run t --rm -it --image=busybox --restart=Never -- sh"
    sandbox.run(sandbox.cluster.now_ms, Line(opening), "open")
    changes = []
    sandbox.cluster.store.watchers.append(changes.append)
    sandbox.run(sandbox.cluster.now_ms + 5000, Line("exit"), "close")

    requests = [(it.request.field_manager, it.request.cause, it.request.command) for it in changes if it.kind == "Pod"]
    assert requests[:2] == [("kubelet", "close", ""), ("kubectl", "close", opening)]
