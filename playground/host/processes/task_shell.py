"""One task's running shell: it executes statements one at a time, and adds up the time that they take."""

import posixpath
import re
from typing import NamedTuple

import bashkit
from bashkit import BuiltinContext, BuiltinResult

from playground.host.bash import shell_state
from playground.host.bash.computing import BACKSTOP_SECONDS, Meter
from playground.host.bash.interpreter import MAX_COMMANDS, PooledInterpreter
from playground.host.bash.prelude import prelude
from playground.host.bash.shell_state import ShellState
from playground.host.bash.wording import in_bash_words
from playground.host.call import exit_status_of
from playground.host.file_system import FileSystem
from playground.host.files import Files
from playground.host.processes.call import TaskCall
from playground.host.processes.compiler import WORDS, may_write
from playground.host.processes.process_host import Running
from playground.host.processes.state import Output, Task, TaskShellState
from playground.host.processes.workbench import Workbench
from playground.host.program import Program

_DONE = "_done"
_INPUT = "_input"
_READS_INPUT = re.compile(r"(cat|tee|read|sort|wc|grep|sed|awk|base64|tr|head)\b")
_LARGEST_STATE = 256 * 1024
_EFFORT_TO_START = 20
_EFFORT_IN_BULK = 1000
_IN_BULK = re.compile(r"\b(seq|awk|head|dd|shuf)\b.{0,200}\d{4}|\.\.\d{4}")
"""bashkit does not say how much a statement cost, and a clock would make the result depend on the server."""


class StatementResult(NamedTuple):
    status: int
    exited: bool
    takes_ms: int | None
    """None if it never returns."""
    is_busy: bool = False
    words: list[str] | None = None
    """What `WORDS` was given, and in which environment."""
    env: dict[str, str] | None = None


