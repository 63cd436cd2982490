"""Shows a sandbox's views and output on one tab's page."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext

from playground.engine.protocol.messages import Focus
from playground.engine.view import View
from playground.insight.fixes import Fix
from playground.insight.preview import CommandPreview
from playground.sandbox.outcome import Frame
from playground.web.learn.access import FREE_SANDBOX, Offer
from playground.web.learn.models import Attempt, JournalEntry
from playground.web.learn.panes.diagram_pane import DiagramPane
from playground.web.learn.panes.lesson_pane import LessonPane
from playground.web.learn.panes.swaps import Swaps, render_shared
from playground.web.learn.panes.terminal_panes import TerminalPanes
from playground.web.learn.service.playback import Playback
from playground.web.learn.stored.history import History, HistoryItem, in_own_language


class Screen(Swaps):
    """Its methods need the page's language to be active."""

    def __init__(self, language: str, offer: Offer = FREE_SANDBOX) -> None:
        super().__init__()
        self.language = language
        self.offer = offer
        self.focus = Focus()
        self.preview: CommandPreview | None = None
        self.preview_terminal = ""
        self.is_preview_aside = False
        self._diagram = DiagramPane(self)
        self.terminals = TerminalPanes(self)

    def start_over(self) -> None:
        self.forget()
        self.terminals = TerminalPanes(self)
        self.signal("start-over")

    def show_frame(self, entry: JournalEntry, frame: Frame, *, is_own: bool) -> None:
        if pane := self.terminals.by_id.get(entry.terminal):
            pane.show_frame(entry.id, frame.chunks, frame.view.terminal(entry.terminal), is_own=is_own)

    def show(self, attempt: Attempt, view: View, *, playing: Playback | None = None) -> None:
        is_playing = playing is not None
        self.show_cluster(attempt, view, is_running=not (attempt.paused or is_playing), timeline=attempt.timeline)
        moment = playing and {"id": playing.entry.command_id, "time_ms": playing.shown.time_ms}
        if self.has_changed("playing", moment):
            self.signal("playing", moment=moment, terminal=playing and playing.entry.terminal)
        self.piece(
            "preview", "preview", preview=self.preview, is_aside=self.is_preview_aside, terminal=self.preview_terminal
        )
        self.terminals.show(view, playing.entry.terminal if playing else None)
        self.piece("file-list", "files", files=view.files)
        if self.offer.shows_lesson and (pane := LessonPane.of_attempt(attempt, self.language, self.offer)):
            self._show_lesson(replace(pane, progress=view.progress))
        if self.focus.events:
            self.piece("events", "events", stories=[(max(s.time_ms - attempt.start_ms, 0), s) for s in view.stories])
        self.piece("pause", "pause", paused=attempt.paused)

    def show_cluster(self, attempt: Attempt, view: View, *, is_running: bool, timeline: int | None = None) -> None:
        """Within one timeline, the page's clock never goes back."""
        self._diagram.show(self.preview.diagram if self.preview else view.diagram, self.focus)
        if self.has_changed("lens", view.lens):
            self.signal("lens", uids=None if view.lens.uids is None else sorted(view.lens.uids), error=view.lens.error)
        self.signal("clock", elapsed_ms=view.now_ms - attempt.start_ms, running=is_running, timeline=timeline)

    def show_details(self, view: View, fixes: Sequence[Fix]) -> None:
        details, uid, is_aside = view.details, self.focus.uid, not all(it.is_idle for it in view.terminals.values())
        faults = _fault_buttons(details.name) if details and details.kind == "Node" else []
        self.piece("inspector", "inspector", details=details, fixes=fixes, faults=faults, uid=uid, is_aside=is_aside)

    def show_history(self, history: History) -> None:
        if self.focus.history:
            self.piece("history", "history", changes=[_labelled(change) for change in history.changes])
        self.show_undo(history.changes[0] if history.changes else None, history.undone)

    def show_undo(self, last: HistoryItem | None, undone: str) -> None:
        self.piece("undo", "undo", last=last and _labelled(last), undone=in_own_language(undone))

    def _show_lesson(self, pane: LessonPane) -> None:
        pieces: dict[str, object] = {
            "lesson-heading": (pane.lesson.digest, pane.is_outdated),
            "progress": (pane.step_id, pane.finished),
            "step-buttons": (pane.step_id, pane.is_step_finished),
            "step": pane.step_id or pane.finished,
        }
        is_new_step = self.has_changed("step-id", pane.step_id)
        if step := pane.step:
            if step.goal_labels:
                pieces["in-step-goals"] = pane.is_step_finished, pane.progress.verdicts, pane.progress.mistake
            if step.choices:
                pieces["in-step-choices"] = pieces["in-step-answer"] = pane.predicted, pane.is_revealed
                if self.has_changed("revealed", (pane.step_id, pane.is_revealed)) and pane.is_revealed:
                    self.signal("revealed", step=pane.step_id)
            if pane.has_hints:
                pieces["in-step-hints"] = pane.hints
            if pane.has_debrief:
                pieces["in-step-debrief"] = pane.is_step_finished
        for key, data in pieces.items():
            # A new step brings its pieces along.
            if self.has_changed(key, data) and not (is_new_step and key.startswith("in-step-")):
                element_id = key.removeprefix("in-step-")
                self.swap("innerHTML", element_id, render_shared(element_id.replace("-", "_"), pane.key, pane=pane))


def _labelled(change: HistoryItem) -> HistoryItem:
    return replace(change, label=in_own_language(change.label))


def _fault_buttons(node_name: str) -> list[tuple[str, str, str]]:
    """Each button types the shell's own command, so that the learner sees it and the journal has it."""
    pressures = {
        "not-ready": gettext("Not ready"),
        "memory": gettext("Memory"),
        "disk": gettext("Disk"),
        "pid": gettext("PIDs"),
        "network": gettext("Network"),
    }
    return [
        ("stopped", f"node stop {node_name}", gettext("Unreachable")),
        *((fault, f"node pressure {node_name} {fault}", label) for fault, label in pressures.items()),
    ]
