"""What the terminal's programs are handed of the sandbox."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from playground.cluster.apiserver.request import Request
from playground.cluster.auth.users import ADMIN
from playground.cluster.client import Client
from playground.cluster.cluster import Cluster
from playground.cluster.node.faults import FAULTS
from playground.host.bash.computing import Meter
from playground.host.file_system import FileSystem
from playground.host.program import Program
from playground.host.shell_call import ShellCall
from playground.host.tree import Tree
from playground.machinery.dice import Dice
from playground.programs.jobs import Forward, Job
from playground.programs.table import KUBECTL_NAMES, TERMINAL_PROGRAMS
from playground.programs.terminal.context import Machines
from playground.sandbox.machine import LearnersMachine
from playground.sandbox.waiting import Waiter
from playground.sandbox.witness import witnessed

_KUBECTL = replace(TERMINAL_PROGRAMS["kubectl"], run=witnessed(TERMINAL_PROGRAMS["kubectl"].run))
_PROGRAMS = {**TERMINAL_PROGRAMS, **dict.fromkeys(KUBECTL_NAMES, _KUBECTL)}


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

    @property
    def now_ms(self) -> int:
        return self.cluster.now_ms

    def pause(self, duration_ms: int | None, what: str) -> None:
        self.waiter.wait(lambda: False, timeout_ms=duration_ms, what=what)

    @property
    def faults(self) -> Sequence[str]:
        return FAULTS

    def client(self, field_manager: str, command: str) -> Client:
        return self.cluster.client(self._request(field_manager, command))

    @contextmanager
    def machines(self, command: str) -> Iterator[Machines]:
        with self.cluster.kubelet.api.using(self._request("node", command)):
            yield self.cluster.kubelet
        self.cluster.manager.settle()

    def file_system(self, tree: Tree) -> FileSystem:
        """For a shell on the learner's machine."""
        programs = {**_PROGRAMS, **{name: Program(extra.command) for name, extra in self.extras.items()}}
        return FileSystem(LearnersMachine(self.cluster, tree, programs, self))

    def _request(self, field_manager: str, command: str) -> Request:
        return Request(field_manager, self.command_id, ADMIN, command=command)


@dataclass(frozen=True)
class Extra:
    """A command that a layer above the sandbox brings along."""

    command: Callable[[ShellCall[InputContext]], int]
    usage: str
    summary: str
    """With the usage, its line in `help`."""
    candidates: Callable[[list[str], Cluster, str], list[str]]
    """For Tab: what can follow these arguments, given the cluster and kubectl's current namespace."""


Extras = Mapping[str, Extra]
