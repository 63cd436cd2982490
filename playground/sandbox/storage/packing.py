"""A stored part is a snapshot and the deltas after it, one behind the other.

Each of these saves is a header (the format's version, whether it is a delta, its size) and a compressed body:
a line of JSON, and the raw bytes that the JSON refers to.
"""

import struct
import zlib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

import zstandard

FORMAT_VERSION = 2
Parts = dict[str, bytes]
"""By name. Whole parts, or what one save adds to each."""

_HEADER = struct.Struct(">H?I")
_LEVEL = 3


class FormatError(ValueError):
    """A part is damaged, or was written by a newer version."""


class NewerFormat(FormatError):
    pass


def pack(body: bytes, *, is_delta: bool) -> bytes:
    compressed = zstandard.ZstdCompressor(_LEVEL, _dictionary(), write_checksum=True).compress(body)
    return _HEADER.pack(FORMAT_VERSION, is_delta, len(compressed)) + compressed


def version_of(part: bytes) -> int:
    if (version := int.from_bytes(part[:2])) > FORMAT_VERSION:
        raise NewerFormat(
            f"this sandbox was saved in format {version}, and this kube-playground reads up to {FORMAT_VERSION}"
        )
    return version


def is_delta(save: bytes) -> bool:
    return save.startswith(FORMAT_VERSION.to_bytes(2) + b"\x01")


def joined(parts: Mapping[str, bytes], changes: Mapping[str, bytes]) -> Parts:
    """The whole parts after a save."""
    return {**parts, **{name: parts[name] + save if is_delta(save) else save for name, save in changes.items()}}


def bodies(part: bytes) -> Iterator[bytes]:
    """Of the snapshot, and then of each delta."""
    offset = 0
    while offset < len(part) or not offset:
        header = part[offset : offset + _HEADER.size]
        if len(header) < _HEADER.size or version_of(header) != FORMAT_VERSION or is_delta(header) != bool(offset):
            raise FormatError("a part of this sandbox is damaged: it is no snapshot with its deltas")
        start = offset + _HEADER.size
        offset = start + _HEADER.unpack(header)[2]
        yield _decompressed(part[start:offset])


def body_in_format_1(part: bytes) -> bytes:
    try:
        return zlib.decompress(part[2:])
    except zlib.error as error:
        raise FormatError(f"a part of this sandbox is damaged: {error}") from error


def _decompressed(compressed: bytes) -> bytes:
    # As a stream, so that a damaged size is not believed.
    stream = zstandard.ZstdDecompressor(_dictionary()).decompressobj()
    try:
        body = stream.decompress(compressed)
    except zstandard.ZstdError as error:
        raise FormatError(f"a part of this sandbox is damaged: {error}") from error
    if not stream.eof:
        raise FormatError("a part of this sandbox is damaged: it is cut short")
    return body


@cache
def _dictionary() -> zstandard.ZstdCompressionDict:
    """A typical sandbox's text, which saves refer to and do not repeat. It is part of the format: never change it."""
    text = zstandard.decompress((files(__package__) / "dictionary-2.zst").read_bytes())
    dictionary = zstandard.ZstdCompressionDict(text, zstandard.DICT_TYPE_RAWCONTENT)
    dictionary.precompute_compress(_LEVEL)
    return dictionary
