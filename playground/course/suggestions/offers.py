"""Collecting suggested goals, of which each fails at the start and passes when solved."""

import hashlib
import re
from typing import Any, NamedTuple

from playground.cluster.objects import Json, name_of, namespace_of
from playground.course.grading import grade
from playground.course.playing import GOAL_PATIENCE_MS
from playground.course.spec import Goal
from playground.messages import Message
from playground.sandbox.sandbox import Sandbox

MAX_SUGGESTIONS = 40
_MAX_ID_LENGTH = 56
_MAX_SHOWN_LENGTH = 120


class Suggestion(NamedTuple):
    goal: Goal
    label: Message
    """One line of Markdown, once worded."""
    is_ticked: bool
    """Otherwise it repeats another, or would rule out other good solutions."""


class Offers:
    def __init__(self, start: Sandbox, solved: Sandbox) -> None:
        self.start, self.solved = _settled(start), _settled(solved)
        self.by_id: dict[str, Suggestion] = {}

    @property
    def is_full(self) -> bool:
        return len(self.by_id) >= MAX_SUGGESTIONS

    def add(
        self, obj: Json, topic: str, label: str, values: dict[str, object], *, is_ticked: bool = True, **conditions: Any
    ) -> bool:
        """Offer a goal about the object, or what `conditions` pick instead. Says whether the goal was of any use."""
        kind, namespace, name = obj["kind"], namespace_of(obj) or "default", name_of(obj)
        shown_name = name if namespace == "default" else f"{namespace}/{name}"
        picking = {"kind": kind, "namespace": namespace, "name": name}
        goal = Goal(id=self._new_id(f"{kind} {shown_name} {topic}"), **picking | conditions)
        if self.is_full or grade(goal, self.start).met or not grade(goal, self.solved).met:
            return False
        shown = {key: _shown(value) for key, value in {"kind": kind, "name": shown_name, **values}.items()}
        self.by_id[goal.id] = Suggestion(goal, Message(label, shown), is_ticked)
        return True

    def _new_id(self, words: str) -> str:
        plain = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")
        if len(plain) <= _MAX_ID_LENGTH and plain not in self.by_id:
            return plain
        return f"{plain[:_MAX_ID_LENGTH]}-{hashlib.sha256(words.encode()).hexdigest()[:6]}"


def _settled(sandbox: Sandbox) -> Sandbox:
    copy = sandbox.with_fresh_shell()
    copy.advance_to(copy.cluster.now_ms + GOAL_PATIENCE_MS)
    return copy


def _shown(value: object) -> str:
    """A value stands between backquotes, which it must not close."""
    printable = "".join(character if character.isprintable() else " " for character in str(value))
    text = " ".join(printable.replace("`", "'").split())
    return text if len(text) <= _MAX_SHOWN_LENGTH else f"{text[:_MAX_SHOWN_LENGTH]}…"
