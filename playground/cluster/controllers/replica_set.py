"""The ReplicaSet controller: as many pods as `replicas` says."""

import heapq
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import repeat

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers import pods
from playground.cluster.controllers.backoff import Backoff, earliest
from playground.cluster.controllers.census import Census
from playground.cluster.controllers.ownership import Claims, controlled_by, disown, selects
from playground.machinery.clock import parse_timestamp
from playground.machinery.core.conditions import conditions_of, is_active
from playground.machinery.core.well_known import DELETION_COST
from playground.machinery.errors import StatusError
from playground.machinery.objects import (
    Json,
    annotations_of,
    condition_of,
    controller_uid,
    dig,
    has_condition,
    is_terminating,
    key_of,
    kind_id,
    labels_of,
    namespace_of,
    uid_of,
)

PHASE_RANKS = {"Unknown": 1, "Running": 2}


class ReplicaSetController(Controller):
    name = "replicaset-controller"
    watches = ("*",)
    kind = "ReplicaSet"

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._claims = Claims(api, self.kind, "Pod")
        self._backoff = Backoff(self)
        self._censuses: dict[str, Census] = {}

    def keys(self, change: Change) -> Iterator[str]:
        old, new = change.old, change.new
        if change.kind == "Pod":
            for uid in {controller_uid(pod) for pod in (old, new) if pod} & self._censuses.keys():
                self._censuses[uid].update(change)
            yield from self._claims.owners_to_wake(change)
        elif change.kind == self.kind:
            if old and (not new or _membership(old) != _membership(new)):
                self._censuses.pop(uid_of(old), None)
            yield key_of(change.obj)
        yield from self._backoff.keys_to_wake(change)

    def reconcile(self, key: str) -> int | None:
        replica_set = self.api.store.of_kind(self.kind).get(key)
        if not replica_set:
            return self._backoff.retry_at_ms(key, None)
        census = self._census(replica_set)
        error = None if is_terminating(replica_set) else self._manage(replica_set, census)
        available, now_ms = census.count("ready"), self.api.clock.now_ms
        next_available_ms = None
        if replica_set["spec"].get("minReadySeconds"):
            ready = census.pods("ready")
            available = sum(pods.is_available(pod, replica_set, now_ms) for pod in ready)
            next_available_ms = pods.next_available_ms(ready, replica_set, now_ms)
        status = {
            "replicas": census.count("active"),
            "fullyLabeledReplicas": census.count("fully labeled"),
            "readyReplicas": census.count("ready"),
            "availableReplicas": available,
            "observedGeneration": replica_set["metadata"]["generation"],
            "conditions": self._conditions(replica_set, error),
        }
        self.api.update_status(replica_set, status)
        return earliest(next_available_ms, self._backoff.retry_at_ms(key, error))

    def _census(self, replica_set: Json) -> Census:
        uid = uid_of(replica_set)
        if uid not in self._censuses:
            self._censuses[uid] = Census(partial(_traits, replica_set), controlled_by(self.api, replica_set, "Pod"))
        return self._censuses[uid]

    def _manage(self, replica_set: Json, census: Census) -> StatusError | None:
        self._claims.adopt(replica_set)
        for pod in census.pods("unselected"):
            disown(self.api, pod, uid_of(replica_set))
        had, wanted = census.count("active"), replica_set["spec"]["replicas"]
        with self.api.noting(had=str(had), wanted=str(wanted)):
            return self._resize(replica_set, census, wanted - had)

    def _resize(self, replica_set: Json, census: Census, missing: int) -> StatusError | None:
        if missing < 0:
            rank = partial(_deletion_rank, self._crowding(replica_set), self.api.clock.now_ms)
            pods.delete_pods(self.api, replica_set, heapq.nsmallest(-missing, census.pods("active"), rank), self.name)
        if missing > 0:
            return pods.create_pods(self.api, replica_set, repeat(replica_set["spec"]["template"], missing), self.name)
        return None

    def _crowding(self, replica_set: Json) -> Counter[str]:
        """By node, the pods of all the ReplicaSets that share this one's controller."""
        owner_uid = controller_uid(replica_set)
        return Counter(
            pod["spec"].get("nodeName", "")
            for sibling in self.api.store.dependents(owner_uid)
            if kind_id(sibling) == "ReplicaSet" and controller_uid(sibling) == owner_uid
            for pod in self._census(sibling).pods("active")
        )

    def _conditions(self, replica_set: Json, error: StatusError | None) -> list[Json]:
        others = [condition for condition in conditions_of(replica_set) if condition["type"] != "ReplicaFailure"]
        if not error:
            return others
        failure = condition_of(replica_set, "ReplicaFailure") or {
            "type": "ReplicaFailure",
            "status": "True",
            "reason": "FailedCreate",
            "message": error.message,
            "lastTransitionTime": self.api.clock.timestamp(),
        }
        return [*others, failure]


class ReplicationManager(ReplicaSetController):
    name = "replication-controller"
    kind = "ReplicationController"

    def keys(self, change: Change) -> Iterator[str]:
        """Most clusters have none, and then it follows no pod."""
        if change.kind == self.kind:
            self._claims = Claims(self.api, self.kind, "Pod")
        elif not self.api.store.of_kind(self.kind):
            return iter(())
        return super().keys(change)


def _membership(replica_set: Json) -> object:
    return replica_set["spec"]["selector"], labels_of(replica_set["spec"]["template"])


def _traits(replica_set: Json, pod: Json) -> Iterator[str]:
    is_own = controller_uid(pod) == uid_of(replica_set) and namespace_of(pod) == namespace_of(replica_set)
    if not is_own or not is_active(pod):
        return
    if not selects(replica_set, pod):
        yield "unselected"
        return
    yield "active"
    if labels_of(replica_set["spec"]["template"]).items() <= labels_of(pod).items():
        yield "fully labeled"
    if has_condition(pod, "Ready"):
        yield "ready"


def _deletion_rank(crowding: Counter[str], now_ms: int, pod: Json) -> tuple[int | str, ...]:
    """The lowest goes first."""

    def age_rank(since_ms: int) -> int:
        # Ages count only by their order of magnitude, in nanoseconds, which spreads deletions over similar pods.
        return (max(now_ms - since_ms, 0) * 10**6).bit_length()

    node_name, ready_since_ms = pod["spec"].get("nodeName", ""), pods.ready_since_ms(pod)
    restarts = (status.get("restartCount", 0) for status in dig(pod, "status", "containerStatuses", default=()))
    return (
        bool(node_name),
        PHASE_RANKS.get(dig(pod, "status", "phase"), 0),
        ready_since_ms is not None,
        _deletion_cost(pod),
        -crowding[node_name],
        age_rank(ready_since_ms or now_ms),
        -max(restarts, default=0),
        age_rank(parse_timestamp(pod["metadata"]["creationTimestamp"])),
        uid_of(pod),
    )


def _deletion_cost(pod: Json) -> int:
    try:
        return int(annotations_of(pod).get(DELETION_COST, 0))
    except ValueError:
        return 0
