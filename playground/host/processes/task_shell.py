"""One task's running shell: it executes statements one at a time, and adds up the time that they take."""

import logging
import re
from typing import NamedTuple

from bashkit import BuiltinContext, BuiltinResult

from playground.cluster.node.images.catalogue import TOOLS
from playground.cluster.node.runtime import image_programs as programs
from playground.cluster.node.runtime.container import Output, Running
from playground.cluster.node.runtime.environment import hostname_of
from playground.host.bash import shell_state
from playground.host.bash.computing import BACKSTOP_SECONDS, Meter
from playground.host.bash.interpreter import MAX_COMMANDS, Loan
from playground.host.bash.shell_state import ShellState
from playground.host.bash.wording import in_bash_words
from playground.host.call import ProgramError
from playground.host.files import Files
from playground.host.processes.call import ContainerCall, ContainerCommand, seed_of
from playground.host.processes.compiler import SHELLS, WORDS, may_write
from playground.host.processes.workbench import ABSENT, Workbench
from playground.machinery.objects import Json
from playground.programs.container_table import COMMANDS

logger = logging.getLogger(__name__)

_DONE = "_done"
_INPUT = "_input"
_READS_INPUT = re.compile(r"(cat|tee|read|sort|wc|grep|sed|awk|base64|tr|head)\b")
_LARGEST_STATE = 256 * 1024
_EFFORT_TO_START = 20
_EFFORT_IN_BULK = 1000
_IN_BULK = re.compile(r"\b(seq|awk|head|dd|shuf)\b.{0,200}\d{4}|\.\.\d{4}")
"""bashkit does not say how much a statement cost, and a clock would make the result depend on the host."""


class Result(NamedTuple):
    status: int
    exited: bool
    takes_ms: int | None
    """None if it never returns."""
    is_busy: bool = False
    words: list[str] | None = None
    """What `WORDS` was given, and in which environment."""
    env: dict[str, str] | None = None


