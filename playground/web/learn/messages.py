"""What a page may send over its socket."""

from typing import Annotated, Literal

from pydantic import Base64Bytes, BaseModel, Field, TypeAdapter

from playground.sandbox import inputs


class _Command(BaseModel):
    """An input for the sandbox. The page sends it again until its id is acknowledged, and it runs once."""

    id: Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]


class Line(_Command):
    type: Literal["line"]
    text: str

    def as_input(self) -> inputs.Input:
        return inputs.Line(self.text)


class Aside(_Command):
    type: Literal["aside"]
    text: str

    def as_input(self) -> inputs.Input:
        return inputs.Aside(self.text)


class Interrupt(_Command):
    type: Literal["interrupt"]
    everything: bool = False

    def as_input(self) -> inputs.Input:
        return inputs.Interrupt(self.everything)


class EditorSave(_Command):
    type: Literal["editor-save"]
    text: str
    close: bool

    def as_input(self) -> inputs.Input:
        return inputs.EditorSave(self.text, self.close)


class EditorClose(_Command):
    type: Literal["editor-close"]

    def as_input(self) -> inputs.Input:
        return inputs.EditorClose()


class Upload(_Command):
    type: Literal["upload"]
    name: Annotated[str, Field(max_length=255)]
    content: Base64Bytes

    def as_input(self) -> inputs.Input:
        return inputs.Upload(self.name, self.content)


class Undo(_Command):
    """Go back to before one of the changes in the history, or with no id, before the last one."""

    type: Literal["undo"]
    before: Annotated[str, Field(pattern=r"^[\w-]{0,64}$")] = ""


class Preview(BaseModel):
    """Show what a command would do. An empty text closes the preview."""

    type: Literal["preview"]
    text: str
    is_fix: bool = False


class Complete(BaseModel):
    type: Literal["complete"]
    line: Annotated[str, Field(max_length=10_000)]


class Focus(BaseModel):
    """What this tab looks at."""

    type: Literal["focus"] = "focus"
    namespace: Annotated[str, Field(max_length=63)] = ""
    """`*` for all, and empty for all but kube-system."""
    uid: Annotated[str, Field(max_length=64)] = ""
    """Of the object in the inspector."""
    selector: Annotated[str, Field(max_length=500)] = ""
    group_by: Annotated[str, Field(max_length=320)] = ""
    events: bool = False
    history: bool = False


class Turn(BaseModel):
    type: Literal["turn"]
    step: str
    read: str = ""


class Predict(BaseModel):
    """For the step on show, as is a hint."""

    type: Literal["predict"]
    choice: str


class Hint(BaseModel):
    type: Literal["hint"]


class Pause(BaseModel):
    type: Literal["pause"]
    paused: bool


class Skip(BaseModel):
    type: Literal["skip"]
    seconds: Annotated[int, Field(ge=1, le=600)]


class Reset(BaseModel):
    type: Literal["reset"]


Command = Line | Aside | Interrupt | EditorSave | EditorClose | Upload
Control = Turn | Predict | Hint | Pause | Skip | Undo | Reset
Message = Command | Control | Preview | Complete | Focus
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])
