"""Why a pod that has a node does not run as it should: for each container, the cause and its evidence."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.insight.troubles.trouble import Trouble
from playground.insight.wording import say
from playground.machinery.clock import parse_timestamp
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.objects import Json, dig, has_condition, is_terminating, uid_of
from playground.messages import N_, Message

LOG_LINES_SHOWN = 5
LONGEST_LINE = 400
RESTART_SHOWN_MS = 120_000

STAND_IN = N_(
    "The playground does not know the image of `%(name)s`. A stand-in runs in its place, and does none of its work."
)
EXITED = N_("The container `%(name)s` ended with exit code %(code)s.")
FINISHED = N_(
    "The command of `%(name)s` finished with exit code 0. With `restartPolicy: Always`, even that is restarted. "
    "Keep it running, or use a Job."
)
OUT_OF_MEMORY = N_("The container `%(name)s` ran out of memory and was killed (exit code 137).")
MEMORY_LIMIT = N_("Its memory limit is `%(limit)s`.")
NOT_STARTED = N_("The command of `%(name)s` could not be started (exit code %(code)s).")
STOPPED = N_("The kubelet stopped `%(name)s` because its `%(field)s` failed (exit code %(code)s).")
BACKING_OFF = N_("The kubelet waits %(wait)s before the next start. The wait doubles each time, up to five minutes.")
NOT_PULLED = N_("The image `%(image)s` of `%(name)s` cannot be pulled.")
NOT_CREATED = N_("The container `%(name)s` cannot be created.")
NOT_READY = N_("The container `%(name)s` runs, but its `%(probe)s` fails, so the pod is not ready.")
HOLDS_UP = N_("It is an init container, so the containers after it have not started.")
NOT_MOUNTED = N_("A volume cannot be mounted, so no container has started.")
NO_NETWORK = N_("The pod's network cannot be set up, so no container has started.")
ENDED_BY_KUBELET = N_("The kubelet has failed this pod, with the reason `%(reason)s`. It will not be started again.")
GATE_CLOSED = N_("The pod is not ready until its condition `%(name)s` is True, as a readiness gate says.")

_PULL_REASONS = ("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName")
_CREATION_REASONS = ("CreateContainerConfigError", "CreateContainerError")
_BEFORE_CONTAINERS = {"FailedMount": NOT_MOUNTED, "FailedCreatePodSandBox": NO_NETWORK, "NetworkNotReady": NO_NETWORK}


def troubles_of_containers(cluster: Cluster, pod: Json) -> tuple[Trouble, ...]:
    """Empty for a pod that is done, on its way out, waiting for a node, or ready and not just restarted."""
    statuses = pod["status"].get("containerStatuses", ())
    is_steady = has_condition(pod, "Ready") and not any(_has_just_restarted(cluster, it) for it in statuses)
    is_well = is_steady or pod["status"]["phase"] == "Succeeded"
    if is_well or is_terminating(pod) or "nodeName" not in pod["spec"]:
        return ()
    if reason := pod["status"].get("reason"):
        return (Trouble((say(ENDED_BY_KUBELET, reason=reason),), pod["status"].get("message", "")),)
    return tuple(_Examination(cluster, pod).troubles())


def stand_in_notes(cluster: Cluster, pod: Json) -> tuple[Message, ...]:
    return tuple(say(STAND_IN, name=name) for name in cluster.containers.stand_ins(pod))


def _has_just_restarted(cluster: Cluster, status: Json) -> bool:
    started = dig(status, "state", "running", "startedAt")
    if not started or not dig(status, "lastState", "terminated"):
        return False
    return cluster.now_ms - parse_timestamp(started) < RESTART_SHOWN_MS


class _Examination:
    def __init__(self, cluster: Cluster, pod: Json) -> None:
        self._cluster, self._pod = cluster, pod
        self._specs = {spec["name"]: spec for spec in all_containers(pod["spec"])}
        events = cluster.store.of_kind("Event").values()
        own = (event for event in events if dig(event, "involvedObject", "uid") == uid_of(pod))
        self._events = sorted(own, key=lambda event: int(event["metadata"]["resourceVersion"]), reverse=True)

    def troubles(self) -> Iterator[Trouble]:
        pod = self._pod
        inits, others = (pod["status"].get(key, []) for key in ("initContainerStatuses", "containerStatuses"))
        for status in (*inits, *others):
            if trouble := self._of_container(status):
                holds_up = status in inits and not any("containerID" in other for other in others)
                yield trouble._replace(sentences=(*trouble.sentences, *[say(HOLDS_UP)] * holds_up))
        # The newest event, since a later one tells that the obstacle has gone.
        if pod["status"]["phase"] == "Pending" and self._events:
            newest = self._events[0]
            if sentence := _BEFORE_CONTAINERS.get(newest.get("reason", "")):
                yield Trouble((say(sentence),), newest.get("message", ""))
        if has_condition(pod, "ContainersReady"):
            for gate in pod["spec"].get("readinessGates", ()):
                if not has_condition(pod, gate["conditionType"]):
                    yield Trouble((say(GATE_CLOSED, name=gate["conditionType"]),))

    def _of_container(self, status: Json) -> Trouble | None:
        name, state = status["name"], status["state"]
        waiting = state.get("waiting", {})
        if waiting.get("reason") in _PULL_REASONS:
            report = self._newest(name, "Failed", "Failed to pull") or waiting.get("message", "")
            return Trouble((say(NOT_PULLED, name=name, image=self._specs[name]["image"]),), report)
        if waiting.get("reason") in _CREATION_REASONS:
            return Trouble((say(NOT_CREATED, name=name),), waiting.get("message", ""))
        if status["ready"]:
            return self._of_restart(status)
        if "running" in state:
            return self._of_probe(name, "readiness" if status.get("started") else "startup")
        ended = state.get("terminated") or dig(status, "lastState", "terminated")
        trouble = self._of_ending(name, ended) if ended else None
        if trouble and waiting.get("reason") == "CrashLoopBackOff":
            wait = waiting["message"].split()[1]
            return trouble._replace(sentences=(*trouble.sentences, say(BACKING_OFF, wait=wait)))
        return trouble

    def _of_restart(self, status: Json) -> Trouble | None:
        """A container whose liveness probe fails is ready for most of the time between its restarts."""
        name = status["name"]
        field = self._cluster.containers.stopped_for(self._pod, name, previous=True)
        if field != "livenessProbe" or not _has_just_restarted(self._cluster, status):
            return None
        stopped = say(STOPPED, name=name, field=field, code=status["lastState"]["terminated"]["exitCode"])
        return Trouble((stopped,), self._newest(name, "Unhealthy", "Liveness"))

    def _of_probe(self, name: str, kind: str) -> Trouble | None:
        report = self._newest(name, "Unhealthy", kind.capitalize())
        return Trouble((say(NOT_READY, name=name, probe=f"{kind}Probe"),), report) if report else None

    def _of_ending(self, name: str, ended: Json) -> Trouble | None:
        code, report = ended["exitCode"], ended.get("message", "")
        if ended["reason"] == "StartError":
            return Trouble((say(NOT_STARTED, name=name, code=code),), report)
        if ended["reason"] == "OOMKilled":
            limit = dig(self._specs[name], "resources", "limits", "memory")
            sentences = [say(OUT_OF_MEMORY, name=name), *[say(MEMORY_LIMIT, limit=limit)] * bool(limit)]
        elif field := self._cluster.containers.stopped_for(self._pod, name):
            sentences = [say(STOPPED, name=name, field=field, code=code)]
            report = self._newest(name, "Unhealthy", field.removesuffix("Probe").capitalize())
        elif code:
            sentences = [say(EXITED, name=name, code=code)]
        elif self._pod["spec"]["restartPolicy"] == "Always":
            sentences = [say(FINISHED, name=name)]
        else:
            return None
        lines = self._cluster.containers.log(self._pod, name)[-LOG_LINES_SHOWN:]
        return Trouble(tuple(sentences), report, tuple(line[:LONGEST_LINE] for line in lines))

    def _newest(self, name: str, reason: str, start: str) -> str:
        """The message of an event about that container."""
        for event in self._events:
            path, message = dig(event, "involvedObject", "fieldPath", default=""), event.get("message", "")
            if event.get("reason") == reason and path.endswith(f"{{{name}}}") and message.startswith(start):
                return str(message)
        return ""
