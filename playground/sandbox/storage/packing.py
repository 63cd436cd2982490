"""A stored part: two bytes of format version, then compressed, a line of JSON and any raw content."""

import io
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import pydantic_core
from isal import isal_zlib

from playground.host.tree import Entry, Tree
from playground.machinery.objects import to_json
from playground.sandbox.storage import format1

FORMAT_VERSION = 2
_ZlibError: type[Exception] = isal_zlib.error  # type: ignore[assignment]  # Its stubs call it an instance.


class FormatError(ValueError):
    """A part is damaged, or was written by a newer version."""


class NewerFormat(FormatError):
    pass


def pack(data: Any, content: bytes = b"") -> bytes:
    return FORMAT_VERSION.to_bytes(2) + isal_zlib.compress(to_json(data) + b"\n" + content, level=1)


def unpack(name: str, part: bytes) -> tuple[Any, bytes]:
    if (version := int.from_bytes(part[:2])) > FORMAT_VERSION:
        raise NewerFormat(
            f"this sandbox was saved in format {version}, and this kube-playground reads up to {FORMAT_VERSION}"
        )
    try:
        body = isal_zlib.decompress(part[2:])
    except _ZlibError as error:
        raise FormatError(f"a part of this sandbox is damaged: {error}") from error
    line, _, content = body.partition(b"\n")
    try:
        # This parser shares equal strings, also among sandboxes, which saves memory.
        data = pydantic_core.from_json(line)
    except ValueError:  # It refuses very deep nesting, and the lone surrogates that format 1 could hold.
        data = json.loads(line)
    return format1.migrate(name, data, content) if version == 1 else (data, content)


def sizes_of(parts: Mapping[str, bytes]) -> dict[str, int]:
    """Uncompressed. A damaged part, which the shell's may be, counts for nothing."""
    sizes = {}
    for name, part in parts.items():
        with suppress(_ZlibError):
            sizes[name] = len(isal_zlib.decompress(part[2:]))
    return sizes


def pack_tree(tree: Tree) -> bytes:
    listing = [[path, entry.file_type, entry.mode, len(entry.content), entry.owner] for path, entry in tree.items()]
    return pack(listing, b"".join(entry.content for entry in tree.values()))


def unpack_tree(part: bytes) -> Tree:
    listing, content = unpack("files", part)
    reader = io.BytesIO(content)
    return {path: Entry(file_type, mode, reader.read(size), owner) for path, file_type, mode, size, owner in listing}
