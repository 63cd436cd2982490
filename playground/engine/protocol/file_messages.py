"""What a page may send about files: the editor's inputs, and uploads."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, Field

from playground.engine.protocol.once import RunsOnce
from playground.sandbox import inputs

EditorId = Annotated[str, Field(max_length=100)]
Path = Annotated[str, Field(max_length=4096)]


class EditorSave(RunsOnce):
    type: Literal["editor-save"]
    text: str
    close: bool
    editor_id: EditorId | None = None
    path: Path = ""
    base: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    replaces: bool = False
    renames: bool = False
    follows_close: bool = False

    def as_input(self) -> inputs.Input:
        return inputs.EditorSave(**self.model_dump(exclude={"id", "type", "terminal"}))


class EditorClose(RunsOnce):
    type: Literal["editor-close"]
    editor_id: EditorId | None = None
    has_failed: bool = False

    def as_input(self) -> inputs.Input:
        return inputs.EditorClose(self.editor_id, self.has_failed)


class Upload(RunsOnce):
    type: Literal["upload"]
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes
    replaces: bool = False
    folder: Path = ""

    def as_input(self) -> inputs.Input:
        return inputs.Upload(self.name, self.content, self.replaces, self.folder)


FileMessage = EditorSave | EditorClose | Upload
