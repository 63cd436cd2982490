"""One task's running shell: it executes statements one at a time, and adds up the time that they take."""

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import bashkit
from bashkit import BuiltinContext, BuiltinResult

from playground.host.bash import mending, shell_state
from playground.host.bash.computing import BACKSTOP_SECONDS, Meter
from playground.host.bash.interpreter import MAX_COMMANDS, PooledInterpreter
from playground.host.bash.prelude import prelude
from playground.host.bash.shell_state import ShellState
from playground.host.bash.wording import in_bash_words
from playground.host.call import exit_status_of
from playground.host.file_system import FileSystem
from playground.host.files import Files
from playground.host.filler import has_filler, unreadable
from playground.host.processes import dialects, signals
from playground.host.processes.call import TaskCall, TimeLimit
from playground.host.processes.compiler import WORDS, may_write
from playground.host.processes.helpers import HELPERS
from playground.host.processes.process_host import Running, speaker_for
from playground.host.processes.spinning import SPIN
from playground.host.processes.state import Output, Task, TaskShellState
from playground.host.processes.wording import in_busybox_words
from playground.host.processes.workbench import Workbench
from playground.host.raw import as_bytes

_DONE = "_done"
_LARGEST_STATE = 256 * 1024
_EFFORT_TO_START = 20
_EFFORT_IN_BULK = 1000
_IN_BULK = re.compile(r"\b(seq|awk|head|dd|shuf)\b.{0,200}\d{4}|\.\.\d{4}")
"""bashkit does not say how much a statement cost, and a clock would make the result depend on the server."""
_OWN_FILTER = re.compile(r"\b([ef]?grep|awk|tr|sort|cut|uniq|tac|nl|rev|fold|paste)\s")
"""bashkit's programs, which would take the mark of a large file for its bytes."""
_FATAL = re.compile(r"division by 0|^bash: (line \d+: )?[A-Za-z_]\w*: (?!command not)")


class StatementResult(NamedTuple):
    status: int
    exited: bool
    takes_ms: int | None
    """None if it never returns."""
    is_busy: bool = False
    words: list[str] | None = None
    """What `WORDS` was given, and in which environment."""
    env: dict[str, str] | None = None
    command: Sequence[str] = ()
    """The last program that took time."""


