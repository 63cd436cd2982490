"""Runs one statement of a background job, or runs it again, and passes on only what is new of its output and files."""

from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

from playground.host.bash import syntax
from playground.host.bash.shell_state import ShellState
from playground.host.output import OUTPUT, Printed
from playground.host.raw import as_bytes, as_text
from playground.host.shell import GIVEN, Shell
from playground.host.shell_call import ShellCall
from playground.host.stops import OutputLimitReached
from playground.host.tree import Changes, Entry, Tree, changes_from, check_quota, content_of, existing
from playground.programs.background_jobs import Unfinished
from playground.sandbox.terminal.background.context import JobContext, MustWait


class Ended(NamedTuple):
    shell: ShellState
    has_exited: bool


Given = Callable[[ShellCall[JobContext]], int]


def execute(
    text: str,
    state: ShellState,
    context: JobContext,
    show: Callable[[Printed], None],
    given: Given | None = None,
) -> Ended | None:
    """None while it has to wait."""
    unfinished, printed, survived = context.unfinished, list[Printed](), list[int]()
    fs = context.file_system(state, is_live=False)
    disk, standard, present = fs.host.machine.disk, fs.host.standard_files, fs.host.own_files()
    before = dict(present)
    for path, (old, _) in unfinished.files.items():
        if old is None:
            before.pop(path, None)
        elif path in before:
            before[path] = before[path]._replace(content=as_bytes(old))

    def survive(call: ShellCall[JobContext]) -> int:
        survived.append(int(call.args[0]))
        return survived[0]

    may_exit = not given and "exit" in text and syntax.mentions_exit(text)
    fs.host.disk.files = changes_from(standard, before)
    with closing(fs), closing(Shell(context, state, fs, printed.append)) as shell:
        try:
            if shell.is_plain(text):
                shell.execute_plainly(text)
            else:
                shell.execute(*((f"{text}\n{GIVEN} $?", survive) if may_exit else (text, given)))
            return None if context.is_streaming else Ended(shell.state(), may_exit and not survived)
        except MustWait:
            return None
        finally:
            _show_news(unfinished, printed, show, fs.host.limits.output_bytes)
            if changes := _merged(unfinished, before, existing({**standard, **fs.changes()}), present):
                changes = changes_from(standard, {**disk.files, **changes})
                check_quota(existing(changes), fs.host.limits)
                disk.replace(changes)
                context.cluster.manager.settle()


def _show_news(unfinished: Unfinished, printed: list[Printed], show: Callable[[Printed], None], limit: int) -> None:
    seen = dict.fromkeys(OUTPUT, 0)
    for item in printed:
        stream, text, *_ = item.chunk
        if stream not in OUTPUT:
            show(item)
            continue
        shown = unfinished.shown.get(stream, 0)
        if new := text[max(0, shown - seen[stream]) :]:
            show(Printed(item.time_ms, item.chunk._replace(text=new)))
        seen[stream] += len(text)
        unfinished.shown[stream] = max(shown, seen[stream])
    if sum(len(text) for call in unfinished.calls for _, text in call.printed) > limit:
        raise OutputLimitReached(limit)


def _merged(unfinished: Unfinished, before: Tree, after: Tree, present: Tree) -> Changes:
    """What a file has gained since the last run is appended to it, whatever others have done to it meanwhile."""
    changes: dict[str, Entry | None] = {path: None for path in reversed(list(before)) if path not in after}
    for path, entry in after.items():
        if entry == before.get(path):
            continue
        if entry.file_type != "file":
            changes[path] = entry
            continue
        old = content_of(before.get(path))
        last = unfinished.files[path][1] if path in unfinished.files else None
        unfinished.files[path] = [None if old is None else as_text(old), as_text(entry.content)]
        if last is None or not entry.content.startswith(as_bytes(last)):
            changes[path] = entry
        elif (gain := entry.content[len(as_bytes(last)) :]) and path in present:
            changes[path] = present[path]._replace(content=present[path].content + gain)
    return changes
