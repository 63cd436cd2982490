"""`kubectl describe pod`"""

from playground.machinery.core.conditions import has_ended
from playground.machinery.go.durations import age
from playground.machinery.objects import Json, condition_of, dig, is_terminating
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.containers import describe_container, describe_resources, describe_seccomp
from playground.programs.kubectl.describe.placement import describe_selectors_and_tolerations, describe_topology_spread
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, Lines, indent, optional
from playground.programs.kubectl.describe.volumes import describe_volumes

_CONTAINER_LISTS = (
    ("Init Containers", "initContainers", "initContainerStatuses"),
    ("Containers", "containers", "containerStatuses"),
    ("Ephemeral Containers", "ephemeralContainers", "ephemeralContainerStatuses"),
)


def describe(pod: Json, surroundings: Surroundings) -> Lines:
    spec, status = pod["spec"], pod.get("status", {})
    yield from text.identity(pod)
    yield from optional("Priority", spec.get("priority"))
    yield from optional("Priority Class Name", spec.get("priorityClassName"))
    yield from optional("Runtime Class Name", spec.get("runtimeClassName"))
    yield from optional("Service Account", spec.get("serviceAccountName"))
    yield f"Node:\t{spec['nodeName']}/{status.get('hostIP', '')}" if spec.get("nodeName") else f"Node:\t{NONE}"
    if status.get("startTime"):
        yield f"Start Time:\t{text.long_time(status['startTime'])}"
    yield from text.labels_and_annotations(pod)
    yield from _phase(pod, surroundings.now_ms)
    yield from describe_seccomp(spec, levels=0)
    yield f"IP:\t{status.get('podIP', '')}"
    yield text.heading("IPs", status.get("podIPs"))
    yield from (f"  IP:\t{address['ip']}" for address in status.get("podIPs", ()))
    yield from text.controlled_by(pod)
    yield from optional("NominatedNodeName", status.get("nominatedNodeName"))
    if "resources" in spec:
        yield "Resources:"
        yield from indent(describe_resources(spec["resources"]))
    yield from _containers(pod)
    gates = [gate["conditionType"] for gate in spec.get("readinessGates", ())]
    yield from _conditions("Readiness Gates", gates, pod)
    yield from _conditions("Conditions", [condition["type"] for condition in status.get("conditions", ())], pod)
    yield from describe_volumes(spec, in_template=False)
    yield f"QoS Class:\t{status.get('qosClass', '')}"
    yield from describe_selectors_and_tolerations(spec)
    yield from describe_topology_spread(spec)


def _phase(pod: Json, now_ms: int) -> Lines:
    metadata, status = pod["metadata"], pod.get("status", {})
    if is_terminating(pod) and not has_ended(pod):
        yield f"Status:\tTerminating (lasts {age(metadata['deletionTimestamp'], now_ms)})"
        yield f"Termination Grace Period:\t{metadata.get('deletionGracePeriodSeconds', 0)}s"
    else:
        yield f"Status:\t{status.get('phase', '')}"
    yield from optional("Reason", status.get("reason"))
    yield from optional("Message", status.get("message"))


def _containers(pod: Json) -> Lines:
    for title, field, status_field in _CONTAINER_LISTS:
        if containers := pod["spec"].get(field):
            statuses = {status["name"]: status for status in dig(pod, "status", status_field, default=())}
            yield f"{title}:"
            for container in containers:
                yield f"  {container['name']}:"
                yield from indent(describe_container(container, statuses.get(container["name"]), pod), 2)


def _conditions(title: str, types: list[str], pod: Json) -> Lines:
    if types:
        yield f"{title}:"
        yield "  Type\tStatus"
        yield from (f"  {name} \t{dig(condition_of(pod, name), 'status', default=NONE)} " for name in types)
