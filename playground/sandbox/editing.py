"""What the editor's saves and closes do to a session."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from playground.messages import N_
from playground.sandbox import oversized
from playground.sandbox.call import valid_text
from playground.sandbox.commands.witness import finish_witnessed_edit
from playground.sandbox.inputs import EditorClose, EditorInput, EditorSave
from playground.sandbox.jobs import Editor
from playground.sandbox.screen import Screen
from playground.sandbox.session import Session
from playground.sandbox.shell import GIVEN, Shell
from playground.sandbox.syntax import Statement
from playground.sandbox.uploading import write_file

NO_EDITOR = N_("No editor is open, so nothing was saved.")


class Editing:
    def __init__(
        self, session: Session, shell: Shell, screen: Screen, run: Callable[[list[Statement]], object]
    ) -> None:
        self._session = session
        self._shell = shell
        self._screen = screen
        self._run = run
        self._limits = shell.run.cluster.api.limits

    def handle(self, action: EditorInput) -> None:
        match action:
            case EditorSave(text, close):
                self._save(valid_text(text), close)
            case EditorClose():
                self._close_editor()

    def _save(self, text: str, close: bool) -> None:
        job = self._session.job
        if not isinstance(job, Editor):
            self._screen.say("tip", NO_EDITOR)
            return
        # Both editors end the last line.
        text = text.replace("\r\n", "\n")
        text += "\n" if text and not text.endswith("\n") else ""
        oversized.check_size(text, self._limits)
        write_file(self._shell, job.file_name, text.encode())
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
            self._shell.execute(GIVEN + job.kubectl.tail, partial(finish_witnessed_edit, job.kubectl, job.text))
        self._run(queued)
