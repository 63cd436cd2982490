"""What a page shows of a sandbox at one moment, as data in no language."""

from dataclasses import dataclass

from playground.course.progress import Progress
from playground.insight.details import Details, details_of
from playground.insight.diagram import Diagram, draw
from playground.sandbox.jobs import Editor, Watch
from playground.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class OpenFile:
    name: str
    text: str
    keys: str


@dataclass(frozen=True)
class View:
    now_ms: int
    next_due_ms: int | None
    diagram: Diagram
    details: Details | None
    progress: Progress
    prompt: str
    history: tuple[str, ...]
    files: tuple[str, ...]
    editor: OpenFile | None
    watch_output: str | None


def view_of(sandbox: Sandbox, progress: Progress, selected_uid: str) -> View:
    job = sandbox.job
    return View(
        now_ms=sandbox.cluster.now_ms,
        next_due_ms=sandbox.next_due_ms(),
        diagram=draw(sandbox.cluster),
        details=details_of(sandbox.cluster, selected_uid),
        progress=progress,
        prompt=sandbox.prompt,
        history=tuple(sandbox.history),
        files=tuple(sandbox.list_files()),
        editor=OpenFile(job.file_name, job.text, job.keys) if isinstance(job, Editor) else None,
        watch_output=job.output if isinstance(job, Watch) else None,
    )
