"""What a run shows: output, cut into frames where the virtual clock moved."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from playground.cluster.apiserver.store import Change

Stream = Literal["input", "stdout", "stderr", "tip", "clear", "download", "reply"]
OUTPUT: tuple[Stream, ...] = ("stdout", "stderr")


class Chunk(NamedTuple):
    """An `input` echoes what was typed, with its prompt. The text of a `download` is a file's absolute path.

    A `reply` prints nothing, and tells the page what became of a save, a close or an upload.
    """

    stream: Stream
    text: str
    prompt: str = ""
    values: dict[str, str] | None = None
    """For the `%(name)s` places in a tip's text."""


@dataclass(frozen=True)
class Invocation:
    """One run of kubectl that failed or wrote: what it was given, and what came of it."""

    args: list[str]
    namespace: str
    """Known only if it printed an error."""
    cwd: str
    manifests: dict[str, bytes]
    """By path as given, which is `-` for standard input."""
    stdout: str
    stderr: str
    changes: list[Change]
    """The first of its own writes."""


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

    @property
    def chunks(self) -> list[Chunk]:
        return [chunk for frame in self.frames for chunk in frame.chunks]

    @property
    def stdout(self) -> str:
        return "".join(chunk.text for chunk in self.chunks if chunk.stream == "stdout")

    @property
    def stderr(self) -> str:
        return "".join(chunk.text for chunk in self.chunks if chunk.stream == "stderr")