class TaskShell:
    def __init__(self, running: Running, task: Task, bench: Workbench) -> None:
        self._running, self._task, self._bench = running, task, bench
        host, saved = running.host, task.shell
        self._programs = {**host.programs, **HELPERS}
        env = dict(host.env) if saved.env is None else saved.env
        state = ShellState(saved.cwd or host.working_dir, 0, saved.options, saved.aliases, env, saved.declarations)
        self.options = state.options
        self.speaker = speaker_for(host, running.process, task)
        names = [*self._programs, WORDS, _DONE]
        self._interpreter = PooledInterpreter(state.cwd, state.env, names, self._call, BACKSTOP_SECONDS, host.name)
        self._bash = self._interpreter.bash
        bench.attach(self._interpreter, host, task.script)
        shell_state.restore(self._bash, state)
        set_up = [] if "USER" in state.env else ["unset USER"]
        # A callback cannot take the place of bashkit's own shell, but a function can.
        set_up += [] if "bash" in host.installed else ["bash() { _missing bash; }"]
        self._bash.execute_sync("; ".join(set_up))
        bench.effort += _EFFORT_TO_START
        self._now_ms = 0
        self._result = StatementResult(0, True, 0)
        self._limits: list[TimeLimit] = []
        self._merges = self._is_fatal = self._passes_filler = False
        self._own_filter = ""

    def execute(self, text: str, now_ms: int, *, is_test: bool) -> StatementResult:
        host, script = self._running.host, self._script(text, now_ms, is_test=is_test)
        self._now_ms, self._result, self._limits = now_ms, StatementResult(0, True, 0), []
        self._merges, self._is_fatal = "2>&1" in text, False
        self._passes_filler, self._own_filter = False, found[1] if (found := _OWN_FILTER.search(f"{text} ")) else ""
        if may_write(text):
            self._bench.expect_writes(host)
        with (
            self._bench.showing_proc(self._interpreter, self._running, self._task, text, now_ms),
            Meter(host.limits).watching(self._bash),
        ):
            executed = self._bash.execute_sync(f"{script}\n{_DONE} $?", on_output=self._output)
        self._bash.clear_cancel()
        if may_write(text):  # Again, as a program may have had the files saved halfway.
            self._bench.expect_writes(host)
        self._bench.effort += MAX_COMMANDS if "resource limit" in executed.stderr else 1 + len(executed.stdout) // 1000
        self._bench.effort += _EFFORT_IN_BULK if _IN_BULK.search(text) else 0
        if "set " in text and not is_test:
            self.options = shell_state.set_options(self._bash)
        if path := self._bench.undo_forbidden_write(host):
            self._output("", f"bash: {path}: Read-only file system\n")
            return self._result._replace(status=1)
        if self._passes_filler and self._own_filter:
            self._output("", f"bash: {unreadable(self._own_filter)}\n")
            return self._result._replace(status=2, exited=False, takes_ms=0)
        if ">" in text and (self._passes_filler or self._is_short_of_room()) and self._bench.overfills():
            self._output("", "bash: write error: No space left on device\n")
            return self._outcome(executed)._replace(status=1)
        return self._outcome(executed)

    def _is_short_of_room(self) -> bool:
        """Whether ordinary output could fill one of its volumes in memory."""
        host = self._running.host
        spaces = (host.space_at(it.path, is_tmpfs=True) for it in host.mounts if not it.read_only)
        return any(size - used <= host.limits.file_bytes for size, used in spaces)

    def _hands_over_filler(self, call: TaskCall) -> bool:
        if call.name == "_open" and self._own_filter:
            inputs = (path for operator, path in pairwise(call.args) if operator == "<")
            return any(has_filler(call.files.content_of(it) or b"") for it in inputs if not it.startswith("/dev/"))
        return any(has_filler(as_bytes(it)) for it in call.stdout)

    def _script(self, text: str, now_ms: int, *, is_test: bool) -> str:
        task, process, seed = self._task, self._running.process, None
        options = [option for option in self.options if not (is_test and option == "-e")]
        if "RANDOM" in task.script:
            task.rolls += 1
            seed = self._running.host.seed(now_ms + task.rolls)
        # Setting the status costs a subshell, so only a statement that reads it gets it.
        status = task.status if task.status and ("$?" in text or "exit" in text) else None
        has_input = bool(process.stdin or process.holds_input) and not task.is_background
        own = dialects.rewritten(text, self.speaker.dialect, has_input=has_input)
        specials = {
            dialects.SHELL_PID: task.shell_pid,
            dialects.LAST_JOB: task.last_job or "",
            dialects.SCRIPT_NAME: task.name,
        }
        start = "".join(f"{name}={shlex.quote(str(it))}; " for name, it in specials.items() if f"${{{name}" in own)
        start += mending.starting_seconds(task.script, now_ms)
        return start + prelude(options, status, seed) + mending.mended(own, starts_scripts=False)

    def _outcome(self, executed: bashkit.ExecResult) -> StatementResult:
        result, error = self._result, executed.error or ""
        if result.takes_ms is None or not result.exited:
            return result._replace(exited=False)
        if re.search("command count|iteration|time|cancel", error) and "parse error" not in error:
            return result._replace(status=0, exited=False, takes_ms=None, is_busy=not result.takes_ms)
        if error:
            self._output("", f"bash: {re.sub('^parse error[^:]*', 'syntax error', error)}\n")
            return result._replace(status=2, exited=not self._running.process.interactive)
        is_posix = self._is_fatal and executed.exit_code == 1 and self.speaker.dialect != "bash"
        return result._replace(status=2 if is_posix else executed.exit_code)

    def cwd(self) -> str:
        return self._bash.shell_state().cwd

    def added(self, env: dict[str, str]) -> list[tuple[str, str]]:
        """What a command was given beyond the shell's own environment."""
        own = self._bash.shell_state().env
        return sorted((name, value) for name, value in env.items() if own.get(name) != value and name.isidentifier())

    def assignments(self, names: Sequence[str]) -> str:
        """What puts these variables, and the arguments, back as they are now."""
        variables = self._bash.shell_state().variables
        arguments = self._bash.execute_sync("""printf '%s\\0' "$#" "$@\"""").stdout.split("\0")[1:-1]
        lines = [f"{it}={shlex.quote(variables[it])}" if it in variables else f"unset {it}" for it in names]
        return "; ".join([shlex.join(["set", "--", *arguments]), *lines])

    def has_command(self, name: str) -> bool:
        if program := self._programs.get(name):
            return not program.is_absent
        return self._bash.execute_sync(f"command -v {name}").success

    def files(self) -> Files:
        return self._files(self._bash.fs(), self.cwd())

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
            if re.fullmatch("-?[0-9]{1,18}", value) and not name.startswith("_")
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
        if context.name != "_unlimit" and any(limit.has_passed for limit in self._limits):
            return BuiltinResult(exit_code=1)
        program = self._programs[context.name]
        if program.uses_network:
            # The other end may be this very host.
            self._bench.save()
            if not {"localhost", "127.0.0.1"} & set(re.split("[ /:]", " ".join(context.argv))):
                running.host.watch_network()
        given = context.name, context.argv, context.stdin or "", context.env, self._files(context.fs, context.cwd)
        call = TaskCall(*given, running, self._task, self._time_ms, self._bench.save, self.speaker, self._limits)
        servers = running.host.count_servers()
        status = exit_status_of(program, call)
        self._passes_filler |= self._hands_over_filler(call)
        if self._passes_filler and self._own_filter:
            self._bash.cancel()
            return BuiltinResult(exit_code=2)
        if running.host.count_servers() > servers:
            is_daemon = call.takes_ms == 0
            pid = running.process.new_pid() if is_daemon else self._task.command_pid
            running.host.give_servers_pid(servers, pid, [context.name, *context.argv])
        self._keep_to_limits(call)
        takes_ms = None if call.takes_ms is None else result.takes_ms + call.takes_ms
        command = [context.name, *context.argv] if call.takes_ms != 0 or self._task.follows else result.command
        command = context.argv if context.name == SPIN else command
        self._result = result._replace(takes_ms=takes_ms, command=() if context.name in HELPERS else command)
        if context.name == "_unlimit":
            self._result = self._result._replace(command=result.command)
        if self._task.is_killed or (call.takes_ms is None and not call.stdout and not call.stderr):
            self._bash.cancel()
        return BuiltinResult("".join(call.stdout), self._reworded("".join(call.stderr)), status)

    def _keep_to_limits(self, call: TaskCall) -> None:
        """A program that `timeout` ends does not get to say why it failed."""
        for limit in self._limits:
            if (
                self._task.follows
                or self._task.repeats
                or call.takes_ms is None
                or call.now_ms + call.takes_ms > limit.deadline_ms > 0
            ):
                limit.has_passed, call.takes_ms, self._task.follows = True, max(0, limit.deadline_ms - call.now_ms), {}
                self._task.wants_input = self._task.repeats = False
                call.stderr.clear()
                self._task.notice = signals.notice_for(limit.status) if self._task.interpreter else ""

    def _files(self, opened: bashkit.FileSystem, cwd: str) -> Files:
        host = self._running.host
        return Files(FileSystem(host, opened, self._bench.statuses_of(host)), cwd, self._task.umask)

    @property
    def _time_ms(self) -> int:
        return self._now_ms + (self._result.takes_ms or 0)

    def _output(self, stdout: str, stderr: str) -> None:
        if "resource limit exceeded" in stderr:
            # bashkit goes on with background jobs, whose commands it does not count.
            self._bash.cancel()
        if stderr:
            self._is_fatal |= bool(_FATAL.search(stderr))
            traces = rf"^\++ (?:(?:{_DONE}|_open|_input|_enter|{WORDS}) .*\n|.*builtin set.*\n)"
            stderr = re.sub(traces, "", stderr, flags=re.MULTILINE).replace("+ _dash_echo", "+ echo")
            self._running.write(Output(self._time_ms, "stderr", self._reworded(stderr)))
        if stdout:
            self._running.write(Output(self._time_ms, "stdout", self._reworded(stdout) if self._merges else stdout))

    def _reworded(self, text: str) -> str:
        if not text:
            return text
        is_worded = text.startswith(self.speaker.prefix) and self.speaker.prefix != "bash: "
        if is_worded and text.count("\n") == 1 and not re.search("command not found|unbound var", text):
            return text
        text = re.sub("(io error: )?filesystem is read-only", "Read-only file system", in_bash_words(text))
        text = self.speaker.reworded(text)
        return in_busybox_words(text) if self._running.host.dialect == "busybox" else text
