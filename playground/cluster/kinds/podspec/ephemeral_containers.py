"""The `ephemeralcontainers` subresource, through which containers are added to a pod and never taken away."""

from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.field import Errors, forbidden
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of

FIELD = "ephemeralContainers"


def with_ephemeral_containers(spec: Json, old: Json) -> Json:
    rest = {key: value for key, value in old.items() if key != FIELD}
    return rest | {FIELD: spec[FIELD]} if FIELD in spec else rest


def validate_additions(spec: Json, old_pod: Json) -> Errors:
    if MIRROR_ANNOTATION in annotations_of(old_pod):
        yield forbidden("[]", "static pods do not support ephemeral containers")
        return
    wanted = {container["name"]: container for container in spec.get(FIELD, ())}
    for container in old_pod["spec"].get(FIELD, ()):
        if wanted.get(name := container["name"]) != container:
            verb = "changed" if name in wanted else "removed"
            yield forbidden(f"spec.{FIELD}", f"existing ephemeral containers {quote(name)} may not be {verb}\n")
