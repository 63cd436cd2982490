"""What a page shows of a sandbox at one moment, as data in no language."""

from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.course.grading.progress import Progress
from playground.engine.protocol.messages import Focus
from playground.insight.causes import Story, recent_stories
from playground.insight.details import Details, details_of
from playground.insight.diagram import Diagram, draw
from playground.insight.lens import matching
from playground.machinery.selectors import SelectorError
from playground.programs.jobs import Watch
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.terminal.editor.open_file import OpenFile

STORIES_SHOWN = 40


@dataclass(frozen=True)
class Lens:
    uids: frozenset[str] | None = None
    """None while no selector is typed."""
    error: str = ""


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
    prompt: str
    history: tuple[str, ...]
    files: tuple[str, ...]
    editor: OpenFile | None
    watch_output: str | None
    is_watch_over: bool
    is_idle: bool


def view_of(sandbox: Sandbox, progress: Progress, focus: Focus) -> View:
    cluster, job = sandbox.cluster, sandbox.terminal().foreground
    return View(
        now_ms=cluster.now_ms,
        next_due_ms=sandbox.next_due_ms(),
        revision=cluster.store.revision,
        diagram=draw(cluster),
        details=details_of(cluster, focus.uid, focus.address) if focus.uid else None,
        lens=_lens(cluster, focus.selector),
        stories=recent_stories(cluster, STORIES_SHOWN) if focus.events else (),
        progress=progress,
        prompt=sandbox.terminal().prompt,
        history=tuple(sandbox.terminal().history),
        files=tuple(sandbox.list_files()),
        editor=sandbox.open_file(),
        watch_output=job.output if isinstance(job, Watch) else None,
        is_watch_over=isinstance(job, Watch) and job.is_over,
        is_idle=sandbox.terminal().is_idle,
    )


def _lens(cluster: Cluster, text: str) -> Lens:
    # People type it as they would after kubectl.
    selector = text.strip().removeprefix("-l ").strip(" '\"")
    try:
        return Lens(matching(cluster, selector) if selector else None)
    except SelectorError as error:
        return Lens(error=str(error))
