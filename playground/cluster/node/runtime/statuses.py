"""What the API is told about a simulated container."""

import hashlib

from playground.cluster.node.runtime import probes
from playground.cluster.node.runtime.interface import waiting_status
from playground.cluster.node.runtime.lifecycle import Lifecycle
from playground.cluster.node.runtime.state import ContainerRun
from playground.machinery import records
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, uid_of


def container_status(life: Lifecycle) -> Json:
    own = life.own
    idle = {"reason": "PodInitializing" if "initContainers" in life.pod["spec"] else "ContainerCreating"}
    status = waiting_status(life.spec, records.dump(own.waiting) if own.waiting else idle)
    if not own.run:
        return status
    run, restarts, reference = own.run, own.restarts, life.container.image["reference"]
    status |= {
        "containerID": _identity(life, restarts),
        "image": reference,
        "imageID": f"{reference.partition('@')[0].rsplit(':', 1)[0]}@sha256:{_digest(reference)}",
        "restartCount": restarts,
    }
    if own.waiting:
        return status | {"lastState": _terminated(life, run, restarts)}
    if own.previous:
        status["lastState"] = _terminated(life, own.previous, restarts - 1)
    if not life.is_running:
        is_done = life.is_init and not life.is_sidecar and life.exit_code == 0
        return status | {"state": _terminated(life, run, restarts), "ready": is_done}
    return status | {
        "state": {"running": {"startedAt": format_timestamp(run.started_ms)}},
        "started": life.has_started,
        "ready": probes.is_ready(life.container) and (life.is_sidecar or not life.is_init),
    }


def _terminated(life: Lifecycle, run: ContainerRun, number: int) -> Json:
    ended = run.ended
    assert ended
    state: Json = {"exitCode": ended.exit_code, "reason": ended.reason}
    if ended.message:
        state["message"] = ended.message
    started_ms = 0 if ended.reason == "StartError" else run.started_ms
    times = {"startedAt": format_timestamp(started_ms), "finishedAt": format_timestamp(ended.at_ms)}
    return {"terminated": state | times | {"containerID": _identity(life, number)}}


def _identity(life: Lifecycle, number: int) -> str:
    return "containerd://" + _digest(f"{uid_of(life.pod)}/{life.spec['name']}/{number}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
