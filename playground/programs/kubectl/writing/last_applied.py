"""The annotation in which `apply` remembers the manifest that it was last given."""

from playground.machinery.core.well_known import LAST_APPLIED
from playground.machinery.go.golang import marshal
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.machinery.objects import Json, annotations_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.patch_maker import PatchError
from playground.programs.kubectl.writing.typed import as_typed

SAVE_CONFIG = Flag("save-config", "Remember the manifest in an annotation, so that apply can take over later.", "bool")


def with_annotations(obj: Json, annotations: Json) -> Json:
    return obj | {"metadata": obj.get("metadata", {}) | {"annotations": annotations}}


def without_last_applied(obj: Json) -> Json:
    kept = {key: value or "" for key, value in annotations_of(obj).items() if key != LAST_APPLIED}
    return with_annotations(obj, kept)


def with_last_applied(obj: Json) -> Json:
    """The object with itself in the annotation."""
    bare = without_last_applied(obj)
    return _annotated(bare, marshal(bare))


def with_typed_last_applied(call: KubectlCall, obj: Json) -> Json:
    """The same for an object that kubectl generated, which is written in its Go type's order."""
    bare = without_last_applied(obj)
    return _annotated(bare, marshal(as_typed(call.discovery, bare), sort_keys=False))


def _annotated(bare: Json, text: str) -> Json:
    return with_annotations(bare, annotations_of(bare) | {LAST_APPLIED: text + "\n"})


def last_applied(call: KubectlCall, live: Json) -> Json:
    try:
        remembered = load_json(annotations_of(live).get(LAST_APPLIED) or "{}", call.context.limits)
    except ManifestSyntaxError:
        remembered = None
    if not isinstance(remembered, dict):
        raise PatchError("invalid JSON document")
    return remembered
