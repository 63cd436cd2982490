"""What held the terminal: an `editor`, a `repeat`, a `follow` or a pod's `shell`, with kubectl's state if it ran."""

from typing import Any

from playground.sandbox.storage.format1 import containers


def migrate(kind: str, job: dict[str, Any]) -> dict[str, Any]:
    if kind == "editor":
        return job | {"id": "", "start_at": "", "has_saved": False, "saved_as": ""}
    if kind == "follow":
        state = job["kubectl"]["state"]["command"]
        job["is_wait"] = False
        job["is_forward"] = "ports" in state
        # A watch held the objects that it had seen at its last look.
        if state.pop("seen", None) is not None:
            state["resource_version"] = str(job["revision"])
    if job.get("kubectl") and "process" in (command := job["kubectl"]["state"]["command"]):
        command["process"] = containers.migrate_process(command["process"])
    return job
