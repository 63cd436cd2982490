"""What the editor's saves and closes do to a terminal."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from playground.host.bash import oversized
from playground.host.bash.syntax import Statement
from playground.host.shell import GIVEN, Shell
from playground.host.stops import Stop
from playground.messages import N_
from playground.programs.jobs import Editor
from playground.sandbox.context import InputContext
from playground.sandbox.inputs import EditorClose, EditorInput, EditorSave
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.editor import file_text
from playground.sandbox.terminal.editor.page_writes import EXISTS, WriteRefused, replying, tell, write_file
from playground.sandbox.terminal.state import Terminal
from playground.sandbox.witness import finish_witnessed_edit

NO_EDITOR = N_("That editor is no longer open, so nothing was saved.")
SAVED_LATE = N_("The editor had closed already. Your later text was saved to `%(path)s` too.")
HAS_CHANGED = N_("`%(path)s` has changed outside this editor, so it was not saved.")


class Editing:
    def __init__(
        self,
        terminal: Terminal,
        shell: Shell[InputContext],
        recorder: FrameRecorder,
        run: Callable[[list[Statement]], object],
    ) -> None:
        self._terminal = terminal
        self._shell = shell
        self._recorder = recorder
        self._run = run
        self._files = shell.files()
        self._limits = shell.context.cluster.api.limits

    def handle(self, action: EditorInput) -> None:
        job = self._terminal.job
        editor = job if isinstance(job, Editor) and action.editor_id in (None, job.id) else None
        with replying(self._shell, self._recorder):
            if isinstance(action, EditorSave):
                editor = self._save(editor, action) if editor else self._save_late(action)
        if editor and (isinstance(action, EditorClose) or action.close):
            self._close(editor, has_failed=isinstance(action, EditorClose) and action.has_failed)

    def _save(self, editor: Editor, save: EditorSave) -> Editor:
        own_path = self._files.absolute(editor.current_name)
        path = self._files.absolute(save.path) if save.path else own_path
        # The editor's own folder may have been undone, and is then made again.
        if path != own_path and not self._files.is_dir(posixpath.dirname(path)):
            raise Stop(1, f"{path}: No such file or directory\n")
        text = self._write(path, save, like=editor.text)
        if path == own_path or save.renames:
            editor = replace(editor, text=text, has_saved=True, saved_as=editor.saved_as if path == own_path else path)
            self._terminal.job = editor
        return editor

    def _save_late(self, save: EditorSave) -> Editor | None:
        """A second `:wq`, typed before the first was answered, replaces what the first wrote and nothing else."""
        job, path = self._terminal.job, self._files.absolute(save.path)
        is_open_again = isinstance(job, Editor) and self._files.absolute(job.current_name) == path
        present = self._text_of(path) if save.follows_close and not is_open_again else None
        expected = save.base, file_text.checksum(save.text)
        if present is None or file_text.checksum(file_text.shown(present)) not in expected:
            raise WriteRefused("closed", NO_EDITOR, path)
        if self._write(path, save, like=present) != present:
            tell(self._recorder, SAVED_LATE, path)
        return None

    def _write(self, path: str, save: EditorSave, like: str) -> str:
        text = file_text.with_last_newline(save.text.replace("\r\n", "\n"))
        oversized.check_size(text, self._limits)
        present = self._text_of(path)
        if present is not None and not save.replaces:
            if save.base is None and save.path:
                raise WriteRefused("exists", EXISTS, path)
            shown = file_text.shown(present)
            if shown != text and save.base not in (None, file_text.checksum(shown)):
                raise WriteRefused("changed", HAS_CHANGED, path)
        stored = file_text.stored_like(like, text)
        write_file(self._shell, path, stored.encode())
        return stored

    def _text_of(self, path: str) -> str | None:
        content = self._files.content_of(path)
        return None if content is None else file_text.decoded(content, self._limits.input_bytes)

    def _close(self, editor: Editor, *, has_failed: bool) -> None:
        terminal = self._terminal
        if editor.kubectl and not self._files.exists(editor.file_name):
            # It was undone, and with it any save, which must then not be applied.
            has_failed = has_failed or editor.has_saved
            write_file(self._shell, editor.file_name, editor.text.encode())
        queued, terminal.job, terminal.queued = terminal.queued, None, []
        self._shell.status = int(has_failed)
        if editor.kubectl:
            text = None if has_failed else (self._files.content_of(editor.file_name) or b"").decode(errors="replace")
            self._shell.execute(GIVEN + editor.kubectl.tail, partial(finish_witnessed_edit, editor.kubectl, text))
        self._run(queued)
