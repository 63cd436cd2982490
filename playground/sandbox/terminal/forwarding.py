"""A port that one terminal forwards is open to all of them, as they are on one machine."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from playground.programs.background_jobs import BackgroundJob, RecordedCall
from playground.programs.jobs import Follow, Forward
from playground.sandbox.terminal.state import Terminal

_LOST = "error: lost connection to pod\n"


@dataclass
class ForwardedPorts:
    terminals: list[Terminal]
    wake_jobs: Callable[[], None] | None = None
    """Without it, connections leave no trace, as on a copy."""

    @property
    def forwards(self) -> list[Forward]:
        found = [_in_foreground(terminal) for terminal in self.terminals]
        return [*filter(None, found), *(forward for forward, _, _ in self._in_background())]

    def note_connection(self, forward: Forward, port: int, is_lost: bool) -> None:
        """A port-forward prints each connection, and ends if its pod refuses one."""
        if not self.wake_jobs:
            return
        line = f"Handling connection for {port}\n"
        for terminal in self.terminals:
            if _in_foreground(terminal) == forward and isinstance(job := terminal.job, Follow):
                job = replace(job, printed=job.printed + line, output=job.output + line * (not job.kubectl.tail))
                terminal.job = replace(job, output=job.output + _LOST, ending=_LOST, status=1) if is_lost else job
        for each, owner, call in list(self._in_background()):
            if each == forward:
                call.printed.append(["stdout", line])
                owner.revision = -1
                if is_lost:
                    call.printed.append(["stderr", _LOST])
                    call.kubectl, call.status, call.ends_ms = None, 1, 0
                self.wake_jobs()

    def _in_background(self) -> Iterator[tuple[Forward, BackgroundJob, RecordedCall]]:
        for job in (job for terminal in self.terminals for job in terminal.background.jobs):
            for call in job.unfinished.calls if job.unfinished else ():
                if call.is_forward and call.kubectl:
                    yield Forward(job.pid, job.command, **call.kubectl["command"]), job, call


def _in_foreground(terminal: Terminal) -> Forward | None:
    job = terminal.job
    if isinstance(job, Follow) and job.is_forward and job.ending is None:
        return Forward(0, job.command, **job.kubectl.state["command"])
    return None
