"""One learner's work on one assignment, live or replayed. Nothing here writes."""

from dataclasses import replace
from typing import Annotated, Literal
from uuid import UUID

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.utils.translation import gettext
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from playground.course.goals.verdict import Verdict
from playground.course.grading.progress import Progress
from playground.engine.protocol.messages import Focus
from playground.engine.view import View
from playground.engine.worker import WorkerError
from playground.host.output import Chunk
from playground.messages import N_
from playground.sandbox.terminal.state import FIRST
from playground.web.learn.models import Attempt, JournalEntry, wall_clock_ms
from playground.web.learn.panes.lesson_pane import LessonPane
from playground.web.learn.panes.screen import Screen
from playground.web.learn.panes.terminal_panes import Scrollback
from playground.web.learn.service.peeking import peek
from playground.web.learn.stored import storage
from playground.web.learn.stored.database import in_database
from playground.web.teach import owned, replay
from playground.web.teach.board import row_of
from playground.web.teach.live import LiveSocket, show_piece
from playground.web.teach.replay import StoredState
from playground.web.teach.results import results_of

TERMINAL = N_("Terminal %(number)s")


class ShowInput(BaseModel):
    """Show the input with this version, or with none, follow the learner live."""

    type: Literal["replay"]
    version: Annotated[int, Field(ge=0, lt=2**63)] | None


MESSAGE: TypeAdapter[Focus | ShowInput] = TypeAdapter(Annotated[Focus | ShowInput, Field(discriminator="type")])


class WatchScreen(Screen):
    def __init__(self, language: str) -> None:
        super().__init__(language)
        self.learner_ids: frozenset[UUID] = frozenset()
        self._listed: dict[int, replay.ListedInput] = {}
        self._scrollback = Scrollback(self, "entries")
        self._printed_version, self._printed_terminal = 0, FIRST
        self._moment: StoredState | None = None
        self._then: Attempt | None = None

    def read(
        self, instructor: User, assignment_id: int, member_id: int, chosen: int | None
    ) -> tuple[Attempt, StoredState] | None:
        """Shows everything that needs no worker, and returns which state of the cluster to show, if any."""
        member, assignment = owned.work(instructor, assignment_id, member_id)
        self.learner_ids = frozenset([member.learner_id])
        [result] = results_of([member], [assignment])
        show_piece(self, "standing", "standing", row=row_of(result, self.language, wall_clock_ms()))
        attempt = result.attempt
        if attempt is None:
            show_piece(self, "moment", "moment", kind="unopened")
            return None
        if self.has_changed("attempt", attempt.id):
            self._listed = {}
        if self.has_changed("inputs", (attempt.id, attempt.version)):
            self._list_inputs(attempt)
        if self.has_changed("output", (attempt.id, attempt.version, chosen)):
            self._print(attempt, chosen)
            self._moment = self._find_moment(attempt, chosen)
            self._then = None if chosen is None else replay.as_it_stood(attempt, chosen)
            if self._then and not self._moment:
                self._show_recorded_goals(self._then, is_before_reset=(chosen or 0) < attempt.start_version)
        if self._then:
            attempt.step_id, attempt.finished_steps = self._then.step_id, self._then.finished_steps
        return (attempt, self._moment) if self._moment else None

    def show_view(self, attempt: Attempt, view: View, *, is_running: bool) -> None:
        self.show_cluster(attempt, view, is_running=is_running)
        self.piece("inspector", "inspector", details=view.details, uid=self.focus.uid, read_only=True)
        self._show_goals(attempt, view.progress)

    def _show_recorded_goals(self, then: Attempt, *, is_before_reset: bool) -> None:
        """Shows the goals as they were recorded, when there is no cluster to grade.

        None are shown from before a reset, when the lesson may have been another version.
        """
        if is_before_reset or then.lesson is None:
            self.text("goals", "")
            return
        goals = [goal.id for step in then.lesson.steps if step.id == then.step_id for goal in step.goals]
        verdicts = {it: Verdict(it not in (then.unmet_goals or ()), "", {}) for it in goals}
        is_known = then.unmet_goals is not None or then.step_id in then.finished_steps
        self._show_goals(then, Progress(frozenset(then.finished_steps), verdicts), are_ticks_known=is_known)

    def _show_goals(self, attempt: Attempt, progress: Progress, *, are_ticks_known: bool = True) -> None:
        pane = LessonPane.of_attempt(attempt, self.language, self.offer)
        if pane and pane.step:
            pane, is_replayed = replace(pane, progress=progress), self._then is not None
            show_piece(self, "goals", "goals", pane=pane, is_replayed=is_replayed, are_ticks_known=are_ticks_known)
        else:
            self.text("goals", "")

    def _list_inputs(self, attempt: Attempt) -> None:
        added = replay.inputs_since(attempt, max((it.version for it in self._listed.values()), default=0))
        # Ctrl-C saves an input again, and a reset moves the start.
        is_redrawn = self.has_changed("start", (attempt.id, attempt.start_version)) or any(
            it.id in self._listed for it in added
        )
        self._listed |= {it.id: it for it in added}
        if is_redrawn:
            start = replay.ListedInput(0, attempt.start_version, None, False, "start", "")
            added = sorted([start, *self._listed.values()], key=lambda it: it.version)
        html = render_to_string("teach/pieces/inputs.html", {"inputs": added})
        self.swap("innerHTML" if is_redrawn else "beforeend", "inputs", html)

    def _print(self, attempt: Attempt, chosen: int | None) -> None:
        if self.has_changed("terminal", (attempt.id, attempt.start_version, chosen)):
            self._scrollback.clear()
            self._printed_version, self._printed_terminal = attempt.start_version, FIRST
            if entry := attempt.journal.filter(version=chosen or 0).first():
                self._print_entry(entry, _with_saved_text(entry))
        if chosen is None:
            for entry in storage.scrollback(attempt, self._printed_version):
                self._print_entry(entry, [Chunk(**chunk) for chunk in entry.output])
            self._printed_version = attempt.version

    def _print_entry(self, entry: JournalEntry, chunks: list[Chunk]) -> None:
        """All terminals share one log here, so it says where it goes from one to another."""
        if entry.terminal != self._printed_terminal and (listed := self._listed.get(entry.id)):
            self._printed_terminal = entry.terminal
            chunks = [Chunk("tip", TERMINAL, values={"number": str(listed.terminal or "?")}), *chunks]
        self._scrollback.show_entry(entry.id, chunks)

    def _find_moment(self, attempt: Attempt, chosen: int | None) -> StoredState | None:
        try:
            state = None if chosen is None else replay.state_after(attempt, chosen)
        except replay.NotKept:
            show_piece(self, "moment", "moment", kind="lost")
            self.has_changed("view", None)  # Its goals are about to be replaced.
            return None
        show_piece(self, "moment", "moment", kind="live" if chosen is None else "earlier" if state else "latest")
        return state or StoredState(attempt.version)


