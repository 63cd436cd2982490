"""The files: a list of path, type, mode and size, and their contents joined in that order."""

from typing import Any

_LEARNER = 1000
"""The owner of them all."""


def migrate(listing: list[list[Any]], content: bytes) -> tuple[Any, bytes]:
    return [[*row, _LEARNER] for row in listing], content
