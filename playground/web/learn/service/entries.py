"""What is saved of a command that a worker has run, or has failed to."""

from typing import Any
from uuid import UUID

from django.conf import settings

from playground.engine import tasks
from playground.engine.protocol import file_messages, messages
from playground.engine.worker import WorkerError, WorkerTimedOut
from playground.host.output import Chunk
from playground.messages import N_
from playground.web.learn.models import Attempt
from playground.web.learn.service.playback import gaps_between
from playground.web.learn.stored import history, storage

KILLED = 137
LONGEST_LABEL = 160
TOO_SLOW = N_("Stopped: a command may compute for %(seconds)s seconds. Nothing was changed.")
CRASHED = N_("Stopped: the command crashed, or needed more than %(mib)s MiB. Nothing was changed.")


def success(command: messages.SandboxMessage, stamp: UUID, result: tasks.RunResult) -> storage.CommandRecord:
    frames = result.outcome.frames
    is_change = result.has_changed or frames[-1].time_ms > result.started_ms
    return storage.CommandRecord(
        id=command.id,
        terminal=result.outcome.terminal,
        input=_input(command),
        output=list(result.outcome.chunks),
        status=result.outcome.status,
        started_ms=result.started_ms,
        ended_ms=frames[-1].time_ms,
        stamp=stamp,
        parts=result.changed_parts,
        change=_label(command, result) if is_change else None,
        progress=frames[-1].view.progress,
        playing_ms=round(1000 * sum(gaps_between(frames))),
    )


def failure(
    attempt: Attempt, command: messages.SandboxMessage, prompt: str, error: WorkerError
) -> storage.CommandRecord:
    values = {"seconds": str(settings.LIMITS.compute_seconds), "mib": str(settings.WORKER_MEMORY_MIB)}
    tip = Chunk("tip", TOO_SLOW if isinstance(error, WorkerTimedOut) else CRASHED, values=values)
    echo = [Chunk("input", command.text, prompt)] if isinstance(command, messages.Line) else []
    return storage.CommandRecord(
        id=command.id,
        terminal=command.terminal,
        input=_input(command),
        output=[*echo, tip],
        status=KILLED,
        started_ms=attempt.now_ms,
        ended_ms=attempt.now_ms,
        stamp=attempt.stamp,
    )


def _input(command: messages.SandboxMessage) -> dict[str, Any]:
    return command.model_dump(mode="json", exclude={"id"} if command.terminal else {"id", "terminal"})


def _label(command: messages.SandboxMessage, result: tasks.RunResult) -> str:
    """The change's line in the history. For a heredoc or an editor's save, that is the command that began it."""
    match command:
        case file_messages.Upload(name=name):
            text = f"↑ {name}"
        case messages.Skip(seconds=seconds):
            text = history.SKIP_LABEL if seconds == 60 else f"+{seconds} s"
        case messages.CloseTerminal():
            text = history.CLOSE_LABEL
        case messages.Aside(text=text):
            pass
        case _:
            text = "".join(result.outcome.frames[-1].view.terminal(command.terminal).history[-1:]).strip()
            if isinstance(command, messages.Line) and text in command.text:
                text = command.text
    first, _, rest = text.strip().partition("\n")
    return first[:LONGEST_LABEL] + (" …" if rest or len(first) > LONGEST_LABEL else "")
