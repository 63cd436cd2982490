"""`ps`, `port`, `logs`, `stop`, `kill`, `restart` and `rm`."""

from collections.abc import Callable

from playground.cluster.client.engines import EngineContainer
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json
from playground.programs.engine import printing, run, sessions
from playground.programs.engine.call import EngineCall, EngineCommand, EngineError, daemon_error, unsimulated
from playground.programs.engine.images import FORCE
from playground.programs.engine.inspecting import state_of
from playground.programs.engine.stage import SIGNALS
from playground.programs.kubectl.containers.log_stream import stamp
from playground.programs.kubectl.flags import Flag

_HEADINGS = {
    "ID": "CONTAINER ID", "Image": "IMAGE", "Command": "COMMAND", "RunningFor": "CREATED", "Status": "STATUS",
    "Ports": "PORTS", "Names": "NAMES",
}  # fmt: skip
_LONGEST_COMMAND = 20


def _row(call: EngineCall, container: EngineContainer) -> Json:
    status, now_ms, command = call.engine.containers.status(container), call.now_ms, " ".join(container.argv)
    if status.ended_ms is not None:
        said = f"Exited ({status.exit_code}) {printing.duration(now_ms - status.ended_ms)} ago"
    else:
        said = "Created" if status.started_ms is None else f"Up {printing.duration(now_ms - status.started_ms)}"
    if len(command) > _LONGEST_COMMAND and not call.flags["no-trunc"]:
        command = call.either(f"{command[:19]}…", f"{command[:17]}...")
    published = {f"{it.container_port}/tcp" for it in container.ports}
    ports = [f"{address or '0.0.0.0'}:{port}->{inside}/tcp" for address, port, inside in container.ports]
    ports += [it for it in call.images[container.image_id].ports if it not in published]
    command = command.replace("\n", "\\n")
    return {
        "ID": printing.short_id(call, container.id),
        "Image": container.image,
        "Command": call.either(f'"{command}"', command),
        "RunningFor": f"{printing.duration(now_ms - container.created_ms)} ago",
        "Status": said,
        "State": state_of(call, container),
        "Ports": ", ".join(ports) if status.is_running or call.is_podman else "",
        "Names": container.name,
    }


def _ps(call: EngineCall) -> None:
    wanted: dict[str, list[str]] = {}
    for key, _, value in (text.partition("=") for text in call.flags["filter"]):
        if key not in ("name", "status"):
            raise unsimulated(f"the filter {key}")
        wanted.setdefault(key, []).append(value)
    shown = [
        it
        for it in call.containers()
        if (state_of(call, it) in wanted["status"] if "status" in wanted else call.flags["all"] or call.is_running(it))
        and any(part in f"^{it.name}$" for part in wanted.get("name", [""]))
    ]
    printing.print_rows(call, _HEADINGS, [_row(call, it) for it in call.either(shown, shown[::-1])])


def _port(call: EngineCall) -> None:
    container = call.container(call.args[0])
    for address, port, inside in container.ports if call.is_running(container) else ():
        if not call.args[1:] or call.args[1].removesuffix("/tcp") == str(inside):
            call.out(f"{inside}/tcp -> " * (not call.args[1:]) + f"{address or '0.0.0.0'}:{port}\n")


def _logs(call: EngineCall) -> int:
    container, tail = call.container(call.args[0]), call.flags["tail"]
    lines = call.engine.stream(container).log()
    if tail.isascii() and tail.isdecimal():
        lines = lines[max(0, len(lines) - int(tail[:9])) :]
    call.out("".join(f"{stamp(it.time_ms) * call.flags['timestamps']}{it.text}\n" for it in lines))
    if not call.flags["follow"]:
        return 0
    return sessions.proceed(call, sessions.attach(call, container, is_main=False), may_wait=False)


