"""curl, in the words and with the exit statuses of version 8."""

import posixpath
import re

from playground.host.network import ConnectionRefused, ConnectionTimedOut, HttpRequest, HttpResponse
from playground.host.program import ProgramError
from playground.programs.network import caller as network
from playground.programs.network.caller import Caller, Url, network_tool
from playground.programs.options import parse_options

AGENT = "curl/8.14.1"
_SHORT = "sSfIiLkvO4m:o:w:H:X:d:A:"
_LONG = {
    "silent": "s",
    "show-error": "S",
    "fail": "f",
    "head": "I",
    "include": "i",
    "location": "L",
    "insecure": "k",
    "verbose": "v",
    "remote-name": "O",
    "ipv4": "4",
    "no-progress-meter": "meter",
    "max-time=": "m",
    "output=": "o",
    "write-out=": "w",
    "header=": "H",
    "request=": "X",
    "data=": "d",
    "user-agent=": "A",
    "connect-timeout=": "connect",
}
_TRY_HELP = "curl: try 'curl --help' or 'curl --manual' for more information"


class Failure(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@network_tool
def curl(caller: Caller) -> int:
    options, urls = parse_options(caller.call, _SHORT, _LONG)
    if not urls:
        caller.err("curl: (2) no URL specified\n" * bool(options) + f"{_TRY_HELP}\n")
        return 2
    limits_ms = []
    for key, flag in (("m", "-m"), ("connect", "--connect-timeout")):
        try:
            limits_ms.append(network.seconds_ms(options.get(key)))
        except ValueError:
            raise ProgramError(f"option {flag}: expected a proper numerical parameter\n{_TRY_HELP}", 2) from None
    limit_ms = min(filter(None, limits_ms), default=None)
    return [_transfer(caller, options, url, limit_ms) for url in urls][-1]


def _transfer(caller: Caller, options: dict[str, str], text: str, limit_ms: int | None) -> int:
    facts, status = {"http_code": "000", "remote_ip": "", "size_download": "0", "url_effective": text}, 0
    try:
        url = _url(text)
        response = _fetch(caller, options, url, limit_ms, facts)
        facts |= {"http_code": str(response.status), "size_download": str(len(response.body.encode()))}
        _deliver(caller, options, url, response)
    except Failure as failure:
        status = failure.status
        if "s" not in options or "S" in options:
            caller.err(f"curl: ({status}) {failure}\n")
    facts |= {"response_code": facts["http_code"], "exitcode": str(status)}
    caller.out(_written_out(options.get("w", ""), facts))
    return status


def _url(text: str) -> Url:
    try:
        url = network.parse_url(text)
    except ValueError:
        has_port = re.search(r":(?!//)", text)
        problem = "Port number was not a decimal number between 0 and 65535" if has_port else "No host part in the URL"
        raise Failure(3, f"URL rejected: {problem}") from None
    return url


def _fetch(
    caller: Caller, options: dict[str, str], url: Url, limit_ms: int | None, facts: dict[str, str]
) -> HttpResponse:
    def trace(text: str) -> None:
        caller.err(text if "v" in options else "")

    failed = f"Failed to connect to {url.host} port {url.port} after %d ms: Could not connect to server"
    try:
        address = caller.address_of(url.host, limit_ms)
        trace(f"*   Trying {address}:{url.port}...\n")
        server = caller.connect(address, url.port, limit_ms)
    except network.NoSuchHost:
        raise Failure(6, f"Could not resolve host: {url.host}") from None
    except network.ResolvingTimedOut:
        raise Failure(28, f"Resolving timed out after {limit_ms} milliseconds") from None
    except ConnectionRefused:
        raise Failure(7, failed.replace("%d ms", "1 ms")) from None
    except ConnectionTimedOut:
        if limit_ms and limit_ms < network.CONNECT_TIMEOUT_MS:
            raise Failure(28, f"Connection timed out after {limit_ms + 1} milliseconds") from None
        raise Failure(28, failed.replace("%d ms", f"{network.CONNECT_TIMEOUT_MS} ms")) from None
    facts["remote_ip"] = address
    method = options.get("X") or ("HEAD" if "I" in options else "POST" if "d" in options else "GET")
    agent = caller.header("User-Agent") or options.get("A", AGENT)
    trace(f"* Connected to {url.host} ({address}) port {url.port}\n> {method} {url.path} HTTP/1.1\n")
    trace(f"> Host: {caller.header('Host') or url.authority}\n> User-Agent: {agent}\n> Accept: */*\n>\n")
    response = caller.ask(server, url, HttpRequest(method=method, agent=agent, body=options.get("d", "")))
    if response is None:
        raise Failure(52, "Empty reply from server")
    trace("".join(f"< {line}\n" for line in _head(response).splitlines()))
    return response


def _head(response: HttpResponse) -> str:
    return "".join(f"{line}\n" for line in network.head_lines(response))


def _deliver(caller: Caller, options: dict[str, str], url: Url, response: HttpResponse) -> None:
    if "f" in options and response.status >= 400:
        raise Failure(22, f"The requested URL returned error: {response.status}")
    text = _head(response) * ("I" in options or "i" in options) + response.body * ("I" not in options)
    path = (posixpath.basename(url.path) or "curl_response") if "O" in options else options.get("o", "-")
    if path == "-":
        caller.out(text)
    elif path != "/dev/null":
        try:
            caller.files.write(path, text.encode())
        except OSError:
            raise Failure(23, "Failure writing output to destination") from None


def _written_out(template: str, facts: dict[str, str]) -> str:
    def fact(found: re.Match[str]) -> str:
        if found[1] not in facts:
            raise ProgramError(f"the --write-out variable '{found[1]}' is not simulated here", 2)
        return facts[found[1]]

    return re.sub(r"%\{(\w+)\}", fact, template.replace("\\n", "\n").replace("\\t", "\t"))
