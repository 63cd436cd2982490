"""`free`, `df`, `uptime`, `nproc`, `uname` and `hostname` on a machine, and what its daemons say of themselves."""

import math
from typing import Any

from playground.cluster.client.machines import CAPACITY, Machine, MachineAccess, containerd, kernel
from playground.host.program import ProgramError
from playground.machinery.quantity import parse_quantity
from playground.programs.machine.common import columns, moment, with_machines
from playground.programs.machine.kernel import swap_bytes
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall

_SYSTEM_MEMORY_BYTES = 420 * 2**20


@with_machines
def free(call: TerminalCall, machines: MachineAccess) -> int:
    (options, _), machine = parse_options(call, "hbkmg", {"human": "h"}), machines[call.host.name]
    total, swap = int(parse_quantity(CAPACITY["memory"])), swap_bytes(machine)
    used = _taken(machine, "memory-hog", total, _SYSTEM_MEMORY_BYTES + machines.runtime(machine.name).memory_bytes())
    cache, unit = (total - used) // 3, next((1024**power for power, it in enumerate("bkmg") if it in options), 1024)
    rows = {"Mem:": (total, used, total - used - cache, 0, cache, total - used), "Swap:": (swap, 0, swap)}
    call.out(
        " " * 8 + "".join(f"{it:>12}" for it in ("total", "used", "free", "shared", "buff/cache", "available")) + "\n"
    )
    for label, sizes in rows.items():
        texts = ((f"{_human(size)}i" if size else "0B") if "h" in options else size // unit for size in sizes)
        call.out(f"{label:8}{''.join(f'{text:>12}' for text in texts)}\n")
    return 0


@with_machines
def df(call: TerminalCall, machines: MachineAccess) -> int:
    (options, paths), machine = parse_options(call, "hkmT", {"human-readable": "h"}), machines[call.host.name]
    for path in paths:
        call.files.status(path)
    total = int(parse_quantity(CAPACITY["ephemeral-storage"]))
    used = _taken(machine, "disk-hog", total, machines.runtime(machine.name).disk_bytes())
    unit, heading = (2**20, "1M-blocks") if "m" in options else (1024, "1K-blocks")
    sizes = [_human(size) if "h" in options else size // unit for size in (total, used, total - used)]
    title = [
        "Filesystem    ",
        "Type",
        *(("Size", "Used", "Avail") if "h" in options else (heading, "Used", "Available")),
        "Use%",
        "Mounted on",
    ]
    rows: list[list[Any]] = [
        title,
        *[["/dev/vda1", "ext4", *sizes, f"{math.ceil(100 * used / total)}%", "/"]] * max(len(paths), 1),
    ]
    shown = rows if "T" in options else [[row[0], *row[2:]] for row in rows]
    call.out(columns(shown, right=range(len(shown[0]) - 5, len(shown[0]) - 1)))
    return 0


@with_machines
def uptime(call: TerminalCall, machines: MachineAccess) -> int:
    parse_options(call, "", {})
    hours, minutes = divmod((call.now_ms - machines[call.host.name].state.booted_ms) // 60_000, 60)
    days = f"{hours // 24} day{'s' * (hours >= 48)}, " * (hours >= 24)
    span = f"{hours % 24:2}:{minutes:02}" if hours % 24 else f"{minutes} min"
    call.out(f" {moment(call.now_ms):%H:%M:%S} up {days}{span},  1 user,  load average: 0.00, 0.00, 0.00\n")
    return 0


def nproc(call: TerminalCall) -> int:
    call.out(f"{CAPACITY['cpu']}\n")
    return 0


def uname(call: TerminalCall) -> int:
    options, _ = parse_options(call, "asnrvmo", {"all": "a", "kernel-release": "r", "machine": "m", "nodename": "n"})
    parts = {"s": "Linux", "n": call.host.name, "r": kernel.VERSION, "v": "#1 SMP", "m": "x86_64", "o": "GNU/Linux"}
    call.out(" ".join(text for letter, text in parts.items() if {letter, "a"} & (options.keys() or {"s"})) + "\n")
    return 0


@with_machines
def hostname(call: TerminalCall, machines: MachineAccess) -> int:
    options, names = parse_options(call, "fsiI", {"fqdn": "f", "short": "s", "ip-address": "i"})
    if names:
        raise ProgramError("changing the name is not simulated here")
    machine = machines[call.host.name]
    call.out(f"{machine.address + ' ' * ('I' in options) if options.keys() & {'i', 'I'} else machine.name}\n")
    return 0


def daemon(call: TerminalCall) -> int:
    """`kubelet` or `containerd`, typed at the prompt."""
    if call.args in (["--version"], ["-v"]):
        known = {
            "kubelet": f"Kubernetes {call.context.client(call.name, '').version_on(call.host.name, 'kubelet')}",
            "containerd": f"containerd github.com/containerd/containerd/v2 v{containerd.VERSION}",
        }
        call.out(f"{known[call.name]}\n")
        return 0
    raise ProgramError(
        f"running it by hand is not simulated here: use systemctl start {call.name}, and journalctl -u {call.name}"
    )


def _taken(machine: Machine, hog: str, total: int, usual: int) -> int:
    return total * 99 // 100 if machine.is_active(hog) else min(usual, total)


def _human(size: int) -> str:
    power = min(max((size.bit_length() - 1) // 10, 1), 3)
    amount = size / 1024**power
    return f"{amount:.{int(amount < 10)}f}{'KMG'[power - 1]}"
