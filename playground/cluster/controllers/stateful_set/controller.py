"""Numbered pods: started in order, stopped and replaced in reverse, each waiting for the one before."""

from collections import Counter
from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff, earliest
from playground.cluster.controllers.ownership import Claims, controlled_by, disown
from playground.cluster.controllers.pods import is_closing
from playground.cluster.controllers.stateful_set import revisions
from playground.cluster.controllers.stateful_set.members import (
    COMPONENT,
    Member,
    PodControl,
    member,
    ordinal_of,
    wanted_ordinals,
)
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import StatusError
from playground.machinery.objects import (
    Json,
    controller_uid,
    dig,
    is_terminating,
    key_of,
    name_of,
    namespace_of,
    uid_of,
)

Roster = dict[int, Member]


class StatefulSetController(Controller):
    name = COMPONENT
    watches = ("*",)

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._pods = Claims(api, "StatefulSet", "Pod")
        self._revisions = Claims(api, "StatefulSet", "ControllerRevision")
        self._backoff = Backoff(self)
        self._rosters: dict[str, tuple[Json, Roster]] = {}
        """By the StatefulSet's UID. They follow each write."""

    def keys(self, change: Change) -> Iterator[str]:
        old, new = change.old, change.new
        if change.kind == "Pod":
            for uid in {controller_uid(pod) for pod in (old, new) if pod} & self._rosters.keys():
                _note(*self._rosters[uid], change.obj, is_own=new is not None and controller_uid(new) == uid)
            yield from self._pods.owners_to_wake(change)
        elif change.kind == "ControllerRevision":
            yield from self._revisions.owners_to_wake(change)
        elif change.kind == "StatefulSet":
            if not new:
                self._rosters.pop(uid_of(change.obj), None)
            yield key_of(change.obj)
        if change.kind in ("Pod", "PersistentVolumeClaim") and not new:
            # What went may have held a name that a StatefulSet needs.
            yield from sorted(self.memory.get("failing", ()))
        yield from self._backoff.keys_to_wake(change)

    def reconcile(self, key: str) -> int | None:
        stateful_set = self.api.store.of_kind("StatefulSet").get(key)
        if not stateful_set or is_terminating(stateful_set) or is_closing(self.api, namespace_of(stateful_set)):
            return self._backoff.retry_at_ms(key, None)
        sync = Sync(self.api, stateful_set, self._roster(stateful_set))
        try:
            sync.run(self._revisions.claim(stateful_set))
        except StatusError as error:
            return self._backoff.retry_at_ms(key, error)
        return earliest(sync.next_available_ms(), self._backoff.retry_at_ms(key, None))

    def _roster(self, stateful_set: Json) -> Roster:
        uid = uid_of(stateful_set)
        if uid not in self._rosters:
            self._rosters[uid] = stateful_set, {}
            for pod in controlled_by(self.api, stateful_set, "Pod"):
                _note(*self._rosters[uid], pod, is_own=True)
        self._pods.adopt(stateful_set, lambda pod: ordinal_of(stateful_set, pod) is not None)
        roster = self._rosters[uid][1]
        for pod in sorted((each.pod for each in roster.values() if not each.is_selected), key=name_of):
            disown(self.api, pod, uid)
        return roster


