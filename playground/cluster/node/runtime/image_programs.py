"""The programs that an image's entry in the catalogue describes."""

from playground.cluster.network import dns, routing
from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.lifecycle import is_task
from playground.host.processes.call import ContainerCall
from playground.machinery.objects import Json

_NOT_SIMULATED = "ping dig apt apt-get apk yum vi top watch df free uptime ip ifconfig netstat mount pgrep pkill"
NOT_SIMULATED = _NOT_SIMULATED.split()
STAND_IN = "_server"
"""Runs in the place of an unknown image's own program."""


def names_in(image: Json) -> list[str]:
    return [(entry["run"] or STAND_IN).split()[0] for entry in (*image["servers"], *image["replies"])]


def not_simulated(call: ContainerCall) -> int:
    call.err(f"{call.name} is not simulated here\n")
    return 127


def not_found(call: ContainerCall) -> int:
    call.err(f"bash: {call.name}: command not found\n")
    return 127


def run_program(call: ContainerCall) -> int:
    argv, image = [call.name, *call.args], call.image
    try:
        if (index := servers.matching(image["replies"], argv)) is not None:
            return _reply(call, image["replies"][index])
        if (index := servers.matching(image["servers"], argv)) is None or (
            "inside" in call.process and call.box.run.get("servers")
        ):
            call.err(f"{' '.join(argv)} is not simulated here\n")
            return 1
        stays = servers.start(call.box, index, argv, call.now_ms)
    except servers.ServerError as error:
        call.err(f"{str(error).rstrip()}\n")
        return 1
    if stays and not (image.get("is_plain") and is_task(call.pod, call.box.spec)):
        call.pause(None)
    return 0


def _reply(call: ContainerCall, reply: Json) -> int:
    if "prints" not in reply:
        return not_simulated(call)
    if reply.get("reloads"):
        servers.reload(call.box)
    host = servers.flag(call.args, "h") or servers.flag(call.args, "host") or "127.0.0.1"
    chosen = servers.flag(call.args, "p")
    port = int(chosen[:5]) if chosen.isdecimal() else reply.get("port", 0)
    values = {"host": host, "port": port}
    is_up = "port" not in reply or _listens(call, host, port)
    text = servers.fill(reply["prints"] if is_up else reply.get("refused", ""), call.box, call.now_ms, values=values)
    (call.out if is_up else call.err)(f"{text}\n")
    return 0 if is_up else 1


def _listens(call: ContainerCall, host: str, port: int) -> bool:
    if host in ("127.0.0.1", "localhost"):
        return call.runtime.listener(call.pod, port) is not None
    call.runtime.watch(call.pod, "network")
    answer = dns.resolve(call.api, host, call.pod)
    end = routing.connect(
        call.api, call.pod, answer.addresses[0] if answer and answer.addresses else host, port, call.roll()
    )
    return isinstance(end, routing.Reached) and call.runtime.listener(end.pod, end.port) is not None