def _with_saved_text(entry: JournalEntry) -> list[Chunk]:
    saved = [Chunk("stdout", f"{entry.input['text']}\n")] if entry.input["type"] == "editor-save" else []
    return [*saved, *(Chunk(**chunk) for chunk in entry.output)]


class WatchSocket(LiveSocket):
    async def connect(self) -> None:
        self._screen = WatchScreen(self.route["language"])
        self._chosen: int | None = None
        self._next_due_ms: int | None = None
        await super().connect()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            message = MESSAGE.validate_json(text_data or "")
        except ValidationError:
            await super().receive()
            return
        if isinstance(message, Focus):
            self._screen.focus = message
        else:
            self._chosen = message.version
        self.look_now()

    @property
    def learner_ids(self) -> frozenset[UUID]:
        return self._screen.learner_ids

    async def look(self, instructor: User) -> str:
        route = self.route
        if found := await in_database(
            self._screen.read, instructor, route["assignment_id"], route["member_id"], self._chosen
        ):
            await self._show_cluster(*found)
        return self._screen.flush()

    async def _show_cluster(self, attempt: Attempt, moment: StoredState) -> None:
        screen, is_present = self._screen, moment.time_ms is None
        clock = (attempt.clock_ms, attempt.anchor_ms) if is_present else None
        is_due = is_present and self._next_due_ms is not None and self._next_due_ms <= attempt.now_ms
        place = self._chosen, attempt.step_id, attempt.finished_steps
        if not (screen.has_changed("view", (attempt.id, moment, clock, place, screen.focus)) or is_due):
            return
        self._next_due_ms = None
        try:
            view = await peek(attempt, screen.focus, version=moment.version, time_ms=moment.time_ms)
        except WorkerError:
            screen.signal("notice", text=gettext("This cluster needs too much time or memory to be shown."))
            return
        self._next_due_ms = view.next_due_ms
        screen.show_view(attempt, view, is_running=is_present and attempt.anchor_ms is not None)