class Sync:
    def __init__(self, api: InternalClient, stateful_set: Json, roster: Roster) -> None:
        self._api, self._set, self._spec, self._roster = api, stateful_set, stateful_set["spec"], roster
        self._control = PodControl(api, stateful_set)
        self._wanted = wanted_ordinals(stateful_set)
        self._is_ordered = self._spec["podManagementPolicy"] == "OrderedReady"
        self._warm_up_ms: int = self._spec.get("minReadySeconds", 0) * SECOND_MS
        self._available_if_ready_by_ms = api.clock.now_ms - self._warm_up_ms

    def run(self, history: list[Json]) -> None:
        latest = revisions.latest_revision(self._api, self._set, history)
        current = next(
            (each for each in history if name_of(each) == self._set["status"].get("currentRevision")), latest
        )
        try:
            if self._set["status"].get("observedGeneration") != self._set["metadata"]["generation"]:
                for ordinal, each in sorted(self._roster.items()):
                    self._control.apply_retention(each.pod, ordinal)
            if self._fill(current, latest) and self._shrink():
                self._roll(name_of(latest))
        finally:
            self._api.update_status(self._set, self._status(name_of(current), name_of(latest)))
        live = {name_of(current), name_of(latest), *(each.revision for each in self._roster.values())}
        revisions.prune(self._api, history, live, self._spec["revisionHistoryLimit"])

    def next_available_ms(self) -> int | None:
        if not self._warm_up_ms:
            return None
        waiting = (each.ready_since_ms for each in self._roster.values() if not self._is_available(each))
        since_ms = earliest(*waiting)
        return since_ms and since_ms + self._warm_up_ms

    def _is_available(self, each: Member) -> bool:
        return each.ready_since_ms is not None and each.ready_since_ms <= self._available_if_ready_by_ms

    def _is_healthy(self, each: Member) -> bool:
        return self._is_available(each) and not each.is_terminating

    def _fill(self, current: Json, latest: Json) -> bool:
        """Make the pods that are missing. Returns whether the work may go on."""
        for ordinal in self._wanted:
            if (each := self._roster.get(ordinal)) is None:
                self._control.create(ordinal, current if self._is_held_back(ordinal) else latest)
            elif each.has_ended:
                if not each.is_terminating:
                    self._control.delete(each.pod)
                return False
            elif self._is_healthy(each):
                if each.needs_mending:
                    self._control.mend(each.pod, ordinal)
                continue
            elif each.pod["status"].get("phase") == "Pending":
                self._control.create_claims(name_of(each.pod))
            if self._is_ordered:
                return False
        return True

    def _is_held_back(self, ordinal: int) -> bool:
        """Whether a pod made now is of the revision before the one being rolled out."""
        strategy = self._spec["updateStrategy"]
        held = dig(strategy, "rollingUpdate", "partition", default=self._set["status"].get("currentReplicas", 0))
        return bool(strategy["type"] == "RollingUpdate" and ordinal - self._wanted.start < held)

    def _shrink(self) -> bool:
        condemned = sorted((ordinal for ordinal in self._roster if ordinal not in self._wanted), reverse=True)
        unhealthy = [ordinal for ordinal in condemned if not self._is_healthy(self._roster[ordinal])]
        for ordinal in condemned:
            each = self._roster[ordinal]
            must_wait = self._is_ordered and not self._is_healthy(each) and ordinal != unhealthy[-1]
            if not each.is_terminating and not must_wait:
                self._control.delete(each.pod)
            if self._is_ordered:
                return False
        return True

    def _roll(self, latest: str) -> None:
        strategy = self._spec["updateStrategy"]
        if strategy["type"] == "OnDelete":
            return
        for ordinal in reversed(self._wanted[dig(strategy, "rollingUpdate", "partition", default=0) :]):
            each = self._roster[ordinal]
            if each.revision != latest and not each.is_terminating:
                self._control.delete(each.pod)
                return
            if not self._is_healthy(each):
                return

    def _status(self, current: str, latest: str) -> Json:
        members = self._roster.values()
        by_revision = Counter(each.revision for each in members if not each.is_terminating)
        ready_since = [each.ready_since_ms for each in members if each.ready_since_ms is not None]
        is_rolling = self._spec["updateStrategy"]["type"] == "RollingUpdate"
        if is_rolling and min(by_revision[latest], len(ready_since)) >= self._spec["replicas"]:
            current = latest
        return {
            "observedGeneration": self._set["metadata"]["generation"],
            "replicas": len(members),
            "readyReplicas": len(ready_since),
            "availableReplicas": sum(since_ms <= self._available_if_ready_by_ms for since_ms in ready_since),
            "currentReplicas": by_revision[current],
            "updatedReplicas": by_revision[latest],
            "currentRevision": current,
            "updateRevision": latest,
            "collisionCount": 0,
        }


def _note(stateful_set: Json, roster: Roster, pod: Json, *, is_own: bool) -> None:
    ordinal = ordinal_of(stateful_set, pod)
    if ordinal is None or namespace_of(pod) != namespace_of(stateful_set):
        return
    if is_own:
        roster[ordinal] = member(stateful_set, pod)
    else:
        roster.pop(ordinal, None)
