"""The status that a kubelet reports for a pod, given the state of its containers."""

from playground.cluster.node.runtime.interface import Containers, waiting_status
from playground.machinery.core.conditions import conditions_of, stamped
from playground.machinery.core.pod_spec import is_sidecar
from playground.machinery.objects import Json, condition_of

TRUE = {"status": "True"}
FALSE = {"status": "False"}


def creating_status(pod: Json, host_ip: str, now: str) -> Json:
    """The pod has been accepted, and has neither a sandbox nor an address yet."""
    inits = pod["spec"].get("initContainers", ())
    waiting = {"reason": "PodInitializing" if inits else "ContainerCreating"}
    containers = Containers(
        init=[waiting_status(container, waiting) for container in inits],
        main=[waiting_status(container, waiting) for container in pod["spec"]["containers"]],
        initialized=0,
    )
    return _status(pod, containers, host_ip, now, has_sandbox=False)


def started_status(pod: Json, containers: Containers, host_ip: str, pod_ip: str, now: str) -> Json:
    status = _status(pod, containers, host_ip, now, has_sandbox=_phase(containers) not in ("Succeeded", "Failed"))
    if containers.reason:
        status |= {"reason": containers.reason, "message": containers.message}
    return status | {"podIP": pod_ip, "podIPs": [{"ip": pod_ip}]}


def _status(pod: Json, containers: Containers, host_ip: str, now: str, *, has_sandbox: bool) -> Json:
    phase, generation = _phase(containers), pod["metadata"].get("generation", 1)
    inits = zip(pod["spec"].get("initContainers", ()), containers.init, strict=True)
    sidecars = [status for spec, status in inits if is_sidecar(spec)]
    ready = _unless(
        [each for each in (*sidecars, *containers.main) if not each["ready"]], "ContainersNotReady", "unready"
    )
    if phase in ("Succeeded", "Failed"):
        ready = FALSE | {"reason": "PodCompleted" if phase == "Succeeded" else "PodFailed"}
    incomplete = [] if containers.initialized is None else containers.init[containers.initialized :]
    own = {
        "PodReadyToStartContainers": TRUE if has_sandbox else FALSE,
        "Initialized": _unless(incomplete, "ContainersNotInitialized", "incomplete"),
        "Ready": _gated(pod) if ready == TRUE and containers.phase else ready,
        "ContainersReady": ready,
        "PodScheduled": TRUE,
    }
    conditions = [condition for condition in conditions_of(pod) if condition["type"] not in own]
    conditions += [
        stamped(pod, {"type": name, "lastProbeTime": None, "observedGeneration": generation} | state, now)
        for name, state in own.items()
    ]
    status = {"startTime": now} | {key: value for key, value in pod["status"].items() if key != "nominatedNodeName"}
    if containers.init:
        status["initContainerStatuses"] = containers.init
    return status | {
        "phase": phase,
        "observedGeneration": generation,
        "conditions": conditions,
        "containerStatuses": containers.main,
        "hostIP": host_ip,
        "hostIPs": [{"ip": host_ip}],
    }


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


def _unless(statuses: list[Json], reason: str, adjective: str) -> dict[str, str]:
    names = " ".join(status["name"] for status in statuses)
    return FALSE | {"reason": reason, "message": f"containers with {adjective} status: [{names}]"} if names else TRUE
