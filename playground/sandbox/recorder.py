"""Collects a run's output and the observer's views, and cuts them into frames."""

from collections import deque
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from playground.host.bash import joiners
from playground.host.output import OUTPUT, Chunk, Printed, Stream
from playground.host.raw import printable
from playground.host.stops import OutputLimitReached
from playground.machinery.clock import Clock
from playground.sandbox.invocation import Invocation, Witnessed
from playground.sandbox.outcome import Frame, Outcome

MAX_FRAMES = 40
EVERY_INSTANT_UNTIL = 20
INVOCATIONS_KEPT = 50


class FrameRecorder:
    def __init__(self, clock: Clock, output_bytes: int, observe: Callable[[], Any] = lambda: None) -> None:
        self._clock = clock
        self._limit = self._room = output_bytes
        self._observe = observe
        self._printed: deque[Printed] = deque()
        self._views: list[tuple[int, Any]] = []
        self._invocations: deque[Invocation] = deque(maxlen=INVOCATIONS_KEPT)
        self._instants = 0
        self._next_view = 1

    def show(self, printed: Printed) -> None:
        """Take a command's output, up to the limit."""
        if isinstance(printed, Witnessed):
            self._invocations.append(printed.invocation)
            return
        content = printed.chunk.text.encode()
        room, self._room = self._room, max(0, self._room - len(content))
        if len(content) > room:
            kept = content[:room].decode(errors="ignore")
            self._printed.append(Printed(printed.time_ms, Chunk(printed.chunk.stream, kept and f"{kept}\n")))
            raise OutputLimitReached(self._limit)
        self._printed.append(printed)

    def say(self, stream: Stream, text: str, prompt: str = "") -> None:
        """Take words of the sandbox's own, for which there is always room."""
        self.note(Chunk(stream, text, prompt))

    def note(self, chunk: Chunk) -> None:
        self._printed.append(Printed(self._clock.now_ms, chunk))

    def leave_instant(self) -> None:
        """The clock is about to move. The length of a wait is not known ahead, so views thin out as it goes on."""
        self._instants += 1
        if self._instants >= self._next_view and len(self._views) < MAX_FRAMES - 1:
            self._views.append((self._clock.now_ms, self._observe()))
            self._next_view += 1 + max(0, self._next_view - EVERY_INSTANT_UNTIL) // 2

    def outcome(self, status: int, terminal_id: str = "") -> Outcome:
        frames = []
        # A command's output arrives when it ends, after what a background job has printed meanwhile.
        self._printed = deque(sorted(self._printed, key=lambda printed: printed.time_ms))
        for time_ms, view in [*self._views, (self._clock.now_ms, self._observe())]:
            chunks = []
            while self._printed and self._printed[0].time_ms <= time_ms:
                chunks.append(self._printed.popleft().chunk)
            frames.append(Frame(time_ms, _joined(chunks), view))
        return Outcome(frames, status, list(self._invocations), terminal_id)


def _joined(chunks: Iterable[Chunk]) -> list[Chunk]:
    joined: list[Chunk] = []
    for stream, group in groupby((c for c in chunks if c.text or c.stream not in OUTPUT), lambda c: c.stream):
        if stream in OUTPUT:
            joined.append(Chunk(stream, printable(joiners.restored("".join(chunk.text for chunk in group)))))
        else:
            joined += {repr(chunk): chunk for chunk in group}.values()
    return joined
