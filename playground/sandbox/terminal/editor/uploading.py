"""A file that the learner uploads."""

import posixpath

from playground.host.shell import Shell
from playground.messages import N_
from playground.sandbox.context import InputContext
from playground.sandbox.inputs import Upload
from playground.sandbox.recorder import FrameRecorder
from playground.sandbox.terminal.editor.page_writes import EXISTS, WriteRefused, replying, tell, write_file

UPLOADED = N_("The file is now at `%(path)s`.")


def upload(action: Upload, shell: Shell[InputContext], recorder: FrameRecorder) -> None:
    files = shell.files()
    path = files.absolute(posixpath.join(action.folder, posixpath.basename(action.name)))
    with replying(shell, recorder):
        if not action.replaces and files.content_of(path) not in (None, action.content):
            raise WriteRefused("exists", EXISTS, path)
        write_file(shell, path, action.content)
        tell(recorder, UPLOADED, path)
