"""Many megabytes from /dev/zero or /dev/urandom, which are kept as a short mark that says how many.

A mark travels through pipes and files like any other bytes, so copying, joining and appending need not know of it.
"""

import random
import re

from playground.host.program import ProgramError
from playground.host.stops import format_size
from playground.host.tree import Changes

LARGEST_STORED = 2**20
"""Up to this size, the bytes themselves are written."""
_START = "\uef00".encode()
_MARK = re.compile(_START + rb"([0-9]{1,19}):([0-9]{1,12})" + "\uef01".encode())


def filler(size: int, seed: int = 0) -> bytes:
    """Zeros, unless there is a seed."""
    return f"\uef00{size}:{seed}\uef01".encode()


def has_filler(content: bytes) -> bool:
    return _START in content


def unreadable(reader: str) -> str:
    """What a program says that would take a mark for the bytes."""
    return f"giving {reader} a generated file of more than {format_size(LARGEST_STORED)} is not simulated here"


def length_of(content: bytes) -> int:
    return len(content) + sum(int(mark[1]) - len(mark[0]) for mark in _MARK.finditer(content))


def space_taken(files: Changes) -> int:
    return sum(length_of(entry.content) for entry in files.values() if entry)


def spelled_out(content: bytes, most: int) -> bytes:
    if not has_filler(content):
        return content
    if length_of(content) > most:
        raise ProgramError(f"reading more than {format_size(most)} is not simulated here")
    return _MARK.sub(
        lambda it: random.Random(it[2]).randbytes(int(it[1])) if int(it[2]) else bytes(int(it[1])), content
    )
