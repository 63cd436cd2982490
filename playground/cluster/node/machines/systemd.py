"""systemd: it starts and stops a machine's services, and starts a failed one again."""

import posixpath
from collections.abc import Callable
from typing import NamedTuple

from playground.cluster.node.faults import FAULT_UNITS
from playground.cluster.node.machines import containerd, journal, kubelet_start, unit_files
from playground.cluster.node.machines.journal import PIDS_PER_ATTEMPT, SYSTEMD, JournalLine
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.standard_files import UNIT_LINKS, program_file
from playground.cluster.node.machines.starting import Started, StartFailed
from playground.cluster.node.machines.state import Unit
from playground.cluster.node.machines.unit_files import UnitDefinition
from playground.host.tree import Entry

PROGRAMS: dict[str, Callable[[Machine, list[str]], Started]] = {
    "containerd": containerd.start,
    "kubelet": kubelet_start.start,
}
"""By the name of its service. Each only looks at the machine, and raises `StartFailed`."""
EXEC_FAILED = 203
_FIRST_PID = 2400
_PIDS_PER_START = 137


class UnitError(Exception):
    """Why systemd would not even try."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class _Attempt(NamedTuple):
    argv: list[str]
    outcome: Started | StartFailed


class Systemd:
    """A unit is named without its `.service`."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    @property
    def units(self) -> list[str]:
        return sorted({*PROGRAMS, *self.machine.state.units, *self.machine.state.unit_files})

    def definition(self, unit: str) -> UnitDefinition:
        """As loaded, which may not be what is on disk."""
        if unit in FAULT_UNITS and self.machine.is_active(unit):
            return UnitDefinition({f"/run/systemd/transient/{unit}.service": FAULT_UNITS[unit].text})
        if unit not in PROGRAMS:
            return UnitDefinition(unit_files.on_disk(self.machine, unit))
        return UnitDefinition(self.machine.state.unit_files.get(unit, unit_files.as_installed(unit)))

    def needs_reload(self, unit: str) -> bool:
        return unit in PROGRAMS and self.definition(unit).texts != unit_files.on_disk(self.machine, unit)

    def reload(self) -> None:
        loaded = self.machine.state.unit_files
        for unit in filter(self.needs_reload, PROGRAMS):
            loaded[unit] = unit_files.on_disk(self.machine, unit)
            if loaded[unit] == unit_files.as_installed(unit):
                del loaded[unit]
            definition = self.definition(unit)
            refusal = [f"{unit}.service: {definition.bad_setting}"] * bool(definition.bad_setting and definition.texts)
            if lines := [SYSTEMD + line for line in (*definition.complaints, *refusal)]:
                journal.write(self.machine, unit, lines)
            self.machine.note_change()

    def command(self, unit: str) -> list[str]:
        """Of the running process, or of the last one."""
        if unit in FAULT_UNITS:
            return FAULT_UNITS[unit].command.split()
        return self.machine.unit(unit).argv or self._installed_command(unit)

    def start(self, unit: str) -> None:
        """A process that fails at once leaves its unit in that state. Raises `UnitError`."""
        if not self.machine.is_active(unit):
            self.check(unit)
            self._carry_out(unit, self._attempt(unit))
            self.machine.note_change()

    def check(self, unit: str) -> None:
        """Raises `UnitError` unless the unit can be started."""
        definition = self.definition(unit)
        if not definition.texts:
            raise UnitError(f"Unit {unit}.service not found.", 5)
        if definition.is_masked:
            raise UnitError(f"Unit {unit}.service is masked.")
        if definition.bad_setting:
            advice = f"See system logs and 'systemctl status {unit}.service' for details."
            raise UnitError(f"Unit {unit}.service has a bad unit file setting.\n{advice}")
        if unit not in PROGRAMS:
            raise UnitError("a service other than the kubelet and containerd is not simulated here")

    def start_transient(self, unit: str) -> None:
        """One of `FAULT_UNITS`, as by `systemd-run`."""
        if not self.machine.is_active(unit):
            self.machine.state.units[unit] = Unit("active", self.machine.now_ms, self._new_pid())
            journal.write(self.machine, unit, [f"{SYSTEMD}Started {self.title(unit)}."])
            self.machine.note_change()

    def stop(self, unit: str) -> None:
        machine, was, title = self.machine, self.machine.unit(unit), self.title(unit)
        if was.state in ("inactive", "failed"):
            return
        steps = [f"Stopping {title}...", f"{unit}.service: Deactivated successfully."] * (was.state == "active")
        journal.fall_silent(machine, unit)
        journal.write(machine, unit, [SYSTEMD + line for line in (*steps, f"Stopped {title}.")])
        if unit in FAULT_UNITS:
            del machine.state.units[unit]
        else:
            machine.state.units[unit] = Unit("inactive", machine.now_ms, was.pid, was.argv, was.exit)
        machine.note_change()

    def kill(self, unit: str) -> None:
        """Its process ends without systemd's doing."""
        machine, was = self.machine, self.machine.unit(unit)
        if unit in PROGRAMS and was.state == "active" and self.definition(unit).settings.get("Restart") == "always":
            journal.fall_silent(machine, unit)
            journal.write(machine, unit, [f"{SYSTEMD}{unit}.service: Deactivated successfully."])
            machine.state.units[unit] = Unit("auto-restart", machine.now_ms, was.pid, was.argv)
            machine.note_change()
        elif was.state == "active":
            self.stop(unit)

    def is_enabled(self, unit: str) -> bool:
        return f"{UNIT_LINKS}/{unit}.service" in self.machine.files

    def set_enabled(self, unit: str, enabled: bool) -> str:
        """Returns the path of the link."""
        link = f"{UNIT_LINKS}/{unit}.service"
        if enabled:
            self.machine.put(link, Entry("symlink", 0o777, next(iter(self.definition(unit).texts)).encode()))
        else:
            self.machine.remove(link)
        self.reload()
        return link

    def restart_failed(self) -> int | None:
        """Returns when to look again. Attempts that would fail as the last one did take no timer."""
        machine, times = self.machine, []
        for name in PROGRAMS:
            unit = machine.state.units.get(name)
            if not unit or unit.state != "auto-restart" or (definition := self.definition(name)).bad_setting:
                continue
            attempt, period_ms = self._attempt(name), definition.restart_ms or 100
            if isinstance(attempt.outcome, StartFailed) and (attempt.outcome.lines, attempt.argv) == (
                unit.failure,
                unit.argv,
            ):
                continue
            waited_ms = machine.now_ms - unit.since_ms
            if waited_ms and not waited_ms % period_ms:
                self._carry_out(name, attempt)
            else:
                times.append(machine.now_ms + period_ms - waited_ms % period_ms)
        return min(times, default=None)

    def last_attempt(self, unit: str) -> tuple[int, int]:
        """The time and the process of a failing unit's latest start."""
        known, period_ms = self.machine.unit(unit), self.definition(unit).restart_ms
        turns = (
            (self.machine.now_ms - known.since_ms) // period_ms if period_ms and known.state == "auto-restart" else 0
        )
        return known.since_ms + turns * (period_ms or 0), known.pid + turns * PIDS_PER_ATTEMPT

    def title(self, unit: str) -> str:
        description = self.definition(unit).settings.get("Description")
        return f"{unit}.service - {description}" if description else f"{unit}.service"

    def journal(self) -> list[JournalLine]:
        started = {"containerd": containerd.started_lines(), "kubelet": kubelet_start.started_lines(self.machine.name)}
        if self.machine.state.role == "bare":
            del started["kubelet"]
        at_boot = {unit: [f"{SYSTEMD}Started {self.title(unit)}.", *lines] for unit, lines in started.items()}
        return journal.lines_of(self.machine, at_boot)

    def _installed_command(self, unit: str) -> list[str]:
        standard = self.machine.standard_files
        definition = UnitDefinition(unit_files.as_installed(unit))
        return definition.command(lambda path: standard[path].content if path in standard else None)

    def _attempt(self, unit: str) -> _Attempt:
        try:
            argv = self.definition(unit).command(self.machine.read)
        except unit_files.MissingEnvironment:
            problem = f"{SYSTEMD}{unit}.service: Failed to load environment files: No such file or directory"
            return _Attempt([], StartFailed(problem, status=0))
        path = argv[0].lstrip("-@+!")
        program = self.machine.entry(posixpath.join("/usr/bin", path))
        try:
            if not program or not program.mode & 0o111 or program.content != program_file(unit).content:
                why = "Exec format error" if program and program.mode & 0o111 else "Permission denied"
                why = why if program else "No such file or directory"
                steps = (f"Unable to locate executable '{path}': {why}", f"Failed at step EXEC spawning {path}: {why}")
                raise StartFailed(*(f"{unit}.service: {step}" for step in steps), status=EXEC_FAILED)
            return _Attempt(argv, PROGRAMS[unit](self.machine, argv))
        except StartFailed as failure:
            return _Attempt(argv, failure)

    def _carry_out(self, unit: str, attempt: _Attempt) -> None:
        machine, (argv, outcome), pid = self.machine, attempt, self._new_pid()
        started = f"{SYSTEMD}Started {self.title(unit)}."
        journal.fall_silent(machine, unit)
        if isinstance(outcome, Started):
            machine.state.units[unit] = Unit("active", machine.now_ms, pid, argv)
            outcome.apply(machine.state)
            journal.write(machine, unit, [started, *outcome.lines], pid)
            return
        period_ms = self.definition(unit).restart_ms
        machine.state.units[unit] = failed = Unit("failed", machine.now_ms, pid, argv, outcome.status, outcome.lines)
        ending = [f"Main process exited, code=exited, status={exit_name(outcome.status)}"] * bool(outcome.status)
        ending.append(f"Failed with result '{'exit-code' if outcome.status else 'resources'}'.")
        lines = [started, *outcome.lines, *(f"{SYSTEMD}{unit}.service: {line}" for line in ending)]
        if period_ms:
            failed.state = "auto-restart"
            again = f"{SYSTEMD}{unit}.service: Scheduled restart job, restart counter is at {{counter}}."
            journal.keep_writing(machine, unit, "restart", [again, *lines], period_ms)
        else:
            journal.write(machine, unit, lines, pid)

    def _new_pid(self) -> int:
        state = self.machine.state
        state.starts += 1
        return _FIRST_PID + state.starts * _PIDS_PER_START


def exit_name(status: int) -> str:
    return f"{status}/{ {0: 'SUCCESS', EXEC_FAILED: 'EXEC'}.get(status, 'FAILURE') }"
