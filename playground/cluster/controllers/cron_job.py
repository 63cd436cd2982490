"""The CronJob controller: a Job for the latest time that is due, and a short history of finished ones."""

from collections.abc import Iterator
from datetime import datetime

from playground.cluster.apiserver.events import reference_to
from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff, earliest
from playground.cluster.controllers.ownership import controlled_by, controller_reference
from playground.cluster.controllers.pods import is_closing
from playground.cluster.kinds.job.job import outcome_of
from playground.machinery.clock import SECOND_MS, format_timestamp, parse_timestamp
from playground.machinery.cron import Schedule, find_zone, parse_schedule
from playground.machinery.errors import AlreadyExists, StatusError
from playground.machinery.objects import (
    Json,
    annotations_of,
    controller_of,
    is_terminating,
    key_of,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)

SCHEDULED_FOR = "batch.kubernetes.io/cronjob-scheduled-timestamp"
HISTORY_LIMITS = {"Complete": "successfulJobsHistoryLimit", "Failed": "failedJobsHistoryLimit"}
WAKES_LATE_MS = 100
MANY_MISSED = 100


class CronJobController(Controller):
    name = "cronjob-controller"
    watches = ("*",)

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._backoff = Backoff(self)

    def keys(self, change: Change) -> Iterator[str]:
        old, new = change.old, change.new
        if change.kind == "CronJob":
            if not old or not new or old["spec"] != new["spec"]:
                yield key_of(change.obj)
        elif change.kind == "Job":
            owner = controller_of(change.obj)
            if owner and owner["kind"] == "CronJob" and (not old or not new or outcome_of(new)):
                yield f"{namespace_of(change.obj)}/{owner['name']}"
        yield from self._backoff.keys_to_wake(change)

    def reconcile(self, key: str) -> int | None:
        cron_job = self.api.store.of_kind("CronJob").get(key)
        if not cron_job:
            return self._backoff.retry_at_ms(key, None)
        spec, error, next_ms = cron_job["spec"], None, None
        status = self._review(cron_job)
        if not (spec["suspend"] or is_terminating(cron_job) or is_closing(self.api, namespace_of(cron_job))):
            schedule = parse_schedule(spec["schedule"], spec.get("timeZone"))
            if due_ms := self._due_ms(cron_job, schedule):
                error = self._run(cron_job, status, due_ms)
            next_ms = schedule.next_ms(self.api.clock.now_ms)
        self.api.update_status(cron_job, status)
        return earliest(next_ms and next_ms + WAKES_LATE_MS, self._backoff.retry_at_ms(key, error))

    def _review(self, cron_job: Json) -> Json:
        """Prune the history, and return the status as the Jobs now are."""
        status: Json = dict(cron_job["status"])
        active = {reference.get("uid"): reference for reference in status.get("active", ())}
        status["active"] = []
        jobs = controlled_by(self.api, cron_job, "Job")
        for job in self._prune(cron_job, jobs):
            active.pop(uid_of(job), None)
        for job in jobs:
            reference, outcome, name = active.pop(uid_of(job), None), outcome_of(job), name_of(job)
            if reference and outcome:
                self._report(cron_job, "Normal", "SawCompletedJob", f"Saw completed job: {name}, condition: {outcome}")
            elif reference:
                status["active"].append(reference)
            elif not outcome:
                message = f"Saw a job that the controller did not create or forgot: {name}"
                self._report(cron_job, "Warning", "UnexpectedJob", message)
            if completed := job["status"].get("completionTime"):
                status["lastSuccessfulTime"] = max(completed, status.get("lastSuccessfulTime", ""))
        for reference in active.values():
            self._report(cron_job, "Normal", "MissingJob", f"Active job went missing: {reference.get('name', '')}")
        return status

    def _prune(self, cron_job: Json, jobs: list[Json]) -> Iterator[Json]:
        for outcome, limit in HISTORY_LIMITS.items():
            finished = [job for job in jobs if outcome_of(job) == outcome and not is_terminating(job)]
            finished.sort(key=lambda job: job["status"].get("startTime", ""))
            for job in finished[: max(len(finished) - cron_job["spec"][limit], 0)]:
                self._delete(cron_job, name_of(job))
                yield job

    def _due_ms(self, cron_job: Json, schedule: Schedule) -> int | None:
        """The latest time that has passed without a Job, unless it is too late for it."""
        spec, now_ms = cron_job["spec"], self.api.clock.now_ms
        since_ms = parse_timestamp(
            cron_job["status"].get("lastScheduleTime", cron_job["metadata"]["creationTimestamp"])
        )
        if "startingDeadlineSeconds" in spec:
            since_ms = max(since_ms, now_ms - spec["startingDeadlineSeconds"] * SECOND_MS)
        if (first_ms := schedule.next_ms(since_ms)) is None:
            why = "time difference between two schedules is less than 1 second"
            self._report(cron_job, "Warning", "InvalidSchedule", f"invalid schedule: {spec['schedule']} : {why}")
        if first_ms is None or first_ms > now_ms:
            return None
        if (second_ms := schedule.next_ms(first_ms)) and (now_ms - first_ms) // (second_ms - first_ms) >= MANY_MISSED:
            message = "too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock skew"
            self._report(cron_job, "Warning", "TooManyMissedTimes", message)
        return schedule.latest_ms(first_ms, now_ms)

    def _run(self, cron_job: Json, status: Json, due_ms: int) -> StatusError | None:
        policy, job = cron_job["spec"]["concurrencyPolicy"], _job_for(cron_job, due_ms)
        if any(reference.get("name") == name_of(job) for reference in status["active"]):
            return None
        if policy == "Forbid" and status["active"]:
            message = "Not starting job because prior execution is running and concurrency policy is Forbid"
            self._report(cron_job, "Normal", "JobAlreadyActive", message)
            return None
        while policy == "Replace" and status["active"]:
            self._delete(cron_job, status["active"].pop(0).get("name", ""))
        try:
            job = self.api.create(job)
        except AlreadyExists:
            return None
        except StatusError as error:
            self._report(cron_job, "Warning", "FailedCreate", f"Error creating job: {error.message}")
            return error
        self._report(cron_job, "Normal", "SuccessfulCreate", f"Created job {name_of(job)}")
        status["active"].append(reference_to(job, ""))
        status["lastScheduleTime"] = format_timestamp(due_ms)
        return None

    def _delete(self, cron_job: Json, name: str) -> None:
        if self.api.find("Job", namespace_of(cron_job), name):
            self.api.delete("Job", namespace_of(cron_job), name, propagation="Background")
            self._report(cron_job, "Normal", "SuccessfulDelete", f"Deleted job {name}")

    def _report(self, cron_job: Json, event_type: str, reason: str, message: str) -> None:
        self.api.record_event(cron_job, event_type, reason, message, self.name)


def _job_for(cron_job: Json, due_ms: int) -> Json:
    template, seconds = cron_job["spec"]["jobTemplate"], due_ms // SECOND_MS
    local_time = datetime.fromtimestamp(seconds, find_zone(cron_job["spec"].get("timeZone")))
    metadata = {
        "name": f"{name_of(cron_job)}-{seconds // 60}",
        "namespace": namespace_of(cron_job),
        "labels": labels_of(template),
        "annotations": annotations_of(template) | {SCHEDULED_FOR: local_time.isoformat().replace("+00:00", "Z")},
        "ownerReferences": [controller_reference(cron_job)],
    }
    return {"apiVersion": "batch/v1", "kind": "Job", "metadata": metadata, "spec": template["spec"]}
