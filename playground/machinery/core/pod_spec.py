"""Finding one's way in a pod spec, and to the one in a workload."""

from collections.abc import Iterator

from playground.machinery.objects import Json, dig, name_of


def pod_template_of(obj: Json) -> Json:
    """A workload's template, which a CronJob keeps within its Job's. Empty for any other object."""
    template: Json = dig(dig(obj, "spec", "jobTemplate", default=obj), "spec", "template", default={})
    return template


def all_containers(spec: Json) -> Iterator[Json]:
    yield from spec.get("initContainers", ())
    yield from spec["containers"] or ()


def is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def sidecars_of(spec: Json) -> list[Json]:
    return [container for container in spec.get("initContainers", ()) if is_sidecar(container)]


def hostname_of(pod: Json) -> str:
    spec = pod["spec"]
    return str(spec["nodeName"] if spec.get("hostNetwork") else spec.get("hostname") or name_of(pod)[:63].rstrip("-."))
