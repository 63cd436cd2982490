"""Makes bashkit's `find`, which takes every file for its own user's, tell the real owners."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.tree import Entry
from playground.programs.utilities.built_in import run_built_in

_TESTS = {"-user": "owner", "-uid": "owner", "-group": "group", "-gid": "group"}
_DIRECTIVE = re.compile(r"%%|%(-?\d{0,3})([ugUG])")
_MARKED = re.compile("\x01(-?\\d*)([ugUG])([^\x02]*)\x02")


def find(call: ProgramCall) -> int:
    if refused := {"-ls", "-nouser", "-nogroup"}.intersection(call.args):
        raise ProgramError(f"{min(refused)} is not simulated here")
    if {"-exec", "-execdir"}.intersection(call.args):
        raise ProgramError("-exec together with a test of the owner is not simulated here; pipe the names to xargs")
    words, rest = ["find"], list(call.args)
    while rest:
        word = rest.pop(0)
        if word in _TESTS and rest:
            words += _as_paths(call, word, rest.pop(0))
        elif word == "-printf" and rest:
            words += [word, _DIRECTIVE.sub(lambda it: f"\x01{it[1]}{it[2]}%p\x02" if it[2] else it[0], rest.pop(0))]
        else:
            words.append(word)
    return run_built_in(call, words, lambda text: _MARKED.sub(lambda it: _owner(call, *it.groups()), text))


def _as_paths(call: ProgramCall, test: str, wanted: str) -> list[str]:
    """The same test, by the paths that pass it or those that fail it, whichever are fewer."""
    accounts, field = call.files.accounts(), _TESTS[test]
    if (number := (accounts.uid_of if field == "owner" else accounts.gid_of)(wanted)) is None:
        raise ProgramError(
            f"‘{wanted}’ is not the name of {'a known user' if field == 'owner' else 'an existing group'}"
        )
    starts = list(takewhile(lambda word: not word.startswith(("-", "(", "!")), call.args)) or ["."]
    paths: dict[bool, list[str]] = {True: [], False: []}
    for path, entry in (found for start in starts for found in _walk(call, start)):
        paths[getattr(entry, field) == number].append(path)
    passes = len(paths[True]) <= len(paths[False])
    listed = (word for path in paths[passes] for word in ("-o", "-path", re.sub(r"[][*?\\]", r"\\\g<0>", path)))
    return [*["!"] * (not passes), "(", "-false", *listed, ")"]


def _walk(call: ProgramCall, path: str) -> Iterator[tuple[str, Entry]]:
    with suppress(OSError):
        yield path, (entry := call.files.status(path, follow=False))
        for name in call.files.list_dir(path) if entry.file_type == "directory" else ():
            yield from _walk(call, posixpath.join(path, name))


def _owner(call: ProgramCall, width: str, letter: str, path: str) -> str:
    accounts, entry = call.files.accounts(), call.files.status(path, follow=False)
    number = entry.owner if letter in "uU" else entry.group
    name = {"u": accounts.user_name(number), "g": accounts.group_name(number)}.get(letter) or str(number)
    return name.ljust(int(width[1:] or 0)) if width.startswith("-") else name.rjust(int(width or 0))
