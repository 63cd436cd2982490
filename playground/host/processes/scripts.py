"""The commands that start another script: a shell, a subshell, a function, a trap or a sourced file."""

import re
import shlex
from collections.abc import Sequence

from playground.host.durations import parse_duration_ms
from playground.host.processes import builtins
from playground.host.processes.compiler import ScriptStep, compile_script
from playground.host.processes.launching import Script, script_for, without_wrappers
from playground.host.processes.starting import new_task, runnable
from playground.host.processes.state import Frame, StartError, Task, TaskShellState
from playground.host.processes.statements import StatementRunner
from playground.host.processes.task_shell import StatementResult
from playground.host.raw import as_text

MOST_TASKS = 32
MOST_FRAMES = 32
_LOCAL = re.compile(r"\blocal +([^;\n]*)")


class ScriptRunner(StatementRunner):
    """A new shell is a task of its own. The others are frames of this task."""

    def _call(self, step: ScriptStep) -> bool:
        """A command that may start a script, which then becomes a task of its own."""
        task = self.task
        result = self._shell.execute(step.words, self._now_ms, is_test=step.is_test)
        words = result.words or []
        if replaces := words[:1] == ["exec"] and len(words) > 1:
            words, task.is_replaced, task.frames = words[1:], True, []
            task.traps = {name: trap for name, trap in task.traps.items() if not trap}
        match words:
            case []:
                return self._after(result, step)
            case ["exec"]:
                self._shell.execute(f": {step.redirects}", self._now_ms, is_test=True)
                task.redirects = _appending(step.redirects)
                return True
            case ["trap", *rest]:
                return builtins.trap(task, rest, self._complain, is_dash=self._shell.speaker.dialect == "dash")
            case ["wait", *rest]:
                return builtins.wait(self.running.process, task, rest)
            case [name, *arguments] if name in task.functions and len(task.frames) < MOST_FRAMES:
                body = task.functions[name]
                local = re.findall(r"(?:^|\s)([A-Za-z_]\w*)(?==|\s|$)", " ".join(_LOCAL.findall(body)))
                return self._enter(_LOCAL.sub(_as_assignments, body), step, arguments, local)
            case ["eval", *rest] if len(task.frames) < MOST_FRAMES and not step.redirects:
                return self._enter(runnable(*self.running[:2], task, " ".join(rest)), step, [], [])
            case ["." | "source" as name, path, *arguments] if name == "." or self._shell.speaker.dialect != "dash":
                return self._source(name, path, arguments, step)
        goes_on = self._launch(words, result.env or {}, step)
        task.exits |= replaces and not task.is_in_statement
        return goes_on

    def _launch(self, words: Sequence[str], env: dict[str, str], step: ScriptStep) -> bool:
        task, host, cwd = self.task, self.running.host, self._shell.cwd()
        self._bench.save()
        words = without_wrappers(host, words)
        limit_ms = parse_duration_ms(words[1]) if words[0] == "timeout" and len(words) > 2 else None
        inner = words[2:] if limit_ms else words
        try:
            script = script_for(host, inner, cwd, env.get("PATH", ""), from_shell=True)
        except StartError as error:
            if "/" in inner[0] and not (host.stand_in and "no such file" in str(error)):
                is_denied = "permission denied" in str(error)
                self._complain(f"{inner[0]}: {'Permission denied' if is_denied else 'No such file or directory'}")
                return self._after(self._failed(126 if is_denied else 127, step), step)
            script = None
        if script is None:
            prefix = "".join(f"{name}={shlex.quote(value)} " for name, value in self._shell.added(env))
            command = shlex.join([host.find_program(words[0]) or words[0], *words[1:]])
            return self._run(f"{prefix}{command} {step.redirects}".strip(), step)
        if script.text is None:
            script, self.running.process.stdin = script._replace(text=self.running.process.stdin), ""
        if step.redirects and self._shell.execute(f": {step.redirects}", self._now_ms, is_test=True).status:
            return self._after(self._failed(1, step), step)
        shell = TaskShellState(cwd, dict(sorted(env.items())))
        if child := self._start(script, shell):
            child.argv, child.redirects = list(inner), f"{_appending(step.redirects)} {task.redirects}".strip()
            if limit_ms:
                child.deadline_ms = self._now_ms + limit_ms
            elif task.is_replaced:
                return self._become(child)
        return self._wait_for(child, step)

    def _become(self, child: Task) -> bool:
        """The new shell takes this one's place, with its pid."""
        task, process = self.task, self.running.process
        child.id, child.parent, child.reports, child.pid = task.id, task.parent, task.reports, task.pid
        child.shell_pid, child.is_background = task.pid, task.is_background
        process.tasks = [child if other is task else other for other in process.tasks if other is not child]
        return False

    def _source(self, name: str, path: str, arguments: list[str], step: ScriptStep) -> bool:
        speaker = self._shell.speaker
        if (content := self._shell.files().content_of(path)) is not None and len(self.task.frames) < MOST_FRAMES:
            return self._enter(runnable(*self.running[:2], self.task, as_text(content)), step, arguments, [])
        self._say(speaker.missing_source(name, path))
        is_fatal = speaker.dialect != "bash" and speaker.source != "terminal"
        return self._after(StatementResult(2, True, 0) if is_fatal else self._failed(1, step), step)

    def _enter(self, script: str, step: ScriptStep, arguments: Sequence[str], local: Sequence[str]) -> bool:
        """Run a function or a file in this very shell."""
        task, is_function = self.task, step.name in self.task.functions
        restore = self._shell.assignments(local) if is_function or arguments else ""
        if restore:
            self._shell.execute(shlex.join(["set", "--", *arguments]), self._now_ms, is_test=True)
        task.frames.append(Frame(task.script, task.at, task.items, restore=restore, is_test=step.is_test))
        task.is_replaced = False
        self._go_to(f"{{ {script}\n}} {step.redirects}" if step.redirects else script, 0, {})
        return True

    def _run_trap(self, name: str) -> None:
        task = self.task
        trap = task.traps.pop(name) if name == "EXIT" else task.traps.get(name, "")
        task.frames.append(Frame(task.script, task.at, task.items, task.status, exits=name == "EXIT"))
        task.exits, task.lazy = False, ""
        self._go_to(runnable(*self.running[:2], task, trap), 0, {})

    def _leave(self) -> None:
        task = self.task
        frame = task.frames.pop()
        if frame.restore:
            self._shell.execute(frame.restore, self._now_ms, is_test=True)
        self._go_to(frame.script, frame.at, frame.items)
        task.status = task.status if frame.status is None else frame.status
        fails = frame.status is None and bool(task.status) and not frame.is_test and "-e" in self._shell.options
        task.exits = frame.exits or (fails and not self._is_tested)

    def _go_to(self, script: str, at: int, items: dict[str, list[str]]) -> None:
        self.task.script, self.task.at, self.task.items = script, at, items
        self._steps = compile_script(script)

    def _start(self, script: Script, shell: TaskShellState) -> Task | None:
        process, task = self.running.process, self.task
        if len(process.tasks) >= MOST_TASKS:
            self._complain("can't fork: Resource temporarily unavailable")
            return None
        child = new_task(process, script, self._now_ms, shell)
        child.parent, child.deadline_ms, child.lazy, child.umask = task.id, task.deadline_ms, task.lazy, task.umask
        child.is_unheard = task.is_unheard
        child.traps = {name: trap for name, trap in task.traps.items() if not trap}
        return child

    def _fork(self, step: ScriptStep) -> bool:
        task = self.task
        script = Script(step.text, interpreter=task.interpreter, name=task.name, is_file=task.is_file)
        if child := self._start(script, self._shell.state()):
            child.shell_pid, child.last_job, child.argv = task.shell_pid, task.last_job, list(task.argv)
            child.functions, child.redirects = dict(task.functions), task.redirects
            child.is_background = step.op == "fork"
        task.status = 0
        if step.op == "subshell":
            return self._wait_for(child, step)
        task.last_job = child.pid if child else task.last_job
        return True

    def _wait_for(self, child: Task | None, step: ScriptStep) -> bool:
        if child is None:
            self.task.status = 2
            return True
        self.task.waits = [child.id]
        child.reports = "fatal" if self._is_strict(step) else "status"
        return False


def _as_assignments(local: re.Match[str]) -> str:
    """bashkit allows `local` only in its own functions."""
    return local[1] if "=" in local[1].split(" ")[0] else ":"


def _appending(redirects: str) -> str:
    return re.sub(r">>?(?!&)", ">>", redirects)
