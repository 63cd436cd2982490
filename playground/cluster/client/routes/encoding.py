"""Bodies and answers as JSON or YAML, and errors as `Status` objects."""

import re
from http import HTTPStatus
from typing import Any

from playground.cluster.client.routes.paths import ApiCall
from playground.host.network import HttpResponse
from playground.machinery.errors import BadRequest, NotAcceptable, StatusError, UnsupportedMediaType
from playground.machinery.go.golang import marshal
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json
from playground.machinery.openapi.field_order import in_declared_order

JSON, YAML = "application/json", "application/yaml"
_MEDIA_TYPES = f"{JSON}, {YAML}, application/vnd.kubernetes.protobuf"
_READ_BY_PEOPLE = re.compile("curl|Wget|Mozilla")
_SUMMARY_LENGTH = 30
_DETAILS = ("name", "group", "kind", "uid", "causes", "retryAfterSeconds")
# These errors are made where no object is known.
_WITHOUT_DETAILS = ("BadRequest", "Unauthorized", "ServiceUnavailable", "Expired", "NotSimulated", "")


def content_type(call: ApiCall) -> str:
    return call.request.header("Content-Type").partition(";")[0].strip().lower()


def read_value(call: ApiCall, *, is_yaml: bool) -> Any:
    """Raises `ManifestSyntaxError`."""
    return (load_value if is_yaml else load_json)(call.request.body, call.client.limits)


def read_object(call: ApiCall, kind: str) -> Json:
    if (media_type := content_type(call) or JSON) not in (JSON, YAML):
        raise UnsupportedMediaType(
            f"the body of the request was in an unknown format - accepted media types include: {_MEDIA_TYPES}"
        )
    text = call.request.body
    try:
        value = read_value(call, is_yaml=media_type == YAML) if text else {}
    except ManifestSyntaxError as error:
        problem = f"couldn't get version/kind; json parse error: {error}" if media_type == JSON else str(error)
    else:
        if isinstance(value, dict):
            return value
        problem = "couldn't get version/kind; json parse error: the body is no object"
    summary = text if text.startswith("{") else text.encode()[: _SUMMARY_LENGTH + 1].hex()
    shown = (
        summary if len(text) <= _SUMMARY_LENGTH else f"{summary[: _SUMMARY_LENGTH * (1 if summary is text else 2)]} ..."
    )
    raise BadRequest(f"the object provided is unrecognized (must be of type {kind}): {problem} ({shown})")


def accepted(call: ApiCall) -> tuple[str, str]:
    """The media type of the answer, and the kind that it is to be converted to, such as `Table`."""
    for entry in (call.request.header("Accept") or "*/*").split(","):
        media_type, *parameters = (part.strip() for part in entry.split(";"))
        wanted = next((it.removeprefix("as=") for it in parameters if it.startswith("as=")), "")
        if media_type in (JSON, YAML, "*/*", "application/*") and wanted in ("", "Table"):
            return YAML if media_type == YAML else JSON, wanted
    raise NotAcceptable(f"406: Not Acceptable\n\nAvailable representations: {_MEDIA_TYPES}")


def in_order(call: ApiCall, obj: Json) -> Json:
    """A custom resource has no Go type, so its keys are sorted."""
    ordered: Json = _sorted(obj)
    if call.resource.custom and obj["kind"] == call.resource.kind:
        return ordered
    typed: Json = in_declared_order(ordered, call.client.discovery.schema_of(obj["apiVersion"], obj["kind"]))
    return typed


def answer(call: ApiCall, value: Json, status: int = HTTPStatus.OK) -> HttpResponse:
    return _encoded(call, value, status, accepted(call)[0])


def text_answer(body: str, status: int = HTTPStatus.OK, media_type: str = "text/plain; charset=utf-8") -> HttpResponse:
    return HttpResponse(status, HTTPStatus(status).phrase, {"Content-Type": media_type}, body)


def success(details: Json | None = None, code: int = 0) -> Json:
    return _status("Success") | ({"details": _details(details)} if details else {}) | ({"code": code} if code else {})


def failure(call: ApiCall, error: StatusError) -> HttpResponse:
    status = _status("Failure") | {"message": error.message} | ({"reason": error.reason} if error.reason else {})
    if error.details or not (error.reason in _WITHOUT_DETAILS or error.message.startswith("the body of")):
        status["details"] = _details(error.details)
    media_type = YAML if call.request.header("Accept").startswith(YAML) else JSON
    return _encoded(call, status | {"code": error.code}, error.code, media_type)


def _encoded(call: ApiCall, value: Json, status: int, media_type: str) -> HttpResponse:
    if media_type == YAML:
        return text_answer(to_yaml(value), status, YAML)
    is_pretty = call.flag("pretty") if "pretty" in call.query else _READ_BY_PEOPLE.match(call.request.agent)
    text = marshal(value, sort_keys=False, indent=2) if is_pretty else marshal(value, sort_keys=False) + "\n"
    return text_answer(text, status, JSON)


def _status(outcome: str) -> Json:
    return {"kind": "Status", "apiVersion": "v1", "metadata": {}, "status": outcome}


def _details(details: Json) -> Json:
    causes = [
        {key: it[key] for key in ("reason", "message", "field") if it.get(key)} for it in details.get("causes", ())
    ]
    details = details | {"causes": causes}
    return {key: details[key] for key in _DETAILS if details.get(key)}


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return list(map(_sorted, value)) if isinstance(value, list) else value
