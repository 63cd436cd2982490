"""Ctrl-C. It names what its page was showing and had sent, because the server may have gone further since."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from playground.engine.protocol import messages
from playground.host.output import Chunk
from playground.messages import N_
from playground.web.learn.models import JournalEntry
from playground.web.learn.service import waits
from playground.web.learn.service.runner import Runner
from playground.web.learn.service.sender import Applied, Sender
from playground.web.learn.stored import journal, storage
from playground.web.learn.stored.database import in_database

INTERRUPTED = 130
CANCELLED = N_("This was cancelled before its turn, and did not run.")
TOO_LATE = N_("Ctrl-C came too late: the command had ended. History can take it back.")


async def interrupt(runner: Runner, message: messages.Interrupt, sender: Sender) -> Applied:
    """It cuts short a command that waits. If there is none, the shell gets it."""
    named = [message.playing, *(messages.Moment(id=line.id) for line in message.cancels), sender.playing]
    moments = [moment for moment in named if moment]
    if not moments or await in_database(journal.has_run, runner.attempt_id, message.id):
        return Applied(await runner.run(message, sender))
    is_cut = await waits.cut_short(runner, moments)
    shown = message.playing
    is_late = shown is not None and await in_database(_has_ended_by_itself, runner.attempt_id, shown.id)
    dropped = await _cancel_own_lines(runner.attempt_id, message, sender)
    command = None
    if is_cut:
        await in_database(_record_interrupt, runner.attempt_id, message, sender.prompt(message.terminal))
    else:
        command = await runner.run(message, replace(sender, known=None, is_due=lambda attempt: True))
    return Applied(command, dropped=dropped, notice=TOO_LATE if is_late else "")


async def cancel_queued_lines(attempt_id: UUID, sender: Sender) -> Sequence[messages.SandboxMessage]:
    """Returns those of the sender's queue. Its saves and uploads are not cancelled."""
    queued = [it for it in sender.queued if isinstance(it, messages.Line | messages.Aside)]
    if queued:
        await in_database(_record_cancelled, attempt_id, queued, sender)
    return queued


async def _cancel_own_lines(
    attempt_id: UUID, message: messages.Interrupt, sender: Sender
) -> Sequence[messages.SandboxMessage]:
    """Once nothing plays, a Ctrl-C has had its turn in the queue, and what is left there came after it."""
    terminal = message.terminal
    named = [messages.Line(type="line", id=it.id, text=it.text, terminal=terminal) for it in message.cancels]
    if named:
        await in_database(_record_cancelled, attempt_id, named, sender)
    queued = [it for it in sender.queued if sender.playing and it.terminal == terminal]
    return await cancel_queued_lines(attempt_id, replace(sender, queued=queued))


def _has_ended_by_itself(attempt_id: UUID, command_id: str) -> bool:
    entries = JournalEntry.objects.filter(attempt_id=attempt_id, command_id=command_id)
    return entries.exclude(status=INTERRUPTED).exists()


def _record_cancelled(attempt_id: UUID, lines: Sequence[messages.Line | messages.Aside], sender: Sender) -> None:
    """In the journal they stay on the screen, and no tab can run them later."""
    with storage.changing(attempt_id) as attempt:
        waiting = [line for line in {it.id: it for it in lines}.values() if not journal.has_run(attempt_id, line.id)]
        for line in waiting:
            attempt.version += 1
            output = [Chunk("input", line.text, sender.prompt(line.terminal)), Chunk("tip", CANCELLED)]
            journal.add(
                attempt, line.id, {"type": "cancelled", "text": line.text}, output, attempt.now_ms, line.terminal
            )


def _record_interrupt(attempt_id: UUID, message: messages.Interrupt, prompt: str) -> None:
    """So that it stops no later command if it is sent again."""
    with storage.changing(attempt_id) as attempt:
        if not journal.has_run(attempt_id, message.id):
            attempt.version += 1
            echo = [Chunk("input", f"{message.typed}^C", prompt)] if message.typed else []
            journal.add(
                attempt,
                message.id,
                {"type": "cancelled", "text": message.typed},
                echo,
                attempt.now_ms,
                message.terminal,
            )
