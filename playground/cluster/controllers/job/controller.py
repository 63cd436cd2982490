"""When a Job is looked at, and what becomes of pods that no Job will count."""

from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff, earliest
from playground.cluster.controllers.job.sync import COMPONENT, TRACKING, JobSync, is_tracked
from playground.cluster.controllers.ownership import Claims, disown, drop_finalizer, find_controller, selects
from playground.cluster.controllers.pods import is_closing
from playground.cluster.kinds.job.job import outcome_of
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import has_ended
from playground.machinery.objects import Json, controller_uid, key_of, kind_id, namespace_of, uid_of

BATCH_MS = SECOND_MS
OWN_NAME = "kubernetes.io/job-controller"


class JobController(Controller):
    """A key is a Job's, or `pod:` and a pod's. By Job, the memory holds its streaks of failures and its next look.

    A new spec is looked at at once; news of pods is gathered for a second.
    """

    name = COMPONENT
    watches = ("*",)

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._claims = Claims(api, "Job", "Pod")
        self._backoff = Backoff(self)

    def keys(self, change: Change) -> Iterator[str]:
        old, new, now_ms = change.old, change.new, self.api.clock.now_ms
        if change.kind == "Pod":
            for key in self._claims.owners_to_wake(change):
                yield self._look(key, now_ms + BATCH_MS)
            if new and is_tracked(new) and self._is_stray(new):
                yield f"pod:{key_of(new)}"
        elif change.kind == "Job":
            if not new or outcome_of(new):
                self.memory.pop(key_of(change.obj), None)
                pods = filter(is_tracked, self.api.store.dependents(uid_of(change.obj)))
                yield from (f"pod:{key_of(pod)}" for pod in pods)
                yield key_of(change.obj)
            elif not old or old["metadata"]["generation"] != new["metadata"]["generation"]:
                yield self._look(key_of(new), now_ms)
        for key in self._backoff.keys_to_wake(change):
            yield self._look(key, now_ms + BATCH_MS)

    def reconcile(self, key: str) -> int | None:
        if key.startswith("pod:"):
            pod = self.api.store.of_kind("Pod").get(key.removeprefix("pod:"))
            if pod and self._is_stray(pod):
                drop_finalizer(self.api, pod, TRACKING)
            return None
        job = self.api.store.of_kind("Job").get(key)
        if not job or outcome_of(job) or job["spec"].get("managedBy", OWN_NAME) != OWN_NAME:
            self.memory.pop(key, None)
            return self._backoff.retry_at_ms(key, None)
        state = self.memory.setdefault(key, {})
        if state.get("due_ms", 0) <= self.api.clock.now_ms:
            state.pop("due_ms", None)
            sync = JobSync(self.api, job, self._uncounted_pods(job), state.setdefault("streaks", {}))
            if not is_closing(self.api, namespace_of(job)):
                sync.run()
            retry_ms = self._backoff.retry_at_ms(key, sync.error)
            if due_ms := earliest(sync.again_ms, retry_ms and max(retry_ms, self.api.clock.now_ms + BATCH_MS)):
                state["due_ms"] = earliest(due_ms, state.get("due_ms"))
        return earliest(state.get("due_ms"))

    def _look(self, key: str, due_ms: int) -> str:
        state = self.memory.setdefault(key, {})
        state["due_ms"] = earliest(due_ms, state.get("due_ms"))
        return key

    def _uncounted_pods(self, job: Json) -> list[Json]:
        self._claims.adopt(job)
        pods = []
        for pod in self.api.store.dependents(uid_of(job)):
            if kind_id(pod) != "Pod" or (has_ended(pod) and not is_tracked(pod)) or controller_uid(pod) != uid_of(job):
                continue
            if selects(job, pod):
                pods.append(pod)
            else:
                disown(self.api, pod, uid_of(job))
        return pods

    def _is_stray(self, pod: Json) -> bool:
        job = find_controller(self.api, pod, "Job")
        return not job or bool(outcome_of(job)) or is_closing(self.api, namespace_of(pod))
