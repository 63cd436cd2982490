"""What bashkit's `ls` lacks: `-r`, `--color` and the usual columns of `-l`."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial

from playground.host.call import ProgramCall
from playground.host.processes.call import TaskCall
from playground.machinery.clock import SECOND_MS
from playground.programs.terminal.context import TerminalCall
from playground.programs.utilities.built_in import run_built_in, run_built_in_for_task

_ROW = re.compile(r"([-dl][-rwxsStT]{9}) +(\S+) \d{4}-\d\d-\d\d \d\d:\d\d (.*)")
_LETTERS = re.compile(r"-\w+")
_BLOCK_KIB = 4
_UNITS = {"K": 2**10, "M": 2**20}


def ls(call: TerminalCall) -> int:
    return run_built_in(call, _built_in_words(call.args), partial(_mended, call, "learner"))


def busybox_ls(call: TaskCall) -> int:
    return run_built_in_for_task(call, _built_in_words(call.args), partial(_mended, call, "root"))


def _built_in_words(args: Sequence[str]) -> list[str]:
    kept = [arg.replace("r", "") if _LETTERS.fullmatch(arg) else arg for arg in args if not arg.startswith("--color")]
    return ["ls", *(arg for arg in kept if arg != "-")]


def _mended(call: ProgramCall, owner: str, listing: str) -> str:
    """Files keep no time, so all show the present one."""
    args, files = call.args, call.files
    letters = "".join(filter(_LETTERS.fullmatch, args))
    operands = [arg for arg in args if not arg.startswith("-")] or ["."]
    is_one_folder = "d" not in letters and len(operands) == 1 and files.is_dir(operands[0])
    now = datetime.fromtimestamp(call.now_ms // SECOND_MS, UTC)
    blocks = []
    for block in listing.split("\n\n"):
        lines = block.splitlines()
        heading = [line for line in lines[:1] if line.endswith(":") and files.is_dir(line[:-1])]
        lines, is_folder = lines[len(heading) :], is_one_folder or bool(heading)
        dots = [".", ".."] if is_folder and "a" in letters else []
        if "l" in letters:
            rows = [("drwxr-xr-x", "0", name) for name in dots]
            rows += [(found[1], found[2], found[3]) for found in map(_ROW.fullmatch, lines) if found]
            total, lines = _in_columns(rows, owner, now, is_human="h" in letters)
            heading += [total] if is_folder else []
        else:
            lines = dots + lines
        blocks.append("".join(f"{line}\n" for line in heading + lines[:: -1 if "r" in letters else 1]))
    return "\n".join(blocks)


def _in_columns(
    rows: Sequence[tuple[str, str, str]], owner: str, now: datetime, *, is_human: bool
) -> tuple[str, list[str]]:
    folder_size = "4.0K" if is_human else "4096"
    rows = [(mode, folder_size if mode[0] == "d" else size, name) for mode, size, name in rows]
    total = sum(_kib_on_disk(size) for mode, size, _ in rows if mode[0] != "l")
    width, stamp = max((len(size) for _, size, _ in rows), default=0), f"{now:%b} {now.day:2} {now:%H:%M}"
    return f"total {total}{'K' if total and is_human else ''}", [
        f"{mode} {2 if mode[0] == 'd' else 1} {owner} {owner} {size:>{width}} {stamp} {name}"
        for mode, size, name in rows
    ]


def _kib_on_disk(size: str) -> int:
    count = float(size.rstrip("KM")) * _UNITS.get(size[-1], 1)
    return int(-(-count // (_BLOCK_KIB * 1024))) * _BLOCK_KIB
