"""The shell that the simulated runtime is handed: it runs the tasks of several containers in the order of time."""

import posixpath
import shlex
from collections.abc import Sequence

from playground.cluster.node.runtime import image_programs as programs
from playground.cluster.node.runtime.container import Box, Output, Running, StartError
from playground.cluster.node.runtime.simulated import Simulation
from playground.host.bash.stack import on_own_stack
from playground.host.processes.launching import Script, program_name, script_for
from playground.host.processes.tasks import SLOWEST_PACE_MS, Walker, finish, new_task
from playground.host.processes.workbench import Workbench
from playground.machinery.objects import Json, dig

EFFORT_IN_ONE_GO = 12_000
"""For all the tasks together. Those that are still behind then drop the time that they missed."""
TIMED_OUT = 124


def simulated(images: Sequence[Json] = ()) -> Simulation:
    """For `Cluster.new`. The images are added to the catalogue."""
    return Simulation(ScriptShell(), images)


class ScriptShell:
    def spawn(self, box: Box, argv: Sequence[str], stdin: str, *, interactive: bool) -> Json:
        if not argv:
            raise StartError("no command specified")
        try:
            script = script_for(box, argv, box.working_dir) or Script(
                shlex.join([program_name(box, argv[0]) or "", *argv[1:]])
            )
        except StartError:
            # An unknown image may well have the program, which is then taken for a server.
            if not box.image.get("is_plain") or (interactive or box.run.get("servers") or "process" in box.run):
                raise
            script = Script(programs.STAND_IN)
        now_ms = box.runtime.api.clock.now_ms
        process: Json = {"argv": list(argv), "tasks": [], "exit": None, "shell_name": posixpath.basename(argv[0])}
        if script.text is None:
            holds_input = box.spec.get("stdin") and "process" not in box.run and not box.run.get("servers")
            script, stdin = script._replace(text="sleep infinity" if holds_input else stdin), ""
            if interactive:
                process |= {"interactive": True, "cwd": box.working_dir}
                script = script._replace(text="")
        new_task(process, script, now_ms)
        process |= {"idle": False} | ({"stdin": stdin} if stdin else {})
        _summarize(process, now_ms)
        return process

    def feed(self, process: Json, line: str) -> None:
        if process["tasks"]:
            main, *others = process["tasks"]
            process |= {"tasks": [], "idle": False}
            new_task(process, Script(line), 1, main["shell"]).update(id=main["id"], status=main["status"])
            process["tasks"] += [task for task in others if "reports" not in task]

    def hurry(self, process: Json, now_ms: int) -> None:
        for task in process["tasks"]:
            if "own_pace_ms" in task:
                task["wake_ms"] = max(now_ms, task.pop("own_pace_ms"))
            task.pop("turns", None)
        _summarize(process, now_ms)

    def run(self, processes: Sequence[Running], now_ms: int) -> None:
        if _next(processes, now_ms) or any(
            _has_grown(each.box, task) for each in processes for task in each.process["tasks"]
        ):
            on_own_stack(lambda: _Round(processes, now_ms).run())


class _Round:
    def __init__(self, processes: Sequence[Running], now_ms: int) -> None:
        self._processes, self._now_ms = processes, now_ms
        self._bench = Workbench(processes[0].box.runtime.api.limits)
        self._walkers: dict[int, Walker] = {}

    def run(self) -> None:
        self._follow(min(self._now_ms, found[0] if (found := _next(self._processes, self._now_ms)) else self._now_ms))
        while found := _next(self._processes, self._now_ms):
            time_ms, running, task = found
            if task.get("deadline_ms", time_ms + 1) <= time_ms:
                task["status"] = TIMED_OUT
                finish(running.process, task, time_ms)
            elif self._bench.effort > EFFORT_IN_ONE_GO or self._bench.is_overtime:
                task["wake_ms"] = self._now_ms + (1 if "lazy" in task else SLOWEST_PACE_MS)
            else:
                self._walk(running, task, time_ms)
                self._follow(time_ms)
        for walker in self._walkers.values():
            walker.close()
        self._bench.save()
        if self._bench.is_full:
            for running in self._processes:
                running.write(Output(self._now_ms, "stderr", "sh: write error: No space left on device\n"))
        for running in self._processes:
            _summarize(running.process, self._now_ms)

    def _walker(self, running: Running, task: Json) -> Walker:
        if id(task) not in self._walkers:
            self._walkers[id(task)] = Walker(running, task, self._bench, self._now_ms)
        return self._walkers[id(task)]

    def _walk(self, running: Running, task: Json, time_ms: int) -> None:
        walker = self._walker(running, task)
        walker.walk(time_ms)
        if walker.has_skipped:
            walker.has_skipped = False
            # As after a rotation, what is left of a log has no gap.
            for other in self._processes:
                if other is running or any("follows" in each for each in other.process["tasks"]):
                    other.box.run |= {"log": [], "rotated": True}

    def _follow(self, time_ms: int) -> None:
        for running in self._processes:
            for task in list(running.process["tasks"]):
                if "follows" in task and self._walker(running, task).has_news():
                    self._walk(running, task, time_ms)


def _wake_ms(task: Json) -> int | None:
    return min(filter(None, (task["wake_ms"], task.get("deadline_ms"))), default=None)


def _next(processes: Sequence[Running], now_ms: int) -> tuple[int, Running, Json] | None:
    """The task that is due first. Only a lazy one can run in the past."""
    due = [
        (wake_ms if "lazy" in task else now_ms, running, task)
        for running in processes
        for task in running.process["tasks"]
        if (wake_ms := _wake_ms(task)) and wake_ms <= now_ms
    ]
    return min(due, key=lambda found: found[0], default=None)


def _has_grown(box: Box, task: Json) -> bool:
    return any(len(box.read(path) or b"") != size for path, size in task.get("follows", {}).items())


def _summarize(process: Json, now_ms: int) -> None:
    tasks = process["tasks"]
    timed = [task.get("deadline_ms") if "lazy" in task else _wake_ms(task) for task in tasks]
    process["wake_ms"] = min(filter(None, map(_wake_ms, tasks)), default=None)
    process["due_ms"] = min(filter(None, timed), default=None) if tasks else now_ms
    process["restless"] = any(task.get("lazy") == "local" for task in tasks)
    if tasks and "interactive" in process:
        process["cwd"] = dig(tasks[0], "shell", "cwd", default=process["cwd"])
