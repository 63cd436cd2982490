"""Validation of what every kind has: metadata, labels and label selectors."""

from collections.abc import Callable, Mapping

from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, invalid, items
from playground.machinery.go.golang import quote
from playground.machinery.names import dns_label_errors, label_value_errors, qualified_name_errors
from playground.machinery.objects import Json

_ANNOTATION_BYTES = 256 * 1024
_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")
_OWNER_FIELDS = ("apiVersion", "kind", "name", "uid", "controller", "blockOwnerDeletion")


def validate_metadata(metadata: Json, name_errors: Callable[[str], list[str]]) -> Errors:
    if prefix := metadata.get("generateName"):
        as_name = prefix[:-2] + "a" if len(prefix) > 1 and prefix.endswith("-") else prefix
        yield from each_invalid("metadata.generateName", prefix, name_errors(as_name))
    if name := metadata.get("name"):
        yield from each_invalid("metadata.name", name, name_errors(name))
    else:
        yield field.required("metadata.name", "name or generateName is required")
    yield from _validate_changeable(metadata)


def validate_metadata_update(metadata: Json, old: Json) -> Errors:
    yield from _validate_changeable(metadata)
    added = sorted(set(metadata.get("finalizers", ())) - set(old.get("finalizers", ())))
    if added and "deletionTimestamp" in old:
        yield field.forbidden(
            "metadata.finalizers",
            "no new finalizers can be added if the object is being deleted, "
            f"found new finalizers []string{{{', '.join(map(quote, added))}}}",
        )
    for key in ("deletionTimestamp", "deletionGracePeriodSeconds"):
        yield from field.immutable(f"metadata.{key}", metadata.get(key), old.get(key))


def validate_labels(labels: Mapping[str, str] | None, path: str) -> Errors:
    for key, value in (labels or {}).items():
        yield from each_invalid(path, key, qualified_name_errors(key))
        yield from each_invalid(path, value, label_value_errors(value))


def validate_annotations(annotations: Mapping[str, str], path: str) -> Errors:
    for key in annotations:
        yield from each_invalid(path, key, qualified_name_errors(key.lower()))
    if sum(len((key + value).encode()) for key, value in annotations.items()) > _ANNOTATION_BYTES:
        yield field.too_long(path, _ANNOTATION_BYTES)


def validate_label_selector(selector: Json | None, path: str) -> Errors:
    if not selector:
        return
    yield from validate_labels(selector.get("matchLabels"), f"{path}.matchLabels")
    for requirement, at in items(selector, "matchExpressions", path):
        yield from validate_set_operator(requirement, at)
        yield from each_invalid(f"{at}.key", requirement["key"], qualified_name_errors(requirement["key"]))
        for value, value_at in items(requirement, "values", at):
            yield from each_invalid(value_at, value, label_value_errors(value))


def validate_set_operator(requirement: Json, path: str) -> Errors:
    operator, has_values = requirement["operator"], "values" in requirement
    if operator not in ("In", "NotIn", "Exists", "DoesNotExist"):
        yield invalid(f"{path}.operator", operator, "not a valid selector operator")
    elif operator in ("In", "NotIn") and not has_values:
        yield field.required(f"{path}.values", "must be specified when `operator` is 'In' or 'NotIn'")
    elif operator in ("Exists", "DoesNotExist") and has_values:
        yield field.forbidden(f"{path}.values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'")


def shown_selector(selector: Json | None) -> Json | None:
    """A selector with its fields in the order in which an error shows them."""
    return selector and {key: selector[key] for key in ("matchLabels", "matchExpressions") if key in selector}


def name_warnings(obj: Json, subject: str) -> list[str]:
    errors = " ".join(dns_label_errors(obj["metadata"]["name"]))
    advice = "which can result in surprising behavior; a DNS label is recommended"
    return [f"metadata.name: this is used in {subject}, {advice}: [{errors}]"] if errors else []


def unqualified_finalizers(metadata: Json) -> Errors:
    for name, at in items(metadata, "finalizers", "metadata"):
        if "/" not in name and name not in _STANDARD_FINALIZERS:
            yield invalid(at, name, "name is neither a standard finalizer name nor is it fully qualified")


def _validate_changeable(metadata: Json) -> Errors:
    yield from validate_labels(metadata.get("labels"), "metadata.labels")
    yield from validate_annotations(metadata.get("annotations", {}), "metadata.annotations")
    yield from _validate_owners(metadata.get("ownerReferences", []), "metadata.ownerReferences")
    finalizers = metadata.get("finalizers", ())
    for name in finalizers:
        yield from each_invalid("metadata.finalizers", name, qualified_name_errors(name))
    if "orphan" in finalizers and "foregroundDeletion" in finalizers:
        yield invalid("metadata.finalizers", finalizers, "finalizer orphan and foregroundDeletion cannot be both set")


def _validate_owners(owners: list[Json], path: str) -> Errors:
    for owner in owners:
        if owner["apiVersion"].count("/") > 1 or not owner["apiVersion"].rpartition("/")[2]:
            yield invalid(f"{path}.apiVersion", owner["apiVersion"], "version must not be empty")
        for key in ("kind", "name", "uid"):
            if not owner[key]:
                yield invalid(f"{path}.{key}", "", "must not be empty")
    controllers = [f"{owner['kind']}/{owner['name']}" for owner in owners if owner.get("controller")]
    if len(controllers) > 1:
        yield invalid(
            path,
            [{key: owner[key] for key in _OWNER_FIELDS if key in owner} for owner in owners],
            "Only one reference can have Controller set to true. "
            f'Found "true" in references for {controllers[0]} and {controllers[1]}',
        )
