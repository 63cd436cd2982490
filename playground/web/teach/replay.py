"""An attempt's inputs one by one, and which kept state shows the cluster after each."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models.fields.json import KT
from django.db.models.functions import Left

from playground.web.learn.models import Attempt, EarlierState
from playground.web.learn.parts import EARLIER_STATES_KEPT

LONGEST_LINE = 160


@dataclass(frozen=True)
class Input:
    id: int
    version: int
    at: datetime | None
    has_failed: bool
    type: str
    text: str
    """The start of what was typed, or an upload's name."""


class NotKept(Exception):
    """The state was undone, is from before a reset, or is older than those that are kept."""


def inputs_since(attempt: Attempt, version: int) -> list[Input]:
    # The database does the cutting, as an input may have a mebibyte.
    entries = attempt.journal.filter(version__gt=version, version__lte=attempt.version).order_by("version")
    rows = entries.annotate(
        kind=KT("input__type"), line=Left(KT("input__text"), LONGEST_LINE), upload=KT("input__name")
    ).values_list("id", "version", "created_at", "status", "kind", "line", "upload")
    return [
        Input(entry_id, version, at, status != 0, kind, line or upload or "")
        for entry_id, version, at, status, kind, line, upload in rows
    ]


def state_after(attempt: Attempt, version: int) -> EarlierState | None:
    """The state before the learner's next change, or None if they have made none since."""
    undone = _undone(attempt)
    if version < attempt.start_version or any(version in versions for versions in undone):
        raise NotKept
    states = list(attempt.earlierstate_set.select_related("entry").defer("entry__input", "entry__output"))
    states.sort(key=lambda state: state.version)
    may_have_dropped = len(states) + sum(map(len, undone)) >= EARLIER_STATES_KEPT
    known_since = states[0].version if states else attempt.version
    if may_have_dropped and version < known_since:
        raise NotKept
    return next((state for state in states if state.version >= version), None)


def _undone(attempt: Attempt) -> list[range]:
    """The versions that each undo took back."""
    journal = attempt.journal.filter(version__gt=attempt.start_version)
    undos = dict(journal.filter(input__type="undo").values_list(KT("input__before"), "version"))
    starts = dict(journal.filter(command_id__in=undos).values_list("command_id", "version"))
    return [range(starts.get(command_id, attempt.start_version), end) for command_id, end in undos.items()]
