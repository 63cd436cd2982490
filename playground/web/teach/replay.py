"""An attempt's inputs one by one, and how the cluster and the lesson stood after each."""

import math
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from django.db.models import Q
from django.db.models.fields.json import KT
from django.db.models.functions import Left

from playground.sandbox.terminal.state import FIRST
from playground.web.learn.models import Attempt
from playground.web.learn.stored.parts import EARLIER_STATES_KEPT

LONGEST_LINE = 160
SAVING_MS = 500
"""A step that an input finishes is dated at most this long before the input's entry."""


@dataclass(frozen=True)
class ListedInput:
    id: int
    version: int
    at: datetime | None
    has_failed: bool
    type: str
    text: str
    """The start of what was typed, or an upload's name."""
    terminal: int = 1
    """Its number on the learner's page, or 0 if its opening is no longer kept."""


@dataclass(frozen=True)
class StoredState:
    """A state to look at. Without a time it is the present, which moves on."""

    version: int
    time_ms: int | None = None


@dataclass
class _Undo:
    version: int
    change_id: str
    """Of the earliest command that it took back."""
    taken_back: range
    redone_at: int = 0


class NotKept(Exception):
    """The state can no longer be redone, is from before a reset, or is older than those that are kept."""


def inputs_since(attempt: Attempt, version: int) -> list[ListedInput]:
    # Shorten the text in the database, as an input may be 1 MiB long.
    entries = attempt.journal.filter(version__gt=version, version__lte=attempt.version).order_by("version")
    rows = entries.annotate(
        kind=KT("input__type"), line=Left(KT("input__text"), LONGEST_LINE), upload=KT("input__name")
    ).values_list("id", "version", "created_at", "status", "kind", "line", "upload", "terminal")
    numbers = _terminal_numbers(attempt) if any(row[-1] for row in rows) else {FIRST: 1}
    return [
        ListedInput(entry_id, version, at, status != 0, kind, line or upload or "", numbers.get(terminal, 0))
        for entry_id, version, at, status, kind, line, upload, terminal in rows
        if kind != "reset" and (line or kind != "cancelled")
    ]


def _terminal_numbers(attempt: Attempt) -> dict[str, int]:
    """By id. As in the sandbox, each took the lowest number that was free."""
    types = Q(input__type="open-terminal") | Q(input__type="close-terminal") | Q(input__type="reset")
    rows = attempt.journal.filter(types).order_by("version").values_list(KT("input__type"), "command_id", "terminal")
    numbers, taken = {FIRST: 1}, {1}
    for kind, command_id, terminal in rows:
        if kind == "reset":
            taken = {1}
        elif kind == "close-terminal" and terminal != FIRST:
            taken.discard(numbers.get(terminal, 0))
        elif terminal == command_id:
            numbers[terminal] = next(number for number in count(1) if number not in taken)
            taken.add(numbers[terminal])
    return numbers


def state_after(attempt: Attempt, version: int) -> StoredState | None:
    """The state before the learner's next change or Undo, or None if there has been none since."""
    if version < attempt.start_version:
        raise NotKept
    rows = attempt.earlierstate_set.values_list("entry__command_id", "version", "entry__time_ms")
    before = {command_id: StoredState(*state) for command_id, *state in rows}
    undos = _undos(attempt)
    # Between an Undo and its Redo, the cluster was as before the change.
    if undo := next((it for it in undos[::-1] if it.version <= version < it.redone_at), None):
        if undo.change_id not in before:
            raise NotKept
        return before[undo.change_id]
    dropped = [it.taken_back for it in undos if it.change_id not in before]
    may_have_trimmed = len(before) + sum(map(len, dropped)) >= EARLIER_STATES_KEPT
    known_since = min((it.version for it in before.values()), default=attempt.version)
    if any(version in it for it in dropped) or (may_have_trimmed and version < known_since):
        raise NotKept
    left = [StoredState(*state) for state in attempt.undonestate_set.values_list("version", "time_ms")]
    later = [it for it in (*before.values(), *left) if it.version >= version]
    return min(later, key=lambda it: it.version, default=None)


def as_it_stood(attempt: Attempt, version: int) -> Attempt:
    """A copy, never to be saved, with the step on show and the finished steps of that time.

    Its `unmet_goals` are None where they were not recorded.
    """
    entries = attempt.journal.filter(version__gt=attempt.start_version, version__lte=version).order_by("-version")
    newest = list(entries.defer("input", "output")[:2])
    at_ms, previous_ms = [*(it.created_at.timestamp() * 1000 for it in newest), 0, 0][:2]
    then = copy(attempt)
    then.finished_steps = {step_id: ms for step_id, ms in attempt.finished_steps.items() if ms <= at_ms}
    then.unmet_goals = newest[0].unmet_goals if newest else None
    if newest and newest[0].step_id:
        then.step_id = newest[0].step_id
    elif newest and newest[0].step_id == "":
        # Typed on the lesson's last page, where no goal is on show but the one that is due still counts.
        then.step_id, then.unmet_goals = _step_due(attempt, previous_ms), None
    elif at_ms < attempt.step_since_ms:
        then.step_id = _step_due(attempt, max(previous_ms, at_ms - SAVING_MS))
    return then


def _step_due(attempt: Attempt, time_ms: float) -> str:
    """The best guess at the step on show, for inputs from before it was recorded."""
    tasks = [step.id for step in attempt.lesson.steps if step.goals] if attempt.lesson else []
    return next((it for it in tasks if attempt.finished_steps.get(it, math.inf) > time_ms), "".join(tasks[-1:]))


def _undos(attempt: Attempt) -> list[_Undo]:
    """Oldest first."""
    journal = attempt.journal.filter(version__gt=attempt.start_version)
    entries = journal.filter(Q(input__type="undo") | Q(input__type="redo")).order_by("version")
    moves = entries.values_list(KT("input__before"), "version")
    starts = dict(journal.filter(command_id__in=[it for it, _ in moves if it]).values_list("command_id", "version"))
    undos: list[_Undo] = []
    for change_id, version in moves:
        if change_id:
            undos.append(_Undo(version, change_id, range(starts.get(change_id, attempt.start_version), version)))
        elif last := next((it for it in undos[::-1] if not it.redone_at), None):
            last.redone_at = version
    return undos
