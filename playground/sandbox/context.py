"""What the terminal's programs are handed of the sandbox."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from playground.cluster.apiserver.request import Request
from playground.cluster.auth.users import ADMIN
from playground.cluster.client import Client
from playground.cluster.cluster import Cluster
from playground.cluster.node.faults import FAULTS
from playground.host.bash.computing import Meter
from playground.host.call import exit_status_of
from playground.host.file_system import FileSystem
from playground.host.output import Stream
from playground.host.program import Program
from playground.host.shell_call import ShellCall
from playground.host.tree import Tree
from playground.machinery.dice import Dice
from playground.programs.background_jobs import Background
from playground.programs.jobs import Job
from playground.programs.table import KUBECTL_NAMES, TERMINAL_PROGRAMS
from playground.programs.terminal.context import CommandClock, Machines, Ports
from playground.sandbox.machine import LearnersMachine
from playground.sandbox.terminal.forwarding import ForwardedPorts
from playground.sandbox.witness import witnessed

_KUBECTL = replace(TERMINAL_PROGRAMS["kubectl"], run=witnessed(TERMINAL_PROGRAMS["kubectl"].run))
_PROGRAMS = {**TERMINAL_PROGRAMS, **dict.fromkeys(KUBECTL_NAMES, _KUBECTL)}


@dataclass
class InputContext:
    """What all the commands of one input share."""

    cluster: Cluster
    command_id: str
    waiter: CommandClock
    dice: Dice
    """The shell's own, so that a `$RANDOM` changes nothing in the cluster."""
    history: list[str]
    job: Job | None = None
    """Set by the command that becomes the foreground job."""
    extras: "Extras" = field(default_factory=dict)
    ports: Ports = field(default_factory=lambda: ForwardedPorts([]))
    background: Background = field(default_factory=Background)
    job_pid: int | None = None
    """Of the background job that the commands run in."""
    start_jobs: Callable[[], None] = lambda: None
    """Lets the background jobs do what is due."""
    passing_jobs_output: Callable[[Callable[[Stream, str], None]], AbstractContextManager[None]] = lambda take: (
        nullcontext()
    )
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

    def run(self, program: Program, call: ShellCall[Any]) -> int:
        # A job begins no sooner than a real one would: after the shell's own commands that follow it.
        if self.background.jobs and not program.is_repeatable and call.name not in ("_fork", "wait", "kill", "jobs"):
            self.start_jobs()
        return exit_status_of(program, call)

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
        return FileSystem(LearnersMachine(self.cluster, tree, programs, self.ports))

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
