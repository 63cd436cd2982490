"""What a page shows of a sandbox at one moment, as data in no language."""

import posixpath
from dataclasses import dataclass
from typing import Literal

from playground.cluster.cluster import Cluster
from playground.course.grading.progress import Progress
from playground.engine.protocol.messages import Focus
from playground.host.raw import printable
from playground.insight.causes import Story, recent_stories
from playground.insight.details import Details, details_of
from playground.insight.diagram import Diagram
from playground.insight.lens import matching
from playground.machinery.selectors import SelectorError
from playground.programs.jobs import Editor, Job, Watch
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.terminal.editor.open_file import OpenFile
from playground.sandbox.terminal.state import FIRST

STORIES_SHOWN = 40
LONGEST_LABEL = 80


@dataclass(frozen=True)
class Lens:
    uids: frozenset[str] | None = None
    """None while no selector is typed."""
    error: str = ""


@dataclass(frozen=True)
class TerminalView:
    number: int
    label: str
    """What runs in it, for its tab."""
    job: Literal["", "editor", "watch", "pod"]
    prompt: str
    history: tuple[str, ...]
    editor: OpenFile | None
    watch_output: str | None
    background_output: str
    """What jobs have printed since the last input. The next one puts it into the scrollback."""
    is_watch_over: bool
    is_idle: bool
    takes_lines: bool


@dataclass(frozen=True)
class View:
    now_ms: int
    next_due_ms: int | None
    revision: int
    diagram: Diagram
    details: Details | None
    lens: Lens
    stories: tuple[Story, ...]
    progress: Progress
    files: tuple[str, ...]
    terminals: dict[str, TerminalView]

    def terminal(self, terminal_id: str = FIRST) -> TerminalView:
        """The first stands in for one that has been closed."""
        return self.terminals.get(terminal_id) or self.terminals[FIRST]


def view_of(sandbox: Sandbox, diagram: Diagram, progress: Progress, focus: Focus) -> View:
    cluster = sandbox.cluster
    return View(
        now_ms=cluster.now_ms,
        next_due_ms=sandbox.next_due_ms(),
        revision=cluster.store.revision,
        diagram=diagram,
        details=details_of(cluster, focus.uid, focus.address) if focus.uid else None,
        lens=_lens(cluster, focus.selector),
        stories=recent_stories(cluster, STORIES_SHOWN) if focus.events else (),
        progress=progress,
        files=tuple(sandbox.list_files()),
        terminals={terminal_id: _terminal_view(sandbox, terminal_id) for terminal_id in sandbox.terminals},
    )


def _terminal_view(sandbox: Sandbox, terminal_id: str) -> TerminalView:
    terminal = sandbox.terminals[terminal_id]
    job = terminal.job
    return TerminalView(
        number=terminal.number,
        label=_label(job)[:LONGEST_LABEL],
        job="editor" if isinstance(job, Editor) else "watch" if isinstance(job, Watch) else "pod" if job else "",
        prompt=terminal.prompt,
        history=tuple(terminal.history),
        editor=sandbox.open_file(terminal_id),
        watch_output=job.output if isinstance(job, Watch) else None,
        background_output=printable("".join(text for _, text in terminal.background.unshown)),
        is_watch_over=isinstance(job, Watch) and job.is_over,
        is_idle=terminal.is_idle,
        takes_lines=terminal.takes_lines,
    )


def _label(job: Job | None) -> str:
    if isinstance(job, Editor):
        return f"{job.keys} {posixpath.basename(job.current_name)}"
    if isinstance(job, Watch):
        return job.command
    return job.prompt.strip() if job else ""


def _lens(cluster: Cluster, text: str) -> Lens:
    # People type it as they would after kubectl.
    selector = text.strip().removeprefix("-l ").strip(" '\"")
    try:
        return Lens(matching(cluster, selector) if selector else None)
    except SelectorError as error:
        return Lens(error=str(error))
