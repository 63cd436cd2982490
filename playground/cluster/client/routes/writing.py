"""Creating, replacing, patching and deleting objects."""

from contextlib import suppress
from http import HTTPStatus
from typing import TypedDict

from playground.cluster.client.routes.encoding import answer, content_type, in_order, read_object, read_value, success
from playground.cluster.client.routes.paths import ApiCall
from playground.cluster.client.routes.reading import list_of, selectors
from playground.host.network import HttpResponse
from playground.machinery import field
from playground.machinery.decoding import decode
from playground.machinery.errors import BadRequest, Conflict, Invalid, NotFound, UnsupportedMediaType
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.objects import Json, name_of, namespace_of, uid_of
from playground.machinery.openapi.schema import published_type
from playground.machinery.patching.patches import PatchType

_APPLY = "application/apply-patch+yaml"
_PATCH_TYPES: dict[str, PatchType] = {
    "application/json-patch+json": "json",
    "application/merge-patch+json": "merge",
    "application/strategic-merge-patch+json": "strategic",
}
_RETURNED_WHEN_DELETED = (
    *("Namespace", "PersistentVolume", "PersistentVolumeClaim", "Pod", "PodTemplate", "ResourceQuota", "Service"),
    *("ServiceAccount", "StorageClass"),
)


class _WriteOptions(TypedDict):
    dry_run: bool
    validation: str


def create(call: ApiCall) -> HttpResponse:
    kind, namespace, _ = call.address
    body = read_object(call, call.resource.kind)
    created = call.client.create(kind, namespace, body, **_options(call, "CreateOptions"))
    return answer(call, in_order(call, created), HTTPStatus.CREATED)


def update(call: ApiCall) -> HttpResponse:
    body, subresource = read_object(call, call.resource.kind), call.place.subresource
    updated = call.client.update(*call.address, body, subresource=subresource, **_options(call, "UpdateOptions"))
    return answer(call, in_order(call, updated))


def patch(call: ApiCall) -> HttpResponse:
    media_type, subresource = content_type(call), call.place.subresource
    if media_type not in (*_PATCH_TYPES, _APPLY):
        raise UnsupportedMediaType("415: Unsupported Media Type")
    options = _options(call, "PatchOptions")
    try:
        body = read_value(call, is_yaml=media_type == _APPLY)
    except ManifestSyntaxError as error:
        raise BadRequest(f"error decoding {'YAML' if media_type == _APPLY else 'patch'}: {error}") from None
    if media_type != _APPLY:
        patched = call.client.patch(*call.address, body, _PATCH_TYPES[media_type], subresource=subresource, **options)
        return answer(call, in_order(call, patched))
    if not call.option("fieldManager"):
        raise Invalid.of(
            "PatchOptions", "meta.k8s.io", "", [field.required("fieldManager", "is required for apply patch")]
        )
    if not isinstance(body, dict):
        raise BadRequest("error decoding YAML: the body is no object")
    is_new = not call.client.list(*call.address[:2], **selectors(call), verb="patch")
    applied = call.client.apply(*call.address, body, force=call.flag("force"), subresource=subresource, **options)
    return answer(call, in_order(call, applied), HTTPStatus.CREATED if is_new else HTTPStatus.OK)


def delete(call: ApiCall) -> HttpResponse:
    resource, obj = call.resource, _delete(call, *call.address[1:])
    if resource.kind_id in _RETURNED_WHEN_DELETED or obj["metadata"].get("finalizers"):
        return answer(call, in_order(call, obj))
    details = {"name": name_of(obj), "group": resource.group, "kind": resource.plural, "uid": uid_of(obj)}
    return answer(call, success(details))


def delete_collection(call: ApiCall) -> HttpResponse:
    client, (kind, namespace, _) = call.client, call.address
    objects = client.list(kind, namespace, **selectors(call), verb="deletecollection")
    metadata = {"resourceVersion": client.resource_version}
    for obj in objects:
        with suppress(NotFound):
            _delete(call, namespace_of(obj), name_of(obj))
    return answer(call, list_of(call, objects, metadata))


