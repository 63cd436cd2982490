"""`--raw`: one request to a path of the API, whose answer is printed as it comes."""

import json
from http import HTTPStatus

from playground.cluster.client.routes.table import serve
from playground.host.network import HttpRequest, HttpResponse
from playground.host.raw import as_text
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError, Unsimulated, file_error

AGENT = "kubectl/v1.34.3 (linux/amd64) kubernetes/df11db1"
_FILTERS = ("selector", "watch", "watch-only")
# For an answer that is no Status.
_USUAL_ERRORS = {
    400: ("BadRequest", "the server rejected our request for an unknown reason"),
    401: ("Unauthorized", "the server has asked for the client to provide credentials"),
    404: ("NotFound", "the server could not find the requested resource"),
    405: ("MethodNotAllowed", "the server does not allow this method on the requested resource"),
    503: ("ServiceUnavailable", "the server is currently unable to handle the request"),
}


def send(call: KubectlCall, method: str) -> None:
    _check(call, method)
    path, headers, body = call.flags["raw"], [("User-Agent", AGENT)], _body(call)
    response = serve(call.client, HttpRequest.of(method, path, headers, body), is_signed_in=True)
    if response.status == HTTPStatus.MOVED_PERMANENTLY and method == "GET":
        request = HttpRequest.of(method, response.header("Location"), headers)
        response = serve(call.client, request, is_signed_in=True)
    for warning in filter(None, response.header("Warning").split("\n")):
        call.warn(warning.removeprefix('299 - "').removesuffix('"').replace('\\"', '"'))
    if response.status >= HTTPStatus.MULTIPLE_CHOICES:
        raise _error(response)
    call.out(response.body)
    if response.more:
        raise Unsimulated("following a watch with --raw")


def _check(call: KubectlCall, method: str) -> None:
    flags = call.flags
    if method == "GET" and call.args:
        raise KubectlError("arguments may not be passed when --raw is specified")
    if method == "GET" and any(flags[name] for name in _FILTERS):
        raise KubectlError(
            "--raw may not be specified with other flags that filter the server request or alter the output"
        )
    if method in ("POST", "PUT") and not flags["filename"]:
        raise KubectlError("must specify one of -f and -k")
    if method != "GET" and len(flags["filename"]) > 1:
        raise KubectlError("--raw can only use a single local file or stdin")
    if flags["output"]:
        raise KubectlError("--raw and --output are mutually exclusive")
    if not flags["raw"].startswith("/"):
        raise KubectlError(f"--raw must be a valid URL path: parse {quote(flags['raw'])}: invalid URI for request")


def _body(call: KubectlCall) -> str:
    for path in call.flags["filename"]:
        try:
            return call.context.stdin if path == "-" else as_text(call.context.files.read(path))
        except OSError as error:
            raise file_error("open", path, error) from None
    return ""


def _error(response: HttpResponse) -> Exception:
    try:
        status = json.loads(response.body)
        reason, message, details = status.get("reason", ""), str(status["message"]), dict(status.get("details", {}))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        text = response.body.strip() if response.header("Content-Type").startswith("text/") else "unknown"
        unusual = f"an error on the server ({quote(text)}) has prevented the request from succeeding"
        usual = _USUAL_ERRORS | {403: ("Forbidden", text)}
        (reason, message), details = usual.get(response.status, ("InternalError", unusual)), {}
    error_type = next((each for each in StatusError.__subclasses__() if each.reason == reason), StatusError)
    return error_type(message, details)
