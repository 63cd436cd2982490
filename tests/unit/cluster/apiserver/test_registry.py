"""Kinds that are registered in one cluster while it runs."""

import json

import pytest

from playground.cluster.apiserver.registry import Kind
from playground.cluster.apiserver.strategy import Strategy, columns
from playground.cluster.cluster import Cluster
from playground.cluster.kinds import BUILT_IN
from playground.machinery.discovery import Resource
from playground.machinery.errors import AlreadyExists
from playground.machinery.field import non_negative
from playground.machinery.objects import name_of, uid_of
from playground.machinery.openapi.schema import Type
from playground.sandbox.sandbox import Sandbox

SCHEMA = {
    "properties": {
        "apiVersion": {"type": "string"},
        "kind": {"type": "string"},
        "metadata": {"$ref": "#/$defs/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"},
        "spec": {"properties": {"size": {"type": "integer", "description": "How many parts it has."}}},
    }
}


class Sized(Strategy):
    columns = columns("NAME", "SIZE")

    def row(self, obj, now_ms):
        return [name_of(obj), str(obj["spec"]["size"])]

    def set_defaults(self, obj):
        obj.setdefault("spec", {}).setdefault("size", 1)

    def validate(self, obj):
        return non_negative("spec.size", obj["spec"]["size"])


def sized(kind, group="example.com", **options):
    return Kind.of(Resource(kind, f"{kind.lower()}s", group, **options), Sized, Type(SCHEMA))


def sandbox_with(*kinds):
    sandbox = Sandbox.new(Cluster.new())
    for kind in kinds:
        sandbox.cluster.registry.register(kind)
    return sandbox


def send(kind, name, group="example.com", *, verb="apply", spec=None, **metadata):
    obj = {"apiVersion": f"{group}/v1", "kind": kind, "metadata": {"name": name} | metadata, "spec": spec or {}}
    return f"echo '{json.dumps(obj)}' | kubectl {verb} -f -"


def output(sandbox, line):
    outcome = sandbox.run_script(line, "typed")
    assert (outcome.status, outcome.stderr) == (0, ""), line
    return outcome.stdout


def refusal(sandbox, line):
    outcome = sandbox.run_script(line, "typed")
    assert outcome.status == 1, line
    return outcome.stderr


def test_a_registered_kind_is_served_by_its_own_cluster_alone():
    sandbox, other = sandbox_with(sized("Widget", short_names=("wg",))), sandbox_with()

    assert output(sandbox, send("Widget", "a", verb="create", spec={"size": 3})) == "widget.example.com/a created\n"
    assert output(sandbox, "kubectl get widgets") == output(sandbox, "kubectl get wg") == "NAME   SIZE\na      3\n"
    assert output(sandbox, "kubectl api-resources --api-group=example.com -o name") == "widgets.example.com\n"
    assert "example.com/v1\n" in output(sandbox, "kubectl api-versions")
    assert "How many parts it has." in output(sandbox, "kubectl explain widget.spec.size")

    for absent in (other, sandbox_with()):
        assert 'the server doesn\'t have a resource type "widgets"' in refusal(absent, "kubectl get widgets")
        assert 'no matches for kind "Widget"' in refusal(absent, send("Widget", "a"))
        assert "example.com" not in output(absent, "kubectl api-resources; kubectl api-versions")


def test_a_registered_kind_goes_through_the_whole_pipeline():
    sandbox = sandbox_with(sized("Widget"))
    output(sandbox, "kubectl create quota few --hard=count/widgets.example.com=1")

    assert "spec.size: Invalid value: -1" in refusal(sandbox, send("Widget", "a", spec={"size": -1}))
    assert 'unknown field "spec.colour"' in refusal(sandbox, send("Widget", "a", spec={"colour": "red"}))
    assert 'namespaces "none" not found' in refusal(sandbox, send("Widget", "a", namespace="none"))
    assert 'cannot list resource "widgets" in API group "example.com"' in refusal(sandbox, "kubectl get widgets --as=x")
    assert output(sandbox, send("Widget", "a") + " -o jsonpath={.spec.size}") == "1"
    assert "exceeded quota: few" in refusal(sandbox, send("Widget", "b"))


