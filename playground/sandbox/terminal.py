"""What each kind of input does to a session."""

import posixpath
import re
from dataclasses import replace
from functools import partial

from playground.messages import N_
from playground.sandbox import syntax
from playground.sandbox.call import Call, valid_text
from playground.sandbox.commands.kubectl import finish_edit
from playground.sandbox.files import Entry, check_quota
from playground.sandbox.inputs import EditorClose, EditorSave, Input, Interrupt, Line, Upload
from playground.sandbox.jobs import Editor, Follow, Repeat
from playground.sandbox.screen import Screen
from playground.sandbox.session import Session
from playground.sandbox.shell import GIVEN, Shell, printing
from playground.sandbox.stops import LimitReached, Stop, format_size
from playground.sandbox.syntax import Statement

EDITOR_IS_OPEN = N_("The editor is still open. Save or close it first.")
WATCH_IS_RUNNING = N_("A command is still running. Press Ctrl-C to stop it first.")
NO_EDITOR = N_("No editor is open, so nothing was saved.")
NO_EXIT = N_("This shell stays open. To start over, use Reset.")
NO_KEYBOARD = N_("A command cannot read from the keyboard here. Use a heredoc or an editor.")
_READS_KEYBOARD = re.compile(r"(?:cat(?: *>>? *[^\s<]+)?|read [^<]*|(?:k|kubectl) [^<|]*-f ?-)\s*")


class Terminal:
    def __init__(self, session: Session, shell: Shell, screen: Screen) -> None:
        self._session = session
        self._shell = shell
        self._screen = screen
        self._limits = shell.run.cluster.api.limits

    def handle(self, action: Input, prompt: str) -> None:
        match action:
            case Line(text):
                self._line(text, prompt)
            case Interrupt():
                self._interrupt(prompt)
            case EditorSave(text, close):
                self._save(valid_text(text), close)
            case EditorClose():
                self._close_editor()
            case Upload(name, content):
                self._write(posixpath.basename(valid_text(name)), content)

    def _line(self, text: str, prompt: str) -> None:
        session = self._session
        if session.job:
            self._screen.say("tip", EDITOR_IS_OPEN if isinstance(session.job, Editor) else WATCH_IS_RUNNING)
            return
        text = valid_text(text).replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").removesuffix("\n")
        whole, session.pending = session.pending + text, ""
        self._check_size(whole)
        self._screen.say("input", text, prompt)
        commands, rest = syntax.complete_commands(whole)
        if self._shell.terminal:
            session.pending = rest
        elif rest:
            commands.append(rest.removesuffix("\n"))
        session.remember(commands)
        self._run([statement for command in commands for statement in syntax.split(command)])

    def _run(self, statements: list[Statement]) -> None:
        shell = self._shell
        for index, (connector, text) in enumerate(statements):
            if shell.run.job:
                self._session.queued = statements[index:]
                return
            if connector == ("&&" if shell.status else "||"):
                continue
            self._execute(text)
            ends_list = index + 1 < len(statements) and statements[index + 1].connector == ";"
            if shell.status and ends_list and "-e" in shell.options and not text.startswith("!"):
                return

    def _execute(self, statement: str) -> None:
        shell = self._shell
        if error := syntax.syntax_error(statement):
            # Only a bash that is not interactive repeats the line.
            repeated = not shell.terminal and "unexpected token" in error
            self._screen.say("stderr", f"bash: {error}\n" + f"bash: `{statement}'\n" * repeated)
            shell.status = 2
        elif "exit" in statement and syntax.mentions_exit(statement):
            survived = []

            def survive(call: Call) -> int:
                survived.append(True)
                return int(call.args[0])

            shell.execute(f"{statement}\n{GIVEN} $?", survive)
            if not survived:
                raise Stop(shell.status, tip=NO_EXIT)
        else:
            shell.execute(statement)
            if _READS_KEYBOARD.fullmatch(statement):
                self._screen.say("tip", NO_KEYBOARD)

    def _interrupt(self, prompt: str) -> None:
        session = self._session
        job, session.job, session.queued, session.pending = session.job, None, [], ""
        if isinstance(job, Follow) and job.kubectl.tail:
            # Until now the filters ran on a copy, so a `> file` among them has written nothing.
            self._shell.execute(GIVEN + job.kubectl.tail, printing(job.printed))
            self._screen.say("stderr", job.ending or "")
        elif isinstance(job, Follow | Repeat):
            self._screen.say("stdout", job.output)
        self._screen.say("input", "^C", "" if job else prompt)
        self._shell.status = 130

    def _save(self, text: str, close: bool) -> None:
        job = self._session.job
        if not isinstance(job, Editor):
            self._screen.say("tip", NO_EDITOR)
            return
        # Both editors end the last line.
        text = text.replace("\r\n", "\n")
        text += "\n" if text and not text.endswith("\n") else ""
        self._check_size(text)
        self._write(job.file_name, text.encode())
        self._session.job = replace(job, text=text)
        if close:
            self._close_editor()

    def _close_editor(self) -> None:
        session, job = self._session, self._session.job
        if not isinstance(job, Editor):
            return
        queued, session.job, session.queued = session.queued, None, []
        self._shell.status = 0
        if job.kubectl:
            self._shell.execute(GIVEN + job.kubectl.tail, partial(finish_edit, job.kubectl, job.text))
        self._run(queued)

    def _check_size(self, text: str) -> None:
        if len(text.encode()) > self._limits.input_bytes:
            raise LimitReached(f"{format_size(self._limits.input_bytes)} of input for one command")

    def _write(self, path: str, content: bytes) -> None:
        """Checked ahead, so that an editor whose text does not fit stays open."""
        files, tree = self._shell.files(), self._shell.tree()
        check_quota({**tree, files.absolute(path): Entry("file", 0, content)}, self._limits)
        try:
            files.write(path, content)
        except OSError as error:
            raise Stop(1, f"bash: {path}: {error.strerror}\n") from None
