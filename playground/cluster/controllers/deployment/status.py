"""A Deployment's status: its counts, and whether it is available and making progress."""

from playground.cluster.controllers.deployment.sizes import min_available, replicas_of, reported, total_replicas
from playground.cluster.controllers.percentages import LARGEST_COUNT
from playground.machinery.clock import SECOND_MS, Clock, parse_timestamp
from playground.machinery.core.conditions import conditions_of
from playground.machinery.objects import Json, condition_of, dig, name_of

NO_DEADLINE = LARGEST_COUNT
FINISHED = "NewReplicaSetAvailable"
TIMED_OUT = "ProgressDeadlineExceeded"
PAUSED = "DeploymentPaused"


class Status:
    """The next status, built up from the stored one. A condition that changes moves to the end."""

    def __init__(self, deployment: Json, clock: Clock) -> None:
        self._deployment = deployment
        self._clock = clock
        self._deadline_seconds: int = deployment["spec"].get("progressDeadlineSeconds", NO_DEADLINE)
        self._conditions = {condition["type"]: condition for condition in conditions_of(deployment)}
        self.fields: Json = dict(deployment.get("status", {}))

    @property
    def progress_reason(self) -> str:
        return str(dig(self._conditions, "Progressing", "reason", default=""))

    def as_json(self) -> Json:
        return self.fields | {"conditions": list(self._conditions.values())}

    def set_progress(self, status: str, reason: str, message: str) -> None:
        if self._deadline_seconds != NO_DEADLINE:
            self._set("Progressing", status, reason, message)

    def note_pause(self) -> None:
        if self._deployment["spec"].get("paused"):
            if self.progress_reason != TIMED_OUT:
                self.set_progress("Unknown", PAUSED, "Deployment is paused")
        elif self.progress_reason == PAUSED:
            self.set_progress("Unknown", "DeploymentResumed", "Deployment is resumed")

    def count(self, new: list[Json], old: list[Json]) -> None:
        """`new` holds the ReplicaSet of the current template, if there is one."""
        available = reported(new + old, "availableReplicas")
        self.fields |= {
            "observedGeneration": self._deployment["metadata"]["generation"],
            "replicas": reported(new + old, "replicas"),
            "updatedReplicas": reported(new, "replicas"),
            "readyReplicas": reported(new + old, "readyReplicas"),
            "availableReplicas": available,
            "unavailableReplicas": min(max(total_replicas(new + old) - available, 0), LARGEST_COUNT),
        }
        if available >= min_available(self._deployment):
            self._set("Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.")
        else:
            message = "Deployment does not have minimum availability."
            self._set("Available", "False", "MinimumReplicasUnavailable", message)

    def judge_progress(self, new: list[Json], old: list[Json]) -> None:
        subject = f'ReplicaSet "{name_of(new[0])}"' if new else f'Deployment "{name_of(self._deployment)}"'
        deadline_ms = self.deadline_ms()
        if self._deadline_seconds == NO_DEADLINE:
            self._conditions.pop("Progressing", None)
        elif self.progress_reason != FINISHED or _outdated(self.fields):
            if is_complete(self._deployment, self.fields):
                self._set("Progressing", "True", FINISHED, f"{subject} has successfully progressed.")
            elif _has_advanced(self._deployment.get("status", {}), self.fields):
                self._set("Progressing", "True", "ReplicaSetUpdated", f"{subject} is progressing.", renew=True)
            elif deadline_ms is not None and deadline_ms <= self._clock.now_ms:
                self._set("Progressing", "False", TIMED_OUT, f"{subject} has timed out progressing.")
        failures = (condition_of(replica_set, "ReplicaFailure") for replica_set in new + old)
        if failure := next(filter(None, failures), None):
            self._set("ReplicaFailure", failure["status"], failure.get("reason", ""), failure.get("message", ""))
        else:
            self._conditions.pop("ReplicaFailure", None)

    def deadline_ms(self) -> int | None:
        """When the rollout under way will have gone too long without progress."""
        updated = dig(self._conditions, "Progressing", "lastUpdateTime")
        if not updated or self.progress_reason in (FINISHED, TIMED_OUT, PAUSED):
            return None
        return parse_timestamp(updated) + (self._deadline_seconds + 1) * SECOND_MS

    def _set(self, name: str, status: str, reason: str, message: str, *, renew: bool = False) -> None:
        old, now = self._conditions.get(name, {}), self._clock.timestamp()
        same_status = old.get("status") == status
        if same_status and old.get("reason", "") == reason and not renew:
            return
        self._conditions.pop(name, None)
        self._conditions[name] = {
            "type": name,
            "status": status,
            "reason": reason,
            "message": message,
            "lastUpdateTime": now,
            "lastTransitionTime": (same_status and old.get("lastTransitionTime")) or now,
        }


def is_complete(deployment: Json, status: Json) -> bool:
    counts = (status.get(field, 0) for field in ("replicas", "updatedReplicas", "availableReplicas"))
    is_current = status.get("observedGeneration", 0) >= deployment["metadata"]["generation"]
    return is_current and all(count == replicas_of(deployment) for count in counts)


def _outdated(status: Json) -> int:
    return int(status.get("replicas", 0) - status.get("updatedReplicas", 0))


def _has_advanced(before: Json, after: Json) -> bool:
    growing = ("updatedReplicas", "readyReplicas", "availableReplicas")
    return _outdated(after) < _outdated(before) or any(after[field] > before.get(field, 0) for field in growing)
