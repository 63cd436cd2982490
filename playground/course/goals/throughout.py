"""What must hold at every moment of a step.

The cluster checks it at each write, and this module turns its record into findings.
"""

import hashlib
import re
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated

from pydantic import Field

from playground.cluster.cluster import Cluster
from playground.cluster.controllers.invariants import InvariantWatcher, counts, holds, origins_of
from playground.course.goals.base import DOES_NOT_MATCH, selector_of
from playground.course.goals.check import IN_THE_WAY, check_goal
from playground.course.goals.condition import Condition
from playground.course.goals.metadata import field_findings, label_findings
from playground.course.goals.verdict import MET, Verdict, unmet, visible
from playground.course.values import Filled, KindName, Model, Name, Selector, shaped
from playground.machinery.objects import Json, controller_of, has_condition
from playground.messages import N_, Message

AFTER_COMMAND = N_("broken at %(time)s, after `%(command)s`")
BY_ITSELF = N_("broken at %(time)s")
WAS_DELETED = N_("%(object)s was deleted")
LOST_READINESS = N_("%(object)s stopped being ready")
TOO_FEW_READY = N_("%(object)s was deleted, which left too few pods ready")
ONE_TOO_MANY = N_("%(object)s was one too many")

_STEP = re.compile(r"\.((?:[\w/-]|\\\.)+)|\[(\d{1,4})\]")
PlainPath = Annotated[str, shaped(f"({_STEP.pattern})+", "Here a path has only names and indices: .spec.ports[0].port")]


class Invariant(Model):
    kind: KindName = Field(description="The kind of the objects to pick.")
    namespace: Name = Field(default="default", description="The namespace to pick from.")
    name: Filled | None = Field(default=None, description="Pick the object of this name.")
    selector: Selector | None = Field(default=None, description="Pick by a label selector.")
    ready: bool | None = Field(
        default=None, description="For a Pod or a Node: count only those that are ready, or not."
    )
    labels: Selector | None = Field(default=None, description="Count only those whose labels match this selector.")
    fields: dict[PlainPath, str] = Field(default={}, description="Count only those in which each path gives this text.")
    at_least: int | None = Field(default=None, ge=0, description="The fewest. By default 1, or with at_most, 0.")
    at_most: int | None = Field(default=None, ge=0, description="The most.")

    @property
    def least(self) -> int:
        return int(self.at_most is None) if self.at_least is None else self.at_least

    @cached_property
    def rule(self) -> Json:
        # Kubernetes leaves out a count of 0.
        fields = [[_steps(path), ["0", ""] if text == "0" else [text]] for path, text in self.fields.items()]
        selectors = {"selector": selector_of(self.selector or ""), "labels": selector_of(self.labels or "")}
        given = self.model_dump(include={"kind", "namespace", "name", "ready"})
        return given | selectors | {"fields": fields, "least": self.least, "most": self.at_most}

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:12]


def watch(cluster: Cluster, invariants: Iterable[Invariant], step_id: str, *, allows_stand_ins: bool) -> None:
    """Begin to watch those that are not watched yet."""
    for invariant in invariants:
        rule = invariant.rule if allows_stand_ins else _without_stand_ins(invariant, cluster)
        _watcher(cluster).watch(f"{step_id}/{invariant.digest}", rule)


def _without_stand_ins(invariant: Invariant, cluster: Cluster) -> Json:
    """Counts only the workload's own pods, so that a pod which copies their labels cannot hide an outage."""
    if invariant.kind != "Pod" or invariant.at_most is not None or not holds(invariant.rule, cluster.store):
        return invariant.rule
    pods = [pod for pod in cluster.api.list("Pod", invariant.namespace) if counts(invariant.rule, pod)]
    if not all(map(controller_of, pods)):
        return invariant.rule
    return invariant.rule | {"origins": sorted({origin for pod in pods for origin in origins_of(pod)})}


def forget(cluster: Cluster, step_ids: Iterable[str]) -> None:
    _watcher(cluster).forget(tuple(f"{step_id}/" for step_id in step_ids))


def is_watched(invariant: Invariant, cluster: Cluster) -> bool:
    return _record(invariant, cluster) is not None


def has_held(invariant: Invariant, cluster: Cluster) -> Verdict:
    record = _record(invariant, cluster)
    if record and (breach := record.get("breach")):
        command = visible(record["command"])
        occasion = Message(AFTER_COMMAND, {"command": command}) if record["command"] else Message(BY_ITSELF)
        return _how_it_broke(invariant, breach)._replace(occasion=occasion, broke_ms=breach["time_ms"])
    return MET if holds(invariant.rule, cluster.store) else _not_yet(invariant, cluster)


def _watcher(cluster: Cluster) -> InvariantWatcher:
    watcher = cluster.manager.controllers[InvariantWatcher.name]
    assert isinstance(watcher, InvariantWatcher)
    return watcher


def _record(invariant: Invariant, cluster: Cluster) -> Json | None:
    """The watcher's record. If several steps have the same invariant, the record of the step that began last."""
    records = [it for name, it in _watcher(cluster).memory.items() if name.endswith(f"/{invariant.digest}")]
    return records[-1] if records else None


def _steps(path: str) -> list[str | int]:
    return [key.replace("\\", "") if key else int(index) for key, index in _STEP.findall(path)]


def _how_it_broke(invariant: Invariant, breach: Json) -> Verdict:
    obj = breach["object"]
    if breach["is_gone"]:
        return unmet(TOO_FEW_READY if invariant.ready and invariant.kind == "Pod" else WAS_DELETED, obj)
    if counts(invariant.rule, obj):
        return unmet(ONE_TOO_MANY, obj)
    if invariant.ready and not has_condition(obj, "Ready"):
        return unmet(LOST_READINESS, obj)
    findings = [*label_findings(invariant.labels, obj), *field_findings(invariant.fields, obj)]
    if any(label_findings(invariant.selector, obj)):
        return unmet(DOES_NOT_MATCH, obj, selector=invariant.selector)
    return findings[0] if findings else unmet(IN_THE_WAY, obj)


def _not_yet(invariant: Invariant, cluster: Cluster) -> Verdict:
    """Checks the invariant as an ordinary condition, to get a finding that says what is wrong."""
    given = invariant.model_dump(exclude_defaults=True) | {"at_least": invariant.least or None}
    if invariant.kind != "Pod" and (ready := given.pop("ready", None)) is not None:
        given["fields"] = invariant.fields | {'.status.conditions[?(@.type=="Ready")].status': str(ready)}
    return check_goal(Condition.model_validate(given), cluster)._replace(met=False)
