"""Tar archives to trees and back, within a sandbox's limits."""

import bz2
import io
import lzma
import tarfile
import zlib

from playground.host.stops import LimitReached, format_size
from playground.host.tree import MAX_FILES, Entry, Tree, clean
from playground.limits import MIB, Limits

_LONGEST_PATH = 255


def pack(files: Tree) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for path, entry in files.items():
            member = tarfile.TarInfo(path.lstrip("/"))
            member.mode, member.uid, member.gid = entry.mode, entry.owner, entry.group
            if entry.file_type == "file":
                member.size = len(entry.content)
            else:
                member.type = tarfile.DIRTYPE if entry.file_type == "directory" else tarfile.SYMTYPE
                member.linkname = entry.content.decode(errors="replace")
            archive.addfile(member, io.BytesIO(entry.content) if member.size else None)
    return packed.getvalue()


def unpack(content: bytes, limits: Limits) -> Tree | None:
    """None unless it is a whole archive. No path leads out of the root. Raises `LimitReached`."""
    too_large = LimitReached(f"{format_size(limits.file_bytes)} from one archive")
    files: dict[str, Entry] = {}
    size = 0
    try:
        if len(content := _decompressed(content, limits.file_bytes + 1)) > limits.file_bytes:
            raise too_large
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:", errors="replace") as archive:
            for count, member in enumerate(archive, 1):
                # A sparse file is much larger than the room that it takes in the archive.
                if (size := size + abs(member.size)) > limits.file_bytes:
                    raise too_large
                if count > MAX_FILES:
                    raise LimitReached(f"{MAX_FILES} files in one archive")
                if len(member.name) > _LONGEST_PATH:
                    raise LimitReached(f"{_LONGEST_PATH} characters for a path in an archive")
                if member.islnk():
                    entry = files.get(clean(member.linkname))
                    size += len(entry.content) if entry else 0
                else:
                    entry = _entry_of(archive, member)
                if entry and (path := clean(member.name)):
                    files[path] = entry
    except (tarfile.TarError, OSError, EOFError, ValueError, RecursionError, zlib.error, lzma.LZMAError):
        return None
    return files or None


def _entry_of(archive: tarfile.TarFile, member: tarfile.TarInfo) -> Entry | None:
    mode, owners = member.mode & 0o7777, (member.uid % 2**32, member.gid % 2**32)
    if member.isdir():
        return Entry("directory", mode, b"", *owners)
    if member.issym():
        return Entry("symlink", 0o777, member.linkname.encode(), *owners)
    opened = archive.extractfile(member) if member.isfile() else None
    return Entry("file", mode, opened.read(), *owners) if opened else None


def _decompressed(content: bytes, most: int) -> bytes:
    if content.startswith(b"\x1f\x8b"):
        return zlib.decompressobj(31).decompress(content, most)
    if content.startswith(b"BZh"):
        return bz2.BZ2Decompressor().decompress(content, most)
    if content.startswith(b"\xfd7zXZ"):
        return lzma.LZMADecompressor(memlimit=128 * MIB).decompress(content, most)
    return content