def test_a_copy_has_its_own_registry_and_shares_the_entries():
    cluster = Cluster.new()
    cluster.registry.register(sized("Widget"))
    copy = cluster.copy()
    copy.registry.register(sized("Gadget"))
    cluster.registry.register(sized("Gizmo"))

    def own(registry):
        return [it.kind for it in registry.resources if it.group == "example.com"]

    assert [own(it) for it in (cluster.registry, copy.registry, BUILT_IN)] == [
        ["Widget", "Gizmo"],
        ["Widget", "Gadget"],
        [],
    ]
    assert copy.registry.get("Pod") is BUILT_IN.get("Pod")
    assert Cluster.new().registry.resources is BUILT_IN.resources


@pytest.mark.parametrize(
    "resource",
    [
        Resource("Widget", "others", "example.com"),
        Resource("Other", "widgets", "example.com"),
        Resource("Pod", "pods", "apps"),
    ],
)
def test_a_taken_kind_or_plural_is_refused(resource):
    registry = sandbox_with(sized("Widget")).cluster.registry
    with pytest.raises(AlreadyExists, match="is already registered"):
        registry.register(Kind.of(resource, Sized, Type(SCHEMA)))


def test_kinds_of_one_name_in_two_groups_are_stored_and_collected_apart():
    sandbox = sandbox_with(sized("Widget", "a.io"), sized("Widget", "b.io"))
    for size, group in enumerate(("a.io", "b.io"), 1):
        output(sandbox, send("Widget", "same", group, spec={"size": size}))
    for group in ("a.io", "b.io"):
        uid = uid_of(sandbox.cluster.api.get(f"Widget.{group}", "default", "same"))
        owners = [{"apiVersion": f"{group}/v1", "kind": "Widget", "name": "same", "uid": uid}]
        for part in ("a.io", "b.io"):
            output(sandbox, send("Widget", f"of-{group}", part, ownerReferences=owners))
    assert output(sandbox, "kubectl get widgets.a.io,widgets.b.io same -o jsonpath={..spec.size}") == "1 2"

    assert output(sandbox, "kubectl delete widgets.b.io same --cascade=foreground").startswith('widget.b.io "same"')

    assert output(sandbox, "kubectl get widgets.a.io,widgets.b.io -o name").split() == [
        "widget.a.io/of-a.io",
        "widget.a.io/same",
        "widget.b.io/of-a.io",
    ]


@pytest.mark.parametrize("kind", ["Deployment", "Event", "Namespace", "Node", "Pod", "Role", "Secret", "Service"])
def test_a_kind_named_as_a_built_in_one_is_not_taken_for_it(kind):
    sandbox, plural = sandbox_with(sized(kind)), f"{kind.lower()}s"
    output(sandbox, "kubectl create namespace team; kubectl config set-context --current --namespace=team")
    built_in = output(sandbox, f"kubectl get {plural} -A -o name")

    output(sandbox, send(kind, "default"))
    output(sandbox, send(kind, "default", spec={"size": 2}))
    output(sandbox, f"kubectl label {plural}.example.com default a=b")
    output(sandbox, f"""kubectl patch {plural}.example.com default --type=merge -p '{{"spec":{{"size":5}}}}'""")
    assert output(sandbox, f"kubectl get {plural}.example.com -l a=b --no-headers") == "default   5\n"
    assert "Size:  5" in output(sandbox, f"kubectl describe {plural}.example.com default")
    assert output(sandbox, f"kubectl get {plural} -A -o name") == built_in

    output(sandbox, f"kubectl delete {plural}.example.com default")
    output(sandbox, send(kind, "left"))
    output(sandbox, "kubectl delete namespace team")
    assert sandbox.cluster.api.list(f"{kind}.example.com") == []
