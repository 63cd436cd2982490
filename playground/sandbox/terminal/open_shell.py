"""The shell that takes a terminal's input. `ssh` and `sudo -i` put another in its place, until that one ends."""

from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from playground.host.bash.shell_state import ShellState
from playground.host.bash.syntax import Statement
from playground.host.shell import GIVEN, Shell
from playground.host.stops import LimitReached, format_size
from playground.programs.terminal.kubectl import resume_with
from playground.sandbox.context import InputContext
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.state import OuterShell, Terminal

MAX_LOGINS = 10


class OpenShell:
    def __init__(self, terminal: Terminal, context: InputContext, recorder: FrameRecorder) -> None:
        self._terminal, self._context, self._recorder = terminal, context, recorder
        self._open(terminal.shell)

    def close(self) -> None:
        self._closing.close()

    def keep_files(self) -> None:
        self._files.hand_in()
        self._context.cluster.manager.settle()

    def keep_state(self) -> None:
        state, limit = self.shell.state(), self._context.cluster.api.limits.input_bytes
        if state.size > limit:
            raise LimitReached(
                f"{format_size(limit)} of variables, functions and aliases; they are as they were before"
            )
        self._terminal.shell = state

    def enter(self, queued: list[Statement]) -> None:
        """Go into the shells that the last statement has started. `queued` runs when they have ended."""
        terminal, logins, self._context.logins = self._terminal, self._context.logins, []
        if len(terminal.outer) + len(logins) > MAX_LOGINS:
            self._context.job = None
            raise LimitReached(f"{MAX_LOGINS} shells inside one another")
        self.keep_files()
        self.keep_state()
        for login in reversed(logins):
            outer = OuterShell(terminal.shell, queued, login.farewell, login.is_interactive, login.kubectl)
            terminal.outer = [*terminal.outer, outer]
            terminal.shell, queued = login.shell, []
        self.close()
        self._open(terminal.shell)

    def leave(self) -> list[Statement]:
        """Go back to the shell before, and return what was left of its line."""
        terminal = self._terminal
        self.keep_files()
        *terminal.outer, outer = terminal.outer
        terminal.shell = replace(outer.shell, status=self.shell.status)
        self._recorder.say("stderr", outer.farewell)
        self.close()
        self._open(terminal.shell)
        if outer.kubectl:
            self.shell.execute(GIVEN, partial(resume_with, outer.kubectl, str(terminal.shell.status)))
        return outer.queued

    def _open(self, state: ShellState) -> None:
        context = self._context
        self._closing = ExitStack()
        self._files = self._closing.enter_context(closing(context.file_system(state)))
        shell = Shell(context, state, self._files, self._recorder.show, terminal=context.has_terminal)
        self.shell = self._closing.enter_context(closing(shell))
