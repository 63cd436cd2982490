"""What each kind of input does to a terminal."""

import re
from functools import partial

from playground.host.bash import oversized, syntax
from playground.host.bash.history.designators import EventNotFound, ExpansionError
from playground.host.bash.history.expansion import Piece, expand, pieces_of
from playground.host.bash.history.quoting import quoting_after
from playground.host.bash.shell_state import NO_HISTORY_EXPANSION
from playground.host.bash.syntax import Statement
from playground.host.shell import GIVEN, Shell, printing
from playground.host.shell_call import ShellCall
from playground.host.stops import Stop
from playground.messages import N_
from playground.programs.jobs import Editor, Follow, Job, PodShell, Question, Repeat, Watch
from playground.programs.kubectl.context import CTRL_C
from playground.programs.questions import answer_with
from playground.programs.terminal.kubectl import resume_with
from playground.sandbox.context import InputContext
from playground.sandbox.inputs import CloseTerminal, EditorInput, EndOfInput, Input, Interrupt, Line, Upload
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.editor.editing import Editing
from playground.sandbox.terminal.editor.uploading import upload
from playground.sandbox.terminal.open_shell import OpenShell
from playground.sandbox.terminal.state import Terminal

EDITOR_IS_OPEN = N_("The editor is still open. Save or close it first.")
WATCH_IS_RUNNING = N_("That did not run: a command is still running. Stop it with Ctrl-C, or use another terminal.")
NO_EXIT = N_("This shell stays open. To start over, use Reset.")
USE_THE_CROSS = N_("This shell stays open. To close the terminal, use the × on its tab.")
STOPPED_BY_GOING_BACK = N_("This was stopped, as the clock went back. The arrow keys bring the command back.")
NO_KEYBOARD = N_("A command cannot read from the keyboard here. Use a heredoc or an editor.")
QUOTE_THE_MARK = N_(
    "In bash, `!` recalls an earlier command, even in double quotes. For a plain `!`, use single quotes."
)
_READS_KEYBOARD = re.compile(r"(?:cat(?: *>>? *[^\s<]+)?|read [^<]*|(?:k|kubectl) [^<|]*-f ?-)\s*")
# Only bash can say what these hold after an earlier statement.
_LOOKS_BACK = re.compile(r"\$\{?_|PIPESTATUS")


