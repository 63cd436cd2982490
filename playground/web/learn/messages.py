"""What a page may send over its socket."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from playground.sandbox import inputs
from playground.web.learn.file_messages import FileCommand
from playground.web.learn.once import RunsOnce


class Line(RunsOnce):
    type: Literal["line"]
    text: str

    def as_input(self) -> inputs.Input:
        return inputs.Line(self.text)


class Aside(RunsOnce):
    type: Literal["aside"]
    text: str

    def as_input(self) -> inputs.Input:
        return inputs.Aside(self.text)


class Interrupt(RunsOnce):
    type: Literal["interrupt"]
    everything: bool = False

    def as_input(self) -> inputs.Input:
        return inputs.Interrupt(self.everything)


class Undo(RunsOnce):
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
    address: Annotated[str, Field(max_length=400)] = ""
    """Its `Kind/namespace/name`. The inspector follows whichever object has it."""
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


class Reset(RunsOnce):
    type: Literal["reset"]


Command = Line | Aside | Interrupt | FileCommand
Control = Turn | Predict | Hint | Pause | Skip | Undo | Reset
Message = Command | Control | Preview | Complete | Focus
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="type")])
