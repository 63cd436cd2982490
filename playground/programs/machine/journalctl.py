"""`journalctl`."""

import re
import shlex
from datetime import UTC, datetime

from playground.cluster.client.machines import JournalLine, MachineAccess, Systemd
from playground.host.program import ProgramError
from playground.programs.machine.common import moment, with_machines
from playground.programs.machine.following import follow
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall

_LONG = {
    "unit=": "u",
    "follow": "f",
    "lines=": "n",
    "reverse": "r",
    "since=": "S",
    "until=": "U",
    "output=": "o",
    "priority=": "p",
    "grep=": "g",
    "identifier=": "t",
    "pager-end": "e",
    "catalog": "x",
    "boot": "b",
    **dict.fromkeys(("no-pager", "full", "all", "quiet", "utc", "no-tail"), "l"),
}
_RELATIVE = re.compile(r"-?(\d{1,6}) ?(s|sec|second|m|min|minute|h|hour|d|day)s?( ago)?")
_UNITS_MS = {"s": 1000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}
_PRIORITIES = ("emerg", "alert", "crit", "err", "warning", "notice", "info", "debug")


@with_machines
def journalctl(call: TerminalCall, machines: MachineAccess) -> int:
    options, words = parse_options(call, "u:fn:rS:U:o:p:g:t:exblaq", _LONG)
    if words:
        call.err(f"Failed to add match '{words[0]}': Invalid argument\n")
        return 1
    if options.get("o", "short") not in ("short", "cat", "short-iso"):
        raise ProgramError(f"the output format '{options['o']}' is not simulated here")
    lines = [line for line in Systemd(machines[call.host.name]).journal() if _is_wanted(call, options, line)]
    count = options.get("n", "10" if "f" in options else "all")
    if not (count.isdecimal() or count == "all"):
        call.err(f"Failed to parse lines '{count}'\n")
        return 1
    lines = lines if count == "all" else lines[max(len(lines) - int(count[:9]), 0) :]
    if "f" in options:
        kept = [word for letter in "uopgt" if letter in options for word in (f"-{letter}", options[letter])]
        since_ms = lines[0].time_ms if lines else call.now_ms
        return follow(call, shlex.join(["journalctl", *kept, "--since", f"@{since_ms // 1000}"]))
    for line in lines[:: -1 if "r" in options else 1]:
        shape = "%Y-%m-%dT%H:%M:%S+00:00" if options.get("o") == "short-iso" else "%b %d %H:%M:%S"
        call.out(f"{line.text if options.get('o') == 'cat' else short_line(line, call.host.name, shape)}\n")
    call.out("" if lines else "-- No entries --\n")
    return 0


def short_line(line: JournalLine, host: str, shape: str = "%b %d %H:%M:%S") -> str:
    return f"{moment(line.time_ms):{shape}} {host} {line.program}[{line.pid}]: {line.text}"


def _is_wanted(call: TerminalCall, options: dict[str, str], line: JournalLine) -> bool:
    units = [following for arg, following in zip(call.args, call.args[1:], strict=False) if arg in ("-u", "--unit")]
    if "u" in options and line.unit not in [it.removesuffix(".service").rstrip("*") for it in (*units, options["u"])]:
        return False
    # A service's own output is all at the level of `info`, whatever it says.
    level = 4 if line.program == "systemd" and "Failed" in line.text else 6
    most = options.get("p", "7")
    return (
        level <= (_PRIORITIES.index(most) if most in _PRIORITIES else int(most[0]) if most[:1].isdecimal() else 7)
        and options.get("t", line.program) == line.program
        and any(word in line.text.lower() for word in options.get("g", "").lower().split("|"))
        and ("S" not in options or line.time_ms >= _time_ms(options["S"], call.now_ms))
        and ("U" not in options or line.time_ms <= _time_ms(options["U"], call.now_ms))
    )


def _time_ms(text: str, now_ms: int) -> int:
    midnight_ms = now_ms - now_ms % _UNITS_MS["d"]
    if (found := _RELATIVE.fullmatch(text)) and (found[3] or text.startswith("-")):
        return now_ms - int(found[1]) * _UNITS_MS[found[2][0]]
    if named := {"now": now_ms, "today": midnight_ms, "yesterday": midnight_ms - _UNITS_MS["d"]}.get(text):
        return named
    try:
        if text.startswith("@"):
            return int(text[1:]) * 1000
        whole = text if "-" in text else f"{moment(now_ms):%Y-%m-%d} {text}"
        return int(datetime.fromisoformat(whole).replace(tzinfo=UTC).timestamp() * 1000)
    except ValueError:
        raise ProgramError(f"Failed to parse timestamp: {text}") from None
