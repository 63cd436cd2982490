"""One terminal of a sandbox, as data."""

from collections.abc import Container
from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple, Self

from playground.host.bash import joiners
from playground.host.bash.shell_state import ShellState
from playground.host.bash.syntax import Statement
from playground.host.users import HOME, LEARNER, ROOT_UID
from playground.machinery.objects import Json
from playground.programs.background_jobs import Background
from playground.programs.jobs import Editor, Follow, Job, PodShell, Question, Repeat, Suspended, Watch

FIRST = ""
"""The id of the terminal that is always open. That of any other is never used again."""
HISTORY_ENTRIES = 500
HISTORY_CHARACTERS = 100_000
_JOBS: dict[str, type[Job]] = {
    "editor": Editor,
    "repeat": Repeat,
    "follow": Follow,
    "question": Question,
    "shell": PodShell,
}


class OuterShell(NamedTuple):
    """A shell that waits for the one that it started with `ssh` or `sudo`."""

    shell: ShellState
    queued: list[Statement]
    farewell: str
    """Printed when the inner one ends."""
    waits_for_exit: bool
    """Otherwise the inner one ends with its command."""
    kubectl: Suspended | None
    """Resumed with the inner one's status."""


@dataclass
class Terminal:
    shell: ShellState = field(default_factory=ShellState)
    history: list[str] = field(default_factory=list)
    pending: str = ""
    """Incomplete input."""
    job: Job | None = None
    queued: list[Statement] = field(default_factory=list)
    """The input that waits behind the job."""
    rolls: int = 0
    background: Background = field(default_factory=Background)
    number: int = 1
    """On its tab. A closed terminal's number is used again."""
    outer: list[OuterShell] = field(default_factory=list)
    """The first shell first. The list is replaced whole."""

    @property
    def prompt(self) -> str:
        cwd = joiners.restored(self.shell.cwd)
        if self.pending:
            return "> "
        if isinstance(self.job, PodShell | Follow) and self.job.prompt is not None:
            return self.job.prompt
        shell, home = self.shell, self.shell.env.get("HOME", HOME) if self.outer else HOME
        folder = f"~{cwd.removeprefix(home)}" if f"{cwd}/".startswith(f"{home}/") else cwd
        if not self.outer:
            return f"{folder} $ "
        user = {ROOT_UID: "root", LEARNER.uid: "learner"}.get(shell.uid) or shell.env.get("USER", "")
        return f"{user}@{shell.machine}:{folder}{'#' if shell.uid == ROOT_UID else '$'} "

    @property
    def foreground(self) -> Editor | Watch | None:
        """The job, unless it is a shell in a pod, which has a prompt."""
        return None if isinstance(self.job, PodShell) else self.job

    @property
    def takes_lines(self) -> bool:
        """Whether a typed line would run, at once or after a wait."""
        return self.foreground is None or (isinstance(self.job, Follow) and self.job.is_wait)

    @property
    def is_idle(self) -> bool:
        """There is no job, no shell in a pod and no incomplete input."""
        return not (self.job or self.pending)

    @property
    def first_shell(self) -> ShellState:
        return self.outer[0].shell if self.outer else self.shell

    def keep_to(self, machines: Container[str]) -> None:
        """Undo may have taken away a machine that it has logged into."""
        if self.outer and any(it.machine not in machines for it in (self.shell, *(it.shell for it in self.outer[1:]))):
            self.shell, self.outer, self.job, self.queued = self.first_shell, [], None, []

    def remember(self, commands: list[str]) -> None:
        self.history += [command for command in commands if command.strip() and len(command) < HISTORY_CHARACTERS]
        del self.history[:-HISTORY_ENTRIES]
        size = sum(map(len, self.history))
        while size > HISTORY_CHARACTERS:
            size -= len(self.history.pop(0))

    def copy(self) -> Self:
        """Only the history and the background jobs are ever changed in place."""
        background = deepcopy(self.background) if self.background.jobs else Background()
        return replace(self, history=list(self.history), background=background)

    def dump(self) -> Json:
        kind = next((kind for kind, job_type in _JOBS.items() if isinstance(self.job, job_type)), None)
        job = self.job and vars(self.job).copy()
        if job and job.get("kubectl"):
            job["kubectl"] = vars(job["kubectl"])
        background = asdict(self.background) if self.background.jobs else None
        outer = [[vars(it.shell), *it[1:-1], it.kubectl and vars(it.kubectl)] for it in self.outer]
        return vars(self) | {
            "shell": vars(self.shell),
            "outer": outer,
            "job": job,
            "job_kind": kind,
            "background": background,
        }

    @classmethod
    def load(cls, data: Json) -> Self:
        job = data["job"]
        if job and job.get("kubectl"):
            job = job | {"kubectl": Suspended(**job["kubectl"])}
        return cls(
            ShellState(**data["shell"]),
            data["history"],
            data["pending"],
            _JOBS[data["job_kind"]](**job) if job else None,
            [Statement(*statement) for statement in data["queued"]],
            data["rolls"],
            Background.load(deepcopy(data["background"])) if data["background"] else Background(),
            data["number"],
            [
                OuterShell(
                    ShellState(**shell),
                    [Statement(*it) for it in queued],
                    farewell,
                    waits,
                    kubectl and Suspended(**kubectl),
                )
                for shell, queued, farewell, waits, kubectl in data["outer"]
            ],
        )


def copy_terminals(terminals: dict[str, Terminal]) -> dict[str, Terminal]:
    return {terminal_id: terminal.copy() for terminal_id, terminal in terminals.items()}


def dump_terminals(terminals: dict[str, Terminal]) -> Json:
    return {terminal_id: terminal.dump() for terminal_id, terminal in terminals.items()}


def load_terminals(data: Json) -> dict[str, Terminal]:
    return {terminal_id: Terminal.load(data[terminal_id]) for terminal_id in dict.fromkeys((FIRST, *data))}
