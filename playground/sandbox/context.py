"""What the terminal's programs are handed of the sandbox."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from playground.cluster.cluster import Cluster
from playground.host.bash.computing import Meter
from playground.machinery.dice import Dice
from playground.programs.jobs import Forward, Job
from playground.sandbox.terminal.waiting import Waiter

if TYPE_CHECKING:
    from playground.host.call import Command


@dataclass
class InputContext:
    """What all the commands of one input share."""

    cluster: Cluster
    command_id: str
    waiter: Waiter
    dice: Dice
    """The shell's own, so that a `$RANDOM` changes nothing in the cluster."""
    history: list[str]
    job: Job | None = None
    """Set by the command that becomes the foreground job."""
    extras: "Extras" = field(default_factory=dict)
    forwards: list[Forward] = field(default_factory=list)
    """This shell's own, in the background."""
    forwards_elsewhere: list[Forward] = field(default_factory=list)
    note_connection: Callable[[Forward, int, bool], None] = lambda forward, port, is_lost: None
    """Tells the terminal of one of those."""
    has_other_terminals: bool = False
    has_terminal: bool = False
    translate: Callable[[str], str] = str
    """For what the playground's own commands say of themselves. Real programs' output is never translated."""

    @property
    def meter(self) -> Meter:
        return self.waiter.meter


@dataclass(frozen=True)
class Extra:
    """A command that a layer above the sandbox brings along."""

    command: "Command"
    usage: str
    summary: str
    """With the usage, its line in `help`."""
    candidates: Callable[[list[str], Cluster, str], list[str]]
    """For Tab: what can follow these arguments, given the cluster and kubectl's current namespace."""


Extras = Mapping[str, Extra]
