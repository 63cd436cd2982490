"""The live board of one assignment."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

from django.contrib.auth.models import User
from django.template.loader import render_to_string
from django.urls import reverse

from playground.web.learn.models import wall_clock_ms
from playground.web.learn.panes.swaps import Swaps
from playground.web.learn.stored.database import in_database
from playground.web.teach import owned, roster, stuck
from playground.web.teach.live import LiveSocket, show_piece
from playground.web.teach.results import AssignmentResult, State, results_of

GROUPS_SHOWN = 9
AWAY_AFTER_MS = 15 * 60 * 1000


@dataclass(frozen=True)
class BoardRow:
    """A row does not change as time passes: the browser counts on from `since_ms`."""

    member_id: int
    name: str
    state: State
    finished_steps: int
    steps: int
    hints_used: int
    older_version: str
    step_number: int = 0
    step_title: str = ""
    since_ms: int | None = None
    is_away: bool = False
    stuck_on: tuple[stuck.Cause, ...] = ()


def row_of(result: AssignmentResult, language: str, now_ms: int) -> BoardRow:
    member, attempt = result.member, result.attempt
    counts = member.id, member.name, result.state, result.finished_steps, result.steps, result.hints_used
    if attempt is None or attempt.completed_at or not (shown := stuck.current_step(attempt, language)):
        return BoardRow(*counts, result.older_version)
    number, step = shown
    is_away = now_ms - max(attempt.active_ms, attempt.step_since_ms) >= AWAY_AFTER_MS
    causes = tuple(stuck.causes_of(attempt, step, language, now_ms))
    return BoardRow(*counts, result.older_version, number, step.title, attempt.step_since_ms, is_away, causes)


class Board(Swaps):
    learner_ids: frozenset[UUID] = frozenset()

    def news(self, instructor: User, assignment_id: int, language: str) -> str:
        """Three queries, or four for an exercise, however many learners there are."""
        assignment = owned.assignment(instructor, assignment_id)
        results, now_ms = results_of(roster.members_of(assignment.classroom_id), [assignment]), wall_clock_ms()
        self.learner_ids = frozenset(it.member.learner_id for it in results)
        rows = [row_of(it, language, now_ms) for it in results]
        board_url = reverse("board", args=[assignment_id])
        self._show_rows(rows, board_url)
        learners = [(row.member_id, row.name, row.stuck_on) for row in rows if row.stuck_on]
        states = Counter(row.state for row in rows)
        counts = [(state, states[state]) for state in State if states[state]]
        older = sum(bool(row.older_version) for row in rows)
        show_piece(self, "summary", "summary", total=len(rows), counts=counts, stuck=len(learners), older=older)
        groups = stuck.groups_of(learners)
        for place in range(GROUPS_SHOWN):
            group = groups[place] if place < len(groups) else None
            show_piece(self, f"group-{place}", "group", group=group, place=place, board_url=board_url)
        show_piece(self, "more-groups", "more_groups", count=max(len(groups) - GROUPS_SHOWN, 0))
        if self.has_changed("clock", "set"):  # Send the server's time once, as the browser's own clock may be wrong.
            self.signal("now", ms=now_ms)
        return self.flush()

    def _show_rows(self, rows: list[BoardRow], board_url: str) -> None:
        changed = [row for row in rows if self.has_changed(f"row-{row.member_id}", row)]
        # Only joining and leaving need the whole table, for its order.
        if self.has_changed("roster", [row.member_id for row in rows]):
            self.swap("innerHTML", "rows", _render_rows(rows, board_url))
        elif changed:
            self.replace(_render_rows(changed, board_url))


def _render_rows(rows: list[BoardRow], board_url: str) -> str:
    return render_to_string("teach/pieces/rows.html", {"rows": rows, "board_url": board_url})


class BoardSocket(LiveSocket):
    def __init__(self) -> None:
        super().__init__()
        self._board = Board()

    @property
    def learner_ids(self) -> frozenset[UUID]:
        return self._board.learner_ids

    async def look(self, instructor: User) -> str:
        return await in_database(self._board.news, instructor, self.route["assignment_id"], self.route["language"])
