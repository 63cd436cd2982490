"""Writes to the learner's files that come from the page, and the replies that tell it how they went."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from playground.host.output import Chunk
from playground.host.shell import Shell
from playground.host.stops import Stop
from playground.host.tree import Entry, check_quota
from playground.messages import N_
from playground.sandbox.context import InputContext
from playground.sandbox.recorder import FrameRecorder

EXISTS = N_("`%(path)s` exists already, so it was not replaced.")


class WriteRefused(Stop):
    """The page can ask the learner what to do about it."""

    def __init__(self, reason: Literal["exists", "changed", "closed"], explanation: str, path: str) -> None:
        super().__init__(1)
        self.reason = reason
        self.explanation = explanation
        self.path = path


@contextmanager
def replying(shell: Shell[InputContext], recorder: FrameRecorder) -> Iterator[None]:
    """A reply is part of the output, so that a page which was away finds it in the scrollback."""

    def reply(result: str, **values: str) -> None:
        recorder.note(Chunk("reply", result, values={"id": shell.context.command_id, **values}))

    try:
        yield
    except WriteRefused as refused:
        reply(refused.reason, path=refused.path)
        tell(recorder, refused.explanation, refused.path)
        raise
    except Stop:
        reply("failed")
        raise
    reply("done")


def tell(recorder: FrameRecorder, text: str, path: str) -> None:
    recorder.note(Chunk("tip", text, values={"path": path}))


def write_file(shell: Shell[InputContext], path: str, content: bytes) -> None:
    """Checked ahead, so that an editor whose text does not fit stays open."""
    files, tree = shell.files(), shell.tree()
    check_quota({**tree, files.stored_path(path): Entry("file", 0, content)}, shell.context.cluster.api.limits)
    try:
        files.write(path, content)
    except OSError as error:
        raise Stop(1, f"bash: {path}: {error.strerror}\n") from None
