"""When each autoscaler takes a turn."""

from collections.abc import Callable, Iterable

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.autoscaler.calculator import PodMeter
from playground.cluster.controllers.autoscaler.turn import COMPONENT, Turn
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.autoscalers import KIND
from playground.machinery.objects import key_of, namespace_of, split_key, uid_of

PERIOD_MS = 15 * SECOND_MS


class AutoscalerController(Controller):
    """Turns are a period apart, and those that could only repeat the last one are left out.

    By key, its memory has the `uid`, the times of the last turn and the next, and what `Behavior` keeps.
    """

    name = COMPONENT
    watches = ("*",)

    def __init__(self, api: InternalClient, new_meter: Callable[[], PodMeter | None]) -> None:
        super().__init__(api)
        self._new_meter = new_meter

    def resting(self) -> list[str]:
        """The keys of those without a timer."""
        return [key for key, memory in self.memory.items() if memory["due_ms"] is None]

    def keys(self, change: Change) -> Iterable[str]:
        if change.kind != KIND and not self.memory:
            return ()
        if change.kind == KIND and change.request.field_manager == self.name:
            return ()
        namespace = namespace_of(change.obj)
        near = [key for key in self.resting() if namespace in ("", split_key(key)[0])]
        return [key_of(change.obj), *near] if change.kind == KIND else near

    def reconcile(self, key: str) -> int | None:
        now_ms = self.api.clock.now_ms
        if not (autoscaler := self.api.find(KIND, *split_key(key))):
            self.memory.pop(key, None)
            return None
        if key not in self.memory or self.memory[key]["uid"] != uid_of(autoscaler):
            self.memory[key] = {"uid": uid_of(autoscaler), "last_ms": now_ms, "due_ms": None}
            self.memory[key] |= {"recommended": [], "changes": []}
        memory = self.memory[key]
        if memory["due_ms"] is None:
            skipped_ms = now_ms - (now_ms - memory["last_ms"]) % PERIOD_MS
            # The turns that were left out would have recommended the same.
            memory["recommended"] = [
                [replicas, skipped_ms if at_ms == memory["last_ms"] else at_ms]
                for replicas, at_ms in memory["recommended"]
            ]
            memory["due_ms"] = skipped_ms + PERIOD_MS
        elif memory["due_ms"] <= now_ms:
            goes_on = Turn(self.api, autoscaler, memory, self._new_meter()).take()
            memory["last_ms"], memory["due_ms"] = now_ms, now_ms + PERIOD_MS if goes_on else None
        due_ms: int | None = memory["due_ms"]
        return due_ms
