"""kubectl in a shell: its streams, and the editor or terminal that it may ask for."""

import posixpath
import shlex
from collections.abc import Callable
from functools import partial

from playground.cluster.objects import clone
from playground.kubectl import main
from playground.kubectl.context import Context, Suspend
from playground.sandbox.call import Call, text_of
from playground.sandbox.commands.editor import KEYS
from playground.sandbox.jobs import Editor, Follow, Suspended
from playground.sandbox.stops import LimitReached

MAX_SCRIPTED_EDITS = 10


def context_of(call: Call) -> Context:
    run = call.run
    client, limits = run.cluster.client(run.command_id), run.cluster.api.limits
    return Context(client, call.files, call.env, call.stdin, call.out, call.err, run.waiter.wait, limits, call.tip)


def kubectl(call: Call) -> int:
    return _drive(call, partial(main.run, call.args))


def finish_edit(suspended: Suspended, text: str, call: Call) -> int:
    call.env = suspended.env
    return _drive(call, partial(main.resume, clone(suspended.state), text))


def _drive(call: Call, step: Callable[[Context], int]) -> int:
    editor = call.env.get("KUBE_EDITOR", "").strip() or call.env.get("EDITOR", "").strip() or "vi"
    program = editor.split()[0]
    for _ in range(MAX_SCRIPTED_EDITS):
        try:
            return step(context_of(call))
        except Suspend as raised:
            suspend = raised
        if suspend.job == "watch":
            return _watch(call, suspend)
        if keys := KEYS.get(posixpath.basename(program)):
            head = call.take_terminal("an editor")
            call.run.job = Editor(suspend.file_name, suspend.text, keys, Suspended(suspend.state, call.env, head.tail))
            return 0
        step = partial(main.resume, suspend.state, _edit_by_command(call, editor, suspend.file_name))
    raise LimitReached(f"{MAX_SCRIPTED_EDITS} edits in a row that kubectl refused")


def _edit_by_command(call: Call, editor: str, path: str) -> str | None:
    """The file's text afterwards, or None if the editor failed."""
    # kubectl hands the command to a shell only if it has quotes or backslashes.
    command = editor if any(mark in editor for mark in "\"'\\") else shlex.join(editor.split())
    try:
        status = call.spawn(call, f"{command} {shlex.quote(path)}")
        text = call.files.read(path).decode(errors="replace")
    except OSError:
        return None
    return None if status else text


def _watch(call: Call, suspend: Suspend) -> int:
    run = call.run
    if run.waiter.has_deadline:
        return _watch_until_deadline(call, suspend)
    head = call.take_terminal("--watch without `timeout`")
    command = shlex.join([call.name, *call.args]) + head.tail
    suspended, printed = Suspended(suspend.state, call.env, head.tail), text_of(call.printed, "stdout")
    call.printed[:] = [item for item in call.printed if item.chunk.stream != "stdout"]
    run.job = Follow(command, "", suspended, printed, run.cluster.store.revision)
    return 0


def _watch_until_deadline(call: Call, suspend: Suspend) -> int:
    state, status = suspend.state, 0

    def ended() -> bool:
        nonlocal state, status
        try:
            status = main.resume(state, None, context_of(call))
        except Suspend as again:
            state = again.state
            return False
        return True

    call.run.waiter.wait(ended, timeout_ms=None, what="the watch to end")
    return status
