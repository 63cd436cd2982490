"""An attempt's last changes, and going back and forth among them: Undo, Redo and restarting a step."""

from dataclasses import dataclass
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils.translation import gettext

from playground.engine.protocol import messages
from playground.host.output import Chunk
from playground.messages import N_
from playground.web.learn.models import Attempt, EarlierState, JournalEntry
from playground.web.learn.stored import journal, storage
from playground.web.learn.stored.parts import keep_earlier_state, parts_at, restore_parts

# The shell's variables and history stay as they are, so that the undone command can be recalled and mended.
RESTORED_PARTS = ("cluster", "events", "files")
UNDONE = N_("The cluster, the files and the clock are as they were before `%(change)s`.")
REDONE = N_("The cluster, the files and the clock are as they were before you undid `%(change)s`.")
RESTARTED = N_("The cluster, the files and the clock are as when this step began. Undo brings your work back.")
RESTART_LABEL = N_("Restart this step")
CLOSE_LABEL = N_("Close the terminal")
SKIP_LABEL = N_("+1 min")

GoingBack = messages.Undo | messages.Redo | messages.Restart


class Overtaken(Exception):
    """The change that the button named is no longer the last one."""


@dataclass(frozen=True)
class HistoryItem:
    command_id: str
    elapsed_ms: int
    label: str


@dataclass(frozen=True)
class History:
    changes: tuple[HistoryItem, ...] = ()
    """Newest first."""
    undone: str = ""
    """The label of what Redo would bring back."""


@dataclass(frozen=True)
class _Target:
    version: int
    time_ms: int
    label: str = ""
    command_id: str = ""


def in_own_language(label: str) -> str:
    """Translates the label of a button. A typed command stays as it is."""
    return gettext(label) if label in (RESTART_LABEL, SKIP_LABEL, CLOSE_LABEL) else label


def history_of(attempt: Attempt) -> History:
    rows = _standing(attempt.id).values_list("entry__command_id", "entry__time_ms", "label")
    changes = tuple(HistoryItem(command_id, time_ms - attempt.start_ms, label) for command_id, time_ms, label in rows)
    return History(changes, attempt.undonestate_set.order_by("version").values_list("label", flat=True).last() or "")


def pinned(attempt_id: UUID, message: GoingBack) -> GoingBack | None:
    """The message with its target filled in, so that a later change cannot shift it. None if it would do nothing."""
    target = _target(Attempt.objects.get(id=attempt_id), message)
    if target and isinstance(message, messages.Undo):
        return messages.Undo(type="undo", id=message.id, terminal=message.terminal, before=target.command_id)
    return message if target else None


def go_back(attempt_id: UUID, message: GoingBack) -> None:
    with storage.changing(attempt_id) as attempt:
        if (target := _target(attempt, message)) is None:
            return  # Another tab was quicker.
        parts, left = parts_at(attempt_id, target.version), _Target(attempt.version, attempt.now_ms)
        attempt.version += 1
        match message:
            case messages.Undo():
                _standing(attempt_id).filter(version__gte=target.version).update(undone_at=left.version)
                attempt.undonestate_set.create(version=left.version, time_ms=left.time_ms, label=target.label)
                _record(attempt, message, target.time_ms, UNDONE, target)
            case messages.Redo():
                attempt.earlierstate_set.filter(undone_at=target.version).update(undone_at=None)
                attempt.undonestate_set.filter(version=target.version).delete()
                _record(attempt, message, target.time_ms, REDONE, target)
            case messages.Restart():
                entry = _record(attempt, message, left.time_ms, RESTARTED, target)
                keep_earlier_state(attempt, entry, left.version, RESTART_LABEL)
        attempt.stamp, attempt.wait, attempt.timeline = uuid4(), None, attempt.timeline + 1
        attempt.set_clock(target.time_ms)
        restore_parts(attempt, {name: parts[name] for name in RESTORED_PARTS})


def _target(attempt: Attempt, message: GoingBack) -> _Target | None:
    """None if there is nowhere to go, or if the message has been obeyed already."""
    if journal.has_run(attempt.id, message.id):
        return None
    match message:
        case messages.Undo():
            states = _standing(attempt.id).values_list("version", "entry__time_ms", "label", "entry__command_id")
            found = (states.filter(entry__command_id=message.before) if message.before else states).first()
            if message.last and not (found and _Target(*found).command_id == message.last):
                raise Overtaken
            return _Target(*found) if found else None
        case messages.Redo():
            undone = attempt.undonestate_set.order_by("version").last()
            return _Target(undone.version, undone.time_ms, undone.label) if undone else None
        case messages.Restart():
            start = attempt.stepstart_set.filter(step_id=message.step).first()
            is_undone = attempt.earlierstate_set.filter(undone_at__isnull=False)
            if start is None or message.step != attempt.step_id or is_undone.filter(version__lte=start.version):
                return None
            return _Target(start.version, start.time_ms)


def _standing(attempt_id: UUID) -> QuerySet[EarlierState]:
    return EarlierState.objects.filter(attempt_id=attempt_id, undone_at=None).order_by("-version")


def _record(attempt: Attempt, message: GoingBack, time_ms: int, tip: str, target: _Target) -> JournalEntry:
    typed = {"type": message.type} | ({"before": target.command_id} if target.command_id else {})
    output = [Chunk("tip", tip, values={"change": target.label})]
    return journal.add(attempt, message.id, typed, output, time_ms, message.terminal)
