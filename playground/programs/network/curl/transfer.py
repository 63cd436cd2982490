"""Fetching one URL: the connection, TLS and redirects."""

from http import HTTPStatus

from playground.host.network import Connection, ConnectionRefused, HttpResponse, Unreachable
from playground.host.raw import as_bytes, as_text
from playground.host.tls import Certificate, TlsClient
from playground.machinery.addresses import parse_ip
from playground.machinery.pki import trust
from playground.programs.network.caller import CONNECT_TIMEOUT_MS, Caller, NoSuchHost, ResolvingTimedOut, strerror
from playground.programs.network.curl.options import Options
from playground.programs.network.curl.requests import request_for
from playground.programs.network.urls import USUAL_PORTS, Url, parse_url

SYSTEM_AUTHORITIES = "/etc/ssl/certs/ca-certificates.crt"
_MOST_REDIRECTS = 50
_OTHER_SCHEMES = (
    "dict",
    "file",
    "ftp",
    "ftps",
    "imap",
    "ldap",
    "mqtt",
    "pop3",
    "scp",
    "sftp",
    "smtp",
    "telnet",
    "tftp",
)
_KEEPING_THE_METHOD = (HTTPStatus.TEMPORARY_REDIRECT, HTTPStatus.PERMANENT_REDIRECT)


