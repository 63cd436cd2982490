"""wget: busybox's, or GNU's."""

from base64 import b64encode
from datetime import UTC, datetime
from http import HTTPStatus

from playground.host.network import Connection, ConnectionTimedOut, HttpRequest, HttpResponse, Unreachable
from playground.host.program import ProgramError
from playground.host.raw import as_bytes, as_text
from playground.host.tls import TlsClient
from playground.machinery.addresses import parse_ip
from playground.machinery.clock import SECOND_MS
from playground.programs.network.caller import CONNECT_TIMEOUT_MS, Caller, limit_ms_of, network_tool, strerror
from playground.programs.network.urls import USUAL_PORTS, Url, parse_url

_LONG = {
    "quiet": "q",
    "server-response": "S",
    "timeout=": "T",
    "tries=": "t",
    "output-document=": "O",
    "user-agent=": "U",
    "directory-prefix=": "P",
    "continue": "c",
    **{name: name for name in ("spider", "no-check-certificate", "no-verbose", "no-cache", "content-on-error")},
    **{f"{name}=": name for name in ("header", "post-data", "post-file", "ca-certificate")},
}
_MOST_REDIRECTS = 16
_NETWORK_FAILURE, _TLS_FAILURE, _SERVER_ERROR = 4, 5, 8


class _Failure(Exception):
    """With GNU's exit status. It has been reported."""


@network_tool
def wget(caller: Caller) -> int:
    pairs, urls = caller.options("qSscT:t:O:U:P:", list(_LONG))
    letters = {name.removesuffix("="): letter for name, letter in _LONG.items()}
    options = {letters.get(name, name): value for name, value in pairs}
    if not urls:
        caller.err("Usage: wget [-cqS] [--spider] [-O FILE] [--header STR] [--post-data STR] [-T SEC] URL...\n")
        return 1
    headers = [value for name, value in pairs if name == "header"]
    download = (_Busybox if caller.is_busybox else _Gnu)(caller, options, headers)
    status = 0
    for text in urls:
        try:
            download.get(text)
        except _Failure as failure:
            status = failure.args[0]
    return status


