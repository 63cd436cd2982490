"""The cluster's `writes`, each a list of revision, time, actor, verb, kind, key, uid and cause."""

from typing import Any


def migrate(cluster: dict[str, Any]) -> None:
    """They are stored as they were."""