def _each(act: Callable[[EngineCall, EngineContainer], None], missing_status: int = 0) -> Callable[[EngineCall], int]:
    """The command that does it to each container, and prints its name."""

    def command(call: EngineCall) -> int:
        def act_on(text: str) -> None:
            if call.flags.get("force") and not call.find_container(text):
                return
            act(call, call.container(text, missing_status))
            call.engine.settle()
            call.out(f"{text}\n")

        if not call.args and not call.flags["all"]:
            raise EngineError(
                "docker: this command requires at least 1 argument", "you must provide at least one name or id"
            )
        return call.for_each(call.args or [it.id for it in call.containers()], act_on)

    return command


def _stop(call: EngineCall, container: EngineContainer) -> None:
    if not call.is_running(container):
        return
    seconds, containers = call.flags["time"], call.engine.containers
    containers.ask_to_stop(container)
    call.engine.settle()
    if call.is_running(container) and seconds > 0:
        call.pause(seconds * SECOND_MS, lambda: not call.is_running(container))
    if call.is_running(container):
        if call.is_podman and seconds > 0:
            signal = f"SIG{call.images[container.image_id].stop_signal}"
            failed = f"StopSignal {signal} failed to stop container {container.name} in {seconds} seconds"
            call.err(f"WARN[{seconds:04}] {failed}, resorting to SIGKILL\n")
        containers.kill(container)
        call.engine.settle()


def _kill(call: EngineCall, container: EngineContainer) -> None:
    if (signal := call.flags["signal"].upper().removeprefix("SIG")) not in SIGNALS:
        raise unsimulated(f"the signal {signal}")
    if not call.is_running(container):
        docker = f"cannot kill container: {container.name}: container {container.id} is not running"
        raise daemon_error(docker, "can only kill running containers: container state improper")
    if signal == "KILL":
        call.engine.containers.kill(container)
    else:
        call.engine.containers.ask_to_stop(container, signal)


def _restart(call: EngineCall, container: EngineContainer) -> None:
    _stop(call, container)
    if not call.find_container(container.id):
        call.engine.containers.add(container)
    run.start(call, container)


def _remove(call: EngineCall, container: EngineContainer) -> None:
    if call.is_running(container) and not call.flags["force"]:
        advice = "stop the container before removing or force remove"
        docker = f'cannot remove container "{container.name}": container is running: {advice}'
        podman = (
            f"cannot remove container {container.id} as it is running - "
            "running or paused containers cannot be removed without force: container state improper"
        )
        raise daemon_error(docker, podman, status=call.either(1, 2))
    if call.is_podman:
        _stop(call, container)
    call.engine.containers.discard(container)


_ALL = Flag("all", "All containers (podman only).", "bool", "a")
_STOPPING = (_ALL, Flag("time", "The seconds to wait before killing it.", "int32", "t", default=10))
_KILLING = (_ALL, Flag("signal", "The signal to send.", short="s", default="KILL"))
_PS_FLAGS = (
    Flag("all", "Also those that do not run.", "bool", "a"),
    Flag("filter", "Only those with this name=PART or status=STATE.", "array", "f"),
    *(printing.FORMAT, printing.QUIET, printing.NO_TRUNC),
)
_LOG_FLAGS = (
    Flag("follow", "Go on printing what it logs.", "bool", "f"),
    Flag("tail", "Only this many of the last lines.", short="n"),
    Flag("timestamps", "Begin each line with its time.", "bool", "t"),
)
_SEVERAL = "CONTAINER..."
COMMANDS = {
    "ps": EngineCommand("List containers", "", _ps, _PS_FLAGS, 0, 0),
    "port": EngineCommand("List a container's published ports", "CONTAINER [PORT]", _port, (), 1, 2, "container"),
    "logs": EngineCommand(
        "Print a container's log", "CONTAINER", _logs, _LOG_FLAGS, 1, 1, "container", resume=sessions.resume
    ),
    "stop": EngineCommand("Stop containers", _SEVERAL, _each(_stop), _STOPPING, completes="container"),
    "kill": EngineCommand("Send containers a signal", _SEVERAL, _each(_kill), _KILLING, completes="container"),
    "restart": EngineCommand("Stop and start containers", _SEVERAL, _each(_restart), _STOPPING, completes="container"),
    "rm": EngineCommand("Remove containers", _SEVERAL, _each(_remove, 1), (FORCE, *_STOPPING), completes="container"),
}
