"""The files: a list of path, type, mode and size, and their contents joined in that order."""

import io
from typing import Any

_LEARNER = 1000
"""The owner and the group of them all."""


def migrate(listing: list[list[Any]], content: bytes) -> dict[str, tuple[Any, ...]]:
    read = io.BytesIO(content).read
    return {path: (file_type, mode, read(size), _LEARNER, _LEARNER) for path, file_type, mode, size in listing}
