"""A running shell: made from a state and files, it executes statements and gives both back."""

import re
import shlex
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Generic, TypeVar

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecResult

from playground.host.bash import joiners, mending, oversized, shell_state, syntax
from playground.host.bash.computing import BACKSTOP_SECONDS
from playground.host.bash.evals import MAX_EVAL_DEPTH, TOO_DEEP, bounded_evals
from playground.host.bash.interpreter import MAX_COMMANDS, MAX_MENDED_COMMANDS, PooledInterpreter
from playground.host.bash.prelude import prelude
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import MAX_CHILD_DEPTH, on_own_stack
from playground.host.bash.wording import in_bash_words
from playground.host.call import ProgramCall
from playground.host.file_system import FileSystem
from playground.host.files import Files
from playground.host.output import OUTPUT, Chunk, Printed, Stream, text_of
from playground.host.program import Program
from playground.host.shell_call import ShellCall, ShellContext
from playground.host.stops import LimitReached, Stop
from playground.host.tree import Tree

ContextT = TypeVar("ContextT", bound=ShellContext)

GIVEN = "_given"
"""In a statement, the name of the command that was given to `execute` with it."""
_PLAIN = re.compile(r"""([-\w]+)(?: +(?:[-+\w./:=,@%]|'[^'\n]*'|"[^"$`\\!\n]*")+)* *""", re.ASCII)
_REDIRECTION = re.compile(r"(?:>|(?<!<)<) *(?![&<>( ]|/dev/)")
_RUNS_A_SCRIPT = re.compile(r"(?:ba)?sh |\./")


