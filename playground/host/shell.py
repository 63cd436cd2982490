"""A running shell: made from a state and files, it executes statements and gives both back."""

import logging
import re
import shlex
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import cast

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecResult, FileSystem

from playground.host.bash import joiners, oversized, shell_state, syntax
from playground.host.bash.computing import BACKSTOP_SECONDS
from playground.host.bash.evals import MAX_EVAL_DEPTH, TOO_DEEP, bounded_evals
from playground.host.bash.interpreter import MAX_COMMANDS, Loan, tree_of
from playground.host.bash.shell_state import ShellState
from playground.host.bash.stack import MAX_CHILD_DEPTH, on_own_stack
from playground.host.bash.wording import in_bash_words
from playground.host.call import Command, ProgramError, ShellCall
from playground.host.file_system import Disk
from playground.host.files import Files, Tree
from playground.host.output import OUTPUT, Chunk, Printed, Stream, text_of
from playground.host.stops import LimitReached, Stop
from playground.programs.table import COMMANDS, KUBECTL_NAMES
from playground.sandbox.context import InputContext

logger = logging.getLogger(__name__)

GIVEN = "_given"
"""In a statement, the name of the command that was given to `execute` with it."""
# Called by its path, a program would be bashkit's own: a `sleep` that really sleeps.
_BY_PATH = [
    f"{folder}/{name}" for folder in ("/bin", "/usr/bin") for name in ("sleep", "date", "timeout", "curl", "vi", "jq")
]
_PLAIN = re.compile(r"""(kubectl|k|sleep)(?: +(?:[-+\w./:=,@%]|'[^'\n]*'|"[^"$`\\!\n]*")+)* *""", re.ASCII)


class Shell:
    def __init__(
        self,
        context: InputContext,
        state: ShellState,
        fs: FileSystem | Disk,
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
        self._commands = COMMANDS | {name: extra.command for name, extra in context.extras.items()}
        self._commands[TOO_DEEP] = _stop_evals
        self._statement = ""
        self._aliases = state.aliases
        self._unshown: list[Printed] = []
        self._stop: Stop | None = None
        self._first_state = state
        self._random_seed = context.dice.below(2**31)
        self._loan: Loan | None = None

    @property
    def _bash(self) -> Bash:
        """Started on first use, which `execute_plainly` is not."""
        if self._loan is None:
            state, names = self._first_state, [*self._commands, *_BY_PATH, GIVEN]
            self._loan = Loan(state.cwd, state.env, names, self._call, BACKSTOP_SECONDS)
            self._loan.mount("/", self._fs.open() if isinstance(self._fs, Disk) else self._fs)
            shell_state.restore(self._loan.bash, state)
            self._loan.bash.execute_sync(f"RANDOM={self._random_seed}")
        return self._loan.bash

    def state(self) -> ShellState:
        if self._loan is None:
            return replace(self._first_state, status=self.status)
        return shell_state.capture(self._bash, self.status, self.options)

    def tree(self) -> Tree:
        return self._fs.tree() if isinstance(self._fs, Disk) else tree_of(self._fs)

    def files(self) -> Files:
        return Files(cast(FileSystem, self._fs), self._bash.shell_state().cwd if self._loan else self._first_state.cwd)

    def close(self) -> None:
        if self._loan:
            self._loan.close()
            self._loan = None

    def is_plain(self, statement: str) -> bool:
        """Whether bash would only split it into words and call kubectl or sleep, as it does with most statements."""
        plain = _PLAIN.fullmatch(statement)
        if not plain or self._loan or self.options or plain[1] in self._aliases:
            return False
        return not any(f"{plain[1]} ()" in declaration for declaration in self._first_state.declarations)

    def execute_plainly(self, statement: str) -> None:
        """Without an interpreter, which would cost more than the command."""
        self._statement, (name, *args) = statement, shlex.split(statement)
        env = self._first_state.env | {"PWD": self._first_state.cwd}
        call = ShellCall(self.context, name, args, "", env, self.files(), self._foreground, self._spawn)
        self._unshown = call.printed
        try:
            status = self._answer(call)
        finally:
            self._flush(*OUTPUT)
        self.status = 0 if self.context.job else status

    def execute(self, statement: str, given: Command | None = None) -> int:
        """Run one statement, and raise `Stop` if nothing more should run."""
        self.context.meter.check()
        oversized.check_braces(statement)
        bash = self._bash
        if given:
            self._commands[GIVEN] = given
        self._statement = statement
        # A trace would show the mark.
        marked = () if "-x" in self.options else (*KUBECTL_NAMES, *self._aliases)
        for_bashkit = joiners.hidden_in_paths(statement, lambda path: self.files().exists(path))
        script = self._prelude() + syntax.mark_merged_streams(for_bashkit, marked)
        with bounded_evals(bash, "" if "-x" in self.options else statement):
            with self.context.meter.watching(bash):
                result = bash.execute_sync(f"{script}\n", on_output=self._output)
            bash.clear_cancel()
            self.options = shell_state.set_options(bash)
        self._aliases = dict(bash.shell_state().aliases)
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

    def _prelude(self) -> str:
        """bashkit starts each execution with `$?` and the options cleared."""
        prelude = f"\\builtin set {' '.join(self.options)}; " if self.options else ""
        if (self.status or prelude) and "PIPESTATUS" not in self._statement:
            prelude += f"{{ (\\exit {self.status}) && :; }} 2>/dev/null; "
        return prelude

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
        files, stdin = Files(context.fs, context.cwd), context.stdin or ""
        name = context.name.rpartition("/")[2]
        call = ShellCall(self.context, name, context.argv, stdin, env, files, self._foreground, self._spawn)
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

    def _answer(self, call: ShellCall) -> int:
        self.context.meter.check()
        try:
            with self.context.meter.counting(as_shell=False):
                return self._commands.get(call.name, _nothing)(call)
        except ProgramError as error:
            call.err(f"{call.name}: {error}\n")
            return error.status
        except Exception as error:
            logger.exception("Unexpected error in %s", [call.name, *call.args])
            call.err(f"{call.name}: internal error of the playground ({type(error).__name__})\n")
            return 1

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
        return Printed(self.context.cluster.now_ms, Chunk(stream, text))

    def _foreground(self, call: ShellCall) -> syntax.Head | None:
        head = syntax.head_of(self._statement, self._aliases) if self.terminal else None
        if head and (head.name.rpartition("/")[2] in (call.name, GIVEN, "env", "command") or "$" in head.name):
            return head
        return None

    def _spawn(self, call: ShellCall, script: str) -> int:
        if self._depth == MAX_CHILD_DEPTH:
            raise LimitReached(f"{MAX_CHILD_DEPTH} commands such as timeout inside one another")

        def execute() -> int:
            state = ShellState(cwd=call.files.cwd, env=call.env)
            with closing(
                Shell(self.context, state, call.files.fs, call.printed.append, depth=self._depth + 1)
            ) as child:
                return child.execute(f"{GIVEN} | {script}" if call.stdin else script, printing(call.stdin))

        return on_own_stack(execute)


def printing(text: str) -> Command:
    def command(call: ShellCall) -> int:
        call.out(text)
        return 0

    return command


def _stop_evals(call: ShellCall) -> int:
    raise LimitReached(f"{MAX_EVAL_DEPTH} evals inside one another")


def _nothing(call: ShellCall) -> int:
    return 0


def _on_stdout(printed: Printed) -> Printed:
    return (
        Printed(printed.time_ms, Chunk("stdout", printed.chunk.text)) if printed.chunk.stream == "stderr" else printed
    )
