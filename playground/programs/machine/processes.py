"""`ps`, `pgrep`, `pidof`, `pkill`, `killall` and `ss` on a machine, where containers' processes show beside its own."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from playground.cluster.client.machines import BOOT_PIDS, MachineAccess, Systemd
from playground.host.program import ProgramError
from playground.machinery.objects import dig
from playground.programs.machine.common import columns, is_root, lacks_root, moment, with_machines
from playground.programs.options import parse_options
from playground.programs.terminal import background
from playground.programs.terminal.context import TerminalCall, command_line

_ENDING_SIGNALS = {"TERM": 15, "15": 15, "KILL": 9, "9": 9, "INT": 2, "2": 2}
_TITLES = {
    "pid": "PID",
    "ppid": "PPID",
    "user": "USER",
    "comm": "COMMAND",
    "args": "COMMAND",
    "cmd": "CMD",
    "command": "COMMAND",
}


class MachineProcess(NamedTuple):
    pid: int
    argv: list[str]
    started_ms: int
    listening: list[tuple[str, int]]
    kill: Callable[[int], None] | None
    """Takes the signal's number."""

    @property
    def name(self) -> str:
        return posixpath.basename(self.argv[0]).rstrip(":")[:15]


def processes_of(machines: MachineAccess, name: str) -> list[MachineProcess]:
    return sorted(_processes(machines, name), key=lambda it: it.pid)


@with_machines
def ps(call: TerminalCall, machines: MachineAccess) -> int:
    bsd = "".join(arg for arg in call.args[:1] if not arg.startswith("-")) or (
        "aux" if call.args[:1] in (["-aux"], ["-auxww"], ["-auxf"]) else ""
    )
    call.args = call.args[1:] if bsd else call.args
    options, _ = parse_options(call, "eAfwaxHo:p:C:u:", {"no-headers": "N", "forest": "H", "sort=": "S"})
    found = [
        it
        for it in processes_of(machines, call.host.name)
        if (bsd or {"e", "A", "x"} & options.keys() or options.get("u") == "root")
        or str(it.pid) in options.get("p", "").split(",")
        or it.name in [name[:15] for name in options.get("C", "").split(",")]
    ]
    if "o" in options:
        fields = [field.partition("=") for field in options["o"].split(",")]
        if unknown := next((name for name, _, _ in fields if name not in _TITLES), None):
            raise ProgramError(f"the column '{unknown}' is not simulated here")
        title = [text if equals else _TITLES[name] for name, equals, text in fields]
        values = ({"pid": it.pid, "ppid": int(it.pid > 1), "user": "root", "comm": it.name} for it in found)
        rows = [
            [known.get(name, " ".join(it.argv)) for name, _, _ in fields]
            for it, known in zip(found, values, strict=True)
        ]
        call.out(columns([title, *rows] if any(title) and "N" not in options else rows))
        return int(not found)
    if "u" in bsd:
        title_line, shape = (
            "USER         PID %CPU %MEM    VSZ   RSS TTY      STAT START   TIME COMMAND",
            "root     {0:7}  0.0  0.0      0     0 ?        Ssl  {2:%H:%M}   0:00 {3}",
        )
    elif "f" in options:
        title_line, shape = (
            "UID          PID    PPID  C STIME TTY          TIME CMD",
            "root     {0:7} {1:7}  0 {2:%H:%M} ?        00:00:00 {3}",
        )
    elif bsd:
        title_line, shape = "    PID TTY      STAT   TIME COMMAND", "{0:7} ?        Ssl    0:00 {3}"
    else:
        title_line, shape = "    PID TTY          TIME CMD", "{0:7} ?        00:00:00 {4}"
    call.out(f"{title_line}\n" * ("N" not in options))
    for it in found:
        call.out(shape.format(it.pid, int(it.pid > 1), moment(it.started_ms), " ".join(it.argv), it.name) + "\n")
    if not call.args and not bsd:
        for job in call.context.background.running:
            call.out(f"{job.pid:7} pts/0    00:00:00 {job.command.split()[0][:15]}\n")
    return int(not found and bool({"p", "C"} & options.keys()))


