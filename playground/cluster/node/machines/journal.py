"""A machine's journal, and the lines that Kubernetes' programs log.

A stored line of klog's is short, as in `E run.go:72] …`, and gets its time and process when it is shown.
A line of systemd's own begins with `SYSTEMD`.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from playground.cluster.node.machines.machine import BOOT_PIDS, Machine
from playground.cluster.node.machines.state import JournalEntry

SYSTEMD = "systemd: "
ENTRIES_KEPT = 60
REPEATS_SHOWN = 30
LINE_CHARACTERS = 2000
PIDS_PER_ATTEMPT = 14
_KLOG = re.compile(r"([IWEF]) (\w+\.go:\d+\] )")


class JournalLine(NamedTuple):
    time_ms: int
    unit: str
    program: str
    pid: int
    text: str


def klog(line: str, time_ms: int, pid: int = 1) -> str:
    moment = datetime.fromtimestamp(time_ms / 1000, UTC)
    return f"{line[0]}{moment:%m%d %H:%M:%S.%f} {pid:7} {line[2:]}" if _KLOG.match(line) else line


def without_level(line: str) -> str:
    """A line as it is kept, without the marks that say how the journal prints it."""
    return line[2:] if _KLOG.match(line) else line.removeprefix(SYSTEMD)


def write(machine: Machine, unit: str, lines: Sequence[str], pid: int = 0) -> None:
    _add(machine, JournalEntry(machine.now_ms, unit, _cut(lines), pid))


def keep_writing(machine: Machine, unit: str, topic: str, lines: Sequence[str], period_ms: int = 0) -> None:
    """Repeat the lines from now on, in the place of the topic's earlier ones. Without lines, only end those."""
    lines = _cut(lines)
    for entry in machine.state.journal:
        if (entry.unit, entry.topic, entry.until_ms) == (unit, topic, None):
            if entry.lines == lines:
                return
            entry.until_ms = machine.now_ms
    if lines:
        _add(machine, JournalEntry(machine.now_ms, unit, lines, machine.unit(unit).pid, topic, period_ms))


def fall_silent(machine: Machine, unit: str) -> None:
    for entry in machine.state.journal:
        if entry.unit == unit and entry.topic and entry.until_ms is None:
            entry.until_ms = machine.now_ms


def lines_of(machine: Machine, at_boot: dict[str, list[str]]) -> list[JournalLine]:
    """Oldest first. `at_boot` has each unit's lines from its first start, which are not stored."""
    state = machine.state
    first = [JournalEntry(state.booted_ms, unit, lines, BOOT_PIDS[unit]) for unit, lines in at_boot.items()]
    lines = (line for entry in (*first, *state.journal) for line in _shown(entry, machine.now_ms))
    return sorted(lines, key=lambda line: line.time_ms)


def _shown(entry: JournalEntry, now_ms: int) -> Iterator[JournalLine]:
    last_ms = now_ms if entry.until_ms is None else entry.until_ms - 1
    turns = max(last_ms - entry.time_ms, 0) // entry.period_ms + 1 if entry.period_ms else 1
    for turn in range(max(turns - REPEATS_SHOWN, 0), turns):
        time_ms = entry.time_ms + turn * entry.period_ms
        pid = entry.pid + turn * PIDS_PER_ATTEMPT * (entry.topic == "restart")
        for line in entry.lines:
            if not line.startswith(SYSTEMD):
                yield JournalLine(time_ms, entry.unit, entry.unit, pid, klog(line, time_ms, pid))
            elif turn or "{counter}" not in line:
                text = line.removeprefix(SYSTEMD).replace("{counter}", str(turn))
                yield JournalLine(time_ms, entry.unit, "systemd", 1, text)


def _cut(lines: Sequence[str]) -> list[str]:
    return [line[:LINE_CHARACTERS] for line in lines[:REPEATS_SHOWN]]


def _add(machine: Machine, entry: JournalEntry) -> None:
    journal = machine.state.journal
    journal.append(entry)
    if len(journal) > ENTRIES_KEPT:
        journal.remove(next(old for old in journal if not old.topic or old.until_ms is not None))
