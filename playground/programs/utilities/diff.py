"""`diff`, with the search that `kubectl diff` uses."""

import posixpath
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import zip_longest

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.raw import as_text
from playground.machinery.clock import SECOND_MS
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.writing.unified_diff import CONTEXT, changed_lines, hunks
from playground.programs.options import parse_options
from playground.programs.utilities.operands import parse_size, read_operand

_LONG = {
    "unified": "u", "brief": "q", "recursive": "r", "new-file": "N", "side-by-side": "y", "width=": "W",
    "suppress-common-lines": "suppress", "ignore-all-space": "w", "ignore-space-change": "b", "ignore-case": "i",
    "report-identical-files": "s", "text": "a",
}  # fmt: skip
_NO_NEWLINE = "\n\\ No newline at end of file\n"
_TAB = 8
_Change = tuple[range, range]


def diff(call: ProgramCall) -> int:
    flags = [arg for arg in call.args if arg.startswith("-") and arg != "-"]
    call.args = [arg for arg in call.args if not arg.startswith("--color")]
    try:
        options, paths = parse_options(call, "uU:qrNyW:wbisa", _LONG)
        if call.host.dialect == "busybox":
            options["u"] = ""
        if len(paths) != 2:
            problem = (
                f"extra operand '{paths[2]}'" if paths[2:] else f"missing operand after '{(call.args or ['diff'])[-1]}'"
            )
            raise ProgramError(f"{problem}\ndiff: Try 'diff --help' for more information.")
        old, new = paths
        if call.files.is_dir(old) and call.files.is_dir(new):
            return _folders(call, options, old, new, " ".join(["diff", *flags]))
        old = posixpath.join(old, posixpath.basename(new)) if call.files.is_dir(old) else old
        new = posixpath.join(new, posixpath.basename(old)) if call.files.is_dir(new) else new
        return _files(call, options, old, new, "")
    except OSError as error:
        raise ProgramError(f"{error.filename}: {error.strerror}", 2) from None
    except (ProgramError, KubectlError) as error:
        raise ProgramError(str(error), 2) from None


def _folders(call: ProgramCall, options: dict[str, str], old: str, new: str, command: str) -> int:
    files, status = call.files, 0
    left, right = (files.list_dir(it) if files.is_dir(it) else [] for it in (old, new))
    for name in sorted({*left, *right}):
        pair = posixpath.join(old, name), posixpath.join(new, name)
        if (name in left) != (name in right) and "N" not in options:
            call.out(f"Only in {old if name in left else new}: {name}\n")
            status = 1
        elif not any(map(files.is_dir, pair)):
            status |= _files(call, options, *pair, f"{command} {pair[0]} {pair[1]}\n")
        elif "r" in options:
            status |= _folders(call, options, *pair, command)
        else:
            call.out(f"Common subdirectories: {pair[0]} and {pair[1]}\n")
    return status


def _files(call: ProgramCall, options: dict[str, str], old_path: str, new_path: str, heading: str) -> int:
    old, new = (
        re.findall(r".*\n|.+", as_text(read_operand(call, it)))
        if it == "-" or call.files.exists(it) or "N" not in options
        else []
        for it in (old_path, new_path)
    )
    keys = [_key(line, options) for line in old], [_key(line, options) for line in new]
    if keys[0] == keys[1] and "y" not in options:
        call.out(f"Files {old_path} and {new_path} are identical\n" * ("s" in options))
        return 0
    if "q" in options or ("a" not in options and any("\0" in line for line in old + new)):
        call.out(f"{'Files' if 'q' in options else 'Binary files'} {old_path} and {new_path} differ\n")
        return 1
    removed, added = changed_lines(*keys)
    changes = list(_changes(len(old), len(new), removed, added))
    if "y" in options:
        lines = _side_by_side(old, new, changes, options)
    elif "u" in options or "U" in options:
        stamp = f"\t{datetime.fromtimestamp(call.now_ms // SECOND_MS, UTC):%F %T}.000000000 +0000"
        heading, stamp = ("", "") if call.host.dialect == "busybox" else (heading, stamp)
        heading += f"--- {old_path}{stamp}\n+++ {new_path}{stamp}\n"
        context = parse_size(options["U"]) if "U" in options else CONTEXT
        lines = hunks(old, new, (removed, added), context or 0)
    else:
        lines = _normal(old, new, changes)
    call.out(heading + "".join(line if line.endswith("\n") else line + _NO_NEWLINE for line in lines))
    return int(bool(changes))


def _key(line: str, options: dict[str, str]) -> str:
    if "w" in options or "b" in options:
        line = re.sub(r"\s+", "" if "w" in options else " ", line.rstrip())
    return line.lower() if "i" in options else line


def _changes(old_count: int, new_count: int, removed: set[int], added: set[int]) -> Iterator[_Change]:
    x = y = 0
    while x < old_count or y < new_count:
        start = x, y
        while x in removed:
            x += 1
        while y in added:
            y += 1
        if (x, y) != start:
            yield range(start[0], x), range(start[1], y)
        x, y = x + 1, y + 1


def _normal(old: list[str], new: list[str], changes: list[_Change]) -> Iterator[str]:
    for gone, come in changes:
        first, second = (f"{it.start + 1},{it.stop}" if len(it) > 1 else str(it.stop) for it in (gone, come))
        yield f"{first}{'c' if gone and come else 'd' if gone else 'a'}{second}\n"
        yield from (f"< {old[at]}" for at in gone)
        yield from ["---\n"] * bool(gone and come)
        yield from (f"> {new[at]}" for at in come)


def _side_by_side(old: list[str], new: list[str], changes: list[_Change], options: dict[str, str]) -> Iterator[str]:
    width = min(parse_size(options.get("W", "")) or 130, 1000)
    offset = (width + _TAB + 3) // (2 * _TAB) * _TAB
    half = max(0, min(offset - 3, width - offset))

    def padded(text: str, column: int) -> str:
        """With tabs as far as they reach."""
        tabs = column // _TAB - len(text) // _TAB
        return text + ("\t" * tabs + " " * (column % _TAB) if tabs else " " * (column - len(text)))

    def row(left: str | None, right: str | None, mark: str) -> str:
        text, other = ((side or "").removesuffix("\n").expandtabs()[:half] for side in (left, right))
        text = padded(text, (half + offset - 1) // 2) + mark if mark else text
        return f"{text}{padded(text.expandtabs(), offset)[len(text.expandtabs()) :] + other if other else ''}\n"

    x = y = 0
    for gone, come in [*changes, (range(len(old), len(old)), range(len(new), len(new)))]:
        if "suppress" not in options:
            yield from (row(*pair, "") for pair in zip(old[x : gone.start], new[y : come.start], strict=True))
        for left, right in zip_longest(old[gone.start : gone.stop], new[come.start : come.stop]):
            yield row(left, right, "|" if left and right else "<" if left else ">")
        x, y = gone.stop, come.stop