class Shell(Generic[ContextT]):
    def __init__(
        self,
        context: ContextT,
        state: ShellState,
        fs: FileSystem,
        show: Callable[[Printed], None],
        *,
        terminal: bool = False,
        depth: int = 0,
    ) -> None:
        self.context = context
        self.status = state.status
        self.options = state.options
        self.terminal = terminal
        self._fs = fs
        self._show = show
        self._depth = depth
        self._host = fs.host
        self._helpers = {TOO_DEEP: Program(_stop_evals), GIVEN: Program(_nothing)}
        self._statement = ""
        self._aliases, self._cwd = state.aliases, state.cwd
        self._unshown: list[Printed] = []
        self._stop: Stop | None = None
        self._first_state = state
        self._random_seed = context.dice.below(2**31)
        self._interpreter: PooledInterpreter | None = None
        self._max_commands = MAX_COMMANDS

    @property
    def _bash(self) -> Bash:
        """Started on first use, which `execute_plainly` is not."""
        if self._interpreter is None:
            state, programs = self._first_state, self._host.programs
            by_path = [name for name, program in programs.items() if program.is_called_by_path]
            names = [*programs, *self._helpers, *(f"{at}/{name}" for at in ("/bin", "/usr/bin") for name in by_path)]
            started = PooledInterpreter(
                state.cwd, state.env, names, self._call, BACKSTOP_SECONDS, self._host.name, self._max_commands
            )
            self._interpreter = started
            started.mount("/", self._fs.open())
            shell_state.restore(started.bash, state)
            started.bash.execute_sync(f"RANDOM={self._random_seed}")
        return self._interpreter.bash

    def state(self) -> ShellState:
        if self._interpreter is None:
            return replace(self._first_state, status=self.status)
        state = shell_state.capture(self._bash, self.status, self.options)
        return replace(state, machine=self._first_state.machine, uid=self._first_state.uid)

    def tree(self) -> Tree:
        return self._fs.tree()

    def files(self) -> Files:
        return Files(self._fs, self._bash.shell_state().cwd if self._interpreter else self._first_state.cwd)

    def close(self) -> None:
        if self._interpreter:
            self._interpreter.close()
            self._interpreter = None

    def is_plain(self, statement: str) -> bool:
        """Whether bash would only split it into words and call a plain program, as with most statements."""
        plain = _PLAIN.fullmatch(statement)
        if not plain or self._interpreter or self.options or plain[1] in self._aliases:
            return False
        if not (program := self._host.programs.get(plain[1])) or not program.is_plain:
            return False
        return not any(f"{plain[1]} ()" in declaration for declaration in self._first_state.declarations)

    def execute_plainly(self, statement: str) -> None:
        """Without an interpreter, which would cost more than the command."""
        self._statement, (name, *args) = statement, shlex.split(statement)
        env = self._first_state.env | {"PWD": self._first_state.cwd}
        call = ShellCall(name, args, "", env, self.files(), self.context, self._foreground, self._spawn)
        self._unshown = call.printed
        try:
            status = self._answer(call)
        finally:
            self._flush(*OUTPUT)
        self.status = 0 if self.context.job else status

    def execute(self, statement: str, given: Callable[[ShellCall[ContextT]], int] | None = None) -> int:
        """Run one statement, and raise `Stop` if nothing more should run."""
        self.context.meter.check()
        oversized.check_braces(statement)
        if self._max_commands == MAX_COMMANDS and _may_repeat_redirections(statement):
            self._first_state, self._max_commands = self.state(), MAX_MENDED_COMMANDS
            self.close()
        bash = self._bash
        self._fs.expect(f"{statement} {self._cwd}")
        if given:
            self._helpers[GIVEN] = Program(given, is_repeatable=True)
        self._statement = statement
        interleaving = (name for name, program in self._host.programs.items() if program.interleaves)
        # A trace would show the mark.
        marked = () if "-x" in self.options else (*interleaving, *self._aliases)
        for_bashkit = joiners.hidden_in_paths(statement, lambda path: self.files().exists(path))
        status = None if "PIPESTATUS" in statement else self.status
        script = mending.starting_seconds(statement, self.context.now_ms) + prelude(self.options, status)
        script += mending.mended(syntax.mark_merged_streams(for_bashkit, marked), may_clobber="-C" not in self.options)
        with bounded_evals(bash, "" if "-x" in self.options else statement):
            with self.context.meter.watching(bash):
                result = bash.execute_sync(f"{script}\n", on_output=self._output)
            bash.clear_cancel()
            self.options = shell_state.set_options(bash)
        live = bash.shell_state()
        self._aliases, self._cwd = dict(live.aliases), live.cwd
        stop, self._stop = self._stop, None
        if stop or self.context.job:
            # bashkit drops the output of the command during which it was cancelled.
            head = syntax.head_of(statement, self._aliases)
            redirected = head and head.tail.strip() not in ("", "2>&1")
            self._flush(*(("stderr",) if redirected else OUTPUT))
        self._flush()
        if stop:
            raise stop
        self.status = 0 if self.context.job else self._status(result)
        return self.status

    def _status(self, result: ExecResult) -> int:
        if not result.error:
            return result.exit_code
        self.context.meter.check()
        if "command count" in result.error:
            raise LimitReached(f"{MAX_COMMANDS} commands in one statement")
        if re.search("timeout|timed out", result.error):
            raise LimitReached(f"{BACKSTOP_SECONDS} s for one statement")
        if result.error.startswith("parse error"):
            problem = syntax.syntax_error(self._statement) or in_bash_words(result.error)
            self._show(self._now("stderr", f"bash: {problem}\n"))
            return 2
        raise Stop(1, f"bash: {result.error}\n")

    def _call(self, context: BuiltinContext) -> BuiltinResult:
        if self._stop:
            return BuiltinResult(exit_code=self._stop.status)
        env = context.env
        merged = env.pop(syntax.MERGED, None)
        files, stdin = Files(self._fs.through(context.fs), context.cwd), context.stdin or ""
        name = context.name.rpartition("/")[2]
        call = ShellCall(name, context.argv, stdin, env, files, self.context, self._foreground, self._spawn)
        try:
            self._flush()
            self._unshown = call.printed
            status = self._answer(call)
            if merged:
                call.printed[:] = [_on_stdout(printed) for printed in call.printed]
            if not text_of(call.printed, *OUTPUT):
                self._flush()
        except Stop as stop:
            self._stop, status = stop, stop.status
        if self._stop or self.context.job:
            self._bash.cancel()
        return BuiltinResult(text_of(call.printed, "stdout"), text_of(call.printed, "stderr"), status)

    def _answer(self, call: ShellCall[ContextT]) -> int:
        self.context.meter.check()
        call.depth = self._depth
        call.is_in_plain_pipeline = lambda: syntax.head_of(self._statement, self._aliases) is not None
        with self.context.meter.counting(as_shell=False):
            return self.context.run(self._helpers.get(call.name) or self._host.programs[call.name], call)

    def _output(self, stdout: str, stderr: str) -> None:
        """A callback can only return two strings. If they arrive here untouched, their order and times are known."""
        if self._stop:
            return
        try:
            if (stdout, stderr) == (text_of(self._unshown, "stdout"), text_of(self._unshown, "stderr")):
                self._flush(*OUTPUT)
            else:
                self._show(self._now("stderr", in_bash_words(stderr)))
                self._show(self._now("stdout", in_bash_words(stdout)))
                self._flush()
        except Stop as stop:
            self._stop = stop
            self._bash.cancel()

    def _flush(self, *streams: Stream) -> None:
        """Show what the last call said beside its output, and these streams of that."""
        unshown, self._unshown = self._unshown, []
        for printed in unshown:
            if printed.chunk.stream in streams or printed.chunk.stream not in OUTPUT:
                self._show(printed)

    def _now(self, stream: Stream, text: str) -> Printed:
        return Printed(self.context.now_ms, Chunk(stream, text))

    def _foreground(self, call: ShellCall[ContextT]) -> syntax.Head | None:
        head = syntax.head_of(self._statement, self._aliases) if self.terminal else None
        if head and (head.name.rpartition("/")[2] in (call.name, GIVEN, "env", "command") or "$" in head.name):
            return head
        return None

    def _spawn(self, call: ShellCall[ContextT], script: str) -> int:
        if self._depth == MAX_CHILD_DEPTH:
            raise LimitReached(f"{MAX_CHILD_DEPTH} commands such as timeout inside one another")

        def execute() -> int:
            state = ShellState(
                call.files.cwd, env=call.env, machine=self._first_state.machine, uid=self._first_state.uid
            )
            with closing(
                Shell(self.context, state, call.files.fs, call.printed.append, depth=self._depth + 1)
            ) as child:
                return child.execute(f"{GIVEN} | {script}" if call.stdin else script, printing(call.stdin))

        return on_own_stack(execute)


def printing(text: str) -> Callable[[ProgramCall], int]:
    def command(call: ProgramCall) -> int:
        call.out(text)
        return 0

    return command


def _may_repeat_redirections(statement: str) -> bool:
    return bool(_RUNS_A_SCRIPT.match(statement) or ("done" in statement and _REDIRECTION.search(statement)))


def _stop_evals(call: ProgramCall) -> int:
    raise LimitReached(f"{MAX_EVAL_DEPTH} evals inside one another")


def _nothing(call: ProgramCall) -> int:
    return 0


def _on_stdout(printed: Printed) -> Printed:
    return (
        Printed(printed.time_ms, Chunk("stdout", printed.chunk.text)) if printed.chunk.stream == "stderr" else printed
    )
