"""An object's labels, annotations, fields and owner."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.course.goals.base import GoalType, selector_of
from playground.course.goals.verdict import Verdict, stand_in, unmet
from playground.course.values import Filled, Selector, parsed_by, shaped
from playground.machinery.jsonpath import JsonPath, JsonPathError
from playground.machinery.objects import Json, annotations_of, controller_of, labels_of, namespace_of
from playground.machinery.selectors import matches
from playground.messages import N_

HAS_LABEL = N_("%(object)s has the label `%(key)s=%(value)s`")
NO_LABEL = N_("%(object)s has no label `%(key)s`")
HAS_ANNOTATION = N_("%(object)s has the annotation `%(key)s: %(value)s`")
NO_ANNOTATION = N_("%(object)s has no annotation `%(key)s`")
HAS_FIELD = N_("%(object)s has `%(key)s: %(value)s`")
NO_FIELD = N_("%(object)s does not set `%(key)s`")
READY_PODS = N_("ready pods of %(object)s: %(count)s instead of %(wanted)s")
ALL_PODS = N_("pods of %(object)s: %(count)s instead of %(wanted)s")
UPDATED_PODS = N_("up-to-date pods of %(object)s: %(count)s instead of %(wanted)s")
DEMANDED_PODS = N_("ready pods that %(object)s demands: %(count)s")
ALLOWED_EVICTIONS = N_("evictions that %(object)s allows: %(count)s")
OWNED = N_("%(object)s is owned by %(owner)s")
NOT_OWNED = N_("%(object)s has no owner")

# Kubernetes leaves these out while they are 0.
_POD_COUNTS = {
    ".status.readyReplicas": READY_PODS,
    ".status.availableReplicas": READY_PODS,
    ".status.numberReady": READY_PODS,
    ".status.numberAvailable": READY_PODS,
    ".status.replicas": ALL_PODS,
    ".status.updatedReplicas": UPDATED_PODS,
}
_BUDGET_COUNTS = {".status.desiredHealthy": DEMANDED_PODS, ".status.disruptionsAllowed": ALLOWED_EVICTIONS}
_FILTERED_END = re.compile(r'\.(?P<list>\w+)\[\?\(@\.(?P<by>\w+)=="(?P<name>[^"]*)"\)\]\.(?P<field>\w+)$')
# A finding names these fields with their parent, as they are too vague alone.
_VAGUE_FIELDS = ("name", "key", "value", "type", "path", "cpu", "memory", "effect", "operator", "status")
_MAPS = ("nodeSelector", "labels", "matchLabels", "selector", "hard", "used", "data")


@lru_cache(maxsize=256)
def _field_path(text: str) -> JsonPath:
    return JsonPath(f"{{{text}}}")


FieldPath = Annotated[
    str, shaped(r"\..+", "Write it like .spec.replicas"), parsed_by(_field_path, ".spec.containers[0].image")
]


class Metadata(GoalType):
    labels: Selector | None = Field(default=None, description="Their labels must match this selector: app=web,!debug")
    annotations: dict[str, str] = Field(default={}, description="They must have these annotations.")
    fields: dict[FieldPath, str] = Field(
        default={}, description="Each path must give this text, as with -o jsonpath: {.spec.replicas: 3}"
    )
    owner: Filled | None = Field(default=None, description="The kind of their controller, or none.")

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        yield from label_findings(self.labels, obj)
        annotations = annotations_of(obj)
        for key, wanted in self.annotations.items():
            if key not in annotations:
                yield unmet(NO_ANNOTATION, obj, key=key)
            elif annotations[key] != wanted:
                yield unmet(HAS_ANNOTATION, obj, key=key, value=annotations[key])
        yield from field_findings(self.fields, obj)
        owner = controller_of(obj)
        if self.owner not in (None, owner["kind"] if owner else "none"):
            held_by = owner and stand_in(owner["kind"], namespace_of(obj), owner["name"])
            yield unmet(OWNED, obj, owner=held_by) if held_by else unmet(NOT_OWNED, obj)


def label_findings(selector: str | None, obj: Json) -> Iterator[Verdict]:
    labels, wanted = labels_of(obj), selector_of(selector or "")
    keys = [key for key, value in wanted.get("matchLabels", {}).items() if labels.get(key) != value]
    keys += [it["key"] for it in wanted.get("matchExpressions", ()) if not matches({"matchExpressions": [it]}, labels)]
    for key in keys:
        if key in labels:
            verdict = unmet(HAS_LABEL, obj, key=key)
            yield verdict._replace(values=verdict.values | {"value": labels[key]})
        else:
            yield unmet(NO_LABEL, obj, key=key)


def field_findings(fields: dict[str, str], obj: Json) -> Iterator[Verdict]:
    for path, wanted in fields.items():
        value = field_text(path, obj)
        if path in _POD_COUNTS and wanted.isdecimal():
            if (value or "0") != wanted:
                yield unmet(_POD_COUNTS[path], obj, count=value or 0, wanted=wanted)
        elif value != wanted:
            yield field_finding(path, value, obj)


def field_finding(path: str, value: str, obj: Json) -> Verdict:
    if value and path in _BUDGET_COUNTS:
        return unmet(_BUDGET_COUNTS[path], obj, count=value)
    key = _field_name(path)
    return unmet(HAS_FIELD, obj, key=key, value=value) if value else unmet(NO_FIELD, obj, key=key)


def field_text(path: str, obj: Json) -> str:
    try:
        return "".join(_field_path(path).render(obj))
    except JsonPathError:
        # An index past the end of a list: the learner's object has no such value.
        return ""


def _field_name(path: str) -> str:
    """The end of a path, long enough to tell a learner where to look."""
    if item := _FILTERED_END.search(path):
        return f"{item['list']}[{item['name']}]" + ("" if item["field"] == item["by"] else f".{item['field']}")
    parts = [part.replace("\\", "") for part in re.split(r"(?<!\\)\.", re.sub(r"\[[^]]*\]", "", path)) if part]
    is_vague = len(parts) > 1 and (parts[-1] in _VAGUE_FIELDS or parts[-2] in _MAPS)
    return ".".join(parts[-2 if is_vague else -1 :]) or path
