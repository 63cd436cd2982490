"""Validation of a CustomResourceDefinition outside its schemas."""

from collections.abc import Callable

from playground.cluster.kinds.admission_registration.client_config import validate_client_config, validate_versions
from playground.cluster.kinds.custom.rules import resolve_field_path
from playground.cluster.kinds.custom.schema_validation import validate_schema
from playground.cluster.kinds.custom.schemas import mentions
from playground.machinery import field
from playground.machinery.field import Errors, forbidden, invalid, items, required
from playground.machinery.names import dns_1035_label_errors, dns_subdomain_errors
from playground.machinery.objects import Json, annotations_of, dig

APPROVAL = "api-approved.kubernetes.io"
_APPROVAL_HELP = "see https://github.com/kubernetes/enhancements/pull/1111"
_COLUMN_TYPES = ("boolean", "date", "integer", "number", "string")
_COLUMN_FORMATS = ("byte", "date", "date-time", "double", "float", "int32", "int64", "password")
_MOST_SELECTABLE = 8
_PER_VERSION = ("schema", "subresources", "additionalPrinterColumns", "selectableFields")


def schema_of(version: Json) -> Json:
    schema: Json = dig(version, "schema", "openAPIV3Schema", default={})
    return schema


def is_protected(group: str) -> bool:
    return f".{group}".endswith((".k8s.io", ".kubernetes.io"))


def validate_spec(spec: Json) -> Errors:
    group, versions = spec["group"], spec["versions"] or []
    if not group:
        yield required("spec.group")
    elif errors := dns_subdomain_errors(group):
        yield invalid("spec.group", group, ",".join(errors))
    elif "." not in group:
        yield invalid("spec.group", group, "should be a domain with at least one dot")
    if spec["scope"]:
        yield from field.one_of("spec.scope", spec["scope"], ("Cluster", "Namespaced"))
    else:
        yield required("spec.scope")
    for version, at in items(spec, "versions", "spec"):
        if dig(version, "schema", "openAPIV3Schema") is None:
            yield required(f"{at}.schema.openAPIV3Schema")
    if spec.get("preserveUnknownFields") and any(mentions(schema_of(each), "default") for each in versions):
        yield invalid("spec.preserveUnknownFields", True, "must be false in order to use defaults in the schema")
    # The server moves what all versions have in common up into the spec, and its messages point there.
    common = [key for key in _PER_VERSION if all(each.get(key) == versions[0].get(key) for each in versions)]
    for version, at in items(spec, "versions", "spec"):
        yield from _validate_label(f"{at}.name", version["name"])
        if "deprecationWarning" in version and not version.get("deprecated"):
            why = "can only be set for deprecated versions"
            yield invalid(f"{at}.deprecationWarning", version["deprecationWarning"], why)
        for key in _PER_VERSION:
            yield from _VALIDATORS[key](version, f"{at}.{key}") if key not in common else ()
    shown = [_as_go(each, common) for each in versions] or None
    if len({each["name"] for each in versions}) < len(versions):
        yield invalid("spec.versions", shown, "must contain unique version names")
    if sum(each["storage"] for each in versions) != 1:
        yield invalid("spec.versions", shown, "must have exactly one version marked as storage version")
    if versions and versions[0]["name"]:
        yield from _validate_label("spec.version", versions[0]["name"])
    yield from _validate_names(spec["names"])
    for key in _PER_VERSION if versions else ():
        if key in common:
            yield from _VALIDATORS[key](versions[0], "spec.validation" if key == "schema" else f"spec.{key}")
    yield from _validate_conversion(spec["conversion"])


def validate_stored_versions(crd: Json) -> Errors:
    stored, versions = crd["status"]["storedVersions"], crd["spec"]["versions"] or []
    if not stored:
        yield invalid("status.storedVersions", None, "must have at least one stored version")
        return
    for version in versions:
        if version["storage"] and version["name"] not in stored:
            yield invalid("status.storedVersions", stored, f"must have the storage version {version['name']}")
    for name, at in items(crd["status"], "storedVersions", "status"):
        if all(version["name"] != name for version in versions):
            yield invalid(
                at,
                name,
                f"missing from spec.versions; {name} was previously a storage version, and must remain in "
                f"spec.versions until a storage migration ensures no data remains persisted in {name} and removes "
                f"{name} from status.storedVersions",
            )


def validate_approval(crd: Json) -> Errors:
    approval, at = annotations_of(crd).get(APPROVAL), f"metadata.annotations[{APPROVAL}]"
    if not is_protected(crd["spec"]["group"]):
        return
    if not approval:
        yield required(at, f'protected groups must have approval annotation "{APPROVAL}", {_APPROVAL_HELP}')
    elif not approval.startswith("unapproved") and "://" not in approval:
        why = 'with either a URL or a reason starting with "unapproved"'
        yield invalid(
            at, approval, f'protected groups must have approval annotation "{APPROVAL}" {why}, {_APPROVAL_HELP}'
        )


