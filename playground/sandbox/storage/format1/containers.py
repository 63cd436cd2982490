"""The state of containers and volumes, which was the `runtime` of the kubelet's memory."""

from typing import Any


def migrate(cluster: dict[str, Any]) -> None:
    """It is stored as it was."""
