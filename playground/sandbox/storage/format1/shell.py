"""The one terminal: `shell`, `history`, `pending`, `job`, `job_kind`, `queued`, `rolls` and `forwards`.

It becomes the first of several.
"""

from typing import Any

from playground.sandbox.storage.format1 import jobs


def migrate(data: dict[str, Any]) -> dict[str, Any]:
    data["shell"] |= {"machine": "", "uid": 1000}
    forwards = [jobs.from_forward(forward, data["shell"]) for forward in data.pop("forwards", ())]
    data["background"] = {"jobs": forwards, "next_pid": forwards[-1]["pid"] + 1, "unshown": []} if forwards else None
    if data["job"]:
        data["job"] = jobs.migrate(data["job_kind"], data["job"])
    return {"": data | {"number": 1, "outer": []}}
