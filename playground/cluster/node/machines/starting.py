"""How the start of a service or of a control plane component can end."""

from collections.abc import Callable
from typing import NamedTuple

from playground.cluster.node.machines.state import MachineState


class Started(NamedTuple):
    lines: list[str]
    apply: Callable[[MachineState], None]
    """Puts into effect what the process has read."""


class StartFailed(Exception):
    def __init__(self, *lines: str, status: int = 1) -> None:
        super().__init__(*lines)
        self.lines, self.status = list(lines), status
