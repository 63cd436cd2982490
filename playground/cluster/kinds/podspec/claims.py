"""Validation of a claim's spec, which pods and StatefulSets hold as a template too."""

from playground.machinery import field
from playground.machinery.core import storage
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, required
from playground.machinery.metadata import validate_label_selector
from playground.machinery.names import dns_subdomain_errors
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import parse_quantity


def validate_claim_spec(spec: Json, path: str) -> Errors:
    if "accessModes" not in spec:
        yield required(f"{path}.accessModes", "at least 1 access mode is required")
    yield from validate_label_selector(spec.get("selector"), f"{path}.selector")
    yield from validate_access_modes(spec, path)
    if (size := dig(spec, "resources", "requests", "storage")) is None:
        yield required(f"{path}.resources[storage]")
    elif parse_quantity(size) <= 0:
        yield invalid(f"{path}.resources[storage]", size, "must be greater than zero")
    yield from validate_class_and_mode(spec, path)
    for key in ("dataSource", "dataSourceRef"):
        if source := spec.get(key):
            yield from (required(f"{path}.{key}.{part}") for part in ("name", "kind") if not source[part])
            if not source.get("apiGroup") and source["kind"] != "PersistentVolumeClaim":
                why = "must be 'PersistentVolumeClaim' when referencing the default apiGroup"
                yield invalid(f"{path}.{key}", source["kind"], why)


def validate_access_modes(spec: Json, path: str) -> Errors:
    modes = spec.get("accessModes", ())
    for mode in modes:
        yield from field.one_of(f"{path}.accessModes", mode, sorted(storage.ACCESS_MODES))
    if "ReadWriteOncePod" in modes and len(storage.ACCESS_MODES.keys() & modes) > 1:
        yield forbidden(f"{path}.accessModes", "may not use ReadWriteOncePod with other access modes")


def validate_class_and_mode(spec: Json, path: str) -> Errors:
    if name := spec.get("storageClassName"):
        yield from each_invalid(f"{path}.storageClassName", name, dns_subdomain_errors(name))
    yield from field.one_of(f"{path}.volumeMode", spec.get("volumeMode"), ("Block", "Filesystem"))
