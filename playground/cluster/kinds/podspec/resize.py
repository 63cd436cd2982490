"""The `resize` subresource, through which alone a pod's requests and limits change."""

from playground.cluster.kinds.podspec.resources import qos_class
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.field import Errors, forbidden, invalid, items
from playground.machinery.objects import Json, annotations_of, dig

_LISTS = ("containers", "initContainers")
_FIELDS = ("resources", "resizePolicy")


def resized_spec(spec: Json, old: Json) -> Json:
    """The old spec, with what a resize may touch. Other containers than the old ones stay, to be refused."""
    result = dict(old)
    for key in _LISTS:
        if _names(spec, key) != _names(old, key):
            result[key] = spec.get(key) or []
        elif key in old:
            result[key] = [
                {name: value for name, value in before.items() if name not in _FIELDS}
                | {name: after[name] for name in _FIELDS if name in after}
                for after, before in zip(spec[key], old[key], strict=True)
            ]
    return result


def why_not_resizable(pod: Json) -> str:
    if "resources" in pod["spec"]:
        return "pods with pod-level resources cannot be resized"
    if MIRROR_ANNOTATION in annotations_of(pod):
        return "static pods cannot be resized"
    return "windows pods cannot be resized" if dig(pod, "spec", "os", "name") == "windows" else ""


def validate_resize(spec: Json, old_pod: Json) -> Errors:
    old, status = old_pod["spec"], old_pod["status"]
    if qos_class(spec) != qos_class(old):
        yield invalid("spec", status.get("qosClass", ""), "Pod QOS Class may not change as a result of resizing")
    running = next((each for each in status.get("containerStatuses", ()) if "running" in each["state"]), None)
    if running and "resources" not in running:
        yield forbidden("spec", "Pod running on node without support for resize")
    if errors := list(_validate_order(spec, old)):
        yield from errors
        return
    pairs = [
        (key, path, after, before)
        for key in reversed(_LISTS)
        for (after, path), before in zip(items(spec, key, "spec"), old.get(key, ()), strict=True)
    ]
    for key, path, after, before in pairs:
        for side in ("requests", "limits") if key == "containers" or is_sidecar(before) else ():
            if before["resources"].get(side, {}).keys() - after["resources"].get(side, {}).keys():
                yield forbidden(f"{path}.resources.{side}", f"resource {side} cannot be removed")
    for key, _, after, before in sorted(pairs, key=lambda pair: pair[0]):
        if key == "initContainers" and not is_sidecar(before):
            if after["resources"] != before["resources"]:
                yield forbidden("spec", "resources for non-sidecar init containers are immutable")
        elif _fixed(after) != _fixed(before):
            whose = "" if key == "containers" else " for sidecar containers"
            yield forbidden("spec", f"only cpu and memory resources{whose} are mutable")


def _validate_order(spec: Json, old: Json) -> Errors:
    for key in _LISTS:
        names, before = _names(spec, key), _names(old, key)
        if len(names) != len(before):
            yield forbidden(f"spec.{key}", f"{key} may not be added or removed on resize")
            continue
        for index, name in enumerate(names):
            if name != before[index]:
                yield forbidden(f"spec.{key}[{index}].name", f"{key} may not be renamed or reordered on resize")


def _names(spec: Json, key: str) -> list[str]:
    return [container["name"] for container in spec.get(key) or ()]


def _fixed(container: Json) -> tuple[object, ...]:
    """All but the amounts of CPU and memory."""
    resources = container["resources"]
    sides = (resources.get(side, {}) for side in ("requests", "limits"))
    others = [{name: amount for name, amount in side.items() if name not in ("cpu", "memory")} for side in sides]
    return *others, resources.get("claims"), container.get("resizePolicy")
