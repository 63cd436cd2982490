"""wget, nc and nslookup, in busybox's words."""

import posixpath

from playground.host.network import ConnectionTimedOut, HttpRequest, HttpResponse, Unreachable
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.machinery.addresses import parse_ip
from playground.machinery.clock import SECOND_MS
from playground.programs.network import caller as network
from playground.programs.network.caller import Caller, Url, network_tool
from playground.programs.options import parse_options

NSLOOKUP_TIMEOUT_MS = 5 * SECOND_MS
_WGET_LONG = {
    "quiet": "q",
    "spider": "spider",
    "server-response": "S",
    "no-check-certificate": "k",
    "no-verbose": "n",
    "timeout=": "T",
    "tries=": "t",
    "output-document=": "O",
    "header=": "H",
    "user-agent=": "U",
    "post-data=": "d",
}


@network_tool
def wget(caller: Caller) -> int:
    options, urls = parse_options(caller.call, "qST:t:O:U:", _WGET_LONG)
    if not urls:
        caller.err("Usage: wget [-qS] [--spider] [-O FILE] [--header STR] [-T SEC] URL...\n")
        return 1
    for text in urls:
        try:
            url = network.parse_url(text)
        except ValueError:
            raise ProgramError(f"bad address '{text.rpartition('://')[2].partition('/')[0]}'") from None
        _save(caller, options, url, _fetch(caller, options, url))
    return 0


def _fetch(caller: Caller, options: dict[str, str], url: Url) -> HttpResponse:
    limit_ms = _limit_ms(options.get("T"))
    address = _address(caller, url.host, url.authority)
    if "q" not in options:
        caller.err(f"Connecting to {url.authority} ({address}:{url.port})\n")
    try:
        server = caller.connect(address, url.port, limit_ms)
    except Unreachable as error:
        if isinstance(error, ConnectionTimedOut) and limit_ms and limit_ms < network.CONNECT_TIMEOUT_MS:
            raise ProgramError("download timed out") from None
        raise ProgramError(f"can't connect to remote host ({address}): {_strerror(error)}") from None
    method = "POST" if "d" in options else "GET"
    response = caller.ask(
        server, url, HttpRequest(method=method, agent=options.get("U", "Wget"), body=options.get("d", ""))
    )
    if response is None:
        raise ProgramError("error getting response")
    if "S" in options:
        caller.err("".join(f"  {line}\n" for line in network.head_lines(response)))
    if response.status >= 400:
        raise ProgramError(f"server returned error: {network.status_line(response)}")
    return response


def _save(caller: Caller, options: dict[str, str], url: Url, response: HttpResponse) -> None:
    def say(line: str) -> None:
        caller.err("" if "q" in options else f"{line}\n")

    if "spider" in options:
        say("remote file exists")
        return
    path, content = options.get("O") or posixpath.basename(url.path) or "index.html", response.body.encode()
    if "O" not in options and caller.files.exists(path):
        raise ProgramError(f"can't open '{path}': File exists")
    say("writing to stdout" if path == "-" else f"saving to '{path}'")
    if path == "-":
        caller.out(response.body)
    elif path != "/dev/null":
        try:
            caller.files.write(path, content)
        except OSError as error:
            raise ProgramError(f"can't open '{path}': {error.strerror}") from None
    say(f"{posixpath.basename(path):20.20} 100% |{'*' * 32}| {len(content):5}  0:00:00 ETA")
    say("written to stdout" if path == "-" else f"'{path}' saved")


_NC_OPTIONS = "zvnlkw:p:e:"


@network_tool
def nc(caller: Caller) -> int:
    options, operands = parse_options(caller.call, _NC_OPTIONS, {})
    if "l" in options or "e" in options or (caller.call.stdin and "z" not in options):
        raise ProgramError("anything but trying a connection is not simulated here")
    if len(operands) != 2:
        caller.err("Usage: nc [-zv] [-w SEC] HOST PORT\n")
        return 1
    host, port, limit_ms = operands[0], _parse_port(operands[1]), _limit_ms(options.get("w"))
    address = _address(caller, host, host)
    peer = f"{host} ({address}:{port})"
    try:
        caller.connect(address, port, limit_ms)
    except Unreachable as error:
        caller.err(f"nc: {peer}: {_strerror(error)}\n" if "v" in options else "")
        return 1
    caller.err(f"{peer} open\n" if "v" in options else "")
    if "z" not in options:
        caller.pause(limit_ms)
    return 0


def listening_nc(call: TaskCall) -> int:
    """`nc`, which can also listen where processes go on."""
    options, operands = parse_options(call, _NC_OPTIONS, {})
    if "l" not in options:
        return nc(call)
    call.host.listen(_parse_port(options.get("p") or (operands or [""])[-1]), call.now_ms)
    call.pause(None, "a connection")
    return 0


def _parse_port(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and int(text) < 2**16):
        raise ProgramError(f"bad port '{text}'")
    return int(text)


@network_tool
def nslookup(caller: Caller) -> int:
    if not caller.args:
        caller.err("Usage: nslookup HOST [DNS_SERVER]\n")
        return 1
    name, *server = caller.args
    if (
        any(arg.startswith("-") for arg in caller.args)
        or server not in ([], [caller.network.cluster_name_server])
        or parse_ip(name)
    ):
        raise ProgramError("anything but asking the usual server for a name's address is not simulated here")
    if not caller.network.can_reach_dns():
        caller.pause(NSLOOKUP_TIMEOUT_MS)
        caller.out(";; connection timed out; no servers could be reached\n\n")
        return 1
    resolver = caller.network.name_server
    caller.out(f"Server:\t\t{resolver}\nAddress:\t{resolver}:53\n\n")
    answer = caller.network.resolve(name)
    if answer is None:
        tried = caller.network.names_to_try(name) if "." not in name else [name]
        caller.out("".join(f"** server can't find {each}: NXDOMAIN\n\n" for each in tried))
        caller.tips.append(caller.network.tip_for_unknown(name))
        return 1
    if answer.cname:
        caller.out(f"{answer.name}\tcanonical name = {answer.cname}\n")
    caller.out("".join(f"Name:\t{answer.cname or answer.name}\nAddress: {each}\n" for each in answer.addresses) + "\n")
    return 0


def _address(caller: Caller, host: str, as_written: str) -> str:
    try:
        return caller.address_of(host)
    except Unreachable:
        raise ProgramError(f"bad address '{as_written}'") from None


def _limit_ms(text: str | None) -> int | None:
    try:
        return network.seconds_ms(text)
    except ValueError:
        raise ProgramError(f"invalid number '{text}'") from None


def _strerror(error: Unreachable) -> str:
    return "Connection timed out" if isinstance(error, ConnectionTimedOut) else "Connection refused"
