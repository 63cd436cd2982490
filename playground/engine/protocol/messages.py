"""What a page may send over its socket."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from playground.engine.protocol.file_messages import FileMessage
from playground.engine.protocol.once import CommandId, RunsOnce, TerminalId
from playground.sandbox import inputs


class Line(RunsOnce):
    type: Literal["line"]
    text: str
    is_typed: bool = False

    def as_input(self) -> inputs.Input:
        return inputs.Line(self.text, self.is_typed)


class EndOfInput(RunsOnce):
    type: Literal["end-of-input"]

    def as_input(self) -> inputs.Input:
        return inputs.EndOfInput()


class Aside(RunsOnce):
    type: Literal["aside"]
    text: str

    def as_input(self) -> inputs.Input:
        return inputs.Aside(self.text)


class Moment(BaseModel):
    """A time on the cluster's clock within a command that waits. By default, its start."""

    id: CommandId
    time_ms: Annotated[int, Field(ge=0, lt=2**63)] = 0


class Cancelled(BaseModel):
    id: CommandId
    text: str


class Interrupt(RunsOnce):
    type: Literal["interrupt"]
    everything: bool = False
    typed: Annotated[str, Field(max_length=10_000)] = ""
    """The half-typed line."""
    playing: Annotated[Moment | None, Field(exclude=True)] = None
    cancels: Annotated[tuple[Cancelled, ...], Field(max_length=200, exclude=True)] = ()
    """The lines that had been entered and not yet answered."""

    def as_input(self) -> inputs.Input:
        return inputs.Interrupt(self.everything, self.typed)


class Skip(RunsOnce):
    type: Literal["skip"]
    seconds: Annotated[int, Field(ge=1, le=600)]

    def as_input(self) -> inputs.Input:
        return inputs.Skip(self.seconds * 1000)


class OpenTerminal(RunsOnce):
    type: Literal["open-terminal"]

    def as_input(self) -> inputs.Input:
        return inputs.OpenTerminal()


class CloseTerminal(RunsOnce):
    type: Literal["close-terminal"]

    def as_input(self) -> inputs.Input:
        return inputs.CloseTerminal()


class Undo(RunsOnce):
    """Go back to before one of the changes in the history, or with no id, before the last one."""

    type: Literal["undo"]
    before: CommandId | Literal[""] = ""
    last: CommandId | Literal[""] = ""
    """The change that the button named. No other is taken back in its place."""


class Redo(RunsOnce):
    type: Literal["redo"]


class Restart(RunsOnce):
    """Go back to where the step on show began."""

    type: Literal["restart"]
    step: str


class Preview(BaseModel):
    """Show what a command would do. An empty text closes the preview."""

    type: Literal["preview"]
    text: str
    is_fix: bool = False
    terminal: TerminalId = ""


class Complete(BaseModel):
    type: Literal["complete"]
    line: Annotated[str, Field(max_length=10_000)]
    terminal: TerminalId = ""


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


class Reveal(BaseModel):
    type: Literal["reveal"]
    step: str


class Hint(BaseModel):
    type: Literal["hint"]


class Pause(BaseModel):
    type: Literal["pause"]
    paused: bool


class Reset(RunsOnce):
    type: Literal["reset"]


SandboxMessage = Line | EndOfInput | Aside | Interrupt | Skip | OpenTerminal | CloseTerminal | FileMessage
"""What the sandbox runs."""
Control = Turn | Predict | Reveal | Hint | Pause
"""What changes the attempt's row alone."""
ChangeMessage = SandboxMessage | Control | Undo | Redo | Restart | Reset
ClientMessage = ChangeMessage | Preview | Complete | Focus
MESSAGE: TypeAdapter[ClientMessage] = TypeAdapter(Annotated[ClientMessage, Field(discriminator="type")])
