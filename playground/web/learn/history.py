"""Undo: the last changes of an attempt, and going back to before one of them."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from playground.messages import N_
from playground.sandbox.outcome import Chunk
from playground.web.learn import messages, storage
from playground.web.learn.models import Attempt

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


def undo(attempt_id: UUID, message: messages.Undo) -> None:
    with storage.changing(attempt_id) as attempt:
        states = attempt.earlierstate_set.select_related("entry").order_by("-version")
        state = (states.filter(entry__command_id=message.before) if message.before else states).first()
        if state is None or attempt.journal.filter(command_id=message.id).exists():
            return
        parts = storage.parts_at(attempt_id, state.version)
        states.filter(version__gte=state.version).delete()
        attempt.version += 1
        attempt.stamp = uuid4()
        attempt.set_clock(state.entry.time_ms)
        attempt.journal.create(
            command_id=message.id,
            version=attempt.version,
            time_ms=attempt.clock_ms,
            status=0,
            input={"type": "undo", "before": state.entry.command_id},
            output=[Chunk("tip", UNDONE, values={"change": state.label})._asdict()],
        )
        storage.replace_parts(attempt, {name: parts[name] for name in UNDONE_PARTS})
