"""kubectl's state of `get -w` and `events -w`, which held the objects that it had last seen."""

from typing import Any


def migrate(job: dict[str, Any]) -> None:
    state = job["kubectl"]["state"]["command"]
    if "seen" in state:
        del state["seen"]
        state["resource_version"] = str(job["revision"])
