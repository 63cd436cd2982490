"""Being attached to a container's main process, for `attach` and `run`."""

from playground.cluster.client.streams import ContainerStream
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.pod_spec import containers_of
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.containers import log_stream, on_node, process
from playground.programs.kubectl.containers.choice import connect, marked_pod, reconnect, still_runs
from playground.programs.kubectl.context import CTRL_C, Suspend

_BANNER = (
    "All commands and output from this session will be recorded in container logs, including credentials and "
    "sensitive information passed through the command prompt.\n"
    "If you don't see a command prompt, try pressing enter.\n"
)
STATUS_DELAY_MS = 2 * SECOND_MS
"""Within this, a pod's status shows that its process has ended."""


def attach(call: KubectlCall, pod: Json, name: str, *, from_start: bool = False) -> Json:
    """The state for `proceed`, empty if it is over. Without `from_start`, what was printed so far is left out."""
    container, quiet = containers_of(pod)[name], call.flags["quiet"]
    if call.flags["tty"] and not container.get("tty") and not quiet:
        call.err(f"error: Unable to use a TTY - container {name} did not allocate one\n")
    tty = bool(container.get("tty")) and process.wants_tty(call)
    if not quiet:
        call.err(_BANNER)
    stream = connect(call, pod, "attach", name)
    is_piped = call.flags["stdin"] and container.get("stdin") and not call.context.has_tty
    # At the end of the input containerd hangs up, unless it may pass that end on to the container.
    hangs_up = is_piped and not container.get("stdinOnce")
    if takes_input(call, pod, name):
        state = on_node.start(call, stream, pod, name, _main_command(container, stream), tty=tty, is_main=True)
        return state | {"hangs_up": True} if hangs_up and "exit" not in call.context.stdin.split() else state
    if is_piped:
        if from_start and not hangs_up:
            call.out(log_stream.format_lines(call, stream.log(), ""))
        for output in stream.give_input(call.context.stdin):
            (call.out if output.stream == "stdout" else call.err)(output.text)
        from_start = False
    if hangs_up:
        return {}
    return log_stream.open_stream(pod, name, [] if from_start else stream.log()) | {"tty": tty}


def takes_input(call: KubectlCall, pod: Json, name: str) -> bool:
    """Whether the container's main process is a shell that waits for what is typed."""
    container = containers_of(pod)[name]
    stream = connect(call, pod, "attach", name)
    argv = _main_command(container, stream)
    is_shell = process.is_bare_shell(argv) or on_node.command_of(stream, pod, name, argv) is not None
    return bool(call.flags["stdin"] and container.get("stdin") and is_shell)


def _main_command(container: Json, stream: ContainerStream) -> list[str]:
    if container.get("command"):
        return [*container["command"], *container.get("args", ())]
    return list(container.get("args") or stream.image_command)


def outlast(call: KubectlCall, state: Json) -> None:
    """Wait through the pauses of a command that may soon end, by the measure that `exec` has."""
    end_ms = call.client.now_ms + process.LONGEST_WAIT_MS
    for _ in range(process.MOST_WAITS if "time_ms" in state and not call.context.is_in_background else 0):
        if not _relay(call, state) or not state["due_ms"] or state["due_ms"] > end_ms:
            return
        process.sleep_until(call, state, state["due_ms"])


def proceed(call: KubectlCall, state: Json, text: str | None, *, may_wait: bool) -> Json | None:
    """Go on until the container ends and return its pod, if that is still there; or suspend."""
    if not state:
        return None
    if "process" in state:
        if text is not None:
            on_node.take_input(call, state, text)
        status = process.proceed(call, state, may_wait=may_wait)
        if "hangs_up" in state:
            return None
        _end(call, state, status)
        del state["process"]
    elif text == CTRL_C:
        _end(call, state, 130)

    def has_ended() -> bool:
        if "time_ms" in state:
            return not _relay(call, state)
        return not still_runs(marked_pod(call, state), state)

    if may_wait and not call.context.is_in_background:
        call.context.wait(has_ended, timeout_ms=STATUS_DELAY_MS, what="the container to end")
    if not has_ended():
        raise Suspend("stream", state, due_ms=state.get("due_ms"), hears_interrupt=state["tty"])
    pod = marked_pod(call, state)
    if pod and state["tty"] and pod["spec"]["restartPolicy"] == "Always" and not call.flags["quiet"]:
        again = f"kubectl attach {name_of(pod)} -c {state['name']} -i -t"
        call.out(f"Session ended, resume using '{again}' command when the pod is running\n")
    return pod


def _relay(call: KubectlCall, state: Json) -> bool:
    """Print what is new, and return whether more may come."""
    pod = marked_pod(call, state)
    if pod:
        container = reconnect(call, state, "attach")
        call.out(text := log_stream.take_news(call, container, pod, state))
        process.suggest_tool(call, container, text)
    return still_runs(pod, state)


def _end(call: KubectlCall, state: Json, status: int) -> None:
    pod = marked_pod(call, state)
    if pod and still_runs(pod, state):
        reconnect(call, state, "attach").end(status)
