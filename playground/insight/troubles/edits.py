"""Where a machine's files differ from those that were installed."""

import re
from collections.abc import Iterator
from difflib import unified_diff
from typing import NamedTuple

from playground.cluster.node.machines.machine import Machine
from playground.host.tree import Entry, content_of
from playground.insight.troubles.trouble import Trouble
from playground.insight.wording import say
from playground.messages import N_, Message

CHANGED = N_("`%(path)s` is not as installed, at line %(line)s:")
MISSING = N_("`%(path)s` was installed, and is gone.")
REPLACED = N_("`%(path)s` is not the file that was installed.")
EDITS_SHOWN = 4
LINES_SHOWN = 6
LONGEST_LINE = 160
LARGEST_COMPARED = 32 * 1024
_WORD = re.compile(r"[\w./:-]{4,}")


class Edit(NamedTuple):
    summary: Message
    lines: tuple[str, ...] = ()
    """As in a diff: `-` for what was installed, and `+` for what is there now."""


def edits_behind(machine: Machine, trouble: Trouble) -> list[Edit]:
    """Those in the files that the failing part reads. If its error repeats a word of some edits, only those."""
    standard, evidence = machine.standard_files, "\n".join([trouble.report, *trouble.log])
    edits = [
        edit
        for path, entry in sorted(machine.disk.changes.items())
        if path.startswith(trouble.files)
        for edit in _edits_of(path, standard.get(path), entry)
    ]
    return ([edit for edit in edits if any(word in evidence for word in _new_words(edit))] or edits)[:EDITS_SHOWN]


def _edits_of(path: str, installed: Entry | None, entry: Entry | None) -> Iterator[Edit]:
    old, new = content_of(installed), content_of(entry)
    if old == new:
        return
    if new is None:
        yield Edit(say(MISSING, path=path))
    elif len(new) > LARGEST_COMPARED or b"-----BEGIN" in new or b"\0" in new:
        yield Edit(say(REPLACED, path=path))
    else:
        before, after = ((it or b"").decode(errors="replace").splitlines() for it in (old, new))
        diff = "\n".join(unified_diff(before, after, n=0, lineterm=""))
        _, *hunks = re.split(r"^@@ \S+ \+(\d+).*\n", diff, flags=re.M)
        for number, hunk in zip(hunks[::2], hunks[1::2], strict=True):
            lines = tuple(line[:LONGEST_LINE] for line in hunk.splitlines()[:LINES_SHOWN])
            yield Edit(say(CHANGED, path=path, line=max(int(number), 1)), lines)


def _new_words(edit: Edit) -> set[str]:
    if not edit.lines:
        return {edit.summary.values["path"]}
    added, removed = ({word for it in edit.lines if it[:1] == sign for word in _WORD.findall(it[1:])} for sign in "+-")
    return added - removed