class TaskShell:
    def __init__(self, running: Running, task: Task, bench: Workbench) -> None:
        self._running, self._task, self._bench = running, task, bench
        host, saved = running.host, task.shell
        self._programs = {**host.programs, _INPUT: Program(_give_input)}
        env = dict(host.env) if saved.env is None else saved.env
        state = ShellState(saved.cwd or host.working_dir, 0, saved.options, saved.aliases, env, saved.declarations)
        self.options = state.options
        names = [*self._programs, WORDS, _DONE]
        self._interpreter = PooledInterpreter(state.cwd, state.env, names, self._call, BACKSTOP_SECONDS, host.name)
        self._bash = self._interpreter.bash
        bench.attach(self._interpreter, host)
        shell_state.restore(self._bash, state)
        if "USER" not in state.env:
            self._bash.execute_sync("unset USER")
        if "bash" not in host.installed:
            # A callback cannot take the place of bashkit's own shell, but a function can.
            self._bash.execute_sync("bash() { echo 'bash: bash: command not found' >&2; return 127; }")
        bench.effort += _EFFORT_TO_START
        self._now_ms = 0
        self._result = StatementResult(0, True, 0)

    def execute(self, text: str, now_ms: int, *, is_test: bool) -> StatementResult:
        task, host, seed = self._task, self._running.host, None
        options = [option for option in self.options if not (is_test and option == "-e")]
        if "RANDOM" in task.script:
            task.rolls += 1
            seed = host.seed(now_ms + task.rolls)
        # Setting the status costs a subshell, so only a statement that reads it gets it.
        script = prelude(options, task.status if task.status and ("$?" in text or "exit" in text) else None, seed)
        if self._running.process.stdin and _READS_INPUT.match(text):
            text = f"{_INPUT} | {text}"
        self._now_ms, self._result = now_ms, StatementResult(0, True, 0)
        if may_write(text):
            self._bench.expect_writes(host)
        with Meter(host.limits).watching(self._bash):
            executed = self._bash.execute_sync(f"{script}{text}\n{_DONE} $?", on_output=self._output)
        self._bash.clear_cancel()
        if may_write(text):  # Again, as a program may have had the files saved halfway.
            self._bench.expect_writes(host)
        self._bench.effort += MAX_COMMANDS if "resource limit" in executed.stderr else 1 + len(executed.stdout) // 1000
        self._bench.effort += _EFFORT_IN_BULK if _IN_BULK.search(text) else 0
        if "set " in text and not is_test:
            self.options = shell_state.set_options(self._bash)
        result = self._result
        if path := self._bench.undo_forbidden_write(host):
            self._output("", f"bash: {path}: filesystem is read-only\n")
            return result._replace(status=1)
        if result.takes_ms is None or not result.exited:
            return result._replace(exited=False)
        error = executed.error or ""
        if re.search("command count|iteration|time|cancel", error) and "parse error" not in error:
            return StatementResult(0, False, None, is_busy=not result.takes_ms)
        if error:
            self._output("", f"bash: {re.sub('^parse error[^:]*', 'syntax error', error)}\n")
            return result._replace(status=2, exited=not self._running.process.interactive)
        return result._replace(status=executed.exit_code)

    def cwd(self) -> str:
        return self._bash.shell_state().cwd

    def added(self, env: dict[str, str]) -> list[tuple[str, str]]:
        """What a command was given beyond the shell's own environment."""
        own = self._bash.shell_state().env
        return sorted((name, value) for name, value in env.items() if own.get(name) != value and name.isidentifier())

    def has_command(self, name: str) -> bool:
        return name in self._programs or self._bash.execute_sync(f"command -v {name}").success

    def size_of(self, path: str) -> int:
        try:
            return self._files(self._bash.fs(), "/").size(path)
        except OSError:
            return 0

    def counters(self) -> dict[str, int]:
        variables = self._bash.shell_state().variables
        return {
            name: int(value)
            for name, value in sorted(variables.items())
            if re.fullmatch("-?[0-9]{1,18}", value) and name != "_"
        }

    def state(self) -> TaskShellState:
        """Variables that have grown past `_LARGEST_STATE` are not kept."""
        state = shell_state.capture(self._bash, 0, self.options)
        if state.size > _LARGEST_STATE:
            return self._task.shell
        return TaskShellState(state.cwd, state.env, state.options, state.aliases, state.declarations)

    def close(self) -> None:
        self._interpreter.close()
        del self._bash

    def _call(self, context: BuiltinContext) -> BuiltinResult:
        result, running = self._result, self._running
        if context.name == _DONE:
            self._result = result._replace(status=int(context.argv[0]), exited=False)
        elif context.name == WORDS:
            self._result = result._replace(words=context.argv, env=context.env)
        if context.name in (_DONE, WORDS) or result.takes_ms is None:
            return BuiltinResult()
        program = self._programs[context.name]
        if program.uses_network:
            # The other end may be this very host.
            self._bench.save()
            if not {"localhost", "127.0.0.1"} & set(re.split("[ /:]", " ".join(context.argv))):
                running.host.watch_network()
        files = self._files(context.fs, context.cwd)
        given = context.name, context.argv, context.stdin or "", context.env, files
        call = TaskCall(*given, running, self._task, self._time_ms, self._bench.save)
        status = exit_status_of(program, call)
        self._result = result._replace(takes_ms=None if call.takes_ms is None else result.takes_ms + call.takes_ms)
        if call.takes_ms is None and not call.stdout and not call.stderr:
            self._bash.cancel()
        return BuiltinResult("".join(call.stdout), "".join(call.stderr), status)

    def _files(self, opened: bashkit.FileSystem, cwd: str) -> Files:
        host = self._running.host
        return Files(FileSystem(host, opened, self._bench.statuses_of(host)), cwd)

    @property
    def _time_ms(self) -> int:
        return self._now_ms + (self._result.takes_ms or 0)

    def _output(self, stdout: str, stderr: str) -> None:
        if "resource limit exceeded" in stderr:
            # bashkit goes on with background jobs, whose commands it does not count.
            self._bash.cancel()
        if stderr:
            self._running.write(Output(self._time_ms, "stderr", self._in_own_words(stderr)))
        if stdout:
            self._running.write(Output(self._time_ms, "stdout", stdout))

    def _in_own_words(self, text: str) -> str:
        text = re.sub(rf"^\++ (?:{_DONE} .*\n|.*builtin set.*\n)", "", in_bash_words(text), flags=re.MULTILINE)
        text = re.sub("(io error: )?filesystem is read-only", "Read-only file system", text)
        if posixpath.basename(self._running.process.argv[0]) == "bash":
            return text
        return re.sub("^bash: ", "sh: ", text, flags=re.MULTILINE).replace(": command not found", ": not found")


def _give_input(call: TaskCall) -> int:
    process = call.running.process
    call.out(process.stdin)
    process.stdin = ""
    return 0
