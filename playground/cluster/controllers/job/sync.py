"""One look at a Job: count what has finished, start or stop pods, and write the status."""

from collections.abc import Iterable
from itertools import islice, repeat

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.backoff import earliest
from playground.cluster.controllers.job.tally import COMPLETION_INDEX, JobTally, JobVerdict, index_of
from playground.cluster.controllers.ownership import drop_finalizer
from playground.cluster.controllers.pods import create_pods, delete_pods
from playground.cluster.controllers.template_hash import with_labels
from playground.cluster.kinds.job.validation import is_indexed
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import conditions_of, has_ended, is_active
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, clone, condition_of, has_condition, is_terminating, key_of, name_of

COMPONENT = "job-controller"
TRACKING = "batch.kubernetes.io/job-tracking"
FAILURE_COUNT = "batch.kubernetes.io/job-index-failure-count"
LONGEST_PREFIX = 58


def is_tracked(pod: Json) -> bool:
    """Whether the pod still holds the finalizer that keeps it until it has been counted."""
    return TRACKING in pod["metadata"].get("finalizers", ())


class JobSync:
    def __init__(self, api: InternalClient, job: Json, pods: list[Json], streaks: Json) -> None:
        self._api, self._job, self._spec = api, job, job["spec"]
        self._pods = pods
        self._active = list(filter(is_active, pods))
        self._terminating = [pod for pod in pods if is_terminating(pod) and not has_ended(pod)]
        self._tally = JobTally(job, streaks)
        self._status: Json = job["status"] | {"conditions": list(conditions_of(job))}
        self._created = 0
        self.error: StatusError | None = None
        self.again_ms: int | None = None

    def run(self) -> None:
        for pod in filter(is_tracked, self._pods):
            if self._tally.count(pod) or is_terminating(self._job):
                drop_finalizer(self._api, pod, TRACKING)
        if not self._spec["suspend"]:
            self._status.setdefault("startTime", self._api.clock.timestamp())
        if verdict := self._verdict():
            self._abandon(verdict)
        elif not is_terminating(self._job):
            self._manage()
            if not self._active and not self._created and self._tally.succeeded >= self._spec.get("completions", 1):
                verdict = JobVerdict(True, "CompletionsReached", "Reached expected number of succeeded pods")
            else:
                self._note_suspension()
                self.again_ms = earliest(self.again_ms, self._deadline_ms())
        if verdict:
            self._finish(verdict)
        counts = {
            "active": len(self._active) + self._created,
            "ready": sum(has_condition(pod, "Ready") for pod in self._active),
            "terminating": len(self._terminating),
            "uncountedTerminatedPods": {},
        }
        self._api.update_status(self._job, self._status | self._tally.status() | counts)

    def _deadline_ms(self) -> int | None:
        if self._spec["suspend"] or "activeDeadlineSeconds" not in self._spec:
            return None
        return parse_timestamp(self._status["startTime"]) + int(self._spec["activeDeadlineSeconds"]) * SECOND_MS

    def _verdict(self) -> JobVerdict | None:
        for name, succeeded in (("SuccessCriteriaMet", True), ("FailureTarget", False)):
            if (earlier := condition_of(self._job, name)) and earlier["status"] == "True":
                return JobVerdict(succeeded, earlier.get("reason", ""), earlier.get("message", ""))
        if failure := self._tally.failure([*self._active, *self._terminating]):
            return failure
        deadline_ms = self._deadline_ms()
        if deadline_ms is not None and deadline_ms <= self._api.clock.now_ms and not self._is_resuming():
            return JobVerdict(False, "DeadlineExceeded", "Job was active longer than specified deadline")
        return self._tally.verdict_of_indexes()

    def _is_resuming(self) -> bool:
        return not self._spec["suspend"] and has_condition(self._job, "Suspended")

    def _abandon(self, verdict: JobVerdict) -> None:
        if not verdict.succeeded:
            self._tally.failed += sum(map(is_tracked, self._active))
        self._stop(self._active)

    def _stop(self, pods: list[Json]) -> None:
        """Without the finalizer, so that they are not counted later."""
        for pod in pods:
            drop_finalizer(self._api, pod, TRACKING)
        delete_pods(self._api, self._job, pods, COMPONENT)
        stopped = set(map(key_of, pods))
        self._terminating += pods
        self._active = [pod for pod in self._active if key_of(pod) not in stopped]

    def _manage(self) -> None:
        spec, succeeded = self._spec, self._tally.succeeded
        if spec["suspend"]:
            wanted = 0
        elif "completions" in spec:
            wanted = max(min(spec["completions"] - succeeded, spec["parallelism"]), 0)
        else:
            # A work queue: one success means that it is empty.
            wanted = len(self._active) if succeeded else spec["parallelism"]
        if surplus := self._surplus(wanted):
            self._stop(surplus)
            return
        present = self._active + (self._terminating if spec["podReplacementPolicy"] == "Failed" else [])
        missing = max(wanted - len(present), 0)
        indexes: Iterable[int | None] = repeat(None, missing)
        if is_indexed(spec):
            taken = (
                {index_of(pod, spec) for pod in present} | self._tally.completed_indexes | self._tally.failed_indexes
            )
            indexes = islice((index for index in range(spec["completions"]) if index not in taken), missing)
        self._start(indexes)

    def _surplus(self, wanted: int) -> list[Json]:
        """Pods without an index of their own, and then those that have come least far."""
        kept: dict[int | str | None, Json] = {}
        for pod in sorted(self._active, key=_progress, reverse=True):
            kept.setdefault(index_of(pod, self._spec) if is_indexed(self._spec) else name_of(pod), pod)
        kept.pop(None, None)
        names = set(map(name_of, islice(kept.values(), wanted)))
        return [pod for pod in self._active if name_of(pod) not in names]

    def _start(self, indexes: Iterable[int | None]) -> None:
        for index in indexes:
            if (due_ms := self._tally.may_start_ms(index)) > self._api.clock.now_ms:
                self.again_ms = earliest(self.again_ms, due_ms)
                if "backoffLimitPerIndex" in self._spec:
                    continue
                return
            suffix = f"-{index}-"
            prefix = "" if index is None else name_of(self._job)[: LONGEST_PREFIX - len(suffix)] + suffix
            self.error = create_pods(self._api, self._job, [self._template(index)], COMPONENT, prefix=prefix)
            if self.error:
                return
            self._created += 1

    def _template(self, index: int | None) -> Json:
        template: Json = clone(self._spec["template"])
        template["metadata"].setdefault("finalizers", []).append(TRACKING)
        if index is None:
            return template
        annotations = template["metadata"].setdefault("annotations", {})
        annotations[COMPLETION_INDEX] = str(index)
        if "backoffLimitPerIndex" in self._spec:
            annotations[FAILURE_COUNT] = str(self._tally.failures_of(index))
        template["spec"]["hostname"] = f"{name_of(self._job)}-{index}"
        source = {"fieldRef": {"fieldPath": f"metadata.labels['{COMPLETION_INDEX}']"}}
        for container in all_containers(template["spec"]):
            variables = container.setdefault("env", [])
            if all(variable["name"] != "JOB_COMPLETION_INDEX" for variable in variables):
                variables.append({"name": "JOB_COMPLETION_INDEX", "valueFrom": source})
        return with_labels(template, {COMPLETION_INDEX: str(index)})

    def _note_suspension(self) -> None:
        if self._spec["suspend"] and not has_condition(self._job, "Suspended"):
            self._set_condition("Suspended", "JobSuspended", "Job suspended")
            self._api.record_event(self._job, "Normal", "Suspended", "Job suspended", COMPONENT)
        elif self._is_resuming():
            self._set_condition("Suspended", "JobResumed", "Job resumed", "False")
            self._api.record_event(self._job, "Normal", "Resumed", "Job resumed", COMPONENT)
            self._status["startTime"] = self._api.clock.timestamp()

    def _finish(self, verdict: JobVerdict) -> None:
        """The outcome is announced at once, and becomes final when the last pod has stopped."""
        succeeded, reason, message = verdict
        interim = "SuccessCriteriaMet" if succeeded else "FailureTarget"
        if not has_condition(self._job, interim):
            self._set_condition(interim, reason, message)
        if self._terminating:
            return
        self._set_condition("Complete" if succeeded else "Failed", reason, message)
        if succeeded:
            self._status["completionTime"] = self._api.clock.timestamp()
            self._api.record_event(self._job, "Normal", "Completed", "Job completed", COMPONENT)
        else:
            self._api.record_event(self._job, "Warning", reason, message, COMPONENT)

    def _set_condition(self, name: str, reason: str, message: str, status: str = "True") -> None:
        now = self._api.clock.timestamp()
        condition = {"type": name, "status": status, "reason": reason, "message": message}
        by_type = {each["type"]: each for each in self._status["conditions"]}
        by_type[name] = condition | {"lastProbeTime": now, "lastTransitionTime": now}
        self._status["conditions"] = list(by_type.values())


def _progress(pod: Json) -> tuple[bool, bool, bool, int]:
    is_running = pod["status"].get("phase") == "Running"
    created_ms = parse_timestamp(pod["metadata"]["creationTimestamp"])
    return "nodeName" in pod["spec"], is_running, has_condition(pod, "Ready"), -created_ms
