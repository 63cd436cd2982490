"""A watch's output follows from the state and the time alone, however the time is cut into steps."""

import json
import logging
from contextlib import closing
from dataclasses import replace

from playground.cluster.cluster import Cluster
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import on_own_stack
from playground.host.files import Files
from playground.host.output import OUTPUT, text_of
from playground.host.shell import GIVEN, Shell, printing
from playground.host.shell_call import ShellCall
from playground.host.stops import LimitReached, OutputLimitReached, Stop
from playground.limits import MIB
from playground.machinery.dice import Dice
from playground.programs.jobs import Follow, PodShell, Repeat
from playground.programs.kubectl.context import Suspend
from playground.programs.terminal.context import Ports
from playground.programs.terminal.kubectl import context_of, next_look_ms, resume
from playground.programs.utilities.clock import format_date
from playground.sandbox.context import InputContext
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.forwarding import ForwardedPorts
from playground.sandbox.waiting import Waiter

logger = logging.getLogger(__name__)

MAX_COMPARED_BYTES = 40 * MIB
"""Bounds the work of catching up after a load, which repeats every look since the last save."""
LOOK_BYTES = 20_000
"""What a look that a stream has scheduled adds to that sum, at least."""
CAUGHT_UP_MS = 60_000
"""After a longer leap of the clock, a stream takes what came before this in one look."""
NOT_KEPT = "watch: keeping what the command changes is not simulated here\n"


class Watcher:
    """Brings one terminal's job up to the present, and changes nothing else."""

    def __init__(self, cluster: Cluster, state: ShellState, ports: Ports) -> None:
        self._cluster = cluster
        self._state = state
        self._ports = ports

    def start(self, job: Repeat | Follow) -> Repeat | Follow:
        return self._repeated(job, job.ran_ms) if isinstance(job, Repeat) else self.filtered(job)

    def look(self, job: Repeat | Follow, until_ms: int) -> Repeat | Follow:
        """Run the job if it is due. The clock is heading for `until_ms`. A `Follow` must be `filtered` afterwards."""
        now_ms = self._cluster.now_ms
        if isinstance(job, Repeat):
            latest_ms = _latest_run_ms(job, until_ms)
            return self._repeated(job, latest_ms) if job.ran_ms < latest_ms <= now_ms else job
        has_news = self._cluster.store.revision != job.revision or (job.due_ms and job.due_ms <= now_ms)
        if has_news and job.ending is None:
            job = self.resumed(job)
        if job.due_ms and job.due_ms < until_ms - CAUGHT_UP_MS:
            job = replace(job, due_ms=until_ms - CAUGHT_UP_MS)
        return job

    def checked(self, job: PodShell) -> PodShell | Follow:
        """The shell as it was, or its final output if its container has ended."""
        looked = self.resumed(Follow("", "", job.kubectl, "", 0))
        return job if looked.prompt is not None else self.filtered(looked)

    def _repeated(self, job: Repeat, time_ms: int) -> Repeat:
        own = self._state
        host = own.machine or self._cluster.machines.first.name
        output, changed = self._preview(
            job.script, ShellState(own.cwd, env=job.env, machine=own.machine, uid=own.uid), time_ms
        )
        title = f"Every {job.interval_ms / 1000:.1f}s: {job.script}    {host}: {format_date(time_ms)}\n\n"
        return replace(job, output=title * job.titled + output + NOT_KEPT * changed, ran_ms=time_ms)

    def resumed(self, job: Follow) -> Follow:
        cluster = self._cluster
        run = _new_run(cluster, self._recorder(cluster), cluster.now_ms)
        files = Files(run.file_system(self._state, is_live=False), self._state.cwd)
        call = ShellCall(
            "kubectl",
            job.kubectl.state["argv"],
            "",
            job.kubectl.env,
            files,
            run,
            lambda call: None,
            lambda call, script: 1,
        )
        state, ending = json.dumps(job.kubectl.state), None
        compared = job.compared_bytes + max(len(state), LOOK_BYTES if job.due_ms else 0)
        try:
            # A process in a container needs the large stack too.
            job = replace(job, status=on_own_stack(lambda: resume(json.loads(state), None, context_of(call))))
        except Suspend as suspend:
            prompt = suspend.text if suspend.job == "shell" else None
            kubectl = replace(job.kubectl, state=suspend.state)
            job = replace(job, kubectl=kubectl, prompt=prompt, due_ms=next_look_ms(suspend, cluster.now_ms))
        except Stop as stop:
            ending = stop.message
        except Exception as error:
            logger.exception("Unexpected error in %s", job.command)
            ending = f"kubectl: internal error of the playground ({type(error).__name__})\n"
        printed = job.printed + text_of(call.printed, *(("stdout",) if job.kubectl.tail else OUTPUT))
        if len(printed.encode()) > (limit := cluster.api.limits.output_bytes):
            printed, ending = job.printed, OutputLimitReached(limit).message
        elif job.is_over:
            ending = text_of(call.printed, "stderr") if job.kubectl.tail else ""
        elif compared > MAX_COMPARED_BYTES:
            ending = LimitReached("what one watch may follow; press Ctrl-C and start it again").message
        job = replace(job, printed=printed, revision=cluster.store.revision, compared_bytes=compared, ending=ending)
        return job if ending is None else replace(job, due_ms=None)

    def filtered(self, job: Follow) -> Follow:
        output = job.printed
        if job.kubectl.tail:
            output, _ = self._preview(GIVEN + job.kubectl.tail, self._state, len(output), output)
        return replace(job, output=output + (job.ending or ""))

    def _preview(self, script: str, state: ShellState, rolls: int, given: str = "") -> tuple[str, bool]:
        """What a script prints on a copy of the cluster and the files, and whether it changed either."""
        cluster = self._cluster.copy()
        recorder = self._recorder(cluster)

        def execute() -> bool:
            run = replace(_new_run(cluster, recorder, rolls), ports=self._ports)
            with closing(run.file_system(state)) as fs, closing(Shell(run, state, fs, recorder.show)) as shell:
                try:
                    shell.execute(script, printing(given))
                except Stop as stop:
                    recorder.say("stderr", stop.message)
                return fs.changes() != fs.host.disk.files or cluster.machines.learner_revision > 0

        changed = on_own_stack(execute)
        changed |= cluster.now_ms == self._cluster.now_ms and cluster.store.revision != self._cluster.store.revision
        chunks = recorder.outcome(0).chunks
        return "".join(chunk.text for chunk in chunks if chunk.stream in OUTPUT), changed

    @staticmethod
    def _recorder(cluster: Cluster) -> FrameRecorder:
        return FrameRecorder(cluster.clock, cluster.api.limits.output_bytes)


def next_look_at(job: Repeat | Follow, cluster: Cluster, until_ms: int) -> list[int]:
    """The next times at which the job may have something to print, while the clock heads for `until_ms`."""
    if isinstance(job, Repeat):
        return [latest_ms] if (latest_ms := _latest_run_ms(job, until_ms)) > job.ran_ms else []
    return [] if job.ending is not None else list(filter(None, (cluster.next_due_ms(), job.due_ms)))


def _latest_run_ms(job: Repeat, until_ms: int) -> int:
    """A run leaves no trace, so only the latest matters."""
    return until_ms - (until_ms - job.ran_ms) % job.interval_ms


def _new_run(cluster: Cluster, recorder: FrameRecorder, rolls: int) -> InputContext:
    waiter = Waiter(cluster, cluster.advance_to, recorder)
    return InputContext(cluster, "", waiter, Dice(~cluster.dice.seed, rolls), [], ports=ForwardedPorts([]))
