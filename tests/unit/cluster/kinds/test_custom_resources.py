import json
import random
from contextlib import suppress

import pytest

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.custom import bundles
from playground.course.goals.check import check_goal
from playground.course.goals.condition import Condition
from playground.machinery.errors import Invalid, NotFound, RequestEntityTooLarge, StatusError
from playground.machinery.objects import from_json, to_json

CRD, WIDGET = "CustomResourceDefinition", "Widget.example.com"
SIZE = {"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "self < 5"}]}


def definition(size=SIZE, kind="Widget"):
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": {"size": size}}}}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": CRD,
        "metadata": {"name": "widgets.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Namespaced",
            "names": {"plural": "widgets", "kind": kind},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}],
        },
    }


def widget(cluster, name="first", kind=WIDGET, **spec):
    return cluster.client().create(kind, "default", {"metadata": {"name": name}, "spec": spec})


def reloaded(cluster):
    return Cluster.load(*from_json(to_json(cluster.dump())))


@pytest.mark.parametrize("again", [reloaded, Cluster.copy])
def test_a_kind_goes_with_its_cluster(again):
    cluster = Cluster.new()
    before = cluster.copy()
    cluster.client().create(CRD, "", definition())
    widget(cluster)
    other = again(cluster)
    assert other.client().get(WIDGET, "default", "first")["spec"] == {"size": 1}
    with pytest.raises(Invalid, match="failed rule: self < 5"):
        widget(other, "second", size=9)
    other.client().delete(CRD, "", "widgets.example.com")
    assert not other.api.list(WIDGET)
    assert cluster.client().list(WIDGET)
    for without in (before, again(other)):
        with pytest.raises(NotFound):
            widget(without)


def test_a_bundle_is_stored_only_once_it_is_changed(tmp_path, monkeypatch):
    (tmp_path / "widgets.json").write_text(json.dumps([definition()]))
    monkeypatch.setattr(bundles, "FOLDER", tmp_path)
    first, second = Cluster.new(), Cluster.new()
    for cluster in (first, second):
        cluster.manager.controllers["crd-controller"].install_bundle("widgets")
    assert first.registry.get(WIDGET) is second.registry.get(WIDGET)
    assert b"openAPIV3Schema" not in to_json(first.dump())
    assert widget(reloaded(first))["spec"] == {"size": 1}
    first.client().delete(CRD, "", "widgets.example.com")
    assert (len(reloaded(first).client().list(CRD)), len(second.client().list(CRD))) == (0, 1)


def test_a_goal_tells_a_custom_kind_from_a_built_in_one_of_its_name():
    cluster = Cluster.new()
    goal = Condition(kind="Service.example.com", name="kubernetes", fields={".spec.size": "1"})
    assert check_goal(goal, cluster).values == {"object": "Service `kubernetes`"}
    cluster.client().create(CRD, "", definition(kind="Service"))
    assert not check_goal(goal, cluster).met
    widget(cluster, "kubernetes", "Service.example.com")
    assert check_goal(goal, cluster).met


def test_defaults_that_multiply_are_refused():
    size = {"type": "string", "default": "x" * 5000}
    for _ in range(6):
        size = {"type": "array", "default": [{}] * 10, "items": {"type": "object", "properties": {"more": size}}}
    cluster = Cluster.new()
    cluster.client().create(CRD, "", definition(size))
    with pytest.raises(RequestEntityTooLarge):
        widget(cluster)


KEYWORDS = {
    "type": ["object", "array", "string", "integer", "number", "boolean", ""],
    "default": [None, 1, "a", [], {}, [{}], {"a": 1}],
    "enum": [[1], ["a", None], [{}]],
    "format": ["date", "byte", "duration", "date-time"],
    "nullable": [True],
    "required": [["a"]],
    "maxItems": [-1, 1],
    "multipleOf": [0, 0.5],
    "x-kubernetes-list-type": ["map", "set"],
    "x-kubernetes-list-map-keys": [["a"]],
    "x-kubernetes-int-or-string": [True],
    "x-kubernetes-preserve-unknown-fields": [True],
    "x-kubernetes-embedded-resource": [True],
    "x-kubernetes-validations": [[{"rule": rule}] for rule in ("self == oldSelf", "size(self) > 0", "has(self.a)")],
}
VALUES = [None, 1, 1.5, "a", True, [], [None], [1, 1], [{"a": 1}, {}], {}, {"a": None}, {"a": {"a": []}}, 2**70]


def draw_schema(dice, depth=2):
    schema = {key: dice.choice(KEYWORDS[key]) for key in ("type", *dice.sample(sorted(KEYWORDS), dice.randint(0, 2)))}
    inner = draw_schema(dice, depth - 1) if depth else {"type": "string"}
    parts = {
        "array": {"items": inner},
        "object": dice.choice([{"properties": {"a": inner}}, {"additionalProperties": inner}]),
    }
    return schema | parts.get(schema["type"], {})


def test_any_schema_and_any_object_get_an_answer():
    dice, start, accepted = random.Random(1), Cluster.new(), 0
    for _ in range(120):
        client = start.copy().client()
        with suppress(StatusError):
            client.create(CRD, "", definition(draw_schema(dice)))
            for value in dice.sample(VALUES, 6):
                obj = {
                    "apiVersion": "example.com/v1",
                    "kind": "Widget",
                    "metadata": {"name": "a"},
                    "spec": {"size": value},
                }
                with suppress(StatusError):
                    client.apply(WIDGET, "default", "a", obj)
                    accepted += len(client.list_table(WIDGET).rows)
                with suppress(StatusError):
                    client.patch(WIDGET, "default", "a", {"spec": {"size": dice.choice(VALUES)}}, "merge")
    assert accepted > 50
