"""What a container asks of the kernel, or may not: `mount`, `df`, `free`, `nproc`, `sysctl` and the clock."""

import re

from playground.host.processes.call import TaskCall
from playground.host.program import ProgramError
from playground.programs.options import parse_options
from playground.programs.utilities.date import date as show_date
from playground.programs.utilities.failures import is_busybox


def mount(call: TaskCall) -> int:
    if not call.args and call.name == "mount":
        call.out("".join(f"{device} on {path} type {kind} ({how})\n" for device, path, kind, how in _mounts(call)))
        return 0
    if call.host.user.can("SYS_ADMIN"):
        raise ProgramError("changing the mounts is not simulated here")
    if is_busybox(call):
        raise ProgramError("permission denied (are you root?)")
    raise ProgramError(f"{''.join(call.args[-1:])}: permission denied.", 32)


def df(call: TaskCall) -> int:
    """A volume that is no disk of its own has all the room of the node's."""
    options, paths = parse_options(call, "hkP", {"human-readable": "h"})
    mounts, shown = [it for it in _mounts(call) if it[2] != "proc"], []
    for path in paths:
        call.files.status(path)
        real = f"{call.files.real_path(path)}/"
        shown.append(max((it for it in mounts if real.startswith(f"{it[1].rstrip('/')}/")), key=lambda it: len(it[1])))
    call.out(
        f"Filesystem           {'Size' if 'h' in options else '1K-blocks':>9}      Used Available Use% Mounted on\n"
    )
    for device, path, kind, _ in shown or mounts:
        size, used = (amount // 1024 for amount in call.host.space_at(path.rstrip("/"), is_tmpfs=kind == "tmpfs"))
        cells = [_human(it) if "h" in options else str(it) for it in (size, used, size - used)]
        call.out(f"{device:20} {' '.join(f'{cell:>9}' for cell in cells)} {100 * used // max(size, 1):3}% {path}\n")
    return 0


def free(call: TaskCall) -> int:
    options, _ = parse_options(call, "hkm", {})
    total, unused, available, *_ = map(int, re.findall(r"\d+", call.host.kernel_files()["/meminfo"]))
    rows = {"Mem:": (total, total - available, unused, 0, available - unused, available), "Swap:": (0, 0, 0)}
    call.out("              total        used        free      shared  buff/cache   available\n")
    for name, sizes in rows.items():
        cells = (_human(it) if "h" in options else str(it // 1024 if "m" in options else it) for it in sizes)
        call.out(f"{name:7}{''.join(f'{cell:>12}' for cell in cells)}\n")
    return 0


def nproc(call: TaskCall) -> int:
    call.out(f"{call.host.kernel_files()['/cpuinfo'].count('processor')}\n")
    return 0


def sysctl(call: TaskCall) -> int:
    options, keys = parse_options(call, "anw", {})
    files = call.host.kernel_files()
    known = {path[5:].replace("/", "."): text for path, text in files.items() if path.startswith("/sys/")}
    for key, equals, _ in (key.partition("=") for key in (known if "a" in options else keys)):
        if equals and not call.host.user.can("SYS_RAWIO"):
            raise ProgramError(f"error setting key '{key}': Read-only file system")
        if equals or key not in known:
            raise ProgramError(f"{'setting ' * bool(equals)}{key} is not simulated here")
        call.out(known[key] if "n" in options else f"{key} = {known[key]}")
    return 0


def date(call: TaskCall) -> int:
    """The clock is the node's, and setting it takes a capability."""
    if not any(re.match(r"-u?s|--set", arg) for arg in call.args):
        return show_date(call)
    if call.host.user.can("SYS_TIME"):
        raise ProgramError("this container may set the node's clock, but that is not simulated here")
    call.err("date: cannot set date: Operation not permitted\n")
    return int(not is_busybox(call))


def busybox_banner(call: TaskCall) -> str:
    return f"BusyBox v{call.host.version if call.host.version.startswith('1.') else '1.37.0'} multi-call binary.\n"


def busybox(call: TaskCall) -> int:
    """With an applet's name, a task runs that itself."""
    if call.args and not call.args[0].startswith("-"):
        raise ProgramError("in this position it is not simulated here", 127)
    call.out(busybox_banner(call))
    return 0


def _mounts(call: TaskCall) -> list[list[str]]:
    return [line.split()[:4] for line in call.host.kernel_files()["/mounts"].splitlines()]


def _human(kib: int) -> str:
    return "0" if not kib else f"{kib / 2**20:.1f}G" if kib >= 2**20 else f"{kib / 1024:.1f}M"