def evict(call: ApiCall) -> HttpResponse:
    eviction = _typed(call, "policy/v1", "Eviction")
    if eviction["metadata"].get("name") != call.place.name:
        raise BadRequest("name in URL does not match name in Eviction object")
    options = eviction.get("deleteOptions", {})
    dry_run = is_dry_run(call, "CreateOptions") or bool(options.get("dryRun"))
    call.client.evict(*call.address[1:], grace_seconds=options.get("gracePeriodSeconds"), dry_run=dry_run)
    return answer(call, success(code=HTTPStatus.CREATED), HTTPStatus.CREATED)


def bind(call: ApiCall) -> HttpResponse:
    binding = _typed(call, "v1", "Binding")
    name, node = binding["metadata"].get("name", ""), binding.get("target", {}).get("name")
    if call.place.name != name:
        raise BadRequest("name in URL does not match name in Binding object")
    if not node:
        raise Invalid.of("Binding", "", name, [field.required("target.name")])
    dry_run = is_dry_run(call, "CreateOptions")
    call.client.bind(call.place.namespace, name, node, dry_run=dry_run)
    return answer(call, success(code=HTTPStatus.CREATED), HTTPStatus.CREATED)


def finalize(call: ApiCall) -> HttpResponse:
    body = read_object(call, "Namespace")
    finalized = call.client.finalize(call.place.name, body, dry_run=is_dry_run(call, "UpdateOptions"))
    return answer(call, in_order(call, finalized))


def create_token(call: ApiCall) -> HttpResponse:
    spec = _typed(call, "authentication.k8s.io/v1", "TokenRequest").get("spec", {})
    if reference := spec.get("boundObjectRef"):
        if reference.get("kind") not in ("Node", "Pod", "Secret"):
            raise BadRequest(f"cannot bind token to object of type /v1, Kind={reference.get('kind', '')}")
        reference.setdefault("name", "")
    return answer(call, call.client.create_token(*call.address[1:], spec), HTTPStatus.CREATED)


def is_dry_run(call: ApiCall, options_kind: str) -> bool:
    values = call.query.get("dryRun", [])
    _require_one_of(options_kind, "dryRun", next((it for it in values if it != "All"), None), ["All"])
    return bool(values)


def _options(call: ApiCall, options_kind: str) -> _WriteOptions:
    validation = call.option("fieldValidation") or "Warn"
    _require_one_of(options_kind, "fieldValidation", validation, ["Ignore", "Strict", "Warn"])
    return {"dry_run": is_dry_run(call, options_kind), "validation": validation}


def _require_one_of(options_kind: str, name: str, value: str | None, allowed: list[str]) -> None:
    if errors := [*field.one_of(name, value, allowed)]:
        raise Invalid.of(options_kind, "meta.k8s.io", "", errors)


def _typed(call: ApiCall, api_version: str, kind: str) -> Json:
    body: Json = decode(published_type(api_version, kind), read_object(call, kind))[0]
    return {"metadata": {}} | body


def _delete(call: ApiCall, namespace: str, name: str) -> Json:
    """The options are those of the body, if there is one."""
    client, resource = call.client, call.resource
    options: Json = {"gracePeriodSeconds": call.number("gracePeriodSeconds")}
    options |= {"propagationPolicy": call.option("propagationPolicy"), "dryRun": is_dry_run(call, "DeleteOptions")}
    if call.request.body:
        options = _typed(call, "v1", "DeleteOptions")
    for key, wanted in options.get("preconditions", {}).items():
        selector = f"metadata.name={name}"
        for obj in client.list(resource.served_id, namespace, field_selector=selector, verb=call.verb):
            if (found := obj["metadata"][key]) != wanted:
                title, cause = (
                    ("UID", "deleted and then recreated") if key == "uid" else ("ResourceVersion", "modified")
                )
                why = f"the {title} in the precondition ({wanted}) does not match the {title} in record ({found})"
                raise Conflict.of(resource, name, f"{why}. The object might have been {cause}")
    return client.delete(
        *(resource.served_id, namespace, name),
        grace_seconds=options.get("gracePeriodSeconds"),
        propagation=options.get("propagationPolicy") or ("Orphan" if options.get("orphanDependents") else None),
        dry_run=bool(options.get("dryRun")),
        verb=call.verb,
    )
