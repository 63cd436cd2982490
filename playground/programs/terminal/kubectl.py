"""kubectl in a shell: its streams, and the editor or terminal that it may ask for."""

import posixpath
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from playground.host.output import text_of
from playground.host.program import ProgramError
from playground.host.stops import LimitReached, for_ever
from playground.host.users import ROOT_UID
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, clone
from playground.messages import N_
from playground.programs.jobs import Editor, Follow, PodShell, Suspended
from playground.programs.kubectl import main
from playground.programs.kubectl.context import Context, Suspend
from playground.programs.terminal.context import TerminalCall, command_line
from playground.programs.terminal.editor import KEYS
from playground.programs.terminal.logins import log_in, shell_of

MAX_SCRIPTED_EDITS = 10
STREAM_PATIENCE_MS = 600 * SECOND_MS
"""A container that still prints after this long is taken never to end."""
USE_BACKGROUND = N_("This keeps the terminal busy. Open another with +, or press Ctrl-C and add `&` to the line.")


class KeepsRunning(BaseException):
    """kubectl has more to do in a background job, which resumes it."""

    def __init__(self, suspend: Suspend) -> None:
        self.suspend = suspend


def context_of(call: TerminalCall) -> Context:
    run = call.context
    client, limits = run.client("kubectl", command_line(call)), call.host.limits
    return Context(
        *(client, call.files, call.env, call.stdin, call.out, call.err, run.waiter.wait, limits, call.tip),
        has_tty=run.has_terminal and not call.stdin,
        local_ports=[local for forward in run.ports.forwards for local, _ in forward.ports],
        waits_as_job=bool(run.job_pid or (run.has_other_terminals and not call.stdin and call.foreground(call))),
        is_in_background=bool(run.job_pid),
    )


def next_look_ms(suspend: Suspend, now_ms: int) -> int | None:
    """However fast a container prints, kubectl looks once a second."""
    return suspend.due_ms and max(suspend.due_ms, now_ms + SECOND_MS)


def kubectl(call: TerminalCall) -> int:
    return drive(call, partial(main.run, call.args))


def resume_with(suspended: Suspended, text: str | None, call: TerminalCall) -> int:
    """Its writes are put down to the command line that began it."""
    call.name, call.args, call.env = suspended.state.get("engine", "kubectl"), suspended.state["argv"], suspended.env
    return drive(call, partial(resume, clone(suspended.state), text))


def resume(state: Json, text: str | None, context: Context) -> int:
    """podman and docker hold the terminal in the same ways as kubectl."""
    if "engine" not in state:
        return main.resume(state, text, context)
    from playground.programs.engine import main as engine

    return engine.resume(state, text, context)


def drive(call: TerminalCall, step: Callable[[Context], int]) -> int:
    editor = call.env.get("KUBE_EDITOR", "").strip() or call.env.get("EDITOR", "").strip() or "vi"
    program = editor.split()[0]
    for _ in range(MAX_SCRIPTED_EDITS):
        try:
            return step(context_of(call))
        except Suspend as raised:
            suspend = raised
        if suspend.job == "shell":
            tail = call.take_terminal("a shell").tail
            call.context.job = PodShell(Suspended(suspend.state, call.env, tail), suspend.text)
            return 0
        if suspend.job == "node":
            if (status := _run_on_node(call, suspend)) is None:
                return 0
            step = partial(main.resume, suspend.state, str(status))
            continue
        if suspend.job != "edit":
            return _watch(call, suspend)
        if keys := KEYS.get(posixpath.basename(program)):
            head = call.take_terminal("an editor")
            suspended = Suspended(suspend.state, call.env, head.tail)
            call.context.job = Editor(suspend.file_name, suspend.text, keys, suspended, call.context.command_id)
            return 0
        step = partial(main.resume, suspend.state, _edit_by_command(call, editor, suspend.file_name))
    raise LimitReached(f"{MAX_SCRIPTED_EDITS} edits in a row that kubectl refused")


def _run_on_node(call: TerminalCall, suspend: Suspend) -> int | None:
    """The status, or None if a shell there has taken the terminal."""
    logins, root = call.context.logins, call.files.accounts().user(ROOT_UID)
    if not root:
        raise ProgramError("chroot: cannot find the user root")
    count, state = len(logins), replace(shell_of(root, suspend.state["command"]["node"]), cwd="/")
    status = call.context.run_in(call, state, suspend.text) if suspend.text else log_in(call, state, "")
    if len(logins) == count:
        return status
    logins[-1] = logins[-1]._replace(kubectl=Suspended(suspend.state, call.env, ""))
    return None


def _edit_by_command(call: TerminalCall, editor: str, path: str) -> str | None:
    """The file's text afterwards, or None if the editor failed."""
    # kubectl hands the command to a shell only if it has quotes or backslashes.
    command = editor if any(mark in editor for mark in "\"'\\") else shlex.join(editor.split())
    try:
        status = call.spawn(call, f"{command} {shlex.quote(path)}")
        text = call.files.read(path).decode(errors="replace")
    except OSError:
        return None
    return None if status else text


def _watch(call: TerminalCall, suspend: Suspend) -> int:
    run = call.context
    if run.job_pid:
        raise KeepsRunning(suspend)
    if run.waiter.has_deadline or (suspend.job == "stream" and not call.foreground(call)):
        return _watch_to_end(call, suspend)
    head = call.take_terminal("a forward without `&`" if suspend.job == "forward" else "--watch without `timeout`")
    if suspend.job == "forward" and not run.has_other_terminals:
        call.tip(USE_BACKGROUND)
    command = shlex.join([call.name, *call.args]) + head.tail
    suspended, printed = Suspended(suspend.state, call.env, head.tail), text_of(call.printed, "stdout")
    if suspend.job in ("stream", "wait") and not head.tail:
        printed = ""
    else:
        call.printed[:] = [item for item in call.printed if item.chunk.stream != "stdout"]
    revision = int(context_of(call).client.resource_version)
    job = Follow(
        command, "", suspended, printed, revision, is_forward=suspend.job == "forward", is_wait=suspend.job == "wait"
    )
    run.job = replace(job, due_ms=next_look_ms(suspend, run.now_ms), hears_interrupt=suspend.hears_interrupt)
    return 0


def _watch_to_end(call: TerminalCall, suspend: Suspend) -> int:
    run, waiter, what = call.context, call.context.waiter, "the command to end"
    status, due_ms, give_up_ms = None, None, run.now_ms + STREAM_PATIENCE_MS

    def needs_new_wait() -> bool:
        nonlocal suspend, status
        try:
            status = resume(suspend.state, None, context_of(call))
        except Suspend as again:
            suspend = again
        return status is not None or bool(suspend.due_ms and (due_ms is None or suspend.due_ms < due_ms - SECOND_MS))

    while status is None:
        if run.now_ms > give_up_ms and not waiter.has_deadline:
            raise for_ever(what)
        due_ms = next_look_ms(suspend, run.now_ms)
        if not waiter.wait(needs_new_wait, timeout_ms=due_ms and due_ms - run.now_ms, what=what):
            needs_new_wait()
    return status
