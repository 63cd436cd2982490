"""What the API is told about a simulated container."""

import hashlib

from playground.cluster.node.runtime import probes
from playground.cluster.node.runtime.interface import not_yet_created, waiting_status
from playground.cluster.node.runtime.lifecycle import Lifecycle
from playground.cluster.node.runtime.state import ContainerRun
from playground.host.processes.state import KILLED
from playground.machinery import records
from playground.machinery.clock import format_timestamp
from playground.machinery.objects import Json, uid_of

_NEVER_RAN = {
    "exitCode": KILLED,
    "reason": "ContainerStatusUnknown",
    "message": "The container could not be located when the pod was terminated",
    "startedAt": None,
    "finishedAt": None,
}


def first_status(pod: Json, spec: Json) -> Json:
    status = waiting_status(spec, not_yet_created(pod))
    if mounts := spec.get("volumeMounts"):
        status["volumeMounts"] = list(map(_mount_status, mounts))
    return status


def container_status(life: Lifecycle) -> Json:
    own, status = life.own, first_status(life.pod, life.spec)
    if own.waiting:
        status["state"] = {"waiting": records.dump(own.waiting)}
    if own.run:
        status |= _of_run(life, own.run) | _state(life, own.run)
    if life.is_ephemeral:
        del status["started"]
    return status


def final_status(status: Json) -> Json:
    """In a pod that has ended, nothing waits any more."""
    return status | {"state": {"terminated": _NEVER_RAN}} if "waiting" in status["state"] else status


def _mount_status(mount: Json) -> Json:
    status = {"name": mount["name"], "mountPath": mount["mountPath"]}
    if mount.get("readOnly"):
        recursive = "Disabled" if mount.get("recursiveReadOnly", "Disabled") == "Disabled" else "Enabled"
        status |= {"readOnly": True, "recursiveReadOnly": recursive}
    return status


def _of_run(life: Lifecycle, run: ContainerRun) -> Json:
    container, allocated = life.container, life.spec["resources"]
    reference, user = container.image["reference"], container.user
    digest = container.image.get("digest") or f"sha256:{_digest(reference)}"
    status = {
        "containerID": _identity(life, life.own.restarts),
        "image": reference,
        "imageID": f"{reference.partition('@')[0].rsplit(':', 1)[0]}@{digest}",
        "restartCount": life.own.restarts,
        "resources": run.resources or run.kept_resources or allocated,
        "user": {"linux": {"uid": user.uid, "gid": user.gid, "supplementalGroups": list(user.groups)}},
    }
    return status | {"allocatedResources": allocated["requests"]} if "requests" in allocated else status


def _state(life: Lifecycle, run: ContainerRun) -> Json:
    own = life.own
    if own.waiting:
        return {"lastState": _terminated(life, run, own.restarts)}
    status = {"lastState": _terminated(life, own.previous, own.restarts - 1)} if own.previous else {}
    if not life.is_running:
        is_done = life.is_init and not life.is_sidecar and life.exit_code == 0
        return status | {"state": _terminated(life, run, own.restarts), "ready": is_done}
    return status | {
        "state": {"running": {"startedAt": format_timestamp(run.started_ms)}},
        "started": life.has_started,
        "ready": probes.is_ready(life.container) and (life.is_sidecar or life.field == "containers"),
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
