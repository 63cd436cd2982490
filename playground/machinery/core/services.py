"""Which pods a Service selects."""

from playground.machinery.objects import Json, labels_of, namespace_of


def service_selects(service: Json, pod: Json) -> bool:
    """A Service without a selector selects nothing."""
    selector = service["spec"].get("selector")
    return bool(selector) and selector.items() <= labels_of(pod).items() and namespace_of(service) == namespace_of(pod)
