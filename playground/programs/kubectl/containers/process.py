"""A process that kubectl has started in a container. Its state is the container's mark and the process itself."""

import posixpath
import re
from collections.abc import Sequence
from hashlib import sha256

from playground.cluster.client.streams import ContainerStream
from playground.host.processes.running import feed
from playground.host.processes.state import KILLED, Process, StartError
from playground.machinery import records
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.pod_spec import containers_of, hostname_of
from playground.machinery.objects import Json, dig, uid_of
from playground.messages import N_
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.containers.choice import mark_of, marked_pod, reconnect, still_runs
from playground.programs.kubectl.context import CTRL_C, Suspend
from playground.programs.kubectl.errors import Fatal
from playground.programs.kubectl.flags import Flag

STDIN = Flag("stdin", "Pass standard input to the container.", "bool", "i")
TTY = Flag("tty", "Treat standard input as a terminal.", "bool", "t")
QUIET = Flag("quiet", "Print only what comes from the container.", "bool", "q")
LONGEST_WAIT_MS = 150 * SECOND_MS
"""Long enough for a connection to time out. What takes longer goes on as the terminal's job."""
MOST_WAITS = 30
USE_WGET = N_("This image has no `curl`. Use `wget -qO-` in its place.")
USE_CURL = N_("This image has no `wget`. Use `curl` in its place.")
USE_SH = N_("This image has no `bash`. Use `sh` in its place.")
USE_BUSYBOX = N_("This image lacks that program. Try it in `kubectl run tmp --rm -it --image=busybox -- sh`.")
_INSTEAD = {"curl": ("wget", USE_WGET), "wget": ("curl", USE_CURL), "bash": ("sh", USE_SH)}
_MISSING = re.compile(r'\b(curl|wget|bash|sh|nslookup|nc)"?: (?:(?:command |executable file )?not found|stat )')


def is_bare_shell(argv: Sequence[str]) -> bool:
    """A shell that reads its commands from standard input."""
    is_shell = bool(argv) and posixpath.basename(argv[0]) in ("sh", "ash", "dash", "bash")
    return is_shell and all(word in ("-i", "-l", "-il", "-li", "--login") for word in argv[1:])


def wants_tty(call: KubectlCall) -> bool:
    if not (call.flags["tty"] and call.flags["stdin"]):
        return False
    if not call.context.has_tty and not call.flags["quiet"]:
        call.err("Unable to use a TTY - input is not a terminal or the right kind of file\n")
    return call.context.has_tty


def start(
    call: KubectlCall,
    container: ContainerStream,
    pod: Json,
    name: str,
    argv: list[str],
    *,
    tty: bool,
    is_main: bool = False,
) -> Json:
    """With `is_main`, it stands for the container's own shell, and what it prints is logged."""
    reads = call.flags["stdin"]
    interactive = reads and call.context.has_tty and is_bare_shell(argv)
    stdin = call.context.stdin if reads else ""
    process = spawn(call, container, pod, argv[:1] if interactive else argv, stdin, interactive=interactive)
    shell = posixpath.basename(argv[0]) if interactive else ""
    return mark_of(pod, name) | {"process": records.dump(process), "tty": tty, "shell": shell, "is_main": is_main}


def spawn(
    call: KubectlCall, container: ContainerStream, pod: Json, argv: list[str], stdin: str, *, interactive: bool = False
) -> Process:
    try:
        return container.spawn(argv, stdin, interactive=interactive)
    except StartError as error:
        identifier = sha256(f"{uid_of(pod)}{call.client.now_ms}".encode()).hexdigest()
        call.err(
            "error: Internal error occurred: Internal error occurred: error executing command in container: failed to "
            f'exec in container: failed to start exec "{identifier}": OCI runtime exec failed: exec failed: '
            f"unable to start container process: {error}: unknown\n"
        )
        suggest_tool(call, container, str(error))
        raise Fatal from None


def take_input(call: KubectlCall, state: Json, text: str) -> None:
    process = records.load(Process, state["process"])
    if state["shell"]:
        feed(process, "" if text == CTRL_C else (text.strip() and text) or ":")
    elif text == CTRL_C:
        process.exit, process.tasks = 130, []
        if still_runs(marked_pod(call, state), state):
            reconnect(call, state, "attach" if state["is_main"] else "exec").resume(process)
    state["process"] = records.dump(process)


def proceed(call: KubectlCall, state: Json, *, may_wait: bool) -> int:
    """Run the process to its end and return its status, or suspend."""
    process, end_ms = records.load(Process, state["process"]), call.client.now_ms + LONGEST_WAIT_MS
    for waits in range(MOST_WAITS + 1):
        pod = marked_pod(call, state)
        if pod is None or not still_runs(pod, state):
            return KILLED
        container = reconnect(call, state, "attach" if state["is_main"] else "exec")
        if process.exit is None and not process.idle:
            _resume(call, container, state, process)
        if process.exit is not None:
            return int(process.exit)
        if state["shell"] and process.idle:
            raise Suspend("shell", state, text=_prompt(container, pod, state, process.cwd) if state["tty"] else "")
        may_wait &= not call.context.is_in_background
        if not may_wait or waits == MOST_WAITS or process.wake_ms is None or process.wake_ms > end_ms:
            break
        sleep_until(call, state, process.wake_ms)
    # A `tail -f` has no time of its own: it prints when another process has written.
    due_ms = process.wake_ms or container.next_line_ms()
    raise Suspend("stream", state, due_ms=due_ms, hears_interrupt=state["tty"] or bool(state["shell"]))


def sleep_until(call: KubectlCall, mark: Json, time_ms: int) -> None:
    """Or until the container ends."""
    call.context.wait(
        lambda: not still_runs(marked_pod(call, mark), mark),
        timeout_ms=time_ms - call.client.now_ms,
        what="the command to end",
    )


def suggest_tool(call: KubectlCall, container: ContainerStream, output: str) -> None:
    if missing := _MISSING.search(output):
        other, tip = _INSTEAD.get(missing[1], ("", USE_BUSYBOX))
        call.context.tip(tip if other in container.image_tools else USE_BUSYBOX)


def _resume(call: KubectlCall, container: ContainerStream, state: Json, process: Process) -> None:
    outputs = container.resume(process, logged=state["is_main"])
    state["process"] = records.dump(process)
    for output in outputs:
        (call.out if state["tty"] or output.stream == "stdout" else call.err)(output.text)
        if output.stream == "stderr":
            suggest_tool(call, container, output.text)


def _prompt(container: ContainerStream, pod: Json, state: Json, cwd: str) -> str:
    spec, cwd = pod["spec"], re.sub(r"^/root(?=/|$)", "~", cwd)
    user = dig(containers_of(pod)[state["name"]], "securityContext", "runAsUser")
    user = dig(spec, "securityContext", "runAsUser") if user is None else user
    sign = "$" if user else "#"
    if state["shell"] == "bash":
        return f"{'I have no name!' if user else 'root'}@{hostname_of(pod)}:{cwd}{sign} "
    is_busybox = "bash" not in container.image_tools
    return f"{cwd} {sign} " if is_busybox else f"{sign} "
