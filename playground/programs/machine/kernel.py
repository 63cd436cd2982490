"""`sysctl`, `modprobe`, `lsmod`, `swapon` and `swapoff`."""

import re
from collections.abc import Iterator

from playground.cluster.client.machines import Machine, MachineAccess, kernel
from playground.host.program import ProgramError
from playground.programs.machine.common import lacks_root, with_machines
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall

_SWAP_BYTES = 2 * 2**30


@with_machines
def sysctl(call: TerminalCall, machines: MachineAccess) -> int:
    long = {"write": "w", "all": "a", "values": "n", "quiet": "q", "load": "p", "system": "S", "ignore": "e"}
    (options, words), machine = parse_options(call, "wanqpeA", long), machines[call.host.name]
    if {"a", "A"} & options.keys():
        words = sorted(kernel.sysctls(machine))
    elif {"p", "S"} & options.keys():
        paths = kernel.sysctl_files(machine) if "S" in options else words or ["/etc/sysctl.conf"]
        return max(
            (_apply(call, machine, word, options) for path in paths for word in _settings(call, path, options)),
            default=0,
        )
    elif not words:
        raise ProgramError("no variables specified\nTry `sysctl --help' for more information.")
    return max(_apply(call, machine, word, options) for word in words)


@with_machines
def modprobe(call: TerminalCall, machines: MachineAccess) -> int:
    (options, names), machine = parse_options(call, "raqv", {"remove": "r", "all": "a"}), machines[call.host.name]
    if not names:
        raise ProgramError("ERROR: missing parameters. See -h.")
    for name in (it.replace("-", "_") for it in (names if options.keys() & {"a", "r"} else names[:1])):
        if name not in kernel.MODULES:
            raise ProgramError(f"FATAL: Module {name} not found in directory /lib/modules/{kernel.VERSION}")
        if kernel.is_loaded(machine, name) != ("r" in options):
            continue
        if lacks_root(call):
            raise ProgramError(
                f"ERROR: could not {'remove' if 'r' in options else 'insert'} '{name}': Operation not permitted"
            )
        if "r" in options and name == "overlay":
            raise ProgramError("FATAL: Module overlay is in use.")
        machine.state.modules[name] = "r" not in options
        machine.note_change()
    return 0


@with_machines
def lsmod(call: TerminalCall, machines: MachineAccess) -> int:
    call.out("Module                  Size  Used by\n")
    for name, size in kernel.MODULES.items():
        call.out(f"{name:19} {size:8}  {int(name == 'overlay')}\n" * kernel.is_loaded(machines[call.host.name], name))
    return 0


@with_machines
def swapon(call: TerminalCall, machines: MachineAccess) -> int:
    (options, paths), machine = (
        parse_options(call, "asv", {"all": "a", "show": "s", "summary": "s"}),
        machines[call.host.name],
    )
    if not paths and "a" not in options:
        rows = [f"{path:9} file   2G   0B   -2\n" for path in machine.state.swap]
        call.out("".join(["NAME      TYPE SIZE USED PRIO\n"] * bool(rows) + rows))
        return 0
    for path in paths or kernel.swap_in_fstab(machine):
        if path != kernel.SWAP_FILE and not machine.entry(call.files.absolute(path)):
            raise ProgramError(f"cannot open {path}: No such file or directory", 255)
        if lacks_root(call):
            raise ProgramError(f"cannot open {path}: Permission denied", 255)
        if path not in machine.state.swap:
            machine.state.swap.append(path)
            machine.note_change()
    return 0


@with_machines
def swapoff(call: TerminalCall, machines: MachineAccess) -> int:
    (options, paths), machine = parse_options(call, "av", {"all": "a"}), machines[call.host.name]
    if not paths and "a" not in options:
        raise ProgramError("bad usage\nTry 'swapoff --help' for more information.", 16)
    if lacks_root(call):
        raise ProgramError("Not superuser.", 16)
    for path in paths or list(machine.state.swap):
        if path not in machine.state.swap:
            raise ProgramError(f"{path}: swapoff failed: Invalid argument", 4)
        machine.state.swap.remove(path)
        machine.note_change()
    return 0


def swap_bytes(machine: Machine) -> int:
    return _SWAP_BYTES * len(machine.state.swap)


def _settings(call: TerminalCall, path: str, options: dict[str, str]) -> Iterator[str]:
    if (content := call.files.content_of(path)) is None:
        raise ProgramError(f'cannot open "{path}": No such file or directory', 255)
    call.out(f"* Applying {path} ...\n" * ("S" in options and "q" not in options))
    lines = map(str.strip, content.decode("utf-8-sig", errors="replace").splitlines())
    return (line for line in lines if "=" in line and not line.startswith(("#", ";")))


def _apply(call: TerminalCall, machine: Machine, word: str, options: dict[str, str]) -> int:
    name, equals, value = (part.strip() for part in word.partition("="))
    name, known = name.replace("/", "."), kernel.sysctls(machine)
    if name not in known:
        if not name.startswith("net.bridge.") and re.fullmatch(r"(net|vm|fs|kernel|user)(\.[\w-]+)+", name):
            call.err(f"sysctl: {name} is not simulated here\n")
        elif "e" not in options:
            call.err(f"sysctl: cannot stat /proc/sys/{name.replace('.', '/')}: No such file or directory\n")
        return int("e" not in options)
    if equals and lacks_root(call):
        call.err(f'sysctl: permission denied on key "{name}"\n')
        return 1
    if equals and not re.fullmatch(r"-?\d{1,20}(\s+\d{1,20})?", value):
        call.err(f'sysctl: setting key "{name}": Invalid argument\n')
        return 1
    if equals and value != known[name]:
        known[name] = machine.state.sysctls[name] = value
        machine.note_change()
    call.out(f"{known[name] if 'n' in options else f'{name} = {known[name]}'}\n" * ("q" not in options))
    return 0
