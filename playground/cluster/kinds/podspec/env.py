"""Validation of a container's environment, and of the downward API."""

import re
from collections.abc import Sequence

from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, invalid, items, required
from playground.machinery.names import config_key_errors, dns_subdomain_errors, env_name_errors, qualified_name_errors
from playground.machinery.objects import Json

_IDENTITY_FIELDS = ("metadata.name", "metadata.namespace", "metadata.uid")
VOLUME_FIELDS = ("metadata.annotations", "metadata.labels", *_IDENTITY_FIELDS)
_ENV_FIELDS = (
    *_IDENTITY_FIELDS,
    *("spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP", "status.podIPs"),
)
_KNOWN_FIELDS = (*VOLUME_FIELDS, *_ENV_FIELDS, "spec.restartPolicy", "spec.schedulerName", "status.phase")
_RESOURCES = [f"{side}.{name}" for side in ("limits", "requests") for name in ("cpu", "ephemeral-storage", "memory")]
_BYTE_DIVISORS = ("1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")
_SUBSCRIPT = re.compile(r"([^\[]+)\['(.*)'\]")
_ONE_SOURCE = "may not have more than one field specified at a time"


def validate_env(container: Json, path: str) -> Errors:
    for variable, at in items(container, "env", path):
        if name := variable["name"]:
            yield from each_invalid(f"{at}.name", name, env_name_errors(name))
        else:
            yield required(f"{at}.name")
        if "valueFrom" in variable:
            yield from _validate_value_from(variable, f"{at}.valueFrom")
    for source, at in items(container, "envFrom", path):
        if prefix := source.get("prefix"):
            yield from each_invalid(f"{at}.prefix", prefix, env_name_errors(prefix))
        references = [key for key in ("configMapRef", "secretRef") if key in source]
        for key in references:
            if name := source[key].get("name"):
                yield from each_invalid(f"{at}.{key}.name", name, dns_subdomain_errors(name))
            else:
                yield required(f"{at}.{key}.name")
        if len(references) != 1:
            why = _ONE_SOURCE if references else "must specify one of: `configMapRef` or `secretRef`"
            yield invalid(f"{path}.envFrom", "", why)


def validate_field_ref(reference: Json, supported: Sequence[str], path: str) -> Errors:
    at, field_path = f"{path}.fieldPath", reference["fieldPath"]
    subscripted = _SUBSCRIPT.fullmatch(field_path)
    if not field_path:
        yield required(at)
    elif reference["apiVersion"] != "v1":
        yield invalid(at, field_path, f"error converting fieldPath: unsupported pod version: {reference['apiVersion']}")
    elif subscripted and subscripted[1] in ("metadata.annotations", "metadata.labels"):
        key = subscripted[2] if subscripted[1] == "metadata.labels" else subscripted[2].lower()
        yield from each_invalid(path, subscripted[2], qualified_name_errors(key))
    elif subscripted:
        yield invalid(
            at, field_path, f"error converting fieldPath: field label does not support subscript: {field_path}"
        )
    elif field_path in _KNOWN_FIELDS:
        yield from field.one_of(at, field_path, supported)
    elif field_path != "spec.host":
        yield invalid(at, field_path, f"error converting fieldPath: field label not supported: {field_path}")


def validate_resource_ref(reference: Json, path: str, *, in_volume: bool) -> Errors:
    resource, divisor = reference["resource"], reference["divisor"]
    if in_volume and "containerName" not in reference:
        yield required(f"{path}.containerName")
    elif not resource:
        yield required(f"{path}.resource")
    elif not resource.startswith(("limits.hugepages-", "requests.hugepages-")):
        yield from field.one_of(f"{path}.resource", resource, _RESOURCES)
    if divisor == "0" or resource not in _RESOURCES:
        return
    if resource.endswith(".cpu"):
        if divisor not in ("1m", "1"):
            yield invalid(
                f"{path}.divisor", resource, "only divisor's values 1m and 1 are supported with the cpu resource"
            )
    elif divisor not in _BYTE_DIVISORS:
        what = "memory" if resource.endswith(".memory") else "local ephemeral storage"
        why = f"only divisor's values {', '.join(_BYTE_DIVISORS)} are supported with the {what} resource"
        yield invalid(f"{path}.divisor", resource, why)


def _validate_value_from(variable: Json, path: str) -> Errors:
    source = variable["valueFrom"]
    if "fieldRef" in source:
        yield from validate_field_ref(source["fieldRef"], _ENV_FIELDS, f"{path}.fieldRef")
    if "resourceFieldRef" in source:
        yield from validate_resource_ref(source["resourceFieldRef"], f"{path}.resourceFieldRef", in_volume=False)
    for kind in ("configMapKeyRef", "secretKeyRef"):
        if kind in source:
            name, key = source[kind].get("name", ""), source[kind]["key"]
            yield from each_invalid(f"{path}.{kind}.name", name, dns_subdomain_errors(name))
            at = f"{path}.{kind}.key"
            yield from each_invalid(at, key, config_key_errors(key)) if key else [required(at)]
    if not source:
        yield invalid(
            path, "", "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`"
        )
    elif "value" in variable:
        yield invalid(path, "", "may not be specified when `value` is not empty")
    elif len(source) > 1:
        yield invalid(path, "", _ONE_SOURCE)
