"""What a run shows: output, cut into frames where the virtual clock moved."""

from dataclasses import dataclass, field
from typing import Any

from playground.host.output import Chunk
from playground.sandbox.invocation import Invocation


@dataclass(frozen=True)
class Frame:
    """The output since the frame before, and what the observer saw at that time."""

    time_ms: int
    chunks: list[Chunk]
    view: Any


@dataclass(frozen=True)
class Outcome:
    frames: list[Frame]
    """At least one. The last is the end of the run."""
    status: int
    invocations: list[Invocation] = field(default_factory=list, compare=False)
    terminal: str = ""
    """The id of the terminal that shows the output."""

    @property
    def chunks(self) -> list[Chunk]:
        return [chunk for frame in self.frames for chunk in frame.chunks]

    @property
    def stdout(self) -> str:
        return "".join(chunk.text for chunk in self.chunks if chunk.stream == "stdout")

    @property
    def stderr(self) -> str:
        return "".join(chunk.text for chunk in self.chunks if chunk.stream == "stderr")