class InputHandler:
    def __init__(self, terminal: Terminal, opened: OpenShell, recorder: FrameRecorder) -> None:
        self._terminal = terminal
        self._opened = opened
        self._recorder = recorder
        self._limits = opened.shell.context.cluster.api.limits
        self._needs_bash = True

    def handle(self, action: Input) -> None:
        prompt = self._terminal.prompt
        match action:
            case Line(text, is_typed):
                self._line(text, prompt, is_typed)
            case EndOfInput():
                self._end_of_input(prompt)
            case Interrupt(everything, typed):
                self._interrupt(prompt, everything, typed)
            case CloseTerminal() if self._terminal.number == 1:
                self._recorder.say("tip", NO_EXIT)
            case CloseTerminal() if isinstance(job := self._terminal.job, Follow | Repeat):
                self._show_output(job)
            case Upload():
                upload(action, self._shell, self._recorder)
            case _ if isinstance(action, EditorInput):
                Editing(self._terminal, self._shell, self._recorder, self._run).handle(action)
        self._leave_finished_shells()

    @property
    def _shell(self) -> Shell[InputContext]:
        return self._opened.shell

    @property
    def _no_exit(self) -> str:
        return NO_EXIT if self._terminal.number == 1 else USE_THE_CROSS

    @property
    def _job(self) -> Job | None:
        return self._shell.context.job or self._terminal.job

    def _line(self, text: str, prompt: str, is_typed: bool) -> None:
        terminal = self._terminal
        if isinstance(terminal.job, Follow) and terminal.job.is_over:
            self._collect(terminal.job)
        text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").removesuffix("\n")
        pending, terminal.pending = terminal.pending, ""
        oversized.check_size(pending + text, self._limits)
        oversized.check_words(text)
        terminal.pending = pending
        is_behind_wait = isinstance(job := self._job, Follow) and job.is_wait
        if is_behind_wait:
            oversized.check_size(text + "".join(statement.text for statement in terminal.queued), self._limits)
        self._recorder.say("input", text, "" if is_behind_wait and not pending else prompt)
        if isinstance(job, Editor | Watch) and not is_behind_wait:
            self._recorder.say("tip", EDITOR_IS_OPEN if isinstance(job, Editor) else WATCH_IS_RUNNING)
            self._shell.status = 1
            return
        self._needs_bash = _LOOKS_BACK.search(pending + text) is not None
        for piece in pieces_of(text, pending) if is_typed else [Piece(text)]:
            if (line := self._expanded(piece)) is not None and not self._take(line):
                return

    def _expanded(self, piece: Piece) -> str | None:
        """None if the line is not to run."""
        if isinstance(self._job, PodShell) or NO_HISTORY_EXPANSION in self._shell.options:
            return piece.text
        if piece.quoting:
            self._shell.context.meter.check()
        try:
            line, is_shown, is_run = expand(piece, self._terminal.history, self._limits)
        except ExpansionError as error:
            self._recorder.say("stderr", f"bash: {error}\n")
            if isinstance(error, EventNotFound):
                self._recorder.say("tip", QUOTE_THE_MARK)
            return None
        if is_shown:
            self._recorder.say("stdout", f"{line}\n")
            oversized.check_words(line)
            self._needs_bash |= _LOOKS_BACK.search(line) is not None
        if not is_run:
            self._terminal.remember([line])
        return line if is_run else None

    def _take(self, text: str) -> bool:
        """Returns False where `set -e` ends the input."""
        terminal = self._terminal
        while isinstance(question := self._job, Question):
            answer, more, text = text.partition("\n")
            self._tell(question, answer)
            if not more:
                return True
        whole, terminal.pending = terminal.pending + text, ""
        oversized.check_size(whole, self._limits)
        commands, rest = syntax.complete_commands(whole)
        if self._shell.terminal:
            terminal.pending = rest
        elif rest:
            commands.append(rest.removesuffix("\n"))
        terminal.remember(commands)
        for command in commands:
            if isinstance(job := self._job, PodShell):
                self._tell(job, command)
            elif job:
                terminal.queued = [*terminal.queued, *syntax.split(command)]
            elif not self._run(syntax.split(command)):
                return False
        return True

    def _end_of_input(self, prompt: str) -> None:
        terminal = self._terminal
        if isinstance(terminal.job, Follow) and terminal.job.is_over:
            self._collect(terminal.job)
        if isinstance(job := self._job, Editor | Watch):
            return
        self._recorder.say("input", "" if terminal.pending else "exit", prompt)
        if heredocs := quoting_after(terminal.pending).heredocs:
            for delimiter, _ in heredocs:
                warning = f"bash: warning: here-document delimited by end-of-file (wanted `{delimiter}')\n"
                self._recorder.say("stderr", warning)
            self._take("\n".join(delimiter for delimiter, _ in heredocs))
        elif terminal.pending:
            terminal.pending, self._shell.status = "", 2
            self._recorder.say("stderr", "bash: syntax error: unexpected end of file\n")
        elif job:
            self._tell(job, "" if isinstance(job, Question) else "exit")
        elif terminal.outer:
            self._run(self._log_out())
        else:
            self._recorder.say("tip", self._no_exit)

    def _run(self, statements: list[Statement]) -> bool:
        """Returns False where `set -e` ends the input."""
        self._leave_finished_shells()
        for index, (connector, text) in enumerate(statements):
            shell, rest = self._shell, statements[index + 1 :]
            if shell.context.job:
                self._terminal.queued = statements[index:]
                break
            if connector == ("&&" if shell.status else "||"):
                continue
            if not self._execute(text):
                return self._run(self._log_out())
            if logins := shell.context.logins:
                is_interactive = logins[0].is_interactive
                self._opened.enter(rest if is_interactive else [])
                if is_interactive:
                    break
            ends_list = not rest or rest[0].connector == ";"
            if shell.status and ends_list and "-e" in shell.options and not text.startswith("!"):
                return False
        return True

    def _log_out(self) -> list[Statement]:
        """Returns what was left of the line that logged in."""
        queued = self._opened.leave()
        return self._leave_finished_shells() or queued

    def _leave_finished_shells(self) -> list[Statement]:
        queued: list[Statement] = []
        while (outer := self._terminal.outer) and not outer[-1].waits_for_exit and not self._job:
            queued = self._opened.leave()
        return queued

    def _run_queued(self) -> None:
        queued, self._terminal.queued = self._terminal.queued, []
        self._run(queued)

    def _tell(self, job: PodShell | Follow, text: str) -> None:
        """Pass input to the container. If a wait in there is interrupted, a shell stays as it was."""
        terminal, shell = self._terminal, self._shell
        terminal.job, shell.context.job = job if isinstance(job, PodShell) else None, None
        if text.strip() == "clear":
            self._recorder.say("clear", "")
            return
        shell.execute(
            GIVEN + job.kubectl.tail,
            partial(answer_with if isinstance(job, Question) else resume_with, job.kubectl, text),
        )
        terminal.job = None
        if not (logins := shell.context.logins):
            self._run_queued()
        elif logins[0].is_interactive:
            queued, terminal.queued = terminal.queued, []
            self._opened.enter(queued)
        else:
            self._opened.enter([])

    def _execute(self, statement: str) -> bool:
        """Returns False if it ends a shell that can be left."""
        shell = self._shell
        if self._terminal.outer and statement.strip() == "logout":
            return False
        if not self._needs_bash and shell.is_plain(statement) and not _READS_KEYBOARD.fullmatch(statement):
            shell.execute_plainly(statement)
        elif error := syntax.syntax_error(statement):
            # Only a bash that is not interactive repeats the line.
            repeated = not shell.terminal and "unexpected token" in error
            self._recorder.say("stderr", f"bash: {error}\n" + f"bash: `{statement}'\n" * repeated)
            shell.status = 2
        elif "exit" in statement and syntax.mentions_exit(statement):
            survived = []

            def survive(call: ShellCall[InputContext]) -> int:
                survived.append(True)
                return int(call.args[0])

            shell.execute(f"{statement}\n{GIVEN} $?", survive)
            if not survived and not self._terminal.outer:
                raise Stop(shell.status, tip=self._no_exit)
            return bool(survived or shell.context.job)
        else:
            shell.execute(statement)
            if _READS_KEYBOARD.fullmatch(statement):
                self._recorder.say("tip", NO_KEYBOARD)
        return True

    def _interrupt(self, prompt: str, everything: bool, typed: str) -> None:
        terminal, job = self._terminal, self._terminal.job
        if everything and not isinstance(job, Watch | PodShell):
            return
        terminal.pending = ""
        if isinstance(job, Follow) and job.is_over and not everything:
            self._collect(job)
            return
        terminal.job = None
        if isinstance(job, Follow | Repeat):
            self._show_output(job)
        self._recorder.say("input", f"{typed}^C", "" if isinstance(job, Editor | Watch) else prompt)
        if not everything and (type(job) is PodShell or (isinstance(job, Follow) and job.hears_interrupt)):
            self._tell(job, CTRL_C)
        else:
            terminal.queued, self._shell.status = [], 130
        if everything and self._shell.context.has_other_terminals:
            self._recorder.say("tip", STOPPED_BY_GOING_BACK)

    def _collect(self, job: Follow) -> None:
        self._terminal.job = None
        self._show_output(job)
        if job.prompt is not None:
            self._terminal.job = PodShell(job.kubectl, job.prompt)
            return
        if "|" not in job.kubectl.tail:
            self._shell.status = job.status or 0
        self._run_queued()

    def _show_output(self, job: Follow | Repeat) -> None:
        if isinstance(job, Follow) and job.kubectl.tail:
            # Until now the filters ran on a copy, so a `> file` among them has written nothing.
            self._shell.execute(GIVEN + job.kubectl.tail, printing(job.printed))
            self._recorder.say("stderr", job.ending or "")
        else:
            self._recorder.say("stdout", job.output)