@with_machines
def pgrep(call: TerminalCall, machines: MachineAccess) -> int:
    """Also `pkill` and `pidof`. A pattern is plain text, with alternatives and anchors."""
    signal = 9 if {"-9", "-KILL", "-SIGKILL"} & set(call.args) else 15
    call.args = [arg for arg in call.args if not re.fullmatch(r"-(\d+|(SIG)?[A-Z]{3,})", arg)]
    options, patterns = parse_options(call, "aflxc", {"list-full": "a", "full": "f", "list-name": "l", "exact": "x"})
    if not patterns:
        raise ProgramError("no matching criteria specified", 2)
    parts = [f"^{it[:15]}$" for it in patterns] if "x" in options or call.name == "pidof" else patterns[0].split("|")

    def matches(name: str, command: str) -> bool:
        return any(part in f"^{command if 'f' in options else name}$" for part in parts)

    found = [it for it in processes_of(machines, call.host.name) if matches(it.name, " ".join(it.argv))]
    jobs = [job for job in call.context.background.running if matches(job.command.split()[0], job.command)]
    if call.name == "pkill":
        for job in jobs:
            job.end(128 + signal)
        killed = [it for it in found if _kill(call, it, signal, f"pkill: killing pid {it.pid} failed")]
        return int(not jobs and not killed)
    listed = [(it.pid, it.name, " ".join(it.argv)) for it in found] + [
        (it.pid, it.command.split()[0], it.command) for it in jobs
    ]
    if "c" in options:
        call.out(f"{len(listed)}\n")
    elif call.name == "pidof":
        call.out(" ".join(str(pid) for pid, _, _ in listed) + "\n" * bool(listed))
    else:
        for pid, name, command in listed:
            call.out(f"{pid}{f' {command}' if 'a' in options else f' {name}' * ('l' in options)}\n")
    return int(not listed)


@with_machines
def killall(call: TerminalCall, machines: MachineAccess) -> int:
    call.args = [re.sub(r"^-(\d+|[A-Z]{3,})$", r"--signal=\1", arg) for arg in call.args]
    options, names = parse_options(call, "s:q", {"signal=": "s", "quiet": "q"})
    if not names:
        raise ProgramError("no process name given")
    if (signal := _ENDING_SIGNALS.get(options.get("s", "TERM").removeprefix("SIG"))) is None:
        raise ProgramError(f"the signal {options['s']} is not simulated here")
    status = 0
    for name in names:
        found = [it for it in processes_of(machines, call.host.name) if it.name == name[:15]]
        jobs = [job for job in call.context.background.running if job.command.split()[0] == name]
        for job in jobs:
            job.end(128 + signal)
        if not [it for it in found if _kill(call, it, signal, f"{it.name}({it.pid}): ")] and not jobs:
            call.err(f"{name}: no process found\n" * ("q" not in options))
            status = 1
    return status


def kill(call: TerminalCall) -> int:
    """The machine's own processes are ended here, and the shell's jobs by `background.kill`."""
    with call.context.machines(command_line(call)) as machines:
        named = [it for it in processes_of(machines, call.host.name) if str(it.pid) in call.args]
        signal = 0 if "-0" in call.args else 9 if {"-9", "9", "-KILL", "-SIGKILL", "KILL"} & set(call.args) else 15
        failed = [it for it in named if not _kill(call, it, signal, f"bash: kill: ({it.pid}) - ")]
    call.args = [arg for arg in call.args if arg not in {str(it.pid) for it in named}]
    has_others = not named or any(arg.startswith("%") or (arg.isdecimal() and len(arg) > 2) for arg in call.args)
    return int(bool(failed)) | (background.kill(call) if has_others else 0)