def _as_go(version: Json, common: list[str]) -> Json:
    head = {"name": "", "served": False, "storage": False, "deprecated": False, "deprecationWarning": None}
    shown = {key: version.get(key, zero) for key, zero in head.items()}
    shown |= {key: None if key in common else version.get(key) for key in _PER_VERSION}
    return {key[0].upper() + key[1:]: value for key, value in shown.items()}


def _validate_label(path: str, text: str, *, mixed_case: bool = False) -> Errors:
    if errors := dns_1035_label_errors(text.lower() if mixed_case else text):
        yield invalid(path, text, ("may have mixed case, but should otherwise match: " * mixed_case) + ",".join(errors))


def _validate_names(names: Json) -> Errors:
    keys = ("plural", "singular", "kind", "listKind")
    yield from (required(f"spec.names.{key}") for key in keys if not names.get(key))
    for key in filter(names.get, keys):
        yield from _validate_label(f"spec.names.{key}", names[key], mixed_case=key.lower().endswith("kind"))
    for name, at in items(names, "shortNames", "spec.names"):
        yield from _validate_label(at, name)
    if names["kind"] and names["kind"] == names["listKind"]:
        yield invalid("spec.names.listKind", names["listKind"], "kind and listKind may not be the same")
    for name, at in items(names, "categories", "spec.names"):
        yield from _validate_label(at, name)


def _validate_schema(version: Json, path: str) -> Errors:
    if dig(version, "schema", "openAPIV3Schema") is not None:
        has_status = dig(version, "subresources", "status") is not None
        yield from validate_schema(schema_of(version), f"{path}.openAPIV3Schema", has_status=has_status)


def _validate_path(text: str, at: str, *parents: str) -> Errors:
    if not text:
        yield required(at)
    elif not text.startswith("."):
        yield invalid(at, text, "must be a simple json path starting with .")
    elif parents and not text.startswith(tuple(f"{each}." for each in parents)):
        yield invalid(at, text, f"should be a json path under {'either ' * (len(parents) > 1)}{' or '.join(parents)}")


def _validate_subresources(version: Json, path: str) -> Errors:
    if (scale := dig(version, "subresources", "scale")) is None:
        return
    yield from _validate_path(scale["specReplicasPath"], f"{path}.scale.specReplicasPath", ".spec")
    yield from _validate_path(scale["statusReplicasPath"], f"{path}.scale.statusReplicasPath", ".status")
    if selector := scale.get("labelSelectorPath"):
        yield from _validate_path(selector, f"{path}.scale.labelSelectorPath", ".spec", ".status")


def _validate_columns(version: Json, path: str) -> Errors:
    for index, column in enumerate(version.get("additionalPrinterColumns", ())):
        at, types = f"{path}[{index}]", f"must be one of {','.join(_COLUMN_TYPES)}"
        if not column["name"]:
            yield required(f"{at}.name")
        if column["type"] not in _COLUMN_TYPES:
            yield invalid(f"{at}.type", column["type"], types) if column["type"] else required(f"{at}.type", types)
        if column.get("format", "byte") not in _COLUMN_FORMATS:
            yield invalid(f"{at}.format", column["format"], f"must be one of {','.join(_COLUMN_FORMATS)}")
        yield from _validate_path(column["jsonPath"], f"{at}.JSONPath")


def _validate_selectable(version: Json, path: str) -> Errors:
    paths = [each["jsonPath"] for each in version.get("selectableFields", ())]
    for index, text in enumerate(paths):
        at, found = f"{path}[{index}].jsonPath", resolve_field_path(schema_of(version), text)
        if not text:
            yield required(at)
        elif not found:
            yield invalid(at, text, "is an invalid path: does not refer to a valid field")
        elif text.startswith(".metadata"):
            yield invalid(at, text, "must not point to fields in metadata")
        elif found[1].get("type") not in ("string", "boolean", "integer"):
            why = "Enum string fields and strings with formats are allowed."
            yield invalid(at, text, f"must point to a field of type string, boolean or integer. {why}")
        elif text in paths[:index]:
            yield field.duplicate(at, text)
    if len(set(paths)) > _MOST_SELECTABLE:
        yield field.too_many(path, len(set(paths)), _MOST_SELECTABLE)


def _validate_conversion(conversion: Json) -> Errors:
    yield from field.one_of("spec.conversion.strategy", conversion["strategy"], ("None", "Webhook"))
    config, versions = (
        dig(conversion, "webhook", "clientConfig"),
        dig(conversion, "webhook", "conversionReviewVersions"),
    )
    config_at, versions_at = "spec.conversion.webhookClientConfig", "spec.conversion.conversionReviewVersions"
    if conversion["strategy"] != "Webhook":
        for value, at in ((config, config_at), (versions, versions_at)):
            if value is not None:
                yield forbidden(at, "should not be set when strategy is not set to Webhook")
        return
    if config is None:
        yield required(config_at, "required when strategy is set to Webhook")
    else:
        yield from validate_client_config(config, config_at)
    yield from validate_versions(versions, versions_at) if versions else [required(versions_at)]


_VALIDATORS: dict[str, Callable[[Json, str], Errors]] = {
    "schema": _validate_schema,
    "subresources": _validate_subresources,
    "additionalPrinterColumns": _validate_columns,
    "selectableFields": _validate_selectable,
}
