"""What the API is told about a simulated container."""

import hashlib

from playground.cluster.node.runtime import probes
from playground.cluster.node.runtime.interface import waiting_status
from playground.cluster.node.runtime.lifecycle import Container
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, uid_of


def container_status(container: Container) -> Json:
    own = container.own
    idle = {"reason": "PodInitializing" if "initContainers" in container.pod["spec"] else "ContainerCreating"}
    status = waiting_status(container.spec, own.get("waiting", idle))
    if "run" not in own:
        return status
    run, restarts, reference = own["run"], own.get("restarts", 0), container.box.image["reference"]
    status |= {
        "containerID": _identity(container, restarts),
        "image": reference,
        "imageID": f"{reference.partition('@')[0].rsplit(':', 1)[0]}@sha256:{_digest(reference)}",
        "restartCount": restarts,
    }
    if "waiting" in own:
        return status | {"lastState": _terminated(container, run, restarts)}
    if "previous" in own:
        status["lastState"] = _terminated(container, own["previous"], restarts - 1)
    if not container.is_running:
        is_done = container.is_init and not container.is_sidecar and container.exit_code == 0
        return status | {"state": _terminated(container, run, restarts), "ready": is_done}
    return status | {
        "state": {"running": {"startedAt": format_timestamp(run["started_ms"])}},
        "started": container.has_started,
        "ready": probes.is_ready(container.box) and (container.is_sidecar or not container.is_init),
    }


def _terminated(container: Container, run: Json, number: int) -> Json:
    ended = run["ended"]
    state = {key: ended[key] for key in ("exitCode", "reason", "message") if ended[key] != ""}
    started_ms = 0 if ended["reason"] == "StartError" else run["started_ms"]
    times = {"startedAt": format_timestamp(started_ms), "finishedAt": format_timestamp(ended["at_ms"])}
    return {"terminated": state | times | {"containerID": _identity(container, number)}}


def _identity(container: Container, number: int) -> str:
    return "containerd://" + _digest(f"{uid_of(container.pod)}/{container.spec['name']}/{number}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
