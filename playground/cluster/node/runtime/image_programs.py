"""A container's table of programs, with those that its image's entry in the catalogue describes."""

from functools import partial

from playground.cluster.node.images.contents import installed_in, own_programs_of
from playground.cluster.node.runtime import components, nginx_command, servers
from playground.cluster.node.runtime.components import usage
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.daemons.daemon import ServerError, flag
from playground.host.call import not_found, not_simulated
from playground.host.network import Unreachable
from playground.host.processes.call import TaskCall
from playground.host.processes.compiler import SHELLS
from playground.host.processes.workbench import BASHKITS_PROGRAMS
from playground.host.program import Program, Programs
from playground.host.resolver import Resolver
from playground.machinery.objects import Json

_SHELLS_OWN = (":", "[", "echo", "false", "kill", "printf", "pwd", "read", "test", "true")


def programs_of(image: Json, common: Programs) -> Programs:
    installed, missing = installed_in(image), Program(not_found, is_absent=True)
    lacking = (name for name in (*common, *BASHKITS_PROGRAMS, "git") if name not in installed and name[0] != "_")
    return {
        **common,
        **{name: missing for name in sorted(lacking) if name not in (*SHELLS, *_SHELLS_OWN)},
        **{name: Program(partial(_run, otherwise=common.get(name))) for name in own_programs_of(image)},
    }


def _run(call: TaskCall, otherwise: Program | None) -> int:
    container, argv = call.host, [call.name, *call.args]
    assert isinstance(container, Container)
    image = container.image
    call.save_files()
    if call.name == components.program_of(container):
        if not (text := usage.answer(call.name, image["tag"], call.args)):
            return not_simulated(call)
        call.out(text)
        return 0
    index = servers.matching(image["servers"], argv)
    is_nginx = index is not None and image["servers"][index].get("nginx_config")
    if is_nginx and (status := nginx_command.run(call, container, index or 0)) is not None:
        return status
    try:
        if (index := servers.matching(image["replies"], argv)) is not None:
            return _reply(call, container, image["replies"][index])
        index = servers.matching(image["servers"], argv)
        if index is None and otherwise:
            return otherwise.run(call)
        if index is None or (container.stand_in and call.running.process.guest_of):
            call.err(f"{' '.join(argv)} is not simulated here\n")
            return 1
        stays = servers.start(container, index, argv, call.now_ms)
    except ServerError as error:
        call.err(f"{str(error).rstrip()}\n")
        return 1
    if stays:
        call.pause(None, "the server to end")
    return 0


def _reply(call: TaskCall, container: Container, reply: Json) -> int:
    if "prints" not in reply:
        return not_simulated(call)
    if reply.get("reloads"):
        servers.reload(container)
    host = flag(call.args, "h") or flag(call.args, "host") or "127.0.0.1"
    chosen = flag(call.args, "p")
    port = int(chosen[:5]) if chosen.isdecimal() else reply.get("port", 0)
    is_up = "port" not in reply or _listens(container, host, port)
    template = reply["prints"] if is_up else reply.get("refused", "")
    text = servers.fill(template, container, call.now_ms, values={"host": host, "port": port})
    (call.out if is_up else call.err)(f"{text}\n")
    return 0 if is_up else 1


def _listens(container: Container, host: str, port: int) -> bool:
    if host not in ("127.0.0.1", "localhost"):
        container.watch_network()
    network = container.network
    try:
        addresses = Resolver(network, container.read, container.roll).look_up(host).addresses
        return any(network.connect(address, port, container.roll) for address in addresses[:1])
    except Unreachable:
        return False
