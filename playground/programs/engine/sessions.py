"""Staying with a container: its log as it grows, or a process in it. A session is JSON data, so that it can resume."""

import posixpath
import re
from collections.abc import Sequence

from playground.cluster.client.engines import EngineContainer
from playground.host.processes.running import feed
from playground.host.processes.state import KILLED, Process, StartError
from playground.machinery import records
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json
from playground.programs.engine import tips
from playground.programs.engine.call import EngineCall, EngineError
from playground.programs.engine.stage import accounts_in
from playground.programs.kubectl.containers.log_stream import lines_after, place_after
from playground.programs.kubectl.containers.process import LONGEST_WAIT_MS, MOST_WAITS, is_bare_shell
from playground.programs.kubectl.context import CTRL_C, Suspend

_LOOK_MS = 2 * SECOND_MS
"""A request to a server writes to its log, and nothing tells of that."""


def status_for(error: StartError) -> int:
    return 126 if "permission denied" in str(error) else 127


def is_interactive(call: EngineCall, argv: Sequence[str]) -> bool:
    return bool(call.flags["interactive"] and call.context.has_tty and is_bare_shell(argv))


def spawn(call: EngineCall, container: EngineContainer, argv: Sequence[str], *, is_main: bool = False) -> Json:
    """With `is_main`, it stands for the container's own shell, which ends with it."""
    interactive, stdin = is_interactive(call, argv), call.context.stdin if call.flags["interactive"] else ""
    try:
        process = call.engine.stream(container).spawn(argv[:1] if interactive else argv, stdin, interactive=interactive)
    except StartError as error:
        docker = f"OCI runtime exec failed: exec failed: unable to start container process: {error}: unknown"
        raise EngineError(
            docker, f"runc: exec failed: unable to start container process: {error}", status=status_for(error)
        ) from None
    shell = posixpath.basename(argv[0]) if interactive else ""
    return {"id": container.id, "process": records.dump(process), "shell": shell, "is_main": is_main}


def attach(call: EngineCall, container: EngineContainer, *, is_main: bool) -> Json:
    """Only a reader that `is_main` gets the log from its start, passes Ctrl-C on and ends with the exit status."""
    return {"id": container.id, "is_main": is_main} | place_after(
        [] if is_main else call.engine.stream(container).log()
    )


def resume(call: EngineCall, session: Json, text: str | None) -> int:
    container = call.find_container(session["id"])
    if container and text is not None:
        if "process" not in session:
            call.engine.containers.ask_to_stop(container, "INT")
            call.engine.settle()
            if call.is_running(container):
                # Process 1 ignores a signal that it does not handle. The terminal is given back all the same.
                return 130
        else:
            process = records.load(Process, session["process"])
            if session["shell"]:
                feed(process, "" if text == CTRL_C else (text.strip() and text) or ":")
            else:
                process.exit = 130
            session["process"] = records.dump(process)
    return proceed(call, session, may_wait=text is not None)


def proceed(call: EngineCall, session: Json, *, may_wait: bool) -> int:
    """Go on to the end and return the exit status, or suspend."""
    end_ms, due_ms = call.now_ms + LONGEST_WAIT_MS, None
    for waits in range(MOST_WAITS + 1):
        if not (container := call.find_container(session["id"])):
            return KILLED if session["is_main"] or "process" in session else 0
        status, due_ms = (_run_process if "process" in session else _relay_log)(call, container, session)
        if status is not None:
            if session["is_main"] and call.flags["rm"]:
                call.engine.containers.discard(container)
            return status
        if not may_wait or call.context.is_in_background or waits == MOST_WAITS or not due_ms or due_ms > end_ms:
            break
        call.pause(due_ms - call.now_ms)
    if may_wait and session["is_main"] and "process" not in session and not call.context.is_in_background:
        call.context.tip(tips.DETACH)
    due_ms = min(due_ms or end_ms, call.now_ms + _LOOK_MS)
    raise Suspend("stream", session, due_ms=due_ms, hears_interrupt=session["is_main"] or "process" in session)


def _relay_log(call: EngineCall, container: EngineContainer, session: Json) -> tuple[int | None, int | None]:
    """The exit status if it has ended, and when it next does anything."""
    stream = call.engine.stream(container)
    lines = stream.follow_log(previous=False)
    call.out("".join(f"{line.text}\n" for line in lines_after(lines, session)))
    session.update(place_after(lines))
    status = call.engine.containers.status(container)
    return (None, stream.next_line_ms()) if status.is_running else (status.exit_code * session["is_main"], None)


def _run_process(call: EngineCall, container: EngineContainer, session: Json) -> tuple[int | None, int | None]:
    process, stream = records.load(Process, session["process"]), call.engine.stream(container)
    if not call.is_running(container):
        return KILLED, None
    if process.exit is None and not process.idle:
        for output in stream.resume(process, logged=session["is_main"]):
            (call.out if call.flags["tty"] or output.stream == "stdout" else call.err)(output.text)
        session["process"] = records.dump(process)
    if process.exit is not None and session["is_main"]:
        stream.end(process.exit)
    if process.exit is None and session["shell"] and process.idle:
        prompt = _prompt(call, container, session["shell"], process.cwd) if call.flags["tty"] else ""
        raise Suspend("shell", session, text=prompt)
    return process.exit, process.wake_ms


def _prompt(call: EngineCall, container: EngineContainer, shell: str, cwd: str) -> str:
    spec, cwd = container.pod["spec"], re.sub(r"^/root(?=/|$)", "~", cwd)
    uid, image = spec["containers"][0]["securityContext"]["runAsUser"], call.images[container.image_id]
    sign = "$" if uid else "#"
    if shell == "bash":
        name = accounts_in(call.images.files_of(image)).user_name(uid) or "I have no name!"
        return f"{name}@{spec['hostname']}:{cwd}{sign} "
    return f"{sign} " if call.images.describe(image)["base"] == "debian" else f"{cwd} {sign} "
