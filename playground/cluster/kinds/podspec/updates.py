"""What may change in the spec of an existing pod."""

from playground.cluster.api.field import Errors, forbidden
from playground.cluster.objects import Json


def validate_spec_update(spec: Json, old: Json) -> Errors:
    if len(spec["containers"] or ()) != len(old["containers"]):
        yield forbidden("spec.containers", "pod updates may not add or remove containers")
