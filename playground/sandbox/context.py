"""What the terminal's programs are handed of the sandbox."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from playground.cluster.apiserver.request import Request
from playground.cluster.auth.users import ADMIN
from playground.cluster.client import Client
from playground.cluster.client.machines import MachineAccess
from playground.cluster.cluster import Cluster
from playground.cluster.node.faults import FAULTS
from playground.host.bash.computing import Meter
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import MAX_CHILD_DEPTH, on_own_stack
from playground.host.call import exit_status_of
from playground.host.output import Stream
from playground.host.program import Program
from playground.host.shell import GIVEN, Shell, printing
from playground.host.shell_call import ShellCall
from playground.host.stops import LimitReached
from playground.machinery.dice import Dice
from playground.programs.background_jobs import Background
from playground.programs.jobs import Job
from playground.programs.table import KUBECTL_NAMES, TERMINAL_PROGRAMS
from playground.programs.terminal.context import CommandClock, Login, Ports
from playground.sandbox.machines.files import MachineFiles
from playground.sandbox.machines.host import MachineHost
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
    ports: Ports = field(kw_only=True)
    background: Background = field(default_factory=Background)
    job_pid: int | None = None
    """Of the background job that the commands run in."""
    start_jobs: Callable[[], None] = lambda: None
    """Lets the background jobs do what is due."""
    passing_jobs_output: Callable[[Callable[[Stream, str], None]], AbstractContextManager[None]] = lambda take: (
        nullcontext()
    )
    logins: list[Login] = field(default_factory=list)
    """The shells that the terminal goes into after this statement, the innermost first."""
    for_author: bool = False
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
        with self._sharing(program, call):
            if (
                self.background.jobs
                and not program.is_repeatable
                and call.name not in ("_fork", "wait", "kill", "jobs")
            ):
                self.start_jobs()
            return exit_status_of(program, call)

    def run_in(self, call: ShellCall[Any], state: ShellState, script: str, farewell: str = "") -> int:
        if call.depth >= MAX_CHILD_DEPTH:
            raise LimitReached(f"{MAX_CHILD_DEPTH} commands such as ssh and sudo inside one another")
        head = call.foreground(call)
        has_terminal, logins = head is not None and not head.tail.strip() and not call.stdin, len(self.logins)

        def execute() -> int:
            with (
                closing(self.file_system(state)) as fs,
                closing(
                    Shell(self, state, fs, call.printed.append, terminal=has_terminal, depth=call.depth + 1)
                ) as shell,
            ):
                self.cluster.containers.catch_up_on(fs.host.machine)
                fs.take_over()
                try:
                    shell.execute(f"{GIVEN} | {{ {script}\n}}" if call.stdin else script, printing(call.stdin))
                finally:
                    fs.hand_in()
                    self.cluster.manager.settle()
                if self.job or len(self.logins) > logins:
                    self.logins.append(Login(shell.state(), farewell, is_interactive=False))
                return shell.status

        return on_own_stack(execute)

    @property
    def faults(self) -> Sequence[str]:
        return FAULTS

    def client(self, field_manager: str, command: str) -> Client:
        return self.cluster.client(self._request(field_manager, command))

    @contextmanager
    def machines(self, command: str) -> Iterator[MachineAccess]:
        with self.cluster.kubelet.api.using(self._request("node", command)):
            try:
                yield MachineAccess(self.cluster.kubelet, self.cluster.manager.settle)
            finally:
                self.cluster.manager.settle()

    def file_system(self, state: ShellState, *, is_live: bool = True) -> MachineFiles:
        """For a shell in this state."""
        programs = {**_PROGRAMS, **{name: Program(extra.command) for name, extra in self.extras.items()}}
        host = MachineHost(self.cluster, state, programs, self.ports, for_author=self.for_author)
        return MachineFiles(host, is_live=is_live)

    @staticmethod
    def _sharing(program: Program, call: ShellCall[Any]) -> AbstractContextManager[None]:
        assert isinstance(call.host, MachineHost)
        return call.host.sharing(f"{' '.join(call.args)} {call.files.cwd}", sees_cluster=not program.is_repeatable)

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
