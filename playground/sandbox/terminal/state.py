"""One terminal of a sandbox, as data."""

from copy import deepcopy
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from playground.host.bash import joiners
from playground.host.bash.shell_state import ShellState
from playground.host.bash.syntax import Statement
from playground.host.users import HOME
from playground.machinery.objects import Json
from playground.programs.background_jobs import Background
from playground.programs.jobs import Editor, Follow, Job, PodShell, Repeat, Suspended, Watch

FIRST = ""
"""The id of the terminal that is always open. That of any other is never used again."""
HISTORY_ENTRIES = 500
HISTORY_CHARACTERS = 100_000
_JOBS: dict[str, type[Job]] = {"editor": Editor, "repeat": Repeat, "follow": Follow, "shell": PodShell}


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

    @property
    def prompt(self) -> str:
        cwd = joiners.restored(self.shell.cwd)
        if self.pending:
            return "> "
        if isinstance(self.job, PodShell | Follow) and self.job.prompt is not None:
            return self.job.prompt
        return f"~{cwd.removeprefix(HOME)} $ " if f"{cwd}/".startswith(f"{HOME}/") else f"{cwd} $ "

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
        return vars(self) | {"shell": vars(self.shell), "job": job, "job_kind": kind, "background": background}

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
        )


def copy_terminals(terminals: dict[str, Terminal]) -> dict[str, Terminal]:
    return {terminal_id: terminal.copy() for terminal_id, terminal in terminals.items()}


def dump_terminals(terminals: dict[str, Terminal]) -> Json:
    return {terminal_id: terminal.dump() for terminal_id, terminal in terminals.items()}


def load_terminals(data: Json) -> dict[str, Terminal]:
    return {terminal_id: Terminal.load(data[terminal_id]) for terminal_id in dict.fromkeys((FIRST, *data))}
