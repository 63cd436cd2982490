"""A namespace's LimitRanges give pods default resources, and bound pods and claims."""

from collections.abc import Iterator
from fractions import Fraction

from playground.cluster.admission.usage import Usage, pod_amounts
from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.errors import aggregate
from playground.machinery.objects import Json, is_terminating, namespace_of
from playground.machinery.quantity import parse_quantity

ANNOTATION = "kubernetes.io/limit-ranger"
_CONTAINERS = {"containers": "container", "initContainers": "init container"}
_DEFAULTS = {"requests": "defaultRequest", "limits": "default"}


class LimitRanger(AdmissionPlugin):
    on_create = ("Pod", "PersistentVolumeClaim")
    on_update = on_create

    def mutate(self, api: Reader, write: Attributes) -> None:
        if write.resource.kind_id == "Pod" and not write.old:
            for limit_range in api.list("LimitRange", namespace_of(write.obj)):
                _set_defaults(write.obj, limit_range)

    def validate(self, api: Reader, write: Attributes) -> None:
        if write.old and write.resource.kind_id == "Pod" and write.subresource != "resize":
            return
        for limit_range in () if is_terminating(write.obj) else api.list("LimitRange", namespace_of(write.obj)):
            if why := _refusal(write.obj, limit_range):
                raise write.forbidden(why)


def _set_defaults(pod: Json, limit_range: Json) -> None:
    notes = []
    for limit in (each for each in limit_range["spec"]["limits"] or () if each["type"] == "Container"):
        for key, title in _CONTAINERS.items():
            for container in pod["spec"].get(key) or ():
                for side, source in _DEFAULTS.items():
                    stated = container["resources"].get(side, {})
                    if added := sorted(limit.get(source, {}).keys() - stated.keys()):
                        container["resources"][side] = dict(sorted((limit[source] | stated).items()))
                        notes.append(f"{', '.join(added)} {side[:-1]} for {title} {container['name']}")
    if notes:
        pod["metadata"].setdefault("annotations", {})[ANNOTATION] = f"LimitRanger plugin set: {'; '.join(notes)}"


def _refusal(obj: Json, limit_range: Json) -> str:
    """Why a pod or a PersistentVolumeClaim is out of range."""
    errors = [
        error
        for limit in limit_range["spec"]["limits"] or ()
        for resources in _governed(obj, limit["type"])
        for error in _violations(limit, resources.get("requests", {}), resources.get("limits", {}))
    ]
    return aggregate(errors) if errors else ""


def _governed(obj: Json, type_: str) -> list[Json]:
    if obj["kind"] == "PersistentVolumeClaim":
        return [{"requests": obj["spec"]["resources"].get("requests", {})}] if type_ == obj["kind"] else []
    if type_ == "Container":
        return [container["resources"] for key in _CONTAINERS for container in obj["spec"].get(key, ())]
    return [{side: pod_amounts(obj, side) for side in _DEFAULTS}] if type_ == "Pod" else []


def _violations(limit: Json, requests: Usage, limits: Usage) -> Iterator[str]:
    type_, stated = limit["type"], {"request": requests, "limit": limits}
    capped = ("request",) if type_ == "PersistentVolumeClaim" else ("limit", "request")
    for key, title, sign, sides in (("min", "minimum", -1, ("request", "limit")), ("max", "maximum", 1, capped)):
        for name, bound in limit.get(key, {}).items():
            rule = f"{title} {name} usage per {type_} is {bound}"
            amounts = ((side, stated[side][name]) for side in sides if name in stated[side])
            beyond = (each for each in amounts if sign * (parse_quantity(each[1]) - parse_quantity(bound)) > 0)
            if name not in stated[sides[0]]:
                yield f"{rule}.  No {sides[0]} is specified"
            elif found := next(beyond, None):
                yield f"{rule}, but {found[0]} is {found[1]}"
    for name, bound in limit.get("maxLimitRequestRatio", {}).items() if type_ != "PersistentVolumeClaim" else ():
        rule = f"{name} max limit to request ratio per {type_} is {bound}"
        request, cap = (parse_quantity(each.get(name, 0)) for each in (requests, limits))
        if not request or not cap:
            side = "limit" if request else "request"
            yield f"{rule}, but no {side} is specified or {side} is 0"
        elif cap / request > parse_quantity(bound):
            yield f"{rule}, but provided ratio is {float(min(cap / request, Fraction(2**63))):f}"
