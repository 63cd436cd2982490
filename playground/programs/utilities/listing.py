"""`ls` and `stat`. Files keep no time, so all show the present one."""

import posixpath
import re
import stat
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cached_property
from math import ceil
from typing import NamedTuple
from zlib import crc32

from playground.host.accounts import Accounts
from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.tree import Entry
from playground.machinery.clock import SECOND_MS
from playground.programs.options import parse_options
from playground.programs.utilities.failures import complain, is_busybox, missing_operand

_BLOCK = 4096
_TYPES = {"file": stat.S_IFREG, "directory": stat.S_IFDIR, "symlink": stat.S_IFLNK}
_DEVICES = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"}
_LONG = {"all": "a", "almost-all": "A", "human-readable": "h", "recursive": "R", "reverse": "r", "directory": "d"}
_STATUS = (
    "  File: %N\n  Size: %-10s\tBlocks: %-10b IO Block: %-6o %F\nDevice: %Dh/%dd\tInode: %-11i Links: %h\n"
    "Access: (%04a/%10A)  Uid: (%5u/%8U)   Gid: (%5g/%8G)\nAccess: %x\nModify: %y\nChange: %z"
)


class _Item(NamedTuple):
    name: str
    path: str
    entry: Entry


class _Inspector:
    def __init__(self, call: ProgramCall) -> None:
        self.call, self.files = call, call.files
        self.now = datetime.fromtimestamp(call.now_ms // SECOND_MS, UTC)

    @cached_property
    def accounts(self) -> Accounts:
        return self.files.accounts()

    def mode(self, item: _Item) -> str:
        if self.files.absolute(item.path) in _DEVICES:
            return "crw-rw-rw-"
        return stat.filemode(_TYPES[item.entry.file_type] | item.entry.mode)

    def size(self, item: _Item) -> int:
        if item.entry.file_type == "file":
            return 0 if self.files.absolute(item.path) in _DEVICES else self.files.size(item.path)
        return _BLOCK if item.entry.file_type == "directory" else len(item.entry.content)

    def kib(self, item: _Item) -> int:
        return 0 if item.entry.file_type == "symlink" else ceil(self.size(item) / _BLOCK) * 4

    def links(self, item: _Item) -> int:
        if item.entry.file_type != "directory":
            return 1
        fs, real = self.files.fs, self.files.real_path(item.path)
        inside = (fs.known_status(f"{real}/{name}") for name in fs.names_in(real) if not real.endswith("bin"))
        return 2 + sum(entry.file_type == "directory" for entry in inside if entry)

    def inode(self, item: _Item) -> int:
        return crc32(self.files.real_path(item.path, follow=item.entry.file_type != "symlink").encode()) % 9_000_000


class _Listing(_Inspector):
    def __init__(self, call: ProgramCall) -> None:
        super().__init__(call)
        call.args = [arg for arg in call.args if not arg.startswith("--color")]
        self.options, operands = parse_options(call, "1aAdFhilLnprRSt", _LONG)
        self.operands, self.status = operands or ["."], 0
        self.is_long = bool({"l", "n"} & self.options.keys())

    def run(self) -> int:
        items = [item for path in self.operands if (item := self._item(path, path, is_operand=True))]
        folders = [it for it in items if it.entry.file_type == "directory" and "d" not in self.options]
        blocks = [self._rows(rest)] if (rest := [it for it in items if it not in folders]) else []
        for folder in self._sorted(folders):
            blocks += self._folder(folder.path, len(self.operands) > 1 or "R" in self.options)
        self.call.out("\n".join(blocks))
        return self.status

    def _item(self, name: str, path: str, *, is_operand: bool = False) -> _Item | None:
        is_opened = is_operand and not (self.is_long or "d" in self.options) and self.files.is_dir(path)
        try:
            return _Item(name, path, self.files.status(path, follow=is_opened or "L" in self.options))
        except OSError as error:
            self._fail(error, "cannot access '{}'", "{}")
            return None

    def _fail(self, error: OSError, gnu: str, busybox: str) -> None:
        complain(self.call, error, gnu, busybox)
        self.status = 1 if is_busybox(self.call) else 2

    def _folder(self, path: str, has_heading: bool) -> list[str]:
        try:
            names = self.files.list_dir(path)
        except OSError as error:
            self._fail(error, "cannot open directory '{}'", "can't open '{}'")
            return ["total 0\n"] * (self.is_long and is_busybox(self.call))
        if "a" in self.options:
            names += [".", ".."]
        elif "A" not in self.options:
            names = [name for name in names if not name.startswith(".")]
        items = [item for name in names if (item := self._item(name, posixpath.join(path, name)))]
        heading = f"{path}:\n" if has_heading else ""
        if self.is_long:
            total = sum(map(self.kib, items))
            short = f"{total}K" if is_busybox(self.call) and total else self._human(total * 1024)
            heading += f"total {short if 'h' in self.options else total}\n"
        blocks = [heading + self._rows(items)]
        for item in self._sorted(items) if "R" in self.options else ():
            if item.entry.file_type == "directory" and item.name not in (".", "..") and item.path.count("/") < 100:
                blocks += self._folder(item.path, True)
        return blocks

    def _sorted(self, items: Sequence[_Item]) -> list[_Item]:
        ordered = sorted(items, key=lambda item: item.name)
        if "S" in self.options:
            ordered.sort(key=self.size, reverse=True)
        elif "t" in self.options:
            ordered.sort(key=lambda it: -self.files.fs.modified(self.files.real_path(it.path, follow=False)))
        return ordered[:: -1 if "r" in self.options else 1]

    def _rows(self, items: Sequence[_Item]) -> str:
        items = self._sorted(items)
        starts = [f"{self.inode(item):7} " if "i" in self.options else "" for item in items]
        if not self.is_long:
            return "".join(f"{start}{self._name(item)}\n" for start, item in zip(starts, items, strict=True))
        cells = [self._cells(item) for item in items]
        widths = [4, 8, 8, 9] if is_busybox(self.call) else [max(map(len, it)) for it in zip(*cells, strict=True)]
        stamp = f"{self.now:%b} {self.now.day:2} {self.now:%H:%M}"
        return "".join(
            f"{start}{self.mode(item)} {links:>{widths[0]}} {owner:{widths[1]}} {group:{widths[2]}} "
            f"{size:>{widths[3]}} {stamp} {self._name(item)}\n"
            for start, item, (links, owner, group, size) in zip(starts, items, cells, strict=True)
        )

    def _cells(self, item: _Item) -> tuple[str, str, str, str]:
        entry, is_named, longest = item.entry, "n" not in self.options, 8 if is_busybox(self.call) else None
        owner = (is_named and (self.accounts.user_name(entry.owner) or "")[:longest]) or str(entry.owner)
        group = (is_named and (self.accounts.group_name(entry.group) or "")[:longest]) or str(entry.group)
        size = self.size(item)
        return str(self.links(item)), owner, group, self._human(size) if "h" in self.options else str(size)

    def _human(self, size: int) -> str:
        if size < 1024:
            return str(size)
        power = min((size.bit_length() - 1) // 10, 3)
        value, unit = size / 1024**power, "KMG"[power - 1]
        if is_busybox(self.call):
            return f"{value:.1f}{unit}"
        return f"{ceil(value * 10) / 10:.1f}{unit}" if value < 10 else f"{ceil(value)}{unit}"

    def _name(self, item: _Item) -> str:
        name, _, entry = item
        if entry.file_type == "symlink" and self.is_long:
            return f"{name} -> {self.files.read_link(item.path)}"
        if entry.file_type == "directory":
            return name + "/" * bool({"F", "p"} & self.options.keys())
        mark = "@" if entry.file_type == "symlink" else "*" if entry.mode & 0o111 else ""
        return name + mark if "F" in self.options else name


def ls(call: ProgramCall) -> int:
    return _Listing(call).run()


def show_status(call: ProgramCall) -> int:
    options, paths = parse_options(call, "Lc:", {"dereference": "L", "format=": "c", "printf=": "printf"})
    if not paths:
        raise missing_operand(call, "[-L] [-c FMT] FILE...")
    shape = options.get("c", _STATUS) + "\n"
    if "printf" in options:
        shape = options["printf"].replace(r"\n", "\n").replace(r"\t", "\t")
    inspector, status = _Inspector(call), 0
    for path in paths:
        try:
            item = _Item(path, path, call.files.status(path, follow="L" in options))
        except OSError as error:
            status = complain(call, error, "cannot statx '{}'", "can't stat '{}'")
        else:
            call.out(_filled(shape, _facts(inspector, item, is_quoted="c" in options)))
    return status


def _filled(shape: str, facts: dict[str, object]) -> str:
    def value(place: re.Match[str]) -> str:
        left, zero, width, letter = place.groups()
        if letter in "XYZ":
            raise ProgramError(f"%{letter} is not simulated here, as files keep no time")
        return f"{facts.get(letter, '?')!s:{zero or ' '}{'<' if left else '>'}{width}}"

    return re.sub(r"%(-?)(0?)(\d{0,3})(.)", value, shape)


def _facts(inspector: _Inspector, item: _Item, *, is_quoted: bool) -> dict[str, object]:
    (name, _, entry), size, accounts = item, inspector.size(item), inspector.accounts
    kind = {"file": "regular file" if size else "regular empty file", "symlink": "symbolic link"}
    names = [name, inspector.files.read_link(name)] if entry.file_type == "symlink" else [name]
    is_quoted = len(names) > 1 if is_busybox(inspector.call) else is_quoted
    return {
        "%": "%",
        "a": f"{entry.mode:o}",
        "A": inspector.mode(item),
        "b": inspector.kib(item) * 2,
        "B": 512,
        "d": 2049,
        "D": 801,
        "f": f"{_TYPES[entry.file_type] | entry.mode:x}",
        "F": kind.get(entry.file_type, "directory"),
        "g": entry.group,
        "G": accounts.group_name(entry.group) or "UNKNOWN",
        "h": inspector.links(item),
        "i": inspector.inode(item),
        "n": name,
        "N": " -> ".join(f"'{it}'" if is_quoted else it for it in names),
        "o": _BLOCK,
        "s": size,
        "u": entry.owner,
        "U": accounts.user_name(entry.owner) or "UNKNOWN",
        **dict.fromkeys("xyz", f"{inspector.now:%Y-%m-%d %H:%M:%S}.000000000 +0000"),
    }
