"""The Events, as a list of objects, oldest first."""

from typing import Any

from playground.sandbox.storage.format1.objects import by_key


def migrate(events: list[dict[str, Any]]) -> dict[str, Any]:
    return by_key(events)
