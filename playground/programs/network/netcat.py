"""nc and telnet: busybox's, or OpenBSD's and inetutils'."""

from playground.host.network import Connection, ConnectionRefused, HttpRequest, Transport, Unreachable
from playground.host.processes.call import TaskCall
from playground.host.processes.process_host import Listener
from playground.host.program import ProgramError
from playground.machinery.addresses import parse_ip
from playground.programs.network.caller import Caller, limit_ms_of, network_tool, port_of, strerror
from playground.programs.network.httpd import listen

_SERVICES = {22: "ssh", 53: "domain", 80: "http", 443: "https", 3306: "mysql", 5432: "postgresql", 6379: "redis"}
_SERVICES |= {8080: "http-alt"}
_MOST_PORTS = 1024
_BAD_REQUEST = "HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n"


@network_tool
def nc(caller: Caller) -> int:
    pairs, operands = caller.options("zvnlkuN4w:p:s:e:q:i:")
    options = dict(pairs)
    if "e" in options:
        raise ProgramError("-e is not simulated here")
    if "l" in options:
        return _listen(caller, pairs, operands)
    if len(operands) < 2:
        caller.err("Usage: nc [-uvz] [-w SEC] HOST PORT\n       nc -l -p PORT\n")
        return 1
    host, limit_ms = operands[0], limit_ms_of(options.get("w"))
    ports = [port for text in operands[1:] for port in _ports(text)]
    if len(ports) > _MOST_PORTS:
        raise ProgramError(f"trying more than {_MOST_PORTS} ports is not simulated here")
    try:
        address = caller.address_of(host)
    except Unreachable:
        unknown = f'getaddrinfo for host "{host}" port {ports[0]}: Name or service not known'
        raise ProgramError(f"bad address '{host}'" if caller.is_busybox else unknown) from None
    return min(_call(caller, options, host, address, port, limit_ms) for port in ports)


@network_tool
def telnet(caller: Caller) -> int:
    if len(caller.args) not in (1, 2):
        caller.err("Usage: telnet HOST [PORT]\n")
        return 1
    host, port = caller.args[0], port_of([*caller.args, "23"][1])
    try:
        address = caller.address_of(host)
    except Unreachable:
        unknown = f"could not resolve {host}/{port}: Name or service not known"
        raise ProgramError(f"bad address '{host}'" if caller.is_busybox else unknown) from None
    caller.out("" if caller.is_busybox else f"Trying {address}...\n")
    try:
        connection = caller.connect(address, port, None)
    except Unreachable as error:
        failed = (
            f"can't connect to remote host ({address})" if caller.is_busybox else "Unable to connect to remote host"
        )
        raise ProgramError(f"{failed}: {strerror(error)}") from None
    caller.out(f"Connected to {host}\n" if caller.is_busybox else f"Connected to {host}.\nEscape character is '^]'.\n")
    caller.out(_converse(connection, caller.call.stdin))
    caller.err("" if caller.is_busybox else "Connection closed by foreign host.\n")
    return 0 if caller.is_busybox else 1


def _ports(text: str) -> range:
    first, _, last = text.partition("-")
    return range(port_of(first), max(port_of(first), port_of(last or first)) + 1)


def _call(caller: Caller, options: dict[str, str], host: str, address: str, port: int, limit_ms: int | None) -> int:
    transport: Transport = "UDP" if "u" in options else "TCP"
    peer, kind = host if parse_ip(host) else f"{host} ({address})", transport.lower()
    try:
        connection = caller.connect(address, port, limit_ms, transport)
    except Unreachable as error:
        if transport == "TCP" or isinstance(error, ConnectionRefused):
            caller.err(_refusal(caller, options, host, address, port, error))
            return 1
        # Nothing tells a sender that its datagram was dropped.
        connection = Connection()
    if "v" in options:
        succeeded = f"Connection to {peer} {port} port [{kind}/{_SERVICES.get(port, '*')}] succeeded!\n"
        caller.err(f"{host} ({address}:{port}) open\n" if caller.is_busybox else succeeded)
    if "z" not in options:
        caller.out(_converse(connection, caller.call.stdin))
    return 0


def _refusal(caller: Caller, options: dict[str, str], host: str, address: str, port: int, error: Unreachable) -> str:
    if not caller.is_busybox:
        peer = host if parse_ip(host) else f"{host} ({address})"
        is_refused = isinstance(error, ConnectionRefused)
        outcome = "failed: Connection refused" if is_refused else "timed out: Operation now in progress"
        return f"nc: connect to {peer} port {port} (tcp) {outcome}\n" * ("v" in options)
    if "v" in options:
        return f"nc: {host} ({address}:{port}): {strerror(error)}\n"
    if "z" in options:
        return ""
    is_cut_short = "w" in options and not isinstance(error, ConnectionRefused)
    return "nc: timed out\n" if is_cut_short else f"nc: can't connect to remote host ({address}): {strerror(error)}\n"


def _converse(connection: Connection, text: str) -> str:
    """What the server answers before the connection is closed."""
    if connection.protocol == "raw":
        return connection.exchange(text)
    if not text.strip():
        return ""
    if connection.protocol not in ("http", "https"):
        raise ProgramError("speaking this server's protocol is not simulated here")
    head, ended, body = text.replace("\r\n", "\n").partition("\n\n")
    first, *lines = head.splitlines()
    match first.split():
        case [method, path] if method == "GET":
            response = connection.http(HttpRequest.of(method, path, (), client=connection.client))
            return response.body if response else ""
        case [method, path, "HTTP/1.0" | "HTTP/1.1" as version]:
            headers = [(name, value.strip()) for name, _, value in (line.partition(":") for line in lines)]
            request = HttpRequest.of(method, path, headers, body, connection.client)
        case _:
            return _BAD_REQUEST
    if not ended:
        return ""
    if version == "HTTP/1.1" and not request.host:
        return _BAD_REQUEST
    if not (response := connection.http(request)):
        return ""
    if version == "HTTP/1.0":
        response = response._replace(headers=response.headers | {"Connection": "close"})
    return "".join(f"{line}\r\n" for line in response.head_lines()) + response.body * (method != "HEAD")


def _listen(caller: Caller, pairs: list[tuple[str, str]], operands: list[str]) -> int:
    call, options = caller.call, dict(pairs)
    if not isinstance(call, TaskCall) or "u" in options:
        raise ProgramError("listening for UDP or outside a container is not simulated here")
    stays = "k" in options or len([name for name, _ in pairs if name == "l"]) > 1
    port = port_of(options.get("p") or (operands or [""])[-1])
    listen(call, Listener("nc", port, options.get("s", ""), config=call.stdin, ends_after_one=not stays))
    call.pause(None, "a connection")
    return 0
