"""What held the terminal: an `editor`, a `repeat`, a `follow` or a pod's `shell`, with kubectl's state if it ran."""

import shlex
import zlib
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


def from_forward(forward: dict[str, Any], shell: dict[str, Any]) -> dict[str, Any]:
    """A port-forward was the only thing that ran in the background. It becomes a job that has printed all it will."""
    number, command = forward.pop("number"), forward.pop("command")
    name, *args = shlex.split(command)
    key, state = zlib.crc32(repr((name, args, "")).encode()), {"argv": args, "command": forward}
    printed = [["stdout", "\n"]]  # Stands for its first lines, which were shown.
    call = {"key": key, "printed": printed, "status": None, "ends_ms": None, "kubectl": state, "is_forward": True}
    return {
        "number": number, "pid": 4100 + number, "owner": "/1", "command": command, "command_id": "",
        "scripts": [{"text": command, "shell": shell, "at": 0, "items": {}}],
        "unfinished": {"started_ms": 0, "calls": [call], "shown": {"stdout": 1}, "files": {}},
        "wake_ms": None, "revision": None, "status": None, "waits": 0, "rolls": 0,
    }  # fmt: skip
