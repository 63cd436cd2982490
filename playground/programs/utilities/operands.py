"""The files that a filter reads, as bytes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from playground.host.call import ProgramCall
from playground.host.filler import LARGEST_STORED, filler, spelled_out
from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.host.stops import LimitReached, format_size
from playground.programs.utilities.for_the_shell import random_bytes

ENDLESS = ("/dev/zero", "/dev/urandom", "/dev/random")
_UNITS = {"": 1, "c": 1, "b": 512, "kB": 10**3, "KB": 10**3, "MB": 10**6, "GB": 10**9}
_UNITS |= {unit: 1024**power for power, it in enumerate("KMG", 1) for unit in (it, it.lower(), f"{it}iB")}


def read_operand(call: ProgramCall, path: str, most: int | None = None, *, as_stored: bool = False) -> bytes:
    """`most` is how much is wanted of a device that never ends. `as_stored` leaves the marks of `host.filler` in."""
    if path in ENDLESS:
        if most is None:
            raise ProgramError(f"reading all of {path} is not simulated here")
        _require_room(call, most, path)
        return bytes(most) if path == "/dev/zero" else random_bytes(call, most)
    content = call.stdin_bytes if path in ("-", "/dev/stdin") else call.files.read(path)
    return content if as_stored else spelled_out(content, call.host.limits.file_bytes)


def from_device(call: ProgramCall, path: str, size: int, *, may_mark: bool = False) -> bytes:
    """Megabytes come as a mark in a container, unless they are few and a pipe may lead to a tool that reads them."""
    if isinstance(call, TaskCall):
        may_mark |= size > call.host.limits.file_bytes or "|" not in call.task.script
    if size > LARGEST_STORED and may_mark:
        return filler(min(size, 2**62), 0 if path == "/dev/zero" else 1 + call.roll() % 2**31)
    return read_operand(call, path, size)


def _require_room(call: ProgramCall, size: int, path: str) -> None:
    if size <= (limit := call.host.limits.file_bytes):
        return
    if isinstance(call, TaskCall):
        raise ProgramError(f"reading more than {format_size(limit)} from {path} is not simulated here")
    raise LimitReached(f"{format_size(limit)} from {path}")


@dataclass
class Operands:
    """Those that cannot be read are reported and skipped."""

    call: ProgramCall
    paths: Sequence[str]
    complaint: str = "{path}: {reason}"
    most: int | None = None
    status: int = 0
    as_stored: bool = False

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        for path in self.paths or ["-"]:
            try:
                yield path, read_operand(self.call, path, self.most, as_stored=self.as_stored)
            except OSError as error:
                self.call.err(f"{self.call.name}: {self.complaint.format(path=path, reason=error.strerror)}\n")
                self.status = 1


def parse_size(text: str) -> int | None:
    """As in `10`, `4K` or `1MB`."""
    found = re.fullmatch(r"([0-9]{1,18})([A-Za-z]*)", text)
    return int(found[1]) * _UNITS[found[2]] if found and found[2] in _UNITS else None
