"""Validation of a pod spec, in the real server's order."""

from playground.cluster.api import field
from playground.cluster.api.field import Errors
from playground.cluster.kinds.podspec import scheduling
from playground.cluster.objects import Json


def validate_pod_spec(spec: Json, path: str) -> Errors:
    if not spec["containers"]:
        yield field.required(f"{path}.containers")
    yield from scheduling.validate_affinity(spec.get("affinity", {}), f"{path}.affinity")
    yield from scheduling.validate_tolerations(spec, path)