class Failure(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class Transfer:
    def __init__(self, caller: Caller, options: Options, text: str, body: str | None) -> None:
        self._caller, self._options, self._body = caller, options, body
        self._limit_ms = min(filter(None, map(options.duration_ms, ("max-time", "connect-timeout"))), default=None)
        self.text = text
        self.url: Url | None = None
        self.method = ""
        self.address = ""
        self.responses: list[HttpResponse] = []
        """One for each redirect, and the last."""

    def run(self) -> HttpResponse:
        """Raises `Failure`."""
        self.url = first = self._read_url(self.text)
        limit = int(self._options.last("max-redirs", str(_MOST_REDIRECTS)))
        limit = _MOST_REDIRECTS if limit < 0 else min(limit, _MOST_REDIRECTS)
        while True:
            response = self._fetch(self.url, is_first_host=self.url[:3] == first[:3])
            self.responses.append(response)
            if not ("location" in self._options and self.redirect_url):
                return response
            if len(self.responses) > limit:
                raise Failure(47, f"Maximum ({limit}) redirects followed")
            self.url = self._read_url(self.redirect_url)
            self.trace(f"* Issue another request to this URL: '{self.url}'")
            self._body = self._body if response.status in _KEEPING_THE_METHOD else None

    @property
    def redirect_url(self) -> str:
        response = self.responses[-1] if self.responses else None
        if not (self.url and response and 300 <= response.status < 400 and (location := response.header("Location"))):
            return ""
        try:
            return str(self.url.joined(location))
        except ValueError:
            return location

    def trace(self, *lines: str) -> None:
        if "verbose" in self._options:
            self._caller.err("".join(f"{line}\n" for line in lines))

    def _read_url(self, text: str) -> Url:
        try:
            if (scheme := text.partition("://")[0]) in _OTHER_SCHEMES and "://" in text:
                raise Failure(1, f"{scheme} is not simulated here")
            if " " in text:
                raise ValueError(text)
            url = parse_url(text)
        except ValueError:
            raise Failure(3, "URL using bad/illegal format or missing URL") from None
        if url.scheme not in USUAL_PORTS:
            raise Failure(1, f'Protocol "{url.scheme}" not supported or disabled in libcurl')
        return url

    def _fetch(self, url: Url, *, is_first_host: bool) -> HttpResponse:
        connection = self._connect(url)
        request = request_for(self._options, url, self._body, is_first_host=is_first_host)
        self.method = request.method
        tls = self._shake_hands(url, connection) if url.scheme == "https" else None
        self.trace(*(f"> {line}\r" for line in request.head_lines()))
        response = connection.http(request._replace(client=connection.client, tls=tls))
        if response is None:
            raise Failure(52, "Empty reply from server")
        if response.version == "0.9":
            raise Failure(1, "Received HTTP/0.9 when not allowed")
        if response.version == "2" and "http1.1" in self._options:
            response = response._replace(version="1.1")
        self.trace(*(f"< {line}\r" for line in response.head_lines()))
        return response._replace(body="") if request.method == "HEAD" else response

    def _connect(self, url: Url) -> Connection:
        host, port = url.host, url.port
        for rule in self._options.all("connect-to"):
            from_host, from_port, to_host, to_port = [*rule.split(":"), "", "", ""][:4]
            if from_host in ("", url.host) and from_port in ("", str(url.port)):
                host, port = to_host or host, int(to_port) if to_port.isdecimal() and len(to_port) < 6 else port
                break
        self.address = self._resolve(host, port)
        self.trace(f"*   Trying {self.address}:{port}...")
        try:
            connection = self._caller.connect(self.address, port, self._limit_ms)
        except Unreachable as error:
            is_refused, limit_ms = isinstance(error, ConnectionRefused), self._limit_ms
            if not is_refused and limit_ms and limit_ms < CONNECT_TIMEOUT_MS:
                raise Failure(28, f"Connection timed out after {limit_ms + 1} milliseconds") from None
            self.trace(f"* connect to {self.address} port {port} failed: {strerror(error)}")
            after = f"port {port} after {0 if is_refused else CONNECT_TIMEOUT_MS} ms"
            raise Failure(
                7 if is_refused else 28, f"Failed to connect to {host} {after}: Couldn't connect to server"
            ) from None
        self.trace(f"* Connected to {host} ({self.address}) port {port} (#0)")
        return connection

    def _resolve(self, host: str, port: int) -> str:
        for entry in self._options.all("resolve"):
            name, known_port, addresses = [*entry.split(":", 2), "", ""][:3]
            if not (known_port.isdecimal() and parse_ip(address := addresses.partition(",")[0])):
                raise Failure(49, f"Couldn't parse CURLOPT_RESOLVE entry '{entry}'")
            if name.lower() in ("*", host) and known_port == str(port):
                return address
        try:
            return self._caller.address_of("127.0.0.1" if f".{host}".endswith(".localhost") else host, self._limit_ms)
        except NoSuchHost:
            raise Failure(6, f"Could not resolve host: {host}") from None
        except ResolvingTimedOut:
            raise Failure(28, f"Resolving timed out after {self._limit_ms} milliseconds") from None

    def _shake_hands(self, url: Url, connection: Connection) -> TlsClient:
        options, files = self._options, self._caller.files
        server_name = "" if parse_ip(url.host) else url.host
        own = files.content_of(options.last("cert")) if "cert" in options else b""
        if own is None:
            raise Failure(58, f"could not load PEM client certificate from {options.last('cert')}")
        key = files.content_of(options.last("key")) if "key" in options else own
        if key is None or (own and trust.pair_error(own, key)):
            raise Failure(58, f"unable to set private key file: '{options.last('key', options.last('cert'))}' type PEM")
        path = options.last("cacert", self._caller.call.env.get("CURL_CA_BUNDLE", ""))
        bundle = as_text(files.content_of(path or SYSTEM_AUTHORITIES) or b"")
        if path and "insecure" not in options and "BEGIN CERTIFICATE" not in bundle:
            raise Failure(77, f"error setting certificate file: {path}")
        certificate = connection.certificate(server_name)
        if certificate is None and connection.protocol == "https":
            raise Failure(35, "OpenSSL/3.0.17: error:0A000458:SSL routines::tlsv1 unrecognized name")
        if certificate is None:
            raise Failure(35, "OpenSSL/3.0.17: error:0A00010B:SSL routines::wrong version number")
        self._verify(url, certificate, bundle)
        return TlsClient(server_name, as_text(own), as_text(key))

    def _verify(self, url: Url, certificate: Certificate, bundle: str) -> None:
        doubt = (
            ("self-signed certificate", 18)
            if certificate.is_self_signed
            else ("unable to get local issuer certificate", 20)
        )
        is_trusted, is_checked = certificate.is_trusted_by(bundle), "insecure" not in self._options
        if is_checked and not is_trusted:
            raise Failure(60, f"SSL certificate problem: {doubt[0]}")
        self.trace("* SSL connection using TLSv1.3 / TLS_AES_128_GCM_SHA256", "* Server certificate:")
        self.trace(f"*  subject: {certificate.subject}", f"*  issuer: {certificate.issuer}")
        if not is_checked:
            self.trace(f"*  SSL certificate verify result: {doubt[0]} ({doubt[1]}), continuing anyway.")
        elif not certificate.covers(url.host):
            raise Failure(60, f"SSL: no alternative certificate subject name matches target host name '{url.host}'")
        else:
            self.trace("*  SSL certificate verify ok.")


def size_of(response: HttpResponse) -> int:
    return len(as_bytes(response.body))
