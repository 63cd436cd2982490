"""The request that curl's options describe."""

from base64 import b64encode
from urllib.parse import quote_plus

from playground.host.call import ProgramCall
from playground.host.network import HttpRequest
from playground.host.program import ProgramError
from playground.host.raw import as_bytes, as_text
from playground.programs.network.curl.options import TRY_HELP, Options
from playground.programs.network.urls import Url

AGENT = "curl/7.88.1"
_DATA = ("data", "data-ascii", "data-binary", "data-raw", "data-urlencode", "json")


def body_of(call: ProgramCall, options: Options) -> str | None:
    if "upload-file" in options:
        return read_argument(call, options.last("upload-file"))
    parts = [_data(call, name, value) for name, value in options.given if name in _DATA]
    return ("" if "json" in options else "&").join(parts) if parts else None


def request_for(options: Options, url: Url, body: str | None, *, is_first_host: bool = True) -> HttpRequest:
    """Credentials and a chosen Host do not follow a redirect to another host."""
    path = url.path
    if body is not None and "get" in options:
        path, body = f"{path}{'&' if '?' in path else '?'}{body}", None
    usual = {"Host": url.host_header}
    if login := (options.last("user") if is_first_host else "") or url.login:
        usual["Authorization"] = f"Basic {b64encode(as_bytes(login)).decode()}"
    if "oauth2-bearer" in options and is_first_host:
        usual["Authorization"] = f"Bearer {options.last('oauth2-bearer')}"
    usual |= {"User-Agent": options.last("user-agent", AGENT), "Accept": "*/*"}
    usual |= {"Referer": options.last("referer"), "Cookie": ";".join(options.all("cookie"))}
    own = [(name, value.strip()) for name, colon, value in (it.partition(":") for it in options.all("header")) if colon]
    own = [it for it in own if is_first_host or it[0].lower() not in ("authorization", "cookie", "host")]
    if "json" in options:
        named = {name.lower() for name, _ in own}
        own += ((name, "application/json") for name in ("Content-Type", "Accept") if name.lower() not in named)
    last = {} if body is None else {"Content-Length": str(len(as_bytes(body)))}
    if body is not None and "upload-file" not in options:
        last["Content-Type"] = "application/x-www-form-urlencoded"
    replaced = {name.lower() for name, _ in own}
    first, final = ([it for it in each.items() if it[0].lower() not in replaced] for each in (usual, last))
    headers = sorted((it for it in (*first, *own, *final) if it[1]), key=lambda header: header[0].lower() != "host")
    implied = "HEAD" if "head" in options else "GET" if body is None else "PUT" if "upload-file" in options else "POST"
    return HttpRequest.of(options.last("request", implied), path, headers, body or "")


def read_argument(call: ProgramCall, path: str) -> str:
    """A file that an option names, or standard input."""
    if path in ("-", "/dev/stdin"):
        return call.stdin
    if (content := call.files.content_of(path)) is None:
        raise ProgramError(f"Failed to open {path}\n{TRY_HELP}", 26)
    return as_text(content)


def _data(call: ProgramCall, option: str, value: str) -> str:
    if option == "data-urlencode":
        name, _, content = value.partition("=") if "=" in value else ("", "", value)
        return f"{name}=" * bool(name) + quote_plus(as_bytes(content))
    if option == "data-raw" or not value.startswith("@"):
        return value
    text = read_argument(call, value[1:])
    return text if option in ("data-binary", "json") else text.replace("\r", "").replace("\n", "")
