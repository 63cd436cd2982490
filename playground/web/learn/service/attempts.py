"""The service that every client of an attempt uses: it checks the terms, runs and saves, and tells subscribers."""

from contextlib import suppress

from playground.engine import tasks
from playground.engine.protocol import messages
from playground.engine.terms import Aid
from playground.engine.view import View
from playground.engine.worker import WorkerError
from playground.insight.fixes import Fix
from playground.insight.preview import CommandPreview
from playground.sandbox.terminal.completion import Completion
from playground.web import workers
from playground.web.learn import access
from playground.web.learn.models import Attempt
from playground.web.learn.service import going_back, interrupts, starting, subscriptions, waits
from playground.web.learn.service.playback import Playback
from playground.web.learn.service.runner import Runner
from playground.web.learn.service.sender import Applied, Sender
from playground.web.learn.stored import controls, journal
from playground.web.learn.stored.database import OUTAGES, in_database


class AttemptService:
    """One client's access to an attempt. All state is in the database, so any number of clients can share one.

    The terms are those of the offer. When they change, subscribers are told to reconnect.
    """

    def __init__(
        self, attempt: Attempt, offer: access.Offer, subscriber: subscriptions.Subscriber | None = None
    ) -> None:
        """`subscriber` is the client itself, which is not told of its own changes."""
        self.offer = offer
        self.attempt_id, self.learner_id, self._number = attempt.id, attempt.learner_id, attempt.number
        self._subscriber = subscriber

    async def apply(self, message: messages.ChangeMessage, sender: Sender | None = None) -> Applied:
        """Raises `NotAllowed` or `NotDue`. A message with an id takes effect once, however often it is applied."""
        self.offer.terms.check(message)
        sender = sender or Sender()
        runner = self._runner(sender.focus)
        match message:
            case messages.Interrupt():
                applied = await interrupts.interrupt(runner, message, sender)
            case messages.Undo() | messages.Redo() | messages.Restart():
                applied = await going_back.go_back(runner, message, sender)
            case messages.Reset():
                applied = await self._reset(message, sender)
            case _ if isinstance(message, messages.Control):
                applied = Applied(attempt=await in_database(controls.apply, self.attempt_id, message))
            case _:
                applied = Applied(await runner.run(message, sender))
        self._announce()
        return applied

    async def look(self, focus: messages.Focus, known: Attempt | None = None) -> tuple[Attempt, View]:
        return await self._runner(focus).look(known)

    async def join(self, attempt: Attempt, focus: messages.Focus) -> Playback | None:
        return await waits.join(self._runner(focus), attempt)

    async def preview(self, message: messages.Preview, focus: messages.Focus, *, is_aside: bool) -> CommandPreview:
        self.offer.terms.check(message)
        return await self._runner(focus).ask(tasks.preview, message.terminal, message.text, is_aside)

    async def complete(self, message: messages.Complete, focus: messages.Focus) -> Completion:
        return await self._runner(focus).ask(tasks.complete, message.terminal, message.line)

    async def fixes(self, focus: messages.Focus) -> tuple[Fix, ...]:
        """For the pod in the inspector. There are none if finding them takes too long."""
        with suppress(WorkerError):
            if self.offer.terms.allows(Aid.FIXES):
                return await self._runner(focus).ask(tasks.fixes)
        return ()

    @property
    def is_crowded(self) -> bool:
        """Whether other tasks are waiting for this learner's worker."""
        return workers.shared_pool().is_crowded(self.learner_id)

    async def leave(self) -> None:
        """Stops the clock. A subscriber that stays looks again, which restarts it."""
        with suppress(Attempt.DoesNotExist, *OUTAGES):
            await in_database(controls.rest, self.attempt_id)
        self._announce()

    async def _reset(self, message: messages.Reset, sender: Sender) -> Applied:
        """On the lesson's newest version, which may be newer than this client's offer."""
        if await in_database(journal.has_run, self.attempt_id, message.id):
            return Applied()
        newest = await in_database(access.offer, self.learner_id, self.offer.slug)
        self.offer = newest or self.offer
        await interrupts.cancel_queued_lines(self.attempt_id, sender)
        await starting.start(self.learner_id, self.offer, number=self._number, afresh=True, reset_id=message.id)
        return Applied(dropped=sender.queued, was_reset=True)

    def _runner(self, focus: messages.Focus) -> Runner:
        return Runner(self.attempt_id, self.offer.terms, focus)

    def _announce(self) -> None:
        subscriptions.announce_change(self.learner_id, self.attempt_id, self._subscriber)
