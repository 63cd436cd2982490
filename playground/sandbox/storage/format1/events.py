"""The Events, as a list of objects, oldest first."""

from typing import Any


def migrate(events: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return events
