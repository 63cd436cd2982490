"""containerd as a service: its configuration, its socket, and the network plugin that it finds."""

import json
import tomllib

from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.starting import Started, StartFailed
from playground.cluster.node.machines.state import RUNTIME_SOCKET, MachineState
from playground.machinery.go.golang import quote

VERSION = "2.1.0"
CONFIG = "/etc/containerd/config.toml"
CNI_FOLDER = "/etc/cni/net.d"
_CRI_PLUGINS = ("cri", "io.containerd.grpc.v1.cri", "io.containerd.cri.v1.runtime")


def start(machine: Machine, argv: list[str]) -> Started:
    if argv[1:]:
        raise StartFailed("containerd: starting it with flags is not simulated here")
    try:
        config = tomllib.loads((machine.read(CONFIG) or b"").decode(errors="replace"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise StartFailed(f"containerd: failed to unmarshal TOML: toml: {error}") from None
    grpc, disabled = config.get("grpc"), config.get("disabled_plugins")
    socket = str(grpc.get("address") or RUNTIME_SOCKET) if isinstance(grpc, dict) else RUNTIME_SOCKET

    def apply(state: MachineState) -> None:
        state.runtime_socket = socket
        state.has_cri = not (isinstance(disabled, list) and any(plugin in disabled for plugin in _CRI_PLUGINS))

    return Started(started_lines(socket), apply)


def started_lines(socket: str = RUNTIME_SOCKET) -> list[str]:
    return [
        f'level=info msg="starting containerd" version=v{VERSION}',
        f"level=info msg=serving... address={socket}",
        'level=info msg="containerd successfully booted in 0.071402s"',
    ]


def connection_error(machine: Machine, endpoint: str) -> str:
    """What gRPC says to a client of this endpoint, or nothing."""
    path, state = endpoint.removeprefix("unix://"), machine.state
    if not machine.is_active("containerd") or machine.real_path(path) != machine.real_path(state.runtime_socket):
        return dial_error(endpoint, "no such file or directory")
    return "" if state.has_cri else "rpc error: code = Unimplemented desc = unknown service runtime.v1.RuntimeService"


def dial_error(endpoint: str, why: str) -> str:
    problem = f"transport: Error while dialing: dial unix {endpoint.removeprefix('unix://')}: connect: {why}"
    return f"rpc error: code = Unavailable desc = connection error: desc = {quote(problem)}"


def has_network_plugin(machine: Machine) -> bool:
    """Only the first configuration in the folder counts."""
    names = [name for name in machine.list_dir(CNI_FOLDER) if name.endswith((".conf", ".conflist", ".json"))]
    try:
        config = json.loads(machine.read(f"{CNI_FOLDER}/{names[0]}") or b"") if names else None
    except (ValueError, RecursionError):
        return False
    return isinstance(config, dict) and bool(config.get("plugins") or config.get("type"))
