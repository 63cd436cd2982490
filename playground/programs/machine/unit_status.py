"""A unit, as `systemctl status` and `systemctl show` print it."""

import posixpath
from itertools import groupby

from playground.cluster.client.machines import FAULT_UNITS, Systemd, exit_name
from playground.programs.machine.common import moment
from playground.programs.machine.journalctl import short_line

_STATES = {
    "active": ("●", "active", "running"),
    "inactive": ("○", "inactive", "dead"),
    "failed": ("×", "failed", "failed"),
    "auto-restart": ("●", "activating", "auto-restart"),
}


def properties(systemd: Systemd, name: str) -> dict[str, str]:
    unit, definition = systemd.machine.unit(name), systemd.definition(name)
    fragment, *drop_ins = definition.texts or [""]
    loaded = (
        "not-found"
        if not fragment
        else "masked"
        if definition.is_masked
        else "bad-setting"
        if definition.bad_setting
        else "loaded"
    )
    installed = "transient" if name in FAULT_UNITS else "enabled" if systemd.is_enabled(name) else "disabled"
    command = definition.lists["ExecStart"][-1:]
    return {
        "Restart": definition.settings.get("Restart", "no"),
        "MainPID": str(unit.pid * (unit.state == "active")),
        "Result": "success" if not unit.failure else "exit-code" if unit.exit else "resources",
        "ExecMainStatus": str(unit.exit),
        "ExecStart": "".join(f"{{ path={it.split()[0]} ; argv[]={it} ; ignore_errors=no }}" for it in command),
        "Environment": " ".join(definition.lists["Environment"]),
        "Id": f"{name}.service",
        "Description": definition.settings.get("Description", f"{name}.service"),
        "LoadState": loaded,
        "ActiveState": _STATES[unit.state][1],
        "SubState": _STATES[unit.state][2],
        "FragmentPath": fragment,
        "DropInPaths": " ".join(drop_ins),
        "UnitFileState": "" if not fragment else "masked" if definition.is_masked else installed,
        "NeedDaemonReload": "yes" if systemd.needs_reload(name) else "no",
    }


def status_text(systemd: Systemd, name: str, journal_lines: int) -> str:
    machine, known, definition = systemd.machine, properties(systemd, name), systemd.definition(name)
    unit, (since_ms, pid), command = machine.unit(name), systemd.last_attempt(name), " ".join(systemd.command(name))
    reasons = {"masked": "is masked", "bad-setting": "has a bad unit file setting", "not-found": "not found"}
    source = f"{known['FragmentPath']}; {known['UnitFileState']}{'; preset: enabled' * (name not in FAULT_UNITS)}"
    if known["LoadState"] in reasons:
        source = f"Reason: Unit {name}.service {reasons[known['LoadState']]}."
    rows = [("Loaded", f"{known['LoadState']} ({source})")]
    for number, (folder, paths) in enumerate(groupby(list(definition.texts)[1:], posixpath.dirname)):
        rows += [("" if number else "Drop-In", folder), ("", "└─" + ", ".join(map(posixpath.basename, paths)))]
    detail = f" ({known['SubState']})" * (unit.state != "failed") + f" (Result: {known['Result']})" * bool(unit.failure)
    since = f" since {moment(since_ms):%a %Y-%m-%d %H:%M:%S} UTC; {_span(machine.now_ms - since_ms)} ago" * bool(
        since_ms
    )
    rows.append(("Active", known["ActiveState"] + detail + since))
    if documentation := definition.settings.get("Documentation"):
        rows.append(("Docs", documentation))
    if unit.state == "active":
        rows += [
            ("Main PID", f"{pid} ({posixpath.basename(command.split()[0])})"),
            ("CGroup", f"/system.slice/{name}.service"),
        ]
        rows.append(("", f"└─{pid} {command}"))
    elif unit.pid and definition.lists["ExecStart"]:
        ending = f"(code=exited, status={exit_name(unit.exit)})"
        rows += [
            ("Process", f"{pid} ExecStart={definition.lists['ExecStart'][-1]} {ending}"),
            ("Main PID", f"{pid} {ending}"),
        ]
    lines = [
        f"{_STATES[unit.state][0]} {systemd.title(name)}",
        *(f"{f'{label}:' * bool(label):>12} {text}" for label, text in rows),
    ]
    latest = [short_line(line, machine.name) for line in systemd.journal() if line.unit == name][
        -journal_lines:
    ] * bool(journal_lines)
    return "\n".join([*lines, *[""] * bool(latest), *latest, ""])


def _span(duration_ms: int) -> str:
    minutes, seconds = divmod(duration_ms // 1000, 60)
    hours, days = minutes // 60, minutes // 1440
    if days:
        return f"{days} day{'s' * (days > 1)} {hours % 24}h"
    if hours or minutes >= 5:
        return f"{hours}h {minutes % 60}min" if hours else f"{minutes}min"
    return f"{minutes}min {seconds}s" if minutes else f"{seconds}s" if seconds else f"{duration_ms}ms"
