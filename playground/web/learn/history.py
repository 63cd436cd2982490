"""Undo: the last changes of an attempt, and going back to before one of them."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from playground.messages import N_
from playground.sandbox.outcome import Chunk
from playground.web.learn import messages, storage
from playground.web.learn.models import Attempt, EarlierState, JournalEntry
from playground.web.learn.parts import parts_at, replace_parts

# The shell's variables and history stay as they are, so that the undone command can be recalled and mended.
UNDONE_PARTS = ("cluster", "events", "files")
UNDONE = N_("The cluster and the files are as they were before `%(change)s`.")


@dataclass(frozen=True)
class Change:
    command_id: str
    elapsed_ms: int
    label: str


def changes(attempt: Attempt) -> list[Change]:
    """Newest first."""
    rows = attempt.earlierstate_set.order_by("-version").values_list("entry__command_id", "entry__time_ms", "label")
    return [Change(command_id, time_ms - attempt.start_ms, label) for command_id, time_ms, label in rows]


def change_to_undo(attempt_id: UUID, message: messages.Undo) -> int | None:
    """The id of its earlier state, unless there is none or this message has been obeyed already."""
    if JournalEntry.objects.filter(attempt_id=attempt_id, command_id=message.id).exists():
        return None
    states = EarlierState.objects.filter(attempt_id=attempt_id).order_by("-version").values_list("id", flat=True)
    return (states.filter(entry__command_id=message.before) if message.before else states).first()


def undo(attempt_id: UUID, state_id: int, command_id: str) -> None:
    with storage.changing(attempt_id) as attempt:
        states = attempt.earlierstate_set.select_related("entry")
        if (state := states.filter(id=state_id).first()) is None:
            return  # Another tab was quicker.
        parts = parts_at(attempt_id, state.version)
        states.filter(version__gte=state.version).delete()
        attempt.version += 1
        attempt.stamp = uuid4()
        attempt.set_clock(state.entry.time_ms)
        attempt.journal.create(
            command_id=command_id,
            version=attempt.version,
            time_ms=attempt.clock_ms,
            status=0,
            input={"type": "undo", "before": state.entry.command_id},
            output=[Chunk("tip", UNDONE, values={"change": state.label})._asdict()],
        )
        replace_parts(attempt, {name: parts[name] for name in UNDONE_PARTS})
