"""Services: which pods they select, and the addresses of their endpoints and load balancers."""

from collections.abc import Sequence

from playground.machinery.objects import Json, dig, labels_of, namespace_of

_SHOWN = 3


def service_selects(service: Json, pod: Json) -> bool:
    """A Service without a selector selects nothing."""
    selector = service["spec"].get("selector")
    return bool(selector) and selector.items() <= labels_of(pod).items() and namespace_of(service) == namespace_of(pod)


def host_and_port(address: str, port: int | None) -> str:
    if port is None:
        return address
    return f"[{address}]:{port}" if ":" in address else f"{address}:{port}"


def first_few(texts: Sequence[str]) -> str:
    return ",".join(texts[:_SHOWN]) + (f" + {len(texts) - _SHOWN} more..." if len(texts) > _SHOWN else "")


def load_balancer_points(obj: Json) -> list[Json]:
    """Where a load balancer takes the traffic of a Service or an Ingress."""
    points: list[Json] = dig(obj, "status", "loadBalancer", "ingress", default=[])
    return points


def load_balancer_addresses(obj: Json) -> list[str]:
    return sorted({point.get("ip") or point.get("hostname", "") for point in load_balancer_points(obj)} - {""})


def is_ready(endpoint: Json) -> bool:
    return bool(dig(endpoint, "conditions", "ready", default=True))
