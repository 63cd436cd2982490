"""Turns what changed into htmx's out-of-band swaps. One screen remembers what one tab has been sent."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.template.loader import render_to_string
from django.utils.html import escape, format_html
from django.utils.translation import gettext

from playground.insight.details import Details
from playground.insight.diagram import Diagram, PodCard
from playground.insight.preview import Preview
from playground.sandbox.outcome import Chunk
from playground.web.learn.history import Change
from playground.web.learn.lesson_pane import LessonPane
from playground.web.learn.models import Attempt
from playground.web.workers.view import View

SYSTEM_NAMESPACE = "kube-system"
LEGEND_ENTRIES = 12
_NOTHING = object()


class Screen:
    """Its methods need the page's language to be active."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.namespace = ""
        self.preview: Preview | None = None
        self._swaps: list[str] = []
        self._shown: dict[str, object] = {}
        self._pods: dict[str, PodCard] = {}
        self._history: Sequence[str] = ()
        self._last_entry_id = 0

    def flush(self) -> str:
        swaps, self._swaps = self._swaps, []
        return "".join(swaps)

    def signal(self, name: str, **values: Any) -> None:
        """Data for the page's scripts, rather than for the learner's eyes."""
        data = format_html('<data data-signal="{}" value="{}"></data>', name, json.dumps(values, ensure_ascii=False))
        self._swap("beforeend", "signals", data)

    def start_over(self) -> None:
        self._shown, self._history = {}, ()
        self._swap("innerHTML", "entries", "")
        self.signal("start-over")

    def show_entry(self, entry_id: int, chunks: Sequence[Chunk], *, continued: bool = False) -> None:
        """Print a journal entry: a new one, more of the last one, or the last one afresh."""
        cleared_at = max((index + 1 for index, chunk in enumerate(chunks) if chunk.stream == "clear"), default=0)
        lines = [c._replace(text=gettext(c.text)) if c.stream == "tip" else c for c in chunks[cleared_at:]]
        html = render_to_string("learn/pieces/chunks.html", {"chunks": lines})
        if cleared_at or entry_id != self._last_entry_id:
            entry = f'<div id="entry-{entry_id}">{html}</div>'
            self._swap("innerHTML" if cleared_at else "beforeend", "entries", entry)
        else:
            self._swap("beforeend" if continued else "innerHTML", f"entry-{entry_id}", html)
        self._last_entry_id = entry_id

    def show(self, attempt: Attempt, view: View, *, is_playing: bool = False) -> None:
        self._show_diagram(self.preview.diagram if self.preview else view.diagram)
        self._piece("preview", self.preview, "preview", preview=self.preview)
        self._show_terminal(view, is_playing)
        if pane := LessonPane.of_attempt(attempt, self.language):
            self._show_lesson(replace(pane, finished=view.progress.finished, verdicts=view.progress.verdicts))
        self._piece("pause", attempt.paused, "pause", paused=attempt.paused)
        self.signal("clock", elapsed_ms=view.now_ms - attempt.start_ms, running=not (attempt.paused or is_playing))

    def show_details(self, details: Details | None, selected_uid: str) -> None:
        is_gone = bool(selected_uid) and details is None
        faults = _fault_buttons(details.name) if details and details.kind == "Node" else []
        self._piece("inspector", (details, is_gone), "inspector", details=details, is_gone=is_gone, faults=faults)

    def show_history(self, changes: list[Change]) -> None:
        self._piece("history", changes, "history", changes=changes)
        self._piece("undo", bool(changes), "undo", can_undo=bool(changes))

    def _show_lesson(self, pane: LessonPane) -> None:
        self._piece("lesson-heading", pane.lesson.digest, "lesson_heading", pane=pane)
        self._piece("progress", (pane.step_id, pane.finished), "progress", pane=pane)
        self._piece("step-buttons", (pane.step_id, pane.is_step_finished), "step_buttons", pane=pane)
        if self._piece("step", pane.step_id or pane.finished, "step", pane=pane):
            self._shown.pop("goals", None)
        if pane.step and pane.goals:
            self._piece("goals", pane.goals, "goals", pane=pane)

    def _show_terminal(self, view: View, is_playing: bool) -> None:
        is_busy = is_playing or view.watch_output is not None
        for element_id, text in (("prompt", "" if is_busy else view.prompt), ("watch", view.watch_output or "")):
            if self._has_changed(element_id, text):
                self._swap("innerHTML", element_id, escape(text))
        self._piece("file-list", view.files, "files", files=view.files)
        if self._has_changed("editor", view.editor):
            self.signal("editor", file=asdict(view.editor) if view.editor else None)
        if added := _added(self._history, view.history):
            self.signal("history", added=added)
        self._history = view.history

    def _show_diagram(self, diagram: Diagram) -> None:
        choice = self.namespace if self.namespace in ("*", *diagram.namespaces) else ""
        self._piece("namespace", (diagram.namespaces, choice), "namespaces", names=diagram.namespaces, choice=choice)
        pods, hidden = {}, defaultdict[str, Counter[bool]](Counter)
        for pod in diagram.pods:
            if choice in ("*", pod.namespace) or (not choice and pod.namespace != SYSTEM_NAMESPACE):
                pods[pod.uid] = pod
            else:
                hidden[pod.node][pod.namespace == SYSTEM_NAMESPACE] += 1

        places = {node.name: node.uid for node in diagram.nodes} | {"": "waiting"}
        if self._piece("nodes", places, "nodes", nodes=diagram.nodes):
            self._pods = {}
            self._shown = {key: data for key, data in self._shown.items() if not key.startswith("place-")}
        for node in diagram.nodes:
            head = node.is_ready, node.troubles, node.labels, node.taints
            self._piece(f"place-{node.uid}-head", head, "node_head", node=node)
            self._piece(f"place-{node.uid}-load", (node.cpu_percent, node.memory_percent), "node_load", node=node)
        for name, place in places.items():
            system, others = hidden[name][True], hidden[name][False]
            self._piece(f"place-{place}-hidden", (system, others), "hidden_pods", system=system, others=others)
        waiting = sum(not pod.node for pod in pods.values())
        if self._has_changed("place-waiting-count", waiting):
            self._swap("innerHTML", "place-waiting-count", str(waiting))
        owners = list(dict.fromkeys(pod.owner for pod in pods.values()))[:LEGEND_ENTRIES]
        self._piece("legend", owners, "legend", owners=owners)
        self._move_pods(pods, places)

    def _move_pods(self, pods: dict[str, PodCard], places: dict[str, str]) -> None:
        staying = {uid for uid, pod in self._pods.items() if uid in pods and pods[uid].node == pod.node}
        for uid in self._pods.keys() - staying:
            self._swap("delete", f"pod-{uid}", "")
        arriving = defaultdict(list)
        for uid, pod in pods.items():
            if uid not in staying:
                arriving[pod.node].append(pod)
            elif pod != self._pods[uid]:
                self._swaps.append(render_to_string("learn/pieces/pods.html", {"pods": [pod]}))
        for node, newcomers in arriving.items():
            html = render_to_string("learn/pieces/pods.html", {"pods": newcomers})
            self._swap("beforeend", f"place-{places[node]}-pods", html)
        self._pods = pods

    def _piece(self, element_id: str, data: object, template: str, **context: Any) -> bool:
        """Fill an element from a template, if the data that it stands for has changed."""
        if has_changed := self._has_changed(element_id, data):
            self._swap("innerHTML", element_id, render_to_string(f"learn/pieces/{template}.html", context))
        return has_changed

    def _has_changed(self, key: str, data: object) -> bool:
        has_changed = self._shown.get(key, _NOTHING) != data
        self._shown[key] = data
        return has_changed

    def _swap(self, how: str, element_id: str, html: str) -> None:
        self._swaps.append(f'<div hx-swap-oob="{how}:#{element_id}">{html}</div>')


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


def _added(before: Sequence[str], after: Sequence[str]) -> Sequence[str]:
    """What was appended to a list that also drops its oldest items."""
    kept = next(count for count in range(len(before), -1, -1) if before[len(before) - count :] == after[:count])
    return after[kept:]
