"""Collecting suggested goals, each of which the solution meets."""

import hashlib
import re
from collections import defaultdict
from typing import Any, NamedTuple

from pydantic import ValidationError

from playground.course.format.spec import Goal
from playground.course.grading.authored import Identity, authored_objects
from playground.course.grading.grader import grade
from playground.course.grading.workloads import identity_of
from playground.course.running.rehearsal import GOAL_PATIENCE_MS
from playground.machinery.objects import Json, kind_id, name_of, namespace_of
from playground.messages import Message
from playground.sandbox.sandbox import Sandbox

MAX_SUGGESTIONS = 40
EVERYTHING = "*"
NO_OBJECT: Json = {"kind": None, "name": None, "namespace": "default"}
"""Stands in for the object of a goal that is about none."""
_MAX_ID_LENGTH = 56
_MAX_SHOWN_LENGTH = 120


class Suggestion(NamedTuple):
    goal: Goal
    label: Message
    """One line of Markdown, once worded. Learners read it, so it names no value that they are to find."""
    is_ticked: bool
    """False for a goal that would rule out other good solutions."""
    is_met_at_start: bool = False
    """Such a goal keeps a learner from meeting the others the wrong way."""
    is_spare: bool = False
    """It is stricter than most tasks mean, so it is offered only against a cheat that it stops."""


class Offers:
    def __init__(self, start: Sandbox, solved: Sandbox) -> None:
        self.start, self.solved = _settled(start), _settled(solved)
        self.before, self.after = authored_objects(self.start.cluster), authored_objects(self.solved.cluster)
        self.by_id: dict[str, Suggestion] = {}
        self.repairs: list[Goal] = []
        """The goals which say that something that was broken works again."""
        self._covered: dict[Identity, set[str]] = defaultdict(set)

    @property
    def is_full(self) -> bool:
        return len(self.by_id) >= MAX_SUGGESTIONS

    def add(
        self,
        obj: Json,
        topic: str,
        label: str,
        values: dict[str, object] | None = None,
        *,
        is_ticked: bool = True,
        even_if_met: bool = False,
        is_spare: bool = False,
        **conditions: Any,
    ) -> Goal | None:
        """Offer a goal about the object, or about what `conditions` pick instead, if it is of any use."""
        kind, namespace, name = kind_id(obj), namespace_of(obj) or "default", name_of(obj)
        shown_name = name if namespace == "default" else f"{namespace}/{name}"
        goal = _goal(self._new_id(f"{kind} {shown_name} {topic}"), picking(obj) | conditions)
        if self.is_full or goal is None:
            return None
        is_met_at_start = grade(goal, self.start).met
        if (is_met_at_start and not even_if_met) or not grade(goal, self.solved).met:
            return None
        shown = {key: _shown(value) for key, value in {"kind": kind, "name": shown_name, **(values or {})}.items()}
        self.by_id[goal.id] = Suggestion(
            goal, Message(label, shown), is_ticked and not is_spare, is_met_at_start, is_spare
        )
        return goal

    def old(self, obj: Json) -> Json | None:
        return self.before.get(identity_of(obj))

    def cover(self, obj: Json, *topics: str) -> None:
        """Notes that a goal about an outcome covers these fields, so that they need no goal of their own."""
        self._covered[identity_of(obj)].update(topics)

    def is_covered(self, obj: Json, topic: str) -> bool:
        """A topic is also covered by any run of its parts: `containers[app].env[MODE]` by `env[MODE]`, or by `env`."""
        covered = self._covered[identity_of(obj)]
        return EVERYTHING in covered or any(re.search(rf"(^|\]\.){re.escape(it)}($|[.[])", topic) for it in covered)

    def is_covered_in_part(self, obj: Json) -> bool:
        return bool(self._covered[identity_of(obj)])

    def has_ticked(self, obj: Json | None = None) -> bool:
        """Whether any ticked goal is unmet at the start. With an object, only goals about that one count."""
        goals = [it.goal for it in self.by_id.values() if it.is_ticked and not it.is_met_at_start]
        return any(obj is None or (goal.kind, goal.name) == (kind_id(obj), name_of(obj)) for goal in goals)

    def _new_id(self, words: str) -> str:
        plain = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")
        if len(plain) <= _MAX_ID_LENGTH and plain not in self.by_id:
            return plain
        return f"{plain[:_MAX_ID_LENGTH]}-{hashlib.sha256(words.encode()).hexdigest()[:6]}"


def picking(obj: Json) -> Json:
    return {"kind": kind_id(obj), "namespace": namespace_of(obj) or "default", "name": name_of(obj)}


def meets(sandbox: Sandbox, **conditions: Any) -> bool:
    goal = _goal("trial", conditions)
    return goal is not None and grade(goal, sandbox).met


def _goal(name: str, conditions: Json) -> Goal | None:
    """None for what the format cannot say, such as a volume whose path has a space."""
    try:
        return Goal(id=name, **conditions)
    except ValidationError:
        return None


def _settled(sandbox: Sandbox) -> Sandbox:
    copy = sandbox.with_fresh_shell()
    copy.advance_to(copy.cluster.now_ms + GOAL_PATIENCE_MS)
    return copy


def _shown(value: object) -> str:
    """The value, made safe to show between backquotes."""
    printable = "".join(character if character.isprintable() else " " for character in str(value))
    text = " ".join(printable.replace("`", "'").split())
    return text if len(text) <= _MAX_SHOWN_LENGTH else f"{text[:_MAX_SHOWN_LENGTH]}…"
