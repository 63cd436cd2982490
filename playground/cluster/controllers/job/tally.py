"""Counting a Job's finished pods, each once, and what the counts mean for the Job."""

from contextlib import suppress
from typing import NamedTuple

from playground.cluster.kinds.job.indexes import format_indexes, parse_indexes
from playground.cluster.kinds.job.validation import is_indexed
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import conditions_of
from playground.machinery.objects import Json, annotations_of, condition_of, dig, is_terminating, key_of

COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index"
FIRST_DELAY_MS = 10 * SECOND_MS
LONGEST_DELAY_MS = 600 * SECOND_MS


class JobVerdict(NamedTuple):
    succeeded: bool
    reason: str
    message: str


class JobTally:
    """`streaks` is the controller's memory of failures: for the whole Job under "", or else by index."""

    def __init__(self, job: Json, streaks: Json) -> None:
        self._spec, status = job["spec"], job["status"]
        self._streaks = streaks
        self._succeeded: int = status.get("succeeded", 0)
        self.failed: int = status.get("failed", 0)
        self.completed_indexes = self._indexes(status.get("completedIndexes", ""))
        self.failed_indexes = self._indexes(status.get("failedIndexes", ""))
        self._fatal = ""

    @property
    def succeeded(self) -> int:
        return len(self.completed_indexes) if is_indexed(self._spec) else self._succeeded

    def count(self, pod: Json) -> bool:
        """Whether the pod is over, and so was counted."""
        phase, index = dig(pod, "status", "phase"), index_of(pod, self._spec)
        if phase == "Succeeded":
            self._succeeded += 1
            self._streaks.pop(self._streak_key(index), None)
            if index is not None:
                self.completed_indexes.add(index)
            return True
        if phase == "Failed" or (is_terminating(pod) and self._spec["podReplacementPolicy"] != "Failed"):
            self._count_failure(pod, index)
            return True
        return False

    def failures_of(self, index: int) -> int:
        return int(dig(self._streaks, str(index), "counted", default=0))

    def may_start_ms(self, index: int | None) -> int:
        """A new pod waits 10 s after a failure, and twice as long after each further one."""
        streak = self._streaks.get(self._streak_key(index))
        if not streak:
            return 0
        return int(streak["last_ms"] + min(FIRST_DELAY_MS << min(streak["failures"] - 1, 10), LONGEST_DELAY_MS))

    def failure(self, pods: list[Json]) -> JobVerdict | None:
        if self._fatal:
            return JobVerdict(False, "PodFailurePolicy", self._fatal)
        limit = self._spec["backoffLimit"]
        restarts = sum(status["restartCount"] for pod in pods for status in _statuses(pod))
        restarts_in_place = self._spec["template"]["spec"]["restartPolicy"] == "OnFailure"
        if self.failed > limit or (restarts_in_place and restarts >= max(limit, 1)):
            return JobVerdict(False, "BackoffLimitExceeded", "Job has reached the specified backoff limit")
        return None

    def verdict_of_indexes(self) -> JobVerdict | None:
        lost, done = len(self.failed_indexes), self.completed_indexes
        if lost > self._spec.get("maxFailedIndexes", lost):
            message = "Job has exceeded the specified maximal number of failed indexes"
            return JobVerdict(False, "MaxFailedIndexesExceeded", message)
        if lost and lost + len(done) >= self._spec["completions"]:
            return JobVerdict(False, "FailedIndexes", "Job has failed indexes")
        for number, rule in enumerate(dig(self._spec, "successPolicy", "rules", default=()) if done else ()):
            spans = parse_indexes(rule.get("succeededIndexes", ""), self._spec["completions"])
            hits = sum(any(index in span for span in spans) for index in done) if spans else len(done)
            if hits >= rule.get("succeededCount", sum(map(len, spans))):
                return JobVerdict(True, "SuccessPolicy", f"Matched rules at index {number}")
        return None

    def status(self) -> Json:
        status: Json = {"succeeded": self.succeeded, "failed": self.failed}
        if is_indexed(self._spec):
            status["completedIndexes"] = format_indexes(self.completed_indexes)
        if "backoffLimitPerIndex" in self._spec:
            status["failedIndexes"] = format_indexes(self.failed_indexes)
        return status

    def _indexes(self, text: str) -> set[int]:
        # A status written by hand may hold anything, and no Job here gets through more indexes than this.
        limit = min(self._spec.get("completions", 0), 100_000)
        with suppress(ValueError):
            return {index for span in parse_indexes(text, 2**31) for index in range(span.start, min(span.stop, limit))}
        return set()

    def _streak_key(self, index: int | None) -> str:
        return str(index) if "backoffLimitPerIndex" in self._spec else ""

    def _count_failure(self, pod: Json, index: int | None) -> None:
        action, message = _matching_rule(dig(self._spec, "podFailurePolicy", "rules", default=[]), pod)
        streak = self._streaks.setdefault(self._streak_key(index), {"failures": 0, "counted": 0})
        streak.update(failures=streak["failures"] + 1, last_ms=_finished_ms(pod))
        if action == "Ignore":
            return
        self.failed += 1
        streak["counted"] += 1
        if action == "FailJob":
            self._fatal = self._fatal or message
        limit = self._spec.get("backoffLimitPerIndex")
        if index is not None and limit is not None and (action == "FailIndex" or streak["counted"] > limit):
            self.failed_indexes.add(index)


def index_of(pod: Json, job_spec: Json) -> int | None:
    text = annotations_of(pod).get(COMPLETION_INDEX, "")
    is_valid = is_indexed(job_spec) and text.isdecimal() and len(text) < 11 and int(text) < job_spec["completions"]
    return int(text) if is_valid else None


def _statuses(pod: Json) -> list[Json]:
    return [*pod["status"].get("containerStatuses", ()), *pod["status"].get("initContainerStatuses", ())]


def _matching_rule(rules: list[Json], pod: Json) -> tuple[str, str]:
    """The action of the first rule of a podFailurePolicy that fits the pod, and why it does."""
    for number, rule in enumerate(rules):
        action = rule["action"]
        ending = f"matching {action} rule at index {number}"
        if codes := rule.get("onExitCodes"):
            for status in _statuses(pod):
                name, code = status["name"], dig(status, "state", "terminated", "exitCode")
                is_meant = code and codes.get("containerName", name) == name
                if is_meant and (code in codes["values"]) == (codes["operator"] == "In"):
                    return action, f"Container {name} for pod {key_of(pod)} failed with exit code {code} {ending}"
        for condition in conditions_of(pod):
            if {"type": condition["type"], "status": condition["status"]} in rule.get("onPodConditions", ()):
                return action, f"Pod {key_of(pod)} has condition {condition['type']} {ending}"
    return "Count", ""


def _finished_ms(pod: Json) -> int:
    metadata, ready = pod["metadata"], condition_of(pod, "Ready") or {}
    ends = [dig(status, "state", "terminated", "finishedAt") for status in pod["status"].get("containerStatuses", ())]
    if ends and all(ends):
        return parse_timestamp(max(ends))
    if ready.get("status") == "False" and ready.get("lastTransitionTime"):
        return parse_timestamp(ready["lastTransitionTime"])
    if is_terminating(pod):
        return parse_timestamp(metadata["deletionTimestamp"]) - int(metadata["deletionGracePeriodSeconds"]) * SECOND_MS
    return parse_timestamp(metadata["creationTimestamp"])
