"""Requests and limits: their validation, and the QoS class that follows from them."""

from playground.cluster.kinds.podspec.defaults import summed_requests
from playground.machinery import field
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.field import Errors, each_invalid, invalid
from playground.machinery.names import qualified_name_errors
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import QuantityError, milli, parse_quantity

_COMPUTE = ("cpu", "memory")
_HUGE_PAGES = "hugepages-"
_STANDARD = (*_COMPUTE, "pods", "services", "secrets", "configmaps", "storage", "persistentvolumeclaims")


def qos_class(spec: Json) -> str:
    own = spec.get("resources")
    holders = [own] if own else [container["resources"] for container in all_containers(spec)]
    amounts = [
        [parse_quantity(dig(resources, key, name, default=0)) for key in ("requests", "limits")]
        for resources in holders
        for name in _COMPUTE
    ]
    if not any(request or limit for request, limit in amounts):
        return "BestEffort"
    return "Guaranteed" if all(0 < limit == request for request, limit in amounts) else "Burstable"


def validate_resources(resources: Json, path: str) -> Errors:
    limits, requests = resources.get("limits", {}), resources.get("requests", {})
    for name, text in limits.items():
        yield from _validate_amount(name, text, f"{path}.limits[{name}]")
    for name, text in requests.items():
        yield from _validate_amount(name, text, f"{path}.requests[{name}]")
        exact = name.startswith(_HUGE_PAGES) or not _is_native(name)
        if name not in limits:
            if exact:
                yield field.required(f"{path}.limits", "Limit must be set for non overcommitable resources")
        elif exact and parse_quantity(text) != parse_quantity(limits[name]):
            yield invalid(f"{path}.requests", text, f"must be equal to {name} limit of {limits[name]}")
        elif parse_quantity(text) > parse_quantity(limits[name]):
            yield invalid(f"{path}.requests", text, f"must be less than or equal to {name} limit of {limits[name]}")
    names = [*limits, *requests]
    if any(name.startswith(_HUGE_PAGES) for name in names) and not any(name in _COMPUTE for name in names):
        yield field.forbidden(path, "HugePages require cpu or memory")


def validate_pod_resources(spec: Json, path: str) -> Errors:
    """The pod's own `resources`, which its containers must fit into."""
    resources, at = spec["resources"], f"{path}.resources"
    for key in ("limits", "requests"):
        for name in resources.get(key, ()):
            if name not in _COMPUTE and not name.startswith(_HUGE_PAGES):
                yield field.unsupported(f"{at}.{key}[{name}]", name, ("cpu", _HUGE_PAGES, "memory"))
    yield from validate_resources(resources, at)
    for name, text in resources.get("requests", {}).items():
        if (summed := summed_requests(spec, name)) and parse_quantity(summed) > parse_quantity(text):
            why = f"must be greater than or equal to aggregate container requests of {summed}"
            yield invalid(f"{at}.requests[{name}]", text, why)
    for index, container in enumerate(spec["containers"] or ()):
        for name, text in container["resources"].get("limits", {}).items():
            if (limit := dig(resources, "limits", name)) and parse_quantity(text) > parse_quantity(limit):
                why = f"must be less than or equal to pod limits of {limit}"
                yield invalid(f"{at}.containers[{index}][{name}].limits", text, why)


def validate_quantity(name: str, text: str, path: str) -> Errors:
    if parse_quantity(text) < 0:
        yield invalid(path, text, "must be greater than or equal to 0")
    if (name == "pods" or not _is_native(name)) and milli(text) % 1000:
        yield invalid(path, text, "must be an integer")


def _is_native(name: str) -> bool:
    return "/" not in name or "kubernetes.io/" in name


def _validate_amount(name: str, text: str, path: str) -> Errors:
    syntax_errors = qualified_name_errors(name)
    yield from each_invalid(path, name, syntax_errors)
    if "/" not in name and name not in (*_COMPUTE, "ephemeral-storage") and not name.startswith(_HUGE_PAGES):
        if not syntax_errors and name.removeprefix("requests.").removeprefix("limits.") not in _STANDARD:
            yield invalid(path, name, "must be a standard resource type or fully qualified")
        yield invalid(path, name, "must be a standard resource for containers")
    elif not _is_native(name) and (syntax_errors or name.startswith("requests.")):
        yield invalid(path, name, "doesn't follow extended resource name standard")
    yield from validate_quantity(name, text, path)
    if name.startswith(_HUGE_PAGES) and not _is_whole_pages(name, text):
        yield invalid(path, text, f"{text} is not positive integer multiple of {name}")


def _is_whole_pages(name: str, text: str) -> bool:
    try:
        page = parse_quantity(name.removeprefix(_HUGE_PAGES))
    except QuantityError:
        return False
    return page > 0 and parse_quantity(text) % page == 0


def validate_claims(resources: Json, spec: Json, path: str) -> Errors:
    declared = sorted(claim["name"] for claim in spec.get("resourceClaims", ()))
    for claim, at in field.items(resources, "claims", path):
        if claim["name"] not in declared:
            why = f"must be one of the names in pod.spec.resourceClaims{': ' if declared else ' which is empty'}"
            yield field.not_found(at, claim["name"], why + ", ".join(declared))
