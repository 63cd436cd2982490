"""`patches`, and the two older fields that it replaces."""

from contextlib import suppress
from typing import Any

from playground.limits import Limits
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.manifests.composer import compose
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.json import load_json
from playground.machinery.manifests.tally import ValueCount
from playground.machinery.objects import Json, clone
from playground.machinery.openapi.schema import Type, published_type
from playground.machinery.patching.json_patch import Misfit, apply_operations, explain_misfit
from playground.programs.kustomize.errors import KustomizeError, Refused, doing
from playground.programs.kustomize.loader import Loader
from playground.programs.kustomize.merging import merge_maps
from playground.programs.kustomize.resources import Resource, decode_resources, decode_text, select


def apply_patch(resources: list[Resource], loader: Loader, entry: Json) -> None:
    text, path, target = entry.get("patch", "").strip(), entry.get("path", ""), entry.get("target")
    source = f"[patch: {quote(text)}]" if text else f"[path: {quote(path)}]"
    with doing(_configuring("PatchTransformer", entry)):
        if bool(text) == bool(path):
            problem = (
                "patch and path can't be set at the same time" if text else "must specify one of patch and path in"
            )
            raise KustomizeError(f"{problem}\n{to_yaml(entry)}")
        with doing(f"failed to get the patch file from path({path})"):
            text = text or decode_text(loader.read(path))
        operations, merges = _operations(text, loader.place.limits), _merges(text, loader.place.limits)
        if operations is None and merges is None:
            raise KustomizeError(f"unable to parse SM or JSON patch from {source}")
    if not merges:
        if target is None:
            raise KustomizeError(f"must specify a target for JSON patch {source}")
        for each in select(resources, target):
            each.remember_id()
            _apply_operations(each, operations or [])
    elif target is None:
        for merge in merges:
            with doing(f"no resource matches strategic merge patch {quote(str(merge.id))}"):
                found = _named_by(resources, merge)
            _apply_merge(resources, found, merge, entry.get("options", {}))
    elif len(merges) > 1:
        problem = "Multiple Strategic-Merge Patches in one `patches` entry is not allowed to set `patches.target` field"
        raise KustomizeError(f"{problem}: {source}")
    else:
        for each in select(resources, target):
            _apply_merge(resources, each, merges[0], entry.get("options", {}))


def apply_strategic_merges(resources: list[Resource], loader: Loader, paths: list[str]) -> None:
    """Each path may be the patch itself."""
    limits, merges = loader.place.limits, []
    with doing(_configuring("PatchStrategicMergeTransformer", {"paths": paths})):
        for path in paths:
            merges += _merges(path, limits) or decode_resources(decode_text(loader.read(path)), limits, path)
    for merge in merges:
        _apply_merge(resources, _named_by(resources, merge), merge, {})


def apply_json_6902(resources: list[Resource], loader: Loader, entry: Json) -> None:
    config = {"jsonOp" if key == "patch" else key: value for key, value in entry.items()}
    with doing(_configuring("PatchJson6902Transformer", config)):
        if not entry.get("target", {}).get("name"):
            raise KustomizeError("must specify the target name")
        if not entry.get("patch") and not entry.get("path"):
            raise KustomizeError("empty file path and empty jsonOp")
        text = entry.get("patch") or decode_text(loader.read(entry["path"]))
        if not (operations := _operations(text, loader.place.limits)):
            raise KustomizeError(f"patch appears to be empty; file={entry.get('path', '')}, JsonOp={text}")
    for each in select(resources, entry["target"]):
        _apply_operations(each, operations)


def _configuring(plugin: str, config: Json) -> str:
    return f"trouble configuring builtin {plugin} with config: `\n{to_yaml(config)}`"


def _operations(text: str, limits: Limits) -> list[Any] | None:
    with suppress(ManifestSyntaxError):
        value = load_json(text, limits) if text.startswith("[") else compose(text, limits, ValueCount())
        if isinstance(value, list) and all(isinstance(each, dict) for each in value):
            return value
    return None


def _merges(text: str, limits: Limits) -> list[Resource] | None:
    with suppress(KustomizeError):
        return decode_resources(text, limits)
    return None


def _named_by(resources: list[Resource], patch: Resource) -> Resource:
    found = [each for each in resources if each.answers_to(patch.id)]
    if len(found) != 1:
        problem = f"{'multiple' if found else 'no'} matches for Id {patch.id}"
        raise KustomizeError(f"{problem}; failed to find unique target for patch {patch.id}")
    return found[0]


def _apply_merge(resources: list[Resource], target: Resource, patch: Resource, options: Json) -> None:
    before = target.id
    if options.get("allowNameChange") or options.get("allowKindChange"):
        target.remember_id()
    changes = {key: value for key, value in patch.obj.items() if key != "apiVersion"}
    merged = merge_maps(target.obj, changes, _type_of(target))
    if merged is None:
        resources.remove(target)
        return
    target.obj = merged | {"apiVersion": before.api_version}
    if not options.get("allowKindChange"):
        target.obj["kind"] = before.kind
    if not options.get("allowNameChange"):
        target.metadata["name"] = before.name
    target.metadata.pop("namespace", None)
    if before.namespace:
        target.metadata["namespace"] = before.namespace


def _type_of(resource: Resource) -> Type | None:
    with suppress(KeyError):
        return published_type(resource.id.api_version, resource.id.kind)
    return None


def _apply_operations(target: Resource, operations: list[Any]) -> None:
    # Kustomize keeps earlier ids in annotations, so a patch can add one to an object that has none.
    if target.previous and not target.metadata.get("annotations"):
        target.metadata["annotations"] = {}
    try:
        target.obj = apply_operations(target.obj, clone(operations))
    except Misfit as misfit:
        raise KustomizeError(explain_misfit(misfit)) from None
    except StatusError as error:
        raise Refused(error.message) from None
