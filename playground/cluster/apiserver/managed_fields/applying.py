"""Server-side apply: what an object and its managers become when one of them states its configuration."""

from dataclasses import replace

from playground.cluster.apiserver.managed_fields.field_sets import (
    Difference,
    FieldSet,
    format_path,
    stated_fields,
    with_declared_parents,
)
from playground.cluster.apiserver.managed_fields.managers import Manager, Managers
from playground.cluster.apiserver.managed_fields.merging import merged, type_errors, without
from playground.cluster.apiserver.registry import Kind
from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.errors import BadRequest, Conflict, StatusError
from playground.machinery.go.golang import marshal, quote
from playground.machinery.objects import Json, annotations_of, dig, from_json


def check_configuration(kind: Kind, applied: Json) -> None:
    resource = kind.resource
    if (version := applied.get("apiVersion", "")) != resource.api_version:
        raise BadRequest(
            f"Incorrect version specified in apply patch. Specified patch version: {version}, "
            f"expected: {resource.api_version}"
        )
    subject = f"{resource.group}/{resource.version}, Kind={applied.get('kind', '')}"
    if applied.get("kind") != resource.kind:
        raise BadRequest(f"invalid object type: {subject}")
    if dig(applied, "metadata", "managedFields") is not None:
        raise BadRequest("metadata.managedFields must be nil")
    if errors := list(type_errors(kind.schema, applied)):
        why = errors[0] if len(errors) == 1 else "\n  ".join(["errors:", *errors])
        raise StatusError(f"failed to create typed patch object ({_address(applied)}; {subject}): {why}")


def conversion_failure(kind: Kind, obj: Json, why: str) -> StatusError:
    subject = f"{kind.resource.group}/{kind.resource.version}, Kind={kind.resource.kind}"
    return StatusError(
        f"failed to convert new object ({_address(obj)}; {subject}) to proper version: "
        f"unable to convert unstructured object to {subject}: {why}"
    )


def _address(obj: Json) -> str:
    return "/".join(str(dig(obj, "metadata", key, default="")) for key in ("namespace", "name"))


def apply(managers: Managers, applier: Manager, live: Json, applied: Json, *, force: bool) -> Json:
    """The new object, not yet decoded. `managers` is brought up to date. `live` is empty if there is no object yet."""
    schema = managers.kind.schema
    if live and not managers.all:
        managers.put(Manager("before-first-apply", "Update", applier.api_version, "", applier.time))
    if live:
        managers.spell_out(live, with_status=applier.subresource == "status")
    earlier = managers.find(applier) or replace(applier, time="", fields=set())
    stated = managers.ownable(set(stated_fields(schema, applied)), applier.subresource)
    others = [each for each in managers.all if each.identity != applier.identity]
    kept = with_declared_parents(schema, stated.union(*(each.fields or () for each in others))) | {("f:metadata",)}
    obj: Json = without(
        schema, merged(schema, live, applied), with_declared_parents(schema, earlier.fields or ()) - kept
    )

    difference = Difference(schema, live, obj)
    changed = managers.ownable(difference.changed, applier.subresource)
    if not force:
        allowed = _still_as_last_applied(managers.kind, live) if applier.name == "kubectl" else set()
        _refuse_conflicts(others, changed - allowed)
    managers.take(changed | managers.ownable(difference.removed, applier.subresource))
    managers.put(replace(applier, fields=stated, time=earlier.time if obj == live else applier.time))
    if applier.name == "kubectl" and annotations_of(obj).get(LAST_APPLIED):
        # So that client-side apply can take over again.
        obj = _annotated(obj, annotations_of(obj) | {LAST_APPLIED: marshal(_without_last_applied(applied)) + "\n"})
    return obj


def _still_as_last_applied(kind: Kind, live: Json) -> FieldSet:
    """kubectl may take over, without a conflict, what its client-side apply set and nobody has changed since."""
    try:
        remembered = from_json(annotations_of(live).get(LAST_APPLIED, "").encode())
    except (ValueError, RecursionError):
        return set()
    if not isinstance(remembered, dict) or any(type_errors(kind.schema, remembered)):
        return set()
    drift = Difference(kind.schema, remembered, live)
    return set(stated_fields(kind.schema, remembered)) - drift.changed - drift.removed


def _refuse_conflicts(others: list[Manager], changed: FieldSet) -> None:
    conflicts = [
        (_title(each), format_path(path))
        for each in sorted(others, key=lambda each: each.identity)
        for path in sorted((each.fields or set()) & changed, key=_leaves_first)
    ]
    if not conflicts:
        return
    causes = [
        {"reason": "FieldManagerConflict", "message": f"conflict with {who}", "field": at} for who, at in conflicts
    ]
    if len(conflicts) == 1:
        raise Conflict("Apply failed with 1 conflict: conflict with {}: {}".format(*conflicts[0]), {"causes": causes})
    lines = []
    for title in dict(conflicts):
        lines += [f"conflicts with {title}:", *(f"- {at}" for who, at in conflicts if who == title)]
    raise Conflict(f"Apply failed with {len(conflicts)} conflicts: " + "\n".join(lines), {"causes": causes})


def _leaves_first(path: tuple[str, ...]) -> list[tuple[bool, str]]:
    return [(depth < len(path), step) for depth, step in enumerate(path, 1)]


def _title(manager: Manager) -> str:
    title = quote(manager.name) + (f" with subresource {quote(manager.subresource)}" if manager.subresource else "")
    return f"{title} using {manager.api_version}" if manager.operation == "Update" else title


def _annotated(obj: Json, annotations: Json) -> Json:
    return obj | {"metadata": obj["metadata"] | {"annotations": annotations}}


def _without_last_applied(obj: Json) -> Json:
    if LAST_APPLIED not in annotations_of(obj):
        return obj
    return _annotated(obj, {key: value for key, value in annotations_of(obj).items() if key != LAST_APPLIED})
