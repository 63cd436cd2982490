"""Questions that a program asks, on its standard input or at the keyboard.

A program cannot pause. So at the keyboard a question ends it, and each answer runs it again from its start with all
answers so far. It must therefore ask before it changes anything.
"""

from collections.abc import Callable

from playground.host.call import ProgramCall, exit_status_of
from playground.host.shell_call import ShellCall
from playground.programs.jobs import Question, Suspended
from playground.programs.terminal.context import TerminalCall


class _Asked(BaseException):
    pass


class Questions:
    def __init__(self, call: ProgramCall) -> None:
        self._call, self._piped = call, call.stdin.splitlines()
        self._typed = list(call.answers) if isinstance(call, ShellCall) else []

    def ask(self, prompt: str, *, on_stderr: bool = False) -> str | None:
        """None if there is nobody to answer."""
        call = self._call
        if isinstance(call, ShellCall) and self._typed:
            call.printed.clear()  # It is on the screen already.
            return self._typed.pop(0)
        if (
            isinstance(call, ShellCall)
            and not call.stdin
            and call.context.has_terminal
            and (head := call.foreground(call))
        ):
            state = {"argv": [call.name, *call.args], "answers": call.answers}
            call.context.job = Question(Suspended(state, call.env, head.tail), prompt)
            raise _Asked
        (call.err if on_stderr else call.out)(prompt)
        return self._piped.pop(0) if self._piped else None


def asking(run: Callable[[TerminalCall], int]) -> Callable[[TerminalCall], int]:
    """A program that may ask questions."""

    def program(call: TerminalCall) -> int:
        try:
            return run(call)
        except _Asked:
            return 0

    return program


def answer_with(question: Suspended, text: str, call: TerminalCall) -> int:
    (call.name, *call.args), call.env = question.state["argv"], question.env
    call.answers = [*question.state["answers"], text.strip()]
    return exit_status_of(call.host.programs[call.name], call)