class TaskShell:
    def __init__(self, running: Running, task: Json, bench: Workbench) -> None:
        self._running, self._task, self._bench = running, task, bench
        box, image = running.box, running.box.image
        lacking = [*ABSENT, *(tool for tool in TOOLS if tool not in (*image["tools"], *SHELLS))]
        self._commands: dict[str, ContainerCommand] = COMMANDS | dict.fromkeys(lacking, programs.not_found)
        self._commands |= dict.fromkeys(programs.names_in(image), programs.run_program)
        self._commands[_INPUT] = self._give_input
        state = ShellState(**({"cwd": box.working_dir, "env": box.env, "declarations": []} | task.get("shell", {})))
        self.options = state.options
        names = [*self._commands, WORDS, _DONE]
        self._loan = Loan(state.cwd, state.env, names, self._call, BACKSTOP_SECONDS, hostname_of(box.pod))
        self._bash = self._loan.bash
        bench.attach(self._loan, box)
        shell_state.restore(self._bash, state)
        if "USER" not in state.env:
            self._bash.execute_sync("unset USER")
        if "bash" not in image["tools"]:
            # A callback cannot take the place of bashkit's own shell, but a function can.
            self._bash.execute_sync("bash() { echo 'bash: bash: command not found' >&2; return 127; }")
        bench.effort += _EFFORT_TO_START
        self._now_ms = 0
        self._result = Result(0, True, 0)

    def execute(self, text: str, now_ms: int, *, is_test: bool) -> Result:
        status, box = self._task["status"], self._running.box
        options = [option for option in self.options if not (is_test and option == "-e")]
        script = f"\\builtin set {' '.join(options)}; " if options else ""
        if "RANDOM" in self._task["script"]:
            self._task["rolls"] = self._task.get("rolls", 0) + 1
            script += f"RANDOM={seed_of(box, now_ms + self._task['rolls'])}; "
        if status and ("$?" in text or "exit" in text):
            script += f"{{ (\\exit {status}) && :; }}; "
        if self._running.process.get("stdin") and _READS_INPUT.match(text):
            text = f"{_INPUT} | {text}"
        self._now_ms, self._result = now_ms, Result(0, True, 0)
        self._bench.is_dirty |= may_write(text)
        with Meter(box.runtime.api.limits).watching(self._bash):
            executed = self._bash.execute_sync(f"{script}{text}\n{_DONE} $?", on_output=self._output)
        self._bash.clear_cancel()
        # A command may have had the files saved halfway.
        self._bench.is_dirty |= may_write(text)
        self._bench.effort += MAX_COMMANDS if "resource limit" in executed.stderr else 1 + len(executed.stdout) // 1000
        self._bench.effort += _EFFORT_IN_BULK if _IN_BULK.search(text) else 0
        if "set " in text and not is_test:
            self.options = shell_state.set_options(self._bash)
        result = self._result
        if path := self._bench.undo_forbidden_write(box):
            self._output("", f"bash: {path}: filesystem is read-only\n")
            return result._replace(status=1)
        if result.takes_ms is None or not result.exited:
            return result._replace(exited=False)
        error = executed.error or ""
        if re.search("command count|iteration|time|cancel", error) and "parse error" not in error:
            return Result(0, False, None, is_busy=not result.takes_ms)
        if error:
            self._output("", f"bash: {re.sub('^parse error[^:]*', 'syntax error', error)}\n")
            return result._replace(status=2, exited="interactive" not in self._running.process)
        return result._replace(status=executed.exit_code)

    def cwd(self) -> str:
        return self._bash.shell_state().cwd

    def added(self, env: dict[str, str]) -> list[tuple[str, str]]:
        """What a command was given beyond the shell's own environment."""
        own = self._bash.shell_state().env
        return sorted((name, value) for name, value in env.items() if own.get(name) != value and name.isidentifier())

    def has_command(self, name: str) -> bool:
        return name in self._commands or self._bash.execute_sync(f"command -v {name}").success

    def size_of(self, path: str) -> int:
        try:
            return len(Files(self._bash.fs(), "/").read(path))
        except OSError:
            return 0

    def counters(self) -> dict[str, int]:
        variables = self._bash.shell_state().variables
        return {
            name: int(value)
            for name, value in sorted(variables.items())
            if re.fullmatch("-?[0-9]{1,18}", value) and name != "_"
        }

    def state(self) -> Json:
        """Variables that have grown past all reason are not kept."""
        state = shell_state.capture(self._bash, 0, self.options)
        return dict(vars(state)) if state.size <= _LARGEST_STATE else dict(self._task.get("shell", {}))

    def close(self) -> None:
        self._loan.close()
        del self._bash

    def _give_input(self, call: ContainerCall) -> int:
        call.out(self._running.process.pop("stdin"))
        return 0

    def _call(self, context: BuiltinContext) -> BuiltinResult:
        result, (box, process, _) = self._result, self._running
        if context.name == _DONE:
            self._result = result._replace(status=int(context.argv[0]), exited=False)
        elif context.name == WORDS:
            self._result = result._replace(words=context.argv, env=context.env)
        if context.name in (_DONE, WORDS) or result.takes_ms is None:
            return BuiltinResult()
        if context.name in TOOLS:
            # The other end may be this very pod.
            self._bench.save()
            if not {"localhost", "127.0.0.1"} & set(re.split("[ /:]", " ".join(context.argv))):
                box.runtime.watch(box.pod, "network")
        files, stdin, name = Files(context.fs, context.cwd), context.stdin or "", context.name
        call = ContainerCall(box, process, self._task, name, context.argv, stdin, context.env, files, self._time_ms)
        command = self._commands[name]
        if command is programs.run_program:
            self._bench.save()
        status = _answer(command, call)
        self._result = result._replace(takes_ms=None if call.takes_ms is None else result.takes_ms + call.takes_ms)
        if call.takes_ms is None and not call.stdout and not call.stderr:
            self._bash.cancel()
        return BuiltinResult("".join(call.stdout), "".join(call.stderr), status)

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
        if self._running.process.get("shell_name") == "bash":
            return text
        return re.sub("^bash: ", "sh: ", text, flags=re.MULTILINE).replace(": command not found", ": not found")


def _answer(command: ContainerCommand, call: ContainerCall) -> int:
    try:
        return command(call)
    except ProgramError as error:
        call.err(f"{call.name}: {error}\n")
        return error.status
    except OSError as error:
        call.err(f"{call.name}: {error.filename}: {error.strerror}\n")
    except Exception as error:
        logger.exception("Unexpected error in %s", [call.name, *call.args])
        call.err(f"{call.name}: internal error of the playground ({type(error).__name__})\n")
    return 1
