"""kube-scheduler as a controller: it queues the pods that have no node, and binds each or says why it cannot."""

from collections.abc import Collection, Iterable

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.scheduler import cycle, packed_refusals, packed_scores, preemption
from playground.cluster.scheduler.plugins import PLUGINS
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.reporter import SCHEDULER_NAME, Reporter
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot, pod_info
from playground.cluster.scheduler.waiting import (
    ClusterChange,
    FailedAttempt,
    NamespaceChange,
    NodeChange,
    PodChange,
    StorageChange,
    Waiting,
)
from playground.machinery.core.storage import claim_key
from playground.machinery.objects import Json, key_of, labels_of, name_of

STORAGE_KINDS = ("PersistentVolume", "PersistentVolumeClaim", "StorageClass")


class Scheduler(Controller):
    """It has a single key, because the order of its pods is its own to decide."""

    name = SCHEDULER_NAME
    is_in_controller_manager = False
    watches = (*STORAGE_KINDS, "Pod", "Node", "Namespace")

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self.memory = {"attempts": {}, "scores": {}, "refusals": {}}
        self.names = frozenset([self.name])
        """The values of `schedulerName` for which a scheduler works."""
        self._reporter = Reporter(api)
        self._snapshot: Snapshot | None = None
        # Both are empty whenever the cluster has settled.
        self._active: dict[str, int] = {}
        """The pods to try now, each with the revision of the write that is the cause."""
        self._changes: list[ClusterChange] = []

    def evaluate(self, pod: Json) -> cycle.Evaluation:
        """What every plugin says of a pod, stored or not. To ask where else a bound pod fits, drop its nodeName."""
        return cycle.evaluate(PodInfo(pod), self._current())

    def scores_of(self, pod: Json) -> cycle.Scores:
        """The feasible nodes' scores when the pod was placed. Empty if there was no choice to make."""
        packed = self.memory["scores"].get(key_of(pod))
        return packed_scores.unpack(packed) if packed else {}

    def refusals_of(self, pod: Json) -> packed_refusals.Refusals | None:
        """Why the other nodes were ruled out when the pod was placed. None if this scheduler did not do it."""
        packed = self.memory["refusals"].get(key_of(pod))
        return packed_refusals.unpack(packed) if packed else None

    def keys(self, change: Change) -> Iterable[str]:
        next_flush_ms = self._waiting.next_flush_ms
        if change.kind == "Pod":
            self._notice_pod(change)
        elif change.kind == "Node":
            self._notice_node(change)
        elif change.kind in STORAGE_KINDS:
            self._notice_storage(change)
        elif change.old and change.new and labels_of(change.old) != labels_of(change.new):
            self._changes.append(NamespaceChange(change.revision))
        if not self._waiting.attempts:
            self._changes.clear()
        return ["queue"] if self._active or self._changes or next_flush_ms != self._waiting.next_flush_ms else []

    def reconcile(self, key: str) -> int | None:
        self._activate_retries()
        pods = self._current().pods
        for pod_key in sorted(self._active, key=self._place_in_queue):
            if cause := self._active.pop(pod_key, None):
                self.api.request = Request(self.name, cause)
                self._schedule(pods[pod_key])
        return self._waiting.next_flush_ms

    def take_over_from(self, names: Collection[str]) -> None:
        """Those were served until now. One that starts tries every waiting pod, and one that stops forgets them."""
        for pod in self.api.store.pods_on(""):
            key, name = key_of(pod), pod["spec"]["schedulerName"]
            if name not in self.names:
                self._active.pop(key, None)
                self._waiting.forget(key)
            elif name not in names and (info := pod_info(pod)) and not cycle.is_held(info):
                self._active.setdefault(key, int(pod["metadata"]["resourceVersion"]))

    def put_off(self) -> None:
        self._activate_retries()
        for key, cause in self._active.items():
            self._waiting.retry_next_instant(key, cause, self.api.clock.now_ms)
        self._active.clear()

    def _activate_retries(self) -> None:
        changes, self._changes = self._changes, []
        self._active = self._waiting.retries(self._current().pods, changes, self.api.clock.now_ms) | self._active

    @property
    def _waiting(self) -> Waiting:
        return Waiting(self.memory)

    def _current(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = Snapshot(self.api.store)
        return self._snapshot

    def _place_in_queue(self, key: str) -> tuple[int, int, str]:
        """Higher priority first, and then whoever has waited longest since arriving or last being tried."""
        attempt = self._waiting.attempts.get(key)
        since = attempt["revision"] if attempt else self._active[key]
        return -self._current().pods[key].priority, since, key

    def _notice_node(self, change: Change) -> None:
        old, new = (NodeInfo(node) if node else None for node in (change.old, change.new))
        if change.old is None or change.new is None:
            self._snapshot = None
        elif self._snapshot:
            self._snapshot.nodes[name_of(change.new)].set_node(change.new)
        if not (old and new and old.schedules_like(new)):
            self._changes.append(NodeChange(change.revision, old, new))

    def _notice_storage(self, change: Change) -> None:
        if not (new := change.new):
            return
        claim = key_of(new) if change.kind == "PersistentVolumeClaim" else claim_key(new) if "spec" in new else ""
        self._changes.append(StorageChange(change.revision, claim))

    def _notice_pod(self, change: Change) -> None:
        key, new = key_of(change.obj), pod_info(change.new)
        old = self._snapshot.pods.get(key) if self._snapshot else pod_info(change.old)
        if old and new and old.schedules_like(new):
            old.pod = new.pod
            return
        if self._snapshot:
            self._snapshot.replace(key, new)
        if change.new is None:
            self.memory["scores"].pop(key, None)
            self.memory["refusals"].pop(key, None)
        claimed = new.node_name or new.nominated_node_name if new else ""
        if old and old.nominated_node_name not in ("", claimed):
            self._changes.append(PodChange(change.revision, old, None))
        placed = [pod if pod and pod.node_name else None for pod in (old, new)]
        if any(placed):
            self._changes.append(PodChange(change.revision, *placed))
        if new is None or new.node_name:
            self._active.pop(key, None)
            self._waiting.forget(key)
        elif old and key in self._waiting.attempts:
            is_edit = (old.labels, old.spec) != (new.labels, new.spec)
            if is_edit and self._waiting.retries_after_edit(old, new, change.revision, self.api.clock.now_ms):
                self._active.setdefault(key, change.revision)
        elif new.spec.get("schedulerName") in self.names and not cycle.is_held(new):
            self._active.setdefault(key, change.revision)

    def _schedule(self, pod: PodInfo) -> None:
        snapshot = self._current()
        if pod.terminating:
            self._waiting.forget(pod.key)
            self._reporter.skipped(pod.pod)
            return
        if not snapshot.nodes:
            self._fail(pod, [], "no nodes available to schedule pods")
            return
        diagnosis = cycle.find_nodes(pod, snapshot)
        if not diagnosis.feasible:
            self._make_room(pod, diagnosis)
        elif len(diagnosis.feasible) == 1:
            self._bind(pod, diagnosis, diagnosis.feasible[0].name)
        elif error := cycle.scoring_error(pod):
            self._fail(pod, [], error.message, reason="SchedulerError")
        else:
            scores = cycle.score_nodes(pod, snapshot, diagnosis.feasible)
            totals = {name: sum(row.values()) for name, row in scores.items()}
            best = max(totals.values())
            self.memory["scores"][pod.key] = packed_scores.pack(scores)
            self._bind(pod, diagnosis, self.api.dice.choice([name for name in totals if totals[name] == best]))

    def _bind(self, pod: PodInfo, diagnosis: cycle.Diagnosis, node_name: str) -> None:
        was_nominated = node_name == pod.nominated_node_name
        self.memory["refusals"][pod.key] = packed_refusals.pack(diagnosis, self._current(), was_nominated=was_nominated)
        self._place(pod, node_name)

    def _place(self, pod: PodInfo, node_name: str) -> None:
        """While a pod waits for its volumes, a nomination keeps its room on the node."""
        snapshot, revision = self._current(), self.api.store.revision
        for plugin in PLUGINS:
            plugin.reserve(pod, snapshot.nodes[node_name], self.api)
        if delay := cycle.binding_delay(pod, snapshot):
            self._waiting.attempts[pod.key] = FailedAttempt(
                time_ms=self.api.clock.now_ms, revision=revision, plugins=[delay.plugin], event=""
            )
            self._reporter.nominate(pod.pod, node_name)
        else:
            self._reporter.bind(pod.pod, node_name)

    def _make_room(self, pod: PodInfo, diagnosis: cycle.Diagnosis) -> None:
        snapshot = self._current()
        message = cycle.unavailable(len(snapshot.nodes), diagnosis.reasons)
        # DynamicResources gets its turn before preemption, and adds its own words: an error if it was never prepared.
        if diagnosis.refusal:
            self._fail(pod, diagnosis.plugins, f"{message} not found")
            return
        plan = preemption.plan(pod, snapshot, diagnosis)
        if not plan.candidates:
            message += f" no new claims to deallocate, preemption: {plan.message}"
            self._fail(
                pod, diagnosis.plugins, message, nominated=pod.nominated_node_name if plan.keeps_nomination else ""
            )
            return
        node_name, victims, _ = self.api.dice.choice(plan.candidates)
        self._fail(pod, diagnosis.plugins, message, nominated=node_name)
        for victim in victims:
            self._reporter.preempt(victim.pod, pod.pod, node_name)
        for _, other in sorted(snapshot.nominated[node_name].items()):
            if other.priority < pod.priority:
                self._reporter.nominate(other.pod, "")

    def _fail(
        self, pod: PodInfo, plugins: list[str], message: str, *, reason: str = "Unschedulable", nominated: str = ""
    ) -> None:
        last = self._waiting.attempts.get(pod.key)
        event = self._reporter.failed(pod.pod, message, last["event"] if last else "")
        self._waiting.attempts[pod.key] = FailedAttempt(
            time_ms=self.api.clock.now_ms, revision=self.api.store.revision, plugins=plugins, event=event
        )
        self._reporter.set_unscheduled(pod.pod, reason, message, nominated)
