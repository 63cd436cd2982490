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
    dropped = await cancel_queued_lines(runner.attempt_id, sender, message.cancels)
    command = None
    if is_cut:
        await in_database(_record_interrupt, runner.attempt_id, message, sender.prompt)
    else:
        command = await runner.run(message, replace(sender, known=None, is_due=lambda attempt: True))
    return Applied(command, dropped=dropped, notice=TOO_LATE if is_late else "")


async def cancel_queued_lines(
    attempt_id: UUID, sender: Sender, named: Sequence[messages.Cancelled] = ()
) -> Sequence[messages.SandboxMessage]:
    """Returns those of the sender's queue. Its saves and uploads are not cancelled."""
    queued = [it for it in sender.queued if isinstance(it, messages.Line | messages.Aside)]
    if lines := [*named, *(messages.Cancelled(id=it.id, text=it.text) for it in queued)]:
        await in_database(_record_cancelled, attempt_id, lines, sender.prompt)
    return queued


def _has_ended_by_itself(attempt_id: UUID, command_id: str) -> bool:
    entries = JournalEntry.objects.filter(attempt_id=attempt_id, command_id=command_id)
    return entries.exclude(status=INTERRUPTED).exists()


def _record_cancelled(attempt_id: UUID, lines: list[messages.Cancelled], prompt: str) -> None:
    """In the journal they stay on the screen, and no tab can run them later."""
    with storage.changing(attempt_id) as attempt:
        waiting = [line for line in {it.id: it for it in lines}.values() if not journal.has_run(attempt_id, line.id)]
        for line in waiting:
            attempt.version += 1
            output = [Chunk("input", line.text, prompt), Chunk("tip", CANCELLED)]
            journal.add(attempt, line.id, {"type": "cancelled", "text": line.text}, output, attempt.now_ms)


def _record_interrupt(attempt_id: UUID, message: messages.Interrupt, prompt: str) -> None:
    """So that it stops no later command if it is sent again."""
    with storage.changing(attempt_id) as attempt:
        if not journal.has_run(attempt_id, message.id):
            attempt.version += 1
            echo = [Chunk("input", f"{message.typed}^C", prompt)] if message.typed else []
            journal.add(attempt, message.id, {"type": "cancelled", "text": message.typed}, echo, attempt.now_ms)
