"""Undo, Redo and restarting a step. They restore the cluster and the files, and leave the shells usable."""

from collections.abc import Sequence

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.worker import WorkerError
from playground.messages import N_
from playground.web.learn.service import waits
from playground.web.learn.service.interrupts import cancel_queued_lines
from playground.web.learn.service.runner import Runner
from playground.web.learn.service.sender import Applied, Sender
from playground.web.learn.stored import history
from playground.web.learn.stored.database import in_database

NOTHING_TO_RESTART = N_("This step is still as it began.")
OVERTAKEN = N_("Nothing was undone, as that is no longer the last change.")


async def go_back(runner: Runner, message: history.GoingBack, sender: Sender) -> Applied:
    attempt_id, server = runner.attempt_id, Sender(sender.focus)
    try:
        # Before the job below is ended, which may be a change of its own.
        pinned = await in_database(history.pinned, attempt_id, message)
    except history.Overtaken:
        return Applied(notice=OVERTAKEN)
    if pinned is None:
        return Applied(notice=NOTHING_TO_RESTART if isinstance(message, messages.Restart) else "")
    dropped: Sequence[messages.SandboxMessage] = ()
    if sender.playing:
        await waits.cut_short(runner, [sender.playing])
        dropped = await cancel_queued_lines(attempt_id, sender)
    # Terminals are not restored. So a job must end, as time goes back, and a shell must leave a folder that goes.
    for terminal in await _busy_terminals(runner, sender):
        await runner.run(messages.Interrupt(type="interrupt", everything=True, terminal=terminal), server)
    await in_database(history.go_back, attempt_id, pinned)
    for terminal in await runner.ask(tasks.terminals_without_folder):
        await runner.run(messages.Line(type="line", text="cd", terminal=terminal), server)
    return Applied(dropped=dropped)


async def _busy_terminals(runner: Runner, sender: Sender) -> list[str]:
    try:
        # A view that is not current may lack a job that another tab or the command on show has started.
        view = sender.view if sender.view and sender.known and not sender.playing else await runner.ask(tasks.look)
    except WorkerError:
        # Going back is also the way out of a state that no worker can load.
        if sender.view is None:
            return []
        view = sender.view
    return [terminal_id for terminal_id, terminal in view.terminals.items() if not terminal.is_idle]