@with_machines
def ss(call: TerminalCall, machines: MachineAccess) -> int:
    """Also `netstat`. Only listening sockets are simulated."""
    long = {"tcp": "t", "udp": "u", "listening": "l", "numeric": "n", "processes": "p", "programs": "p", "all": "a"}
    options, words = parse_options(call, "tulnpa4H", long)
    if words:
        raise ProgramError("a filter is not simulated here: use grep")
    if not {"l", "a"} & options.keys():
        raise ProgramError("connections are not simulated here: list what listens with -l")
    processes = processes_of(machines, call.host.name)
    sockets = [(address, port, it.pid, it.name) for it in processes for address, port in it.listening]
    published = (it for it in call.host.network.listening() if it.program in ("docker-proxy", "conmon"))
    sockets += [(it.address, it.port, it.pid, it.program) for it in published]
    sockets *= "t" in options or "u" not in options
    shows_process = "p" in options and is_root(call)
    if call.name == "netstat":
        call.out("Active Internet connections (only servers)\n")
        call.out(
            "Proto Recv-Q Send-Q Local Address           Foreign Address         State      "
            f"{' PID/Program name' * ('p' in options)}\n"
        )
        for address, port, pid, name in sockets:
            local, peer = (f"{address}:{port}", "0.0.0.0:*") if address else (f":::{port}", ":::*")
            process = f" {pid}/{name}" if shows_process else " -" * ("p" in options)
            call.out(f"{'tcp' if address else 'tcp6':5}      0      0 {local:23} {peer:23} LISTEN     {process}\n")
        return 0
    rows = [["State", "Recv-Q", "Send-Q", "Local Address:Port", "Peer Address:Port", "Process"]] * ("H" not in options)
    for address, port, pid, name in sockets:
        process = f'users:(("{name}",pid={pid},fd=3))' * shows_process
        rows.append(["LISTEN", "0", "4096", f"{address or '*'}:{port}", "0.0.0.0:*" if address else "*:*", process])
    if "u" in options or "t" not in options:
        rows = [["Netid" if row[0] == "State" else "tcp", *row] for row in rows]
    call.out(columns(rows))
    return 0


def _kill(call: TerminalCall, process: MachineProcess, signal: int, failure: str) -> bool:
    if lacks_root(call):
        call.err(f"{failure}{': ' * failure.endswith('failed')}Operation not permitted\n")
        return False
    if not process.kill:
        raise ProgramError(f"ending {process.name} is not simulated here")
    if signal:
        process.kill(signal)
    return True


def _processes(machines: MachineAccess, name: str) -> Iterator[MachineProcess]:
    machine, runtime = machines[name], machines.runtime(name)
    systemd, booted_ms, settings = Systemd(machine), machine.state.booted_ms, machine.kubelet_settings
    yield MachineProcess(1, ["/sbin/init"], booted_ms, [], None)
    yield MachineProcess(
        BOOT_PIDS["ssh"], ["sshd:", "/usr/sbin/sshd", "-D", "[listener]"], booted_ms, [("0.0.0.0", 22)], None
    )
    kubelets_ports = [("", settings.port), *[("127.0.0.1", settings.healthz_port)] * bool(settings.healthz_port)]
    for unit in filter(machine.is_active, systemd.units):
        known, ports = machine.unit(unit), kubelets_ports * (unit == "kubelet")
        yield MachineProcess(
            known.pid, systemd.command(unit), known.since_ms, ports, partial(_kill_unit, systemd, unit)
        )
    for it in runtime.containers():
        if it.ended_ms is None and it.argv:
            ports = it.listening * bool(dig(it.pod, "spec", "hostNetwork"))
            yield MachineProcess(
                it.pid, it.argv, it.started_ms, ports, partial(_kill_container, partial(runtime.stop, it))
            )


def _kill_unit(systemd: Systemd, unit: str, signal: int) -> None:
    systemd.kill(unit)


def _kill_container(stop: Callable[[int | None], None], signal: int) -> None:
    stop(137 if signal == 9 else None)
