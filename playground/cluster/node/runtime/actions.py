"""What a probe does: run a command in the container, or connect to it from the node."""

import hashlib
from typing import NamedTuple

from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.state import RunningServer
from playground.host.network import HttpRequest
from playground.host.processes.state import StartError
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json

_OUTPUT_CHARACTERS = 10 * 1024
_LOOPBACK = "127.0.0.1"


class Failure(NamedTuple):
    message: str
    is_error: bool = False
    """The probe could not be carried out, which counts neither for the container nor against it."""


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
    found = _listener(container, address, port)
    if "tcpSocket" in probe:
        return None if found else Failure(_refused(address, port))
    if found and servers.protocol_of(*found) == "grpc":
        return None
    waited = f"within {probe['timeoutSeconds']}s: context deadline exceeded"
    return Failure(f'timeout: failed to connect service "{address}:{port}" {waited}')


def get(container: Container, action: Json, agent: str, now_ms: int) -> int | Failure:
    """The status of the answer to an `httpGet`."""
    if isinstance(port := _port(container, action), Failure):
        return port
    address, scheme = _address(container, action), action["scheme"].lower()
    host, path = f"{action.get('host') or address}:{port}", "/" + action.get("path", "").removeprefix("/")
    found, asked = _listener(container, address, port), f'Get "{scheme}://{host}{path}": '
    if not found:
        return Failure(asked + _refused(address, port))
    protocol = servers.protocol_of(*found)
    if protocol != scheme:
        if protocol == "https":
            return 400
        return Failure(asked + ("http: server gave HTTP response to HTTPS client" if protocol == "http" else "EOF"))
    headers = {header["name"].title(): header["value"] for header in action.get("httpHeaders", ())}
    client = container.pod["status"]["hostIP"]
    request = HttpRequest(path, host=headers.get("Host", host), client=client, agent=headers.get("User-Agent", agent))
    return servers.answer(*found, request, now_ms).status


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


def _listener(container: Container, address: str, port: int) -> tuple[Container, RunningServer] | None:
    """The node's loopback address is not the pod's, unless the pod has the node's network."""
    pod = container.pod
    is_own = address == pod["status"]["podIP"] or (address == _LOOPBACK and pod["spec"].get("hostNetwork"))
    found = servers.on_port(container.in_same_pod(), port) if is_own else None
    return found if found and found[1].address in ("", address) else None


def _refused(address: str, port: int) -> str:
    if not address.replace(".", "").isdecimal():
        return f"dial tcp: lookup {address} on 127.0.0.53:53: no such host"
    return f"dial tcp {address}:{port}: connect: connection refused"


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
