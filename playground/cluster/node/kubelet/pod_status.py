"""The status that a kubelet reports for a pod, given the state of its containers."""

from operator import itemgetter

from playground.cluster.node.runtime.interface import NODE_WAS_LOW, Containers
from playground.cluster.node.runtime.resize import IN_PROGRESS, PENDING
from playground.machinery.core.conditions import conditions_of, disrupted_status, stamped
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.objects import Json, condition_of, dig

REJECTED = "Pod was rejected: "
TRUE = {"status": "True"}
FALSE = {"status": "False"}
_PREEMPTED = "Pod was preempted by Kubelet to accommodate a critical pod."


def rejected_status(pod: Json, reason: str, message: str, now: str) -> Json:
    status = {"phase": "Failed", "reason": reason, "message": REJECTED + message, "startTime": now}
    return status | {"qosClass": pod["status"]["qosClass"], "observedGeneration": pod["metadata"].get("generation", 1)}


def pod_status(pod: Json, containers: Containers, host_ip: str, now: str) -> Json:
    """The pod has a sandbox if its status has an address."""
    phase, generation = _phase(containers), pod["metadata"].get("generation", 1)
    own = _own_conditions(pod, containers, phase)
    conditions = [it for it in conditions_of(pod) if it["type"] not in (*own, PENDING, IN_PROGRESS)]
    for resize in containers.resize:
        probed = dig(condition_of(pod, resize["type"]), "lastProbeTime", default=now)
        conditions.append(stamped(pod, resize | {"lastProbeTime": probed, "observedGeneration": generation}, now))
    conditions += [
        stamped(pod, {"type": name, "lastProbeTime": None, "observedGeneration": generation} | state, now)
        for name, state in own.items()
    ]
    status = {"startTime": now} | {key: value for key, value in pod["status"].items() if key != "nominatedNodeName"}
    status |= {
        "phase": phase,
        "observedGeneration": generation,
        "conditions": conditions,
        "containerStatuses": containers.main,
        "hostIP": host_ip,
        "hostIPs": [{"ip": host_ip}],
    }
    if containers.phase and len(containers.main) > 1:
        status["containerStatuses"] = sorted(containers.main, key=itemgetter("name"))
    if containers.init:
        status["initContainerStatuses"] = containers.init
    if containers.ephemeral:
        status["ephemeralContainerStatuses"] = sorted(containers.ephemeral, key=itemgetter("name"))
    if containers.reason:
        status |= {"reason": containers.reason, "message": containers.message}
    if containers.reason == "Preempting":
        return disrupted_status(pod | {"status": status}, "TerminationByKubelet", _PREEMPTED, now)
    if containers.message.startswith(NODE_WAS_LOW):
        return disrupted_status(pod | {"status": status}, "TerminationByKubelet", containers.message, now)
    return status


def _own_conditions(pod: Json, containers: Containers, phase: str) -> dict[str, dict[str, str]]:
    spec, has_ended = pod["spec"], phase in ("Succeeded", "Failed")
    are_ready = {status["name"] for status in (*containers.init, *containers.main) if status["ready"]}
    serving = (*filter(is_sidecar, spec.get("initContainers", ())), *spec["containers"])
    ready = _unless([each for each in serving if each["name"] not in are_ready], "ContainersNotReady", "unready")
    if (has_ended or containers.is_failing) and not _is_cut_short(pod, containers):
        ready = FALSE | {"reason": "PodCompleted" if phase == "Succeeded" else "PodFailed"}
    incomplete = [] if containers.initialized is None else containers.init[containers.initialized :]
    initialized = _unless(incomplete, "ContainersNotInitialized", "incomplete")
    return {
        "PodReadyToStartContainers": TRUE if "podIP" in pod["status"] and not has_ended else FALSE,
        "Initialized": TRUE | {"reason": "PodCompleted"} if containers.phase == "Succeeded" else initialized,
        "Ready": _gated(pod) if ready == TRUE and containers.phase else ready,
        "ContainersReady": ready,
        "PodScheduled": TRUE,
    }


def _is_cut_short(pod: Json, containers: Containers) -> bool:
    """Deleted while it was Pending. The kubelet calls it Failed only after it has worked out the conditions."""
    if containers.phase != "Failed" or containers.reason or all("containerID" in it for it in containers.main):
        return False
    has_failed_init = any(dig(it, "state", "terminated", "exitCode") for it in containers.init)
    return not (has_failed_init and pod["spec"]["restartPolicy"] == "Never")


def _phase(containers: Containers) -> str:
    if containers.phase:
        return containers.phase
    if any("waiting" in container["state"] for container in containers.main):
        return "Pending"
    return "Running" if any("running" in container["state"] for container in containers.main) else "Succeeded"


def _gated(pod: Json) -> dict[str, str]:
    problems = []
    for gate in pod["spec"].get("readinessGates", ()):
        name = gate["conditionType"]
        if not (condition := condition_of(pod, name)):
            problems.append(f'corresponding condition of pod readiness gate "{name}" does not exist.')
        elif condition["status"] != "True":
            problems.append(f'the status of pod readiness gate "{name}" is not "True", but {condition["status"]}')
    return FALSE | {"reason": "ReadinessGatesNotReady", "message": ", ".join(problems)} if problems else TRUE


def _unless(containers: list[Json], reason: str, adjective: str) -> dict[str, str]:
    names = " ".join(container["name"] for container in containers)
    return FALSE | {"reason": reason, "message": f"containers with {adjective} status: [{names}]"} if names else TRUE