class _Busybox:
    agent = "Wget"

    def __init__(self, caller: Caller, options: dict[str, str], headers: list[str]) -> None:
        self.caller, self.options, self._headers = caller, options, headers
        self.limit_ms = limit_ms_of(options.get("T"))

    def get(self, text: str) -> None:
        url = first = self.read_url(text)
        for hop in range(_MOST_REDIRECTS):
            response = self._ask(url, hop)
            self.report(response)
            if not (300 <= response.status < 400 and response.header("Location")):
                self.save(first, response)
                return
            url = self.read_url(response.header("Location"), url)
        raise ProgramError("too many redirections")

    def say(self, text: str) -> None:
        if "q" not in self.options:
            self.caller.err(text)

    def read_url(self, text: str, base: Url | None = None) -> Url:
        try:
            url = base.joined(text) if base else parse_url(text)
        except ValueError:
            host, colon, port = text.rpartition("://")[2].partition("/")[0].partition(":")
            raise ProgramError(f"bad port '{port}'" if colon else f"bad address '{host}'") from None
        if url.scheme not in USUAL_PORTS:
            raise ProgramError(
                "ftp is not simulated here" if url.scheme == "ftp" else f"not an http or ftp url: {text}"
            )
        return url

    def open(self, url: Url, hop: int) -> Connection:
        try:
            address = self.caller.address_of(url.host)
        except Unreachable:
            raise ProgramError(f"bad address '{url.authority}'") from None
        if not hop:
            self.say(f"Connecting to {url.authority} ({address}:{url.port})\n")
        try:
            connection = self.caller.connect(address, url.port, self.limit_ms)
        except Unreachable as error:
            if isinstance(error, ConnectionTimedOut) and self.limit_ms and self.limit_ms < CONNECT_TIMEOUT_MS:
                raise ProgramError("download timed out") from None
            raise ProgramError(f"can't connect to remote host ({address}): {strerror(error)}") from None
        if url.scheme == "https":
            if "no-check-certificate" not in self.options:
                self.caller.err("wget: note: TLS certificate validation not implemented\n")
            if not connection.certificate(url.host):
                raise ProgramError("error getting response: Connection reset by peer")
        return connection

    def report(self, response: HttpResponse) -> None:
        lines = response.head_lines()
        if response.status >= HTTPStatus.BAD_REQUEST:
            self.caller.err(f"  {lines[0]}\n" * ("S" in self.options))
            raise ProgramError(f"server returned error: {lines[0]}")
        if "S" in self.options:
            self.caller.err("".join(f"  {line}\n" for line in (lines if response.status < 300 else lines[:-1])))

    def save(self, url: Url, response: HttpResponse) -> None:
        if self.is_spider:
            self.say("remote file exists\n")
            return
        path, size = self.path_for(url), len(as_bytes(response.body))
        if "O" not in self.options and "c" not in self.options and self.caller.files.exists(path):
            raise ProgramError(f"can't open '{path}': File exists")
        self.write(path, response, "writing to stdout\n" if path == "-" else f"saving to '{path}'\n")
        self.say(f"{path.rpartition('/')[2]:20.20} 100% |{'*' * 32}| {size:5}  0:00:00 ETA\n")
        self.say("written to stdout\n" if path == "-" else f"'{path}' saved\n")

    @property
    def is_spider(self) -> bool:
        return "spider" in self.options or "s" in self.options

    def path_for(self, url: Url) -> str:
        folder = f"{self.options['P'].rstrip('/')}/" if "P" in self.options else ""
        return self.options.get("O") or folder + (url.file_name or "index.html")

    def write(self, path: str, response: HttpResponse, notice: str) -> None:
        if path not in ("-", "/dev/null", "/dev/stdout"):
            try:
                self.caller.files.write(path, as_bytes(response.body), makes_folders=False)
            except OSError as error:
                raise ProgramError(f"can't open '{path}': {error.strerror}") from None
        self.say(notice)
        if path in ("-", "/dev/stdout"):
            self.caller.out(response.body)
        if response.more:
            raise ProgramError("following a response that stays open is not simulated here")

    def _ask(self, url: Url, hop: int) -> HttpResponse:
        connection, options = self.open(url, hop), self.options
        body = (
            as_text(self.caller.files.read(options["post-file"]))
            if "post-file" in options
            else options.get("post-data")
        )
        usual = {"Host": url.authority, "User-Agent": options.get("U", self.agent), "Connection": "close"}
        if url.login:
            usual["Authorization"] = f"Basic {b64encode(as_bytes(url.login)).decode()}"
        if body is not None:
            usual |= {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": str(len(as_bytes(body)))}
        own = [(name, value.strip()) for name, _, value in (header.partition(":") for header in self._headers)]
        replaced = {name.lower() for name, _ in own}
        headers = [*((name, value) for name, value in usual.items() if name.lower() not in replaced), *own]
        tls = TlsClient("" if parse_ip(url.host) else url.host) if url.scheme == "https" else None
        request = HttpRequest.of(
            "GET" if body is None else "POST", url.path, headers, body or "", connection.client, tls
        )
        response = connection.http(request)
        if response is None:
            raise ProgramError("error getting response")
        if response.version == "0.9":
            raise ProgramError(f"bad header line: {response.body.splitlines()[0]}")
        return response._replace(version="1.1") if response.version == "2" else response


class _Gnu(_Busybox):
    """It tries once, where the real one may try 20 times."""

    agent = "Wget/1.21.4"

    def open(self, url: Url, hop: int) -> Connection:
        self.say(f"--{self._now}--  {url}\n")
        resolving = "" if parse_ip(url.host) else f"Resolving {url.host} ({url.host})... "
        try:
            address = self.caller.address_of(url.host)
        except Unreachable:
            self.say(
                f"{resolving}failed: Name or service not known.\nwget: unable to resolve host address '{url.host}'\n"
            )
            raise _Failure(_NETWORK_FAILURE) from None
        peer = f"{url.host} ({url.host})|{address}|" if resolving else address
        self.say(f"{resolving}{address}\n" * bool(resolving) + f"Connecting to {peer}:{url.port}... ")
        try:
            connection = self.caller.connect(address, url.port, self.limit_ms)
        except Unreachable as error:
            self.say(f"failed: {strerror(error)}.\n")
            raise _Failure(_NETWORK_FAILURE) from None
        self.say("connected.\n")
        if url.scheme == "https":
            self._check_certificate(url, connection)
        return connection

    def report(self, response: HttpResponse) -> None:
        self.say("HTTP request sent, awaiting response... ")
        if "S" in self.options:
            self.say("\n")
            self.caller.err("".join(f"  {line}\n" for line in response.head_lines()[:-1]))
        else:
            self.say(f"{response.status} {response.reason}\n")
        if response.status >= HTTPStatus.BAD_REQUEST:
            self.caller.out(response.body * ("content-on-error" in self.options and self.options.get("O") == "-"))
            self.say(f"{self._now} ERROR {response.status}: {response.reason}.\n\n")
            raise _Failure(_SERVER_ERROR)
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            self.say(f"Location: {response.header('Location')} [following]\n")

    def save(self, url: Url, response: HttpResponse) -> None:
        size, path, copies = len(as_bytes(response.body)), self.path_for(url), 0
        self.say(f"Length: {size} [{response.header('Content-Type').partition(';')[0]}]\n")
        if self.is_spider:
            self.say("Remote file exists.\n\n")
            return
        while "O" not in self.options and self.caller.files.exists(path):
            copies += 1
            path = f"{self.path_for(url)}.{copies}"
        self.write(path, response, f"Saving to: '{'STDOUT' if path == '-' else path}'\n\n")
        self.say(
            f"{self._now} (1.00 MB/s) - {'written to stdout' if path == '-' else f'{path!r} saved'} [{size}/{size}]\n\n"
        )

    @property
    def _now(self) -> str:
        return datetime.fromtimestamp(self.caller.call.now_ms / SECOND_MS, UTC).strftime("%Y-%m-%d %H:%M:%S")

    def _check_certificate(self, url: Url, connection: Connection) -> None:
        certificate = connection.certificate(url.host)
        if certificate is None:
            self.say("Unable to establish SSL connection.\n")
            raise _Failure(_NETWORK_FAILURE)
        bundle = as_text(self.caller.files.content_of(self.options.get("ca-certificate", "/")) or b"")
        if "no-check-certificate" in self.options or (
            certificate.is_trusted_by(bundle) and certificate.covers(url.host)
        ):
            return
        self.say(f"ERROR: cannot verify {url.host}'s certificate, issued by '{certificate.issuer}'.\n")
        self.say(f"To connect to {url.host} insecurely, use `--no-check-certificate'.\n")
        raise _Failure(_TLS_FAILURE)
