"""What a probe does: run a command in the container, or connect to it from the node."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from playground.cluster.network.addresses import LOCAL_RESOLVER
from playground.cluster.node.runtime import components, servers
from playground.cluster.node.runtime.components import etcd
from playground.cluster.node.runtime.container import Container
from playground.host.network import ConnectionTimedOut, HttpRequest, HttpResponse, Unreachable
from playground.host.processes.state import StartError
from playground.host.resolver import Resolver
from playground.host.tls import TlsClient
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json

_OUTPUT_CHARACTERS = 10 * 1024
_LOOPBACK = "127.0.0.1"
_NO_ANSWER = "context deadline exceeded (Client.Timeout exceeded while awaiting headers)"


class Failure(NamedTuple):
    message: str
    is_error: bool = False
    """The probe could not be carried out, which counts neither for the container nor against it."""


class _Listener(NamedTuple):
    protocol: str
    http: Callable[[HttpRequest], HttpResponse | None]
    has_grpc: bool = False
    """Beside its own protocol."""


def attempt(container: Container, probe: Json, now_ms: int) -> Failure | None:
    if "exec" in probe:
        return _execute(container, probe["exec"].get("command", []), probe["timeoutSeconds"], now_ms)
    if "httpGet" in probe:
        status = get(container, probe["httpGet"], "kube-probe/1.34", now_ms)
        if isinstance(status, Failure):
            return status
        return None if 200 <= status < 400 else Failure(f"HTTP probe failed with statuscode: {status}")
    action = probe.get("tcpSocket") or probe["grpc"]
    if isinstance(port := _port(container, action), Failure):
        return port
    address = _address(container, action)
    found = _connect(container, address, port, now_ms)
    if "tcpSocket" in probe:
        return found if isinstance(found, Failure) else None
    if not isinstance(found, Failure) and (found.protocol == "grpc" or found.has_grpc):
        return None
    waited = f"within {probe['timeoutSeconds']}s: context deadline exceeded"
    return Failure(f'timeout: failed to connect service "{address}:{port}" {waited}')


def get(container: Container, action: Json, agent: str, now_ms: int) -> int | Failure:
    """The status of the answer to an `httpGet`."""
    if isinstance(port := _port(container, action), Failure):
        return port
    address, scheme = _address(container, action), action["scheme"].lower()
    host, path = f"{action.get('host') or address}:{port}", "/" + action.get("path", "").removeprefix("/")
    found, asked = _connect(container, address, port, now_ms), f'Get "{scheme}://{host}{path}": '
    if isinstance(found, Failure):
        return Failure(asked + (_NO_ANSWER if found.message.endswith("i/o timeout") else found.message))
    if found.protocol != scheme:
        if found.protocol == "https":
            return 400
        is_plain = found.protocol == "http"
        return Failure(asked + ("http: server gave HTTP response to HTTPS client" if is_plain else "EOF"))
    headers = {"Host": host, "User-Agent": agent, "Accept": "*/*"}
    headers |= {header["name"].title(): header["value"] for header in action.get("httpHeaders", ())}
    client, tls = container.pod["status"]["hostIP"], TlsClient() if scheme == "https" else None
    response = found.http(HttpRequest.of("GET", path, list(headers.items()), client=client, tls=tls))
    return response.status if response else Failure(asked + "EOF")


def exec_error(container: Container, error: StartError) -> str:
    """In containerd's words, which name each attempt."""
    identity = hashlib.sha256(str(container.roll()).encode()).hexdigest()
    return (
        f'rpc error: code = Unknown desc = failed to exec in container: failed to start exec "{identity}": '
        f"OCI runtime exec failed: exec failed: unable to start container process: {error}: unknown"
    )


def _port(container: Container, action: Json) -> int | Failure:
    named = {port.get("name"): port["containerPort"] for port in container.spec.get("ports", ())}
    port = named.get(action["port"], action["port"])
    return port if isinstance(port, int) else Failure(f'strconv.Atoi: parsing "{port}": invalid syntax', is_error=True)


def _address(container: Container, action: Json) -> str:
    host: str = action.get("host") or container.pod["status"]["podIP"]
    return _LOOPBACK if host == "localhost" else host


def _connect(container: Container, address: str, port: int, now_ms: int) -> _Listener | Failure:
    """The node's loopback address is not the pod's, unless the pod has the node's network."""
    pod = container.pod
    if address != pod["status"]["podIP"] and not (address == _LOOPBACK and pod["spec"].get("hostNetwork")):
        return _connect_elsewhere(container, address, port)
    found = servers.on_port(container.in_same_pod(), port)
    if not found or found[1].address not in ("", address):
        return _refused(address, port)
    has_grpc = components.program_of(found[0]) == "etcd" and found[1].index == etcd.PLAIN
    return _Listener(servers.protocol_of(*found), partial(servers.answer, *found, now_ms=now_ms), has_grpc)


def _connect_elsewhere(container: Container, host: str, port: int) -> _Listener | Failure:
    """The kubelet asks the node's resolver, which knows no Service by name."""
    container.watch_network()
    network = container.around.network.of_node(container.pod["spec"]["nodeName"])
    if not (addresses := Resolver(network, container.machine.read, container.roll).look_up(host).addresses):
        return Failure(f"dial tcp: lookup {host} on {LOCAL_RESOLVER}:53: no such host")
    try:
        connection = network.connect(addresses[0], port, container.roll)
    except ConnectionTimedOut:
        return Failure(f"dial tcp {addresses[0]}:{port}: i/o timeout")
    except Unreachable:
        return _refused(addresses[0], port)
    return _Listener(connection.protocol, connection.http)


def _refused(address: str, port: int) -> Failure:
    return Failure(f"dial tcp {address}:{port}: connect: connection refused")


def _execute(container: Container, argv: list[str], timeout_seconds: int, now_ms: int) -> Failure | None:
    try:
        process = container.spawn(argv)
    except StartError as error:
        return Failure(exec_error(container, error), is_error=True)
    time_ms, deadline_ms, outputs = now_ms, now_ms + timeout_seconds * SECOND_MS, []
    while time_ms < deadline_ms:
        outputs += container.around.execute(container, process, time_ms)
        if process.exit is not None:
            text = "".join(output.text for output in sorted(outputs, key=lambda output: output.stream == "stderr"))
            return Failure(text[:_OUTPUT_CHARACTERS]) if process.exit else None
        time_ms = process.wake_ms or deadline_ms
    return Failure(f'command timed out: "{" ".join(argv)}" timed out after {timeout_seconds}s')
