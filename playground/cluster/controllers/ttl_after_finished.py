"""The controller that deletes a Job `ttlSecondsAfterFinished` after its end."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.kinds.job.job import outcome_of
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.objects import condition_of, dig, is_terminating, key_of, name_of, namespace_of


class TtlAfterFinishedController(Controller):
    name = "ttl-after-finished-controller"
    watches = ("Job",)

    def keys(self, change: Change) -> Iterator[str]:
        yield key_of(change.obj)

    def reconcile(self, key: str) -> int | None:
        job = self.api.store.of_kind("Job").get(key)
        if not job or is_terminating(job) or "ttlSecondsAfterFinished" not in job["spec"]:
            return None
        if not (ended := dig(condition_of(job, outcome_of(job)), "lastTransitionTime")):
            return None
        due_ms: int = parse_timestamp(ended) + job["spec"]["ttlSecondsAfterFinished"] * SECOND_MS
        if due_ms > self.api.clock.now_ms:
            return due_ms
        self.api.delete("Job", namespace_of(job), name_of(job), propagation="Foreground")
        return None
