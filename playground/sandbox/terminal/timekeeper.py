"""Moves the clock for the jobs of all terminals together, so that none of them misses an instant."""

from playground.cluster.cluster import Cluster
from playground.programs.jobs import Follow, PodShell, Question, Repeat
from playground.sandbox.terminal.background.running import JobRunner
from playground.sandbox.terminal.forwarding import ForwardedPorts
from playground.sandbox.terminal.state import Terminal
from playground.sandbox.terminal.watching import Watcher, next_look_at


class Timekeeper:
    def __init__(self, cluster: Cluster, terminals: list[Terminal], busy: Terminal | None = None) -> None:
        """`busy` is the terminal that is running an input. Its job in the foreground is left alone."""
        self._cluster = cluster
        self._terminals = terminals
        self._is_input_running = busy is not None
        self._with_jobs = [it for it in terminals if it is not busy and isinstance(it.job, Repeat | Follow | PodShell)]
        self.ports = ForwardedPorts(terminals, self.run_background)
        self._runners = [JobRunner(cluster, terminal.background, self.ports) for terminal in terminals]

    def runner(self, terminal: Terminal) -> JobRunner:
        return next(it for it in self._runners if it.background is terminal.background)

    def run_background(self, *, all_look: bool = False) -> None:
        for runner in self._runners:
            runner.run_due(all_look=all_look)

    def next_due_ms(self) -> int | None:
        """Of the cluster and the background jobs."""
        return min(
            filter(None, (self._cluster.next_due_ms(), *(it.next_due_ms() for it in self._runners))), default=None
        )

    def advance_to(self, time_ms: int) -> None:
        cluster = self._cluster
        before = [terminal.job for terminal in self._with_jobs]
        # The input may have added to a pod's log, which changes no revision.
        if self._is_input_running:
            self.run_background(all_look=True)
        for terminal in self._with_jobs if self._is_input_running else ():
            if isinstance(terminal.job, Follow) and terminal.job.ending is None:
                terminal.job = self.watcher(terminal).resumed(terminal.job)
        while due := self._let_watches_look(time_ms):
            cluster.advance_to(min(due))
        cluster.advance_to(time_ms)
        for terminal in self._with_jobs:
            if isinstance(terminal.job, Question):
                continue
            if isinstance(terminal.job, PodShell):
                terminal.job = self.watcher(terminal).checked(terminal.job)
        # A job may write as it ends: `kubectl run --rm` deletes its pod.
        self._let_watches_look(time_ms)
        for terminal, earlier in zip(self._with_jobs, before, strict=True):
            job = terminal.job
            if isinstance(job, Follow) and isinstance(earlier, Follow):
                is_same = (job.printed, job.ending) == (earlier.printed, earlier.ending)
                terminal.job = job if is_same else self.watcher(terminal).filtered(job)

    def catch_up(self, *, all_look: bool = False) -> None:
        """Let the jobs print what has happened so far, without moving the clock."""
        self.run_background(all_look=all_look)
        if self._with_jobs:
            self.advance_to(self._cluster.now_ms)

    def watcher(self, terminal: Terminal) -> Watcher:
        return Watcher(self._cluster, terminal.shell, ForwardedPorts(self._terminals))

    def _let_watches_look(self, until_ms: int) -> list[int]:
        """Returns the times, up to `until_ms`, at which they must look again."""
        due: list[int] = []
        if running := [job for terminal in self._terminals for job in terminal.background.running]:
            self.run_background()
            watches = any(job.revision is not None for job in running)
            due += filter(None, (watches and self._cluster.next_due_ms(), *(it.next_due_ms() for it in self._runners)))
        for terminal in self._with_jobs:
            if isinstance(terminal.job, Repeat | Follow):
                terminal.job = self.watcher(terminal).look(terminal.job, until_ms)
                due += next_look_at(terminal.job, self._cluster, until_ms)
        return [due_ms for due_ms in due if due_ms <= until_ms]
