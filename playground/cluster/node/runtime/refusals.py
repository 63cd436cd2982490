"""Why the kubelet does not create a container, and how it tells of that."""

from collections.abc import Callable

from playground.machinery.objects import Json, name_of, namespace_of, uid_of

RecordEvent = Callable[[str, str, str], None]
"""Takes the type, reason and message of an event about one container."""


class Refusal(Exception):
    """Its reason and message become those of the waiting container. A back-off says when it ends."""

    def __init__(self, reason: str, message: str, until_ms: int | None = None) -> None:
        super().__init__(message)
        self.reason, self.message, self.until_ms = reason, message, until_ms


def full_name(pod: Json) -> str:
    """As the kubelet's messages name a pod."""
    return f"{name_of(pod)}_{namespace_of(pod)}({uid_of(pod)})"
