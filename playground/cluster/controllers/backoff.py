"""Retrying a key whose work failed."""

from dataclasses import dataclass

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.clock import SECOND_MS
from playground.machinery.errors import StatusError

FIRST_DELAY_MS = 5
LONGEST_DELAY_MS = 1000 * SECOND_MS


@dataclass
class Backoff:
    """A controller's failing keys. The delay doubles, but a key that a limit stopped is woken once there is room."""

    controller: Controller

    def retry_at_ms(self, key: str, error: StatusError | None) -> int | None:
        """Note how an attempt ended, and return when to make the next."""
        failing = self.controller.memory.setdefault("failing", {})
        earlier = failing.pop(key, None)
        if not error:
            if not failing:
                del self.controller.memory["failing"]
            return None
        delay_ms: int = min(2 * earlier["delay_ms"], LONGEST_DELAY_MS) if earlier else FIRST_DELAY_MS
        failing[key] = {"delay_ms": delay_ms, "needs_room": "exceeded quota" in error.message}
        return self.controller.api.clock.now_ms + delay_ms

    def keys_to_wake(self, change: Change) -> list[str]:
        if change.new and change.kind != "ResourceQuota":
            return []
        failing = self.controller.memory.get("failing", {})
        return sorted(key for key, failure in failing.items() if failure["needs_room"])


def earliest(*times_ms: int | None) -> int | None:
    return min((time_ms for time_ms in times_ms if time_ms is not None), default=None)
