"""In-place resize: a pod keeps the resources that its node has allocated to it until the new ones fit."""

from collections.abc import Iterator

from playground.cluster.node import admission
from playground.cluster.node.runtime import usage
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import PodRecord
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_resources import allocatable, amounts, spec_requests
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, condition_of, dig, uid_of

PENDING, IN_PROGRESS = "PodResizePending", "PodResizeInProgress"
_LISTS = ("initContainers", "containers")


def node_topic(pod: Json) -> str:
    return f"room/{pod['spec'].get('nodeName')}"


def resources_of(pod: Json) -> dict[str, Json]:
    return {container["name"]: container["resources"] for container in all_containers(pod["spec"])}


def as_allocated(pod: Json, state: PodRecord) -> Json:
    if not state.allocated:
        return pod
    lists = {
        key: [container | {"resources": state.allocated[container["name"]]} for container in pod["spec"][key]]
        for key in _LISTS
        if key in pod["spec"]
    }
    return pod | {"spec": pod["spec"] | lists}


def allocate(pods: RunningPods, pod: Json, state: PodRecord) -> Json | None:
    """Grant the resize that the spec asks for, or return the condition that says why not."""
    if obstacle := _obstacle(pods, pod):
        pods.watch(pod, node_topic(pod))
        return {"type": PENDING, "status": "True", "reason": obstacle.reason, "message": obstacle.message}
    runs = dict(state.live_runs())
    for container in all_containers(pod["spec"]):
        before, run = state.allocated[container["name"]], runs.get(container["name"])
        if run and not run.resources and any(_needs_restart(container, before)):
            run.resources = before
        elif run and not run.resources:
            run.kept_resources = run.kept_resources or before
    state.allocated = {}
    return None


def apply_limits(pods: RunningPods, pod: Json) -> str:
    """A memory limit is not lowered to less than is in use. Returns the kubelet's complaint, if it has one."""
    complaint = ""
    for container in pods.containers(pod):
        if kept := container.run.kept_resources:
            old, new = (amounts(it.get("limits", {})).get("memory") for it in (kept, container.spec["resources"]))
            if new and new != old and new <= (used := usage.memory_bytes(container)):
                complaint = (
                    f'cannot decrease memory limits: attempting to set container "{container.spec["name"]}" '
                    f"memory limit ({new}) below current usage ({used})"
                )
            else:
                container.run.kept_resources = None
    return complaint


def progress(pods: RunningPods, pod: Json, state: PodRecord, *, is_new: bool) -> Iterator[Json]:
    """The condition of a granted resize while containers restart for it. Its end is recorded."""
    if any(run.resources for _, run in state.live_runs()):
        yield {"type": IN_PROGRESS, "status": "True"}
    elif any(run.kept_resources for _, run in state.live_runs()):
        yield {"type": IN_PROGRESS, "status": "True", "reason": "Error", "message": apply_limits(pods, pod)}
    elif is_new or condition_of(pod, IN_PROGRESS):
        summary = {
            key: [{"name": container["name"], "resources": container["resources"]} for container in pod["spec"][key]]
            for key in _LISTS
            if key in pod["spec"]
        }
        message = f"Pod resize completed: {marshal(summary, sort_keys=False)}"
        pods.api.record_event(pod, "Normal", "ResizeCompleted", message, "kubelet", host=pod["spec"]["nodeName"])


def _obstacle(pods: RunningPods, pod: Json) -> admission.Rejection | None:
    name, requests = pod["spec"]["nodeName"], spec_requests(pod["spec"])
    if not (node := pods.api.find("Node", "", name)):
        return None
    for resource in ("memory", "cpu"):
        if (wanted := requests.get(resource, 0)) > (capacity := allocatable(node).get(resource, 0)):
            why = f"Node didn't have enough capacity: {resource}, requested: {wanted}, capacity: {capacity}"
            return admission.Rejection("Infeasible", why)
    others = [it for it in pods.api.store.pods_on(name) if uid_of(it) != uid_of(pod) and not has_ended(it)]
    return next((admission.Rejection("Deferred", str(it)) for it in admission.shortages(requests, node, others)), None)


def _needs_restart(container: Json, before: Json) -> Iterator[bool]:
    for policy in container.get("resizePolicy", ()):
        for side in ("requests", "limits") if policy["restartPolicy"] == "RestartContainer" else ():
            path = (side, policy["resourceName"])
            yield dig(before, *path) != dig(container["resources"], *path)
