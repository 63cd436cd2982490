"""What etcd's database file holds here: a snapshot, or a note that its content is the running cluster."""

import hashlib
import json
import zlib
from typing import NamedTuple

from playground.machinery.objects import Json

DATABASE = "member/snap/db"
WAL = "member/wal/0000000000000000-0000000000000000.wal"
USUAL_FOLDER = "/var/lib/etcd"
IN_USE = b"\xed\xda\x0c\xed in use at "
"""The folder in which it was opened follows."""
_SNAPSHOT = b"\xed\xda\x0c\xed snapshot\0"
_LARGEST_BYTES = 2**26
_CHECK_BYTES = 32


class Snapshot(NamedTuple):
    revision: int
    keys: int
    size: int
    """Of a real database with this content."""
    content: Json
    """As the cluster dumps it."""


def pack(snapshot: Snapshot) -> bytes:
    body = _SNAPSHOT + zlib.compress(json.dumps(snapshot, separators=(",", ":")).encode())
    return body + hashlib.sha256(body).digest()


def is_damaged(content: bytes) -> bool:
    return content.startswith(_SNAPSHOT) and hashlib.sha256(content[:-_CHECK_BYTES]).digest() != content[-_CHECK_BYTES:]


def unpack(content: bytes) -> Snapshot | None:
    if not content.startswith(_SNAPSHOT) or is_damaged(content):
        return None
    try:
        found = Snapshot(*json.loads(zlib.decompressobj().decompress(content[len(_SNAPSHOT) :], _LARGEST_BYTES)))
    except (ValueError, TypeError, RecursionError, zlib.error):
        return None
    return found if list(map(type, found)) == [int, int, int, dict] else None


def in_use_at(folder: str) -> bytes:
    return IN_USE + folder.encode()


def member_id(peer_url: str) -> int:
    return int.from_bytes(hashlib.sha1(f"{peer_url}etcd-cluster".encode()).digest()[:8]) | 1 << 60
