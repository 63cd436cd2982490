"""Undo, Redo and restarting a step. They restore the cluster and the files, and leave the shell usable."""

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
    # The shell is not restored. So a job must end, as time goes back, and the shell must leave a folder that goes.
    if not await _is_idle(runner, sender):
        await runner.run(messages.Interrupt(type="interrupt", everything=True), server)
    await in_database(history.go_back, attempt_id, pinned)
    if await runner.ask(tasks.is_folder_gone):
        await runner.run(messages.Line(type="line", text="cd"), server)
    return Applied(dropped=dropped)


async def _is_idle(runner: Runner, sender: Sender) -> bool:
    if sender.playing:
        return False
    try:
        return (sender.view or await runner.ask(tasks.look)).is_idle
    except WorkerError:
        return True  # Going back is also the way out of a state that no worker can load.
