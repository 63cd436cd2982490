"""`chmod`, `chown` and `chgrp`."""

import posixpath
import re
from collections.abc import Callable, Iterable

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.host.tree import Entry
from playground.programs.options import parse_options
from playground.programs.utilities.failures import complain, is_busybox, missing_operand

_CLAUSE = re.compile(r"([ugoa]*)((?:[-+=](?:[ugo]|[rwxXst]*))+)")
_WHO = {"u": 0o4700, "g": 0o2070, "o": 0o1007, "a": 0o7777}
_WHAT = {"r": 0o444, "w": 0o222, "x": 0o111, "s": 0o6000, "t": 0o1000}
_SHIFTS = {"u": 6, "g": 3, "o": 0}
_LONG = {"recursive": "R", "silent": "f", "quiet": "f", "no-dereference": "h"}


def changed_mode(call: ProgramCall, text: str, entry: Entry) -> int:
    """The mode that `644` or `u+x,go=r` gives the entry."""
    is_folder, mode = entry.file_type == "directory", entry.mode
    if re.fullmatch("0*[0-7]{1,4}", text):
        return int(text, 8) | (mode & 0o6000 if is_folder and len(text) < 5 and not is_busybox(call) else 0)
    for clause in text.split(","):
        if not (found := _CLAUSE.fullmatch(clause)):
            hint = f": ‘{text}’\nTry '{call.name} --help' for more information."
            raise ProgramError(f"invalid mode '{text}'" if is_busybox(call) else f"invalid mode{hint}")
        who = 0
        for letter in found[1]:
            who |= _WHO[letter]
        for operator, letters in re.findall(r"([-+=])(\w*)", found[2]):
            bits = 0o111 * (mode >> _SHIFTS[letters] & 7) if letters in _SHIFTS else 0
            for letter in letters.replace("X", "x" if is_folder or mode & 0o111 else ""):
                bits |= _WHAT.get(letter, 0)
            bits &= who or ~call.files.umask
            mode = mode & ~bits if operator == "-" else bits | (mode if operator == "+" else mode & ~(who or 0o7777))
    return mode


def chmod(call: ProgramCall) -> int:
    modes = [arg for arg in call.args if re.fullmatch("-[rwxXst]+", arg)][:1]
    call.args = [arg for arg in call.args if arg not in modes]
    options, operands = parse_options(call, "Rf", _LONG)
    if len(operands := modes + operands) < 2:
        raise _too_few(call, operands, "[-R] MODE[,MODE]... FILE...")

    def change(path: str, is_inside: bool) -> None:
        if (entry := call.files.status(path, follow=not is_inside)).file_type != "symlink":
            call.files.chmod(path, changed_mode(call, operands[0], entry))

    return _change_all(call, operands[1:], options, change, "changing permissions of '{}'")


def chown(call: ProgramCall) -> int:
    options, operands = parse_options(call, "Rfh", _LONG)
    if len(operands) < 2:
        raise _too_few(call, operands, "[-Rh] GROUP FILE..." if call.name == "chgrp" else "[-Rh] USER[:[GRP]] FILE...")
    accounts = call.files.accounts()
    user, colon, group = ("", "", operands[0]) if call.name == "chgrp" else operands[0].partition(":")
    uid, gid = accounts.uid_of(user), accounts.gid_of(group)
    for what, word, number in (("user", user, uid), ("group", group, gid)):
        if word and number is None:
            busybox = f"unknown user/group {operands[0]}" if user and group else f"unknown {what} {word}"
            raise ProgramError(busybox if is_busybox(call) else f"invalid {what}: ‘{operands[0]}’")
    if colon and not group and uid is not None and (account := accounts.user(uid)):
        gid = account.gid

    def change(path: str, is_inside: bool) -> None:
        call.files.chown(path, uid, gid, follow=not is_inside and "h" not in options)

    return _change_all(call, operands[1:], options, change, f"changing {'ownership' if user else 'group'} of '{{}}'")


def _too_few(call: ProgramCall, operands: list[str], usage: str) -> ProgramError:
    return missing_operand(call, usage, f"missing operand after ‘{operands[0]}’" if operands else "missing operand")


def _change_all(
    call: ProgramCall,
    paths: Iterable[str],
    options: dict[str, str],
    change: Callable[[str, bool], None],
    doing: str,
    *,
    is_inside: bool = False,
) -> int:
    status = 0
    for path in paths:
        what, is_folder = "cannot access '{}'", False
        try:
            is_folder = call.files.status(path, follow=False).file_type == "directory"
            what = doing
            change(path, is_inside)
        except OSError as error:
            status = 1 if "f" in options else complain(call, error, what)
        if is_folder and "R" in options and call.files.may(path, "r"):
            inside = [posixpath.join(path, name) for name in call.files.list_dir(path)]
            status |= _change_all(call, inside, options, change, doing, is_inside=True)
    return status
