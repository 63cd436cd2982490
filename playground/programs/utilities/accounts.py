"""Adding users and groups in a container, as a Dockerfile does: shadow's programs, and busybox's or Debian's."""

import re

from playground.host.call import ProgramCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options

_LONG = {
    "uid=": "u", "gid=": "gid", "ingroup=": "gid", "home=": "home", "home-dir=": "home", "shell=": "s",
    "system": "r", "create-home": "m", "no-create-home": "M", "disabled-password": "D", "disabled-login": "D",
    "gecos=": "c", "comment=": "c", "no-log-init": "l", "user-group": "U", "quiet": "q",
}  # fmt: skip


def add_group(call: ProgramCall) -> int:
    options, names = parse_options(call, "g:rS", _LONG)
    name = _new_name(call, names, "/etc/group", "group")
    wanted = options.get("g") or options.get("gid", "")
    _append(call, "/etc/group", f"{name}:x:{_number(call, '/etc/group', wanted, options)}:")
    return 0


def add_user(call: ProgramCall) -> int:
    is_shadows, is_busybox = call.name == "useradd", call.host.dialect == "busybox"
    options, names = parse_options(call, "u:g:d:s:c:rmMlU" if is_shadows else "u:G:g:h:s:SDH", _LONG)
    name, accounts = _new_name(call, names, "/etc/passwd", "user"), call.files.accounts()
    uid = _number(call, "/etc/passwd", options.get("u", ""), options)
    group = options.get("gid") or options.get("g" if is_shadows else "G")
    if group is None and not is_shadows and {"r", "S"} & set(options):
        group = "65534"
    if group is None:
        if accounts.gid_of(name) is not None:
            raise ProgramError(
                f"group '{name}' in use" if is_busybox else f"group {name} exists", 9 if is_shadows else 1
            )
        gid = _number(call, "/etc/group", "" if accounts.group_name(uid) else str(uid), options)
        _append(call, "/etc/group", f"{name}:x:{gid}:")
    elif (found := accounts.gid_of(group)) is None or not accounts.group_name(found):
        raise ProgramError(
            f"unknown group {group}" if is_busybox else f"group '{group}' does not exist", 6 if is_shadows else 1
        )
    else:
        gid = found
    home = options.get("home") or options.get("d") or options.get("h") or f"/home/{name}"
    _append(call, "/etc/passwd", f"{name}:x:{uid}:{gid}::{home}:{options.get('s', '/bin/sh')}")
    if "m" in options if is_shadows else not {"H", "M"} & set(options):
        call.files.make_dir(home, parents=True)
        call.files.chown(home, uid, gid)
    return 0


def _rows(call: ProgramCall, path: str) -> list[list[str]]:
    return [line.split(":") for line in call.files.read(path).decode(errors="replace").splitlines()]


def _new_name(call: ProgramCall, names: list[str], path: str, what: str) -> str:
    if len(names) != 1:
        raise ProgramError(f"anything but adding one {what} is not simulated here", 2)
    if not re.fullmatch(r"[A-Za-z_][\w.-]{0,31}", name := names[0], re.ASCII):
        raise ProgramError(f"invalid {what} name '{name}'", 3)
    if any(row[0] == name for row in _rows(call, path)):
        if call.host.dialect == "busybox":
            raise ProgramError(f"{what} '{name}' in use")
        raise ProgramError(f"{what} '{name}' already exists", 9)
    return name


def _number(call: ProgramCall, path: str, wanted: str, options: dict[str, str]) -> int:
    taken = {row[2] for row in _rows(call, path) if len(row) > 2}
    if wanted:
        if not re.fullmatch("[0-9]{1,9}", wanted):
            raise ProgramError(f"invalid number '{wanted}'", 3)
        if wanted in taken:
            raise ProgramError(f"id '{wanted}' in use", 4)
        return int(wanted)
    of_system = range(999, 99, -1) if call.name.endswith("add") else range(100, 1000)
    free = (it for it in (of_system if {"r", "S"} & set(options) else range(1000, 60000)) if str(it) not in taken)
    return next(free, 60000)


def _append(call: ProgramCall, path: str, line: str) -> None:
    call.files.append(path, f"{line}\n".encode())
