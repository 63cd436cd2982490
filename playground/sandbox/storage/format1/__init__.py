"""The one migration: a part as version 0.1 stored it, turned into the data that today's code dumps.

It goes from plain data to plain data and imports no state class, so it stays right when those change. Whoever adds
to what a sandbox dumps extends the part's module here. Each part is migrated alone, since Undo pairs an old cluster
with a new shell. The data is freshly parsed, and may be changed in place.
"""

import json
import re
from typing import Any

from playground.sandbox.storage.format1 import cluster, events, files, shell


def migrate(name: str, data: Any, content: bytes) -> Any:
    data = _without_lone_surrogates(data)
    if name == "files":
        return files.migrate(data, content)
    return {"cluster": cluster, "events": events, "shell": shell}[name].migrate(data)


def _without_lone_surrogates(data: Any) -> Any:
    """Format 1 could hold them. Today they are refused or replaced on entry, and nothing else expects one."""
    text, count = re.subn("[\ud800-\udfff]", "\ufffd", json.dumps(data, ensure_ascii=False))
    return json.loads(text) if count else data
