"""What the programs that look after a machine share."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from functools import wraps

from playground.cluster.client.machines import MachineAccess
from playground.host.users import ROOT_UID
from playground.messages import N_
from playground.programs.terminal.context import TerminalCall, command_line

NEEDS_ROOT = N_("That needs root. Put `sudo` before it, or become root with `sudo -i`.")


def with_machines(run: Callable[[TerminalCall, MachineAccess], int]) -> Callable[[TerminalCall], int]:
    """What the program changes is put down to its command line, and takes effect when it ends."""

    @wraps(run)
    def program(call: TerminalCall) -> int:
        with call.context.machines(command_line(call)) as machines:
            return run(call, machines)

    return program


def lacks_root(call: TerminalCall) -> bool:
    """If so, the learner gets a tip. A lesson's own scripts lack nothing."""
    if is_root(call):
        return False
    call.tip(NEEDS_ROOT)
    return True


def is_root(call: TerminalCall) -> bool:
    return call.host.user.uid == ROOT_UID or call.host.user.can("DAC_OVERRIDE")


def moment(time_ms: int) -> datetime:
    return datetime.fromtimestamp(time_ms / 1000, UTC)


def columns(rows: Iterable[Sequence[object]], *, gap: int = 1, least: int = 0, right: Sequence[int] = ()) -> str:
    """Each column is as wide as its widest cell. Those in `right` are aligned to the right."""
    cells = [list(map(str, row)) for row in rows]
    widths = [max(least - gap, *map(len, column)) for column in zip(*cells, strict=True)]
    aligned = (
        (it.rjust(widths[at]) if at in right else it.ljust(widths[at]) for at, it in enumerate(row)) for row in cells
    )
    return "".join((" " * gap).join(row).rstrip() + "\n" for row in aligned)
