"""Finding one's way in a pod spec, and to the one in a workload."""

from collections.abc import Iterator

from playground.machinery.objects import Json, dig, kind_id, name_of


def pod_template_of(obj: Json) -> Json:
    """A workload's template, which a CronJob keeps within its Job's. Empty for any other object."""
    if "." in kind_id(obj):
        return {}  # A custom resource may hold anything there.
    template: Json = dig(dig(obj, "spec", "jobTemplate", default=obj), "spec", "template", default={})
    return template


def all_containers(spec: Json) -> Iterator[Json]:
    yield from spec.get("initContainers", ())
    yield from spec["containers"] or ()


def with_ephemeral(spec: Json) -> Iterator[Json]:
    """`all_containers`, and those that `kubectl debug` has added."""
    yield from all_containers(spec)
    yield from spec.get("ephemeralContainers", ())


def is_sidecar(init_container: Json) -> bool:
    return init_container.get("restartPolicy") == "Always"


def sidecars_of(spec: Json) -> list[Json]:
    return [container for container in spec.get("initContainers", ()) if is_sidecar(container)]


def hostname_of(pod: Json) -> str:
    spec = pod["spec"]
    return str(spec["nodeName"] if spec.get("hostNetwork") else spec.get("hostname") or name_of(pod)[:63].rstrip("-."))


def container_ports(pod: Json) -> Iterator[Json]:
    """The ports that a pod's containers and sidecars declare."""
    for container in (*pod["spec"]["containers"], *sidecars_of(pod["spec"])):
        yield from container.get("ports", ())


def port_number(pod: Json, port: int | str, protocol: str) -> int | None:
    """A number stands for itself, and a name for the pod's port of that name."""
    if isinstance(port, int):
        return port
    named = (each for each in container_ports(pod) if (each.get("name"), each["protocol"]) == (port, protocol))
    return next((each["containerPort"] for each in named), None)


def containers_of(pod: Json) -> dict[str, Json]:
    lists = ("initContainers", "containers", "ephemeralContainers")
    return {each["name"]: each for key in lists for each in pod["spec"].get(key, ())}


def container_status(pod: Json, name: str) -> Json:
    lists = ("containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses")
    statuses = (each for key in lists for each in pod["status"].get(key, ()))
    return next((each for each in statuses if each["name"] == name), {})


def is_running(pod: Json, name: str) -> bool:
    return "running" in container_status(pod, name).get("state", ())
