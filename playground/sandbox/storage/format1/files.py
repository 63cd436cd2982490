"""The files: a list of path, type, mode and size, and their contents joined in that order."""

from typing import Any


def migrate(listing: list[list[Any]], content: bytes) -> tuple[Any, bytes]:
    return listing, content
