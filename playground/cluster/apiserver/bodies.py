"""Reading the body of a request, with the server's words for one that cannot be read."""

import re
from typing import Any

from playground.cluster.apiserver.admission import Warn
from playground.cluster.apiserver.capacity import check_request
from playground.cluster.apiserver.registry import Kind, Registry
from playground.machinery import field
from playground.machinery.decoding import DecodingError
from playground.machinery.discovery import Resource
from playground.machinery.errors import BadRequest, Invalid, UnsupportedMediaType
from playground.machinery.go.golang import format_value, marshal
from playground.machinery.objects import Json, dig
from playground.machinery.patching.patches import PatchType, apply_patch, spent_patch

_GO_TYPES = {str: "string", bool: "bool", int: "int64", float: "float64", list: "slice", dict: "map"}


def read_body(registry: Registry, kind: Kind, body: Json, validation: str, warn: Warn) -> Json:
    check_request(body)
    resource = kind.resource
    try:
        return _read(registry, kind, body, validation, warn)
    except DecodingError as error:
        version = str(body.get("apiVersion") or resource.version).rpartition("/")[2]
        subject = f'{body.get("kind") or resource.kind} in version "{version}"'
        raise BadRequest(f"{subject} cannot be handled as a {resource.kind}: {error}") from None


def read_patched(
    registry: Registry, kind: Kind, current: Json, patch: Any, patch_type: PatchType, validation: str, warn: Warn
) -> Json:
    check_request(patch)
    resource = kind.resource
    if resource.custom and patch_type == "strategic":
        raise UnsupportedMediaType(
            "the body of the request was in an unknown format - accepted media types include: "
            "application/json-patch+json, application/merge-patch+json, application/apply-patch+yaml"
        )
    patched = apply_patch(kind.schema, current, patch, patch_type)
    if patch_type == "strategic":
        # Its result is converted to the stored type, whatever type it claims to have.
        patched = patched | {"apiVersion": resource.api_version, "kind": resource.kind}
    try:
        return _read(registry, kind, patched, validation, warn)
    except DecodingError as error:
        if patch_type == "strategic":
            shown = format_value(spent_patch(kind.schema, current, patch))
            problem = field.invalid("patch", shown, _conversion_error(error))
        else:
            problem = field.invalid("patch", marshal(patched), error.message)
        raise Invalid.of("", "", "", [problem]) from None


def check_address(obj: Json, namespace: str, name: str | None) -> None:
    """Fill in the request's namespace, and refuse an object that is not the one addressed."""
    metadata = obj["metadata"]
    if name is not None and "name" not in metadata:
        raise BadRequest(f"the name of the object ({name} based on URL) was undeterminable: name must be provided")
    if name is not None and metadata["name"] != name:
        raise BadRequest(f"the name of the object ({metadata['name']}) does not match the name on the URL ({name})")
    if not namespace:
        metadata.pop("namespace", None)
    elif metadata.setdefault("namespace", namespace) != namespace:
        raise BadRequest("the namespace of the provided object does not match the namespace sent on the request")


def _read(registry: Registry, kind: Kind, body: Any, validation: str, warn: Warn) -> Json:
    resource = kind.resource
    if isinstance(body, dict):
        _check_type(registry, resource, body)
    obj, unknown = kind.decode(body)
    if unknown and validation == "Strict":
        raise DecodingError("strict decoding error: " + ", ".join(unknown))
    if validation == "Warn":
        warn(unknown)
    return {**obj, "apiVersion": resource.api_version, "kind": resource.kind}


def _check_type(registry: Registry, resource: Resource, body: Json) -> None:
    kind, api_version = body.get("kind") or resource.kind, body.get("apiVersion") or resource.api_version
    if (kind, api_version) == (resource.kind, resource.api_version):
        return
    if resource.custom and api_version == resource.api_version:
        name = str(dig(body, "metadata", "name", default=""))
        raise Invalid.of(str(kind), resource.group, name, [field.invalid("kind", kind, f"must be {resource.kind}")])
    if resource.custom or (isinstance(api_version, str) and isinstance(kind, str) and registry.find(api_version, kind)):
        raise BadRequest(
            f"the API version in the data ({api_version}) does not match the expected API version "
            f"({resource.api_version})"
            if api_version != resource.api_version
            else f"the kind in the data ({kind}) does not match the expected kind ({resource.kind})"
        )
    raise DecodingError(
        f'no kind "{kind}" is registered for version "{api_version}" in scheme "pkg/api/legacyscheme/scheme.go:30"'
    )


def _conversion_error(error: DecodingError) -> str:
    """A strategic patch's result is converted from maps and not from JSON, by code that has its own words."""
    if error.wanted is None:
        return f"error decoding from json: {error.message}" if "base64" in error.message else error.message
    found, wanted = _GO_TYPES[type(error.value)], error.wanted.form
    if wanted == "struct":
        return f"cannot restore struct from: {found}"
    if wanted in ("map", "list"):
        return f"cannot restore {'slice' if wanted == 'list' else wanted} from {found}"
    if wanted in ("IntOrString", "Time", "MicroTime"):
        return re.sub(r"Go struct field \S+", "Go value", error.message)
    if (found, wanted) in (("float64", "int32"), ("float64", "int64"), ("int64", "string")):
        return f"cannot convert {found} to {wanted}"
    return f"unrecognized type: {wanted}"
