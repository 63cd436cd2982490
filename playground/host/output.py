"""What programs print."""

from typing import Literal, NamedTuple

Stream = Literal["input", "stdout", "stderr", "tip", "clear", "download", "reply", "way"]
OUTPUT: tuple[Stream, ...] = ("stdout", "stderr")


class Chunk(NamedTuple):
    """An `input` echoes what was typed, with its prompt. The text of a `download` is a file's absolute path.

    A `reply` prints nothing, and tells the page what became of a save, a close or an upload.
    A `way` prints nothing either: its text is the uids to light on the diagram, and its value `stops` marks the last.
    """

    stream: Stream
    text: str
    prompt: str = ""
    values: dict[str, str] | None = None
    """For the `%(name)s` places in a tip's text."""


class Printed(NamedTuple):
    time_ms: int
    chunk: Chunk


def text_of(printed: list[Printed], *streams: Stream) -> str:
    return "".join(chunk.text for _, chunk in printed if chunk.stream in streams)
