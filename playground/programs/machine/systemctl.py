"""`systemctl` and `service`."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from playground.cluster.client.machines import FAULT_UNITS, MachineAccess, Systemd, UnitError
from playground.host.program import ProgramError
from playground.host.tree import Entry
from playground.programs.machine.common import columns, lacks_root, with_machines
from playground.programs.machine.unit_status import properties, status_text
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall

Options = dict[str, str]
_LONG = {
    "now": "N",
    "no-pager": "l",
    "full": "l",
    "quiet": "q",
    "all": "a",
    "lines=": "n",
    "property=": "p",
    "value": "V",
    "type=": "t",
    "state=": "S",
    "failed": "F",
    "no-legend": "L",
    "no-block": "l",
    "plain": "l",
}
_UNSIMULATED = (
    *("edit", "revert", "reboot", "poweroff", "halt", "isolate", "set-property", "list-dependencies"),
    *("list-timers", "list-sockets", "preset", "link", "get-default", "set-default"),
)
_NOT_RUNNING, _UNKNOWN = 3, 4


@with_machines
def systemctl(call: TerminalCall, machines: MachineAccess) -> int:
    options, words = parse_options(call, "lqan:p:t:", _LONG)
    verb, *names = words or ["list-units"]
    systemd, units = Systemd(machines[call.host.name]), [name.removesuffix(".service") for name in names]
    if verb in ("list-units", "list-unit-files"):
        return _list(call, systemd, options, units, of_files=verb == "list-unit-files")
    if verb in ("daemon-reload", "daemon-reexec", "reset-failed"):
        if lacks_root(call):
            call.err("Reload daemon failed: Interactive authentication required.\n")
            return 1
        if verb != "reset-failed":
            systemd.reload()
        return 0
    if verb in _UNSIMULATED or (verb == "status" and not units):
        raise ProgramError(f"'{verb}'{' without a unit' * (verb == 'status')} is not simulated here")
    if verb not in _QUESTIONS and verb not in _CHANGES:
        call.err(f"Unknown command verb '{verb}'.\n")
        return 1
    if not units:
        call.err("Too few arguments.\n")
        return 1
    statuses = []
    for number, unit in enumerate(units):
        call.out("\n" * bool(number and verb in ("status", "cat", "show")))
        if verb in ("status", "start", "stop", "restart") and systemd.needs_reload(unit):
            call.err(
                f"Warning: The unit file, source configuration file or drop-ins of {unit}.service changed on disk. "
                "Run 'systemctl daemon-reload' to reload units.\n"
            )
        statuses.append(
            _QUESTIONS[verb](call, systemd, unit, options)
            if verb in _QUESTIONS
            else _change(call, systemd, verb, unit, options)
        )
    return min(statuses) if verb.startswith("is-") else max(statuses)


def service(call: TerminalCall) -> int:
    if len(call.args) != 2:
        call.err("Usage: service < option > | --status-all | [ service_name [ command | --full-restart ] ]\n")
        return 1
    call.name, call.args = "systemctl", call.args[::-1]
    return systemctl(call)


def _status(call: TerminalCall, systemd: Systemd, unit: str, options: Options) -> int:
    if not systemd.definition(unit).texts and not systemd.machine.is_active(unit):
        call.err(f"Unit {unit}.service could not be found.\n")
        return _UNKNOWN
    call.out(status_text(systemd, unit, int(options["n"][:9]) if options.get("n", "").isdecimal() else 10))
    return 0 if systemd.machine.is_active(unit) else _NOT_RUNNING


def _is_active(call: TerminalCall, systemd: Systemd, unit: str, options: Options) -> int:
    state = properties(systemd, unit)["ActiveState"]
    call.out(f"{state}\n" * ("q" not in options))
    return 0 if state == "active" else _NOT_RUNNING if systemd.definition(unit).texts else _UNKNOWN


def _is_failed(call: TerminalCall, systemd: Systemd, unit: str, options: Options) -> int:
    _is_active(call, systemd, unit, options)
    return int(systemd.machine.unit(unit).state != "failed")


def _is_enabled(call: TerminalCall, systemd: Systemd, unit: str, options: Options) -> int:
    state = properties(systemd, unit)["UnitFileState"]
    call.out(f"{state or 'not-found'}\n" * ("q" not in options))
    return 0 if state == "enabled" else 1 if state else _UNKNOWN


def _cat(call: TerminalCall, systemd: Systemd, unit: str, options: Options) -> int:
    if not (texts := systemd.definition(unit).texts):
        call.err(f"No files found for {unit}.service.\n")
        return 1
    if systemd.needs_reload(unit):
        call.err(
            f"# Warning: {unit}.service changed on disk, the version systemd has loaded is outdated.\n"
            "# This output shows the current version of the unit's original fragment and drop-in files.\n"
            "# If fragments or drop-ins were added or removed, they are not properly reflected in this output.\n"
            "# Run 'systemctl daemon-reload' to reload units.\n"
        )
    now = {
        path: content.decode(errors="replace") if (content := systemd.machine.read(path)) else text
        for path, text in texts.items()
    }
    call.out("\n".join(f"# {path}\n{text}" for path, text in now.items()))
    return 0


def _show(call: TerminalCall, systemd: Systemd, unit: str, options: Options) -> int:
    wanted = [
        name
        for arg in (options.get("p", ""), *call.args)
        for name in arg.rpartition("=")[2].removeprefix("-p").split(",")
    ]
    for name, value in properties(systemd, unit).items():
        if "p" not in options or name in wanted:
            call.out(f"{value}\n" if "V" in options else f"{name}={value}\n")
    return 0


def _change(call: TerminalCall, systemd: Systemd, verb: str, unit: str, options: Options) -> int:
    subject = "unit" if verb in _CHANGES[:4] else f"{unit}.service"
    try:
        if lacks_root(call):
            advice = f"\nSee system logs and 'systemctl status {unit}.service' for details."
            raise UnitError("Interactive authentication required." + advice * (subject != "unit"))
        if subject == "unit":
            _install(call, systemd, verb, unit)
            if "N" not in options or verb == "unmask":
                return 0
            verb, subject = "start" if verb == "enable" else "stop", f"{unit}.service"
        return _run(call, systemd, verb, unit)
    except UnitError as error:
        call.err(f"Failed to {verb} {subject}: {error}\n")
        return error.status


def _install(call: TerminalCall, systemd: Systemd, verb: str, unit: str) -> None:
    machine, definition, mask = systemd.machine, systemd.definition(unit), f"/etc/systemd/system/{unit}.service"
    if not definition.texts or unit in FAULT_UNITS:
        raise UnitError(f"Unit file {unit}.service does not exist.")
    if verb == "mask" and not definition.is_masked:
        if mask in machine.files:
            raise UnitError(f"File {mask} already exists.")
        machine.put(mask, Entry("symlink", 0o777, b"/dev/null"))
        call.err(f"Created symlink {mask} → /dev/null.\n")
    elif verb == "unmask" and definition.is_masked:
        machine.remove(mask)
        call.err(f'Removed "{mask}".\n')
    elif verb == "enable" and definition.is_masked:
        raise UnitError(f"Unit file {mask} is masked.")
    elif verb in ("enable", "disable") and systemd.is_enabled(unit) != (verb == "enable"):
        link, target = systemd.set_enabled(unit, verb == "enable"), next(iter(definition.texts))
        call.err(f"Created symlink {link} → {target}.\n" if verb == "enable" else f'Removed "{link}".\n')
    systemd.reload()
    machine.note_change()


def _run(call: TerminalCall, systemd: Systemd, verb: str, unit: str) -> int:
    machine = systemd.machine
    if verb == "reload":
        systemd.check(unit)
        raise UnitError(f"Job type reload is not applicable for unit {unit}.service.", _NOT_RUNNING)
    if verb in ("stop", "kill"):
        if not systemd.definition(unit).texts and not machine.is_active(unit):
            raise UnitError(f"Unit {unit}.service not loaded.", 5)
        (systemd.stop if verb == "stop" else systemd.kill)(unit)
        return 0
    if verb == "try-restart" and not machine.is_active(unit):
        return 0
    if verb != "start":
        systemd.check(unit)
        systemd.stop(unit)
    systemd.start(unit)
    # systemd waits for a service of the type `notify`. Any other counts as started, however soon it fails.
    known = machine.unit(unit)
    if known.state == "active" or (known.exit and systemd.definition(unit).settings.get("Type") != "notify"):
        return 0
    why = (
        "because the control process exited with error code"
        if known.exit
        else "because of unavailable resources or another system error"
    )
    call.err(
        f"Job for {unit}.service failed {why}.\n"
        f'See "systemctl status {unit}.service" and "journalctl -xeu {unit}.service" for details.\n'
    )
    return 1


def _list(call: TerminalCall, systemd: Systemd, options: Options, patterns: list[str], *, of_files: bool) -> int:
    state = "failed" if "F" in options else options.get("S")
    units = [properties(systemd, unit) for unit in systemd.units if options.get("t", "service") == "service"]
    units = [it for it in units if not patterns or any(fnmatchcase(it["Id"], f"{each}*") for each in patterns)]
    if of_files:
        title, rows = ["UNIT FILE", "STATE", "PRESET"], [[it["Id"], it["UnitFileState"], "enabled"] for it in units]
    else:
        fields = ("Id", "LoadState", "ActiveState", "SubState", "Description")
        title, rows = (
            ["  UNIT", "LOAD", "ACTIVE", "SUB", "DESCRIPTION"],
            [[it[name] for name in fields] for it in units],
        )
        rows = [[f"  {row[0]}", *row[1:]] for row in rows if state or "a" in options or row[2] != "inactive"]
    rows = [row for row in rows if not state or state in row[1:4]]
    call.out(columns(rows if "L" in options else [title, *rows]))
    call.out(f"\n{len(rows)} {'unit files' if of_files else 'loaded units'} listed.\n" * ("L" not in options))
    return 0


_QUESTIONS: dict[str, Callable[[TerminalCall, Systemd, str, Options], int]] = {
    "status": _status,
    "is-active": _is_active,
    "is-failed": _is_failed,
    "is-enabled": _is_enabled,
    "cat": _cat,
    "show": _show,
}
_CHANGES = ("enable", "disable", "mask", "unmask", "start", "stop", "restart", "try-restart", "reload", "kill")
VERBS = (*_QUESTIONS, *_CHANGES, "daemon-reload", "list-units", "list-unit-files")
