"""What a run shows: output, cut into frames where the virtual clock moved."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Stream = Literal["input", "stdout", "stderr", "tip", "clear", "download"]
OUTPUT: tuple[Stream, ...] = ("stdout", "stderr")


class Chunk(NamedTuple):
    """An `input` echoes what was typed, with its prompt. The text of a `download` is a file's absolute path."""

    stream: Stream
    text: str
    prompt: str = ""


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

    @property
    def chunks(self) -> list[Chunk]:
        return [chunk for frame in self.frames for chunk in frame.chunks]

    @property
    def stdout(self) -> str:
        return "".join(chunk.text for chunk in self.chunks if chunk.stream == "stdout")

    @property
    def stderr(self) -> str:
        return "".join(chunk.text for chunk in self.chunks if chunk.stream == "stderr")
