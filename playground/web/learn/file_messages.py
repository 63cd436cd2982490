"""What a page may send about files: the editor's inputs, and uploads."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from playground.sandbox import inputs
from playground.web.learn.once import RunsOnce


class EditorSave(RunsOnce):
    type: Literal["editor-save"]
    text: str
    close: bool

    def as_input(self) -> inputs.Input:
        return inputs.EditorSave(self.text, self.close)


class EditorClose(RunsOnce):
    type: Literal["editor-close"]

    def as_input(self) -> inputs.Input:
        return inputs.EditorClose()


class Upload(RunsOnce):
    type: Literal["upload"]
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes

    def as_input(self) -> inputs.Input:
        return inputs.Upload(self.name, self.content)


FileCommand = EditorSave | EditorClose | Upload
