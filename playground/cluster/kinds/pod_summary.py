"""A pod's READY, STATUS and RESTARTS, worked out from its containers' states."""

from typing import NamedTuple

from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.go.durations import age
from playground.machinery.objects import Json, condition_of, dig, has_condition, is_terminating


class PodSummary(NamedTuple):
    ready: int
    total: int
    status: str
    counted: list[Json]
    """The statuses of the containers whose restarts are shown."""

    def restarts_text(self, now_ms: int) -> str:
        restarts = sum(status["restartCount"] for status in self.counted)
        last = max((dig(s, "lastState", "terminated", "finishedAt", default="") for s in self.counted), default="")
        return f"{restarts} ({age(last, now_ms)} ago)" if restarts and last else str(restarts)


def summarize(pod: Json) -> PodSummary:
    spec, status = pod["spec"], pod["status"]
    reason = status.get("reason") or status.get("phase", "")
    if dig(condition_of(pod, "PodScheduled"), "reason") == "SchedulingGated":
        reason = "SchedulingGated"
    inits = spec.get("initContainers", ())
    sidecars = {container["name"] for container in inits if is_sidecar(container)}
    ready, counted, init_reason = 0, [], ""
    for index, container in enumerate(status.get("initContainerStatuses", ())):
        counted.append(container)
        if dig(container, "state", "terminated", "exitCode") == 0:
            continue
        if container["name"] in sidecars and container.get("started"):
            ready += container["ready"]
            continue
        own = _reason(container)
        reason = init_reason = f"Init:{own}" if own not in ("", "PodInitializing") else f"Init:{index}/{len(inits)}"
        break
    if not init_reason or has_condition(pod, "Initialized"):
        containers = status.get("containerStatuses", ())
        counted = [*(container for container in counted if container["name"] in sidecars), *containers]
        running = sum(container["ready"] and "running" in container["state"] for container in containers)
        ready += running
        reason = next(filter(None, map(_reason, containers)), reason)
        # The first container with a reason decides, so one that has completed hides another's failure.
        if reason == "Completed" and running:
            reason = "Running" if has_condition(pod, "Ready") else "NotReady"
    if is_terminating(pod) and status.get("reason") == "NodeLost":
        reason = "Unknown"
    elif is_terminating(pod) and not has_ended(pod):
        reason = "Terminating"
    return PodSummary(ready, len(spec["containers"]) + len(sidecars), reason, counted)


def _reason(container: Json) -> str:
    if ended := container["state"].get("terminated"):
        fallback = f"Signal:{ended['signal']}" if "signal" in ended else f"ExitCode:{ended['exitCode']}"
        return str(ended.get("reason", fallback))
    return str(dig(container, "state", "waiting", "reason", default=""))
