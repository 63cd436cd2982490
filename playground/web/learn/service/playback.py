"""A command that waited has already ended in the sandbox. Its frames are played at a pace that can be watched."""

import time
from collections import deque
from collections.abc import Sequence
from itertools import accumulate, pairwise

from playground.sandbox.outcome import Frame
from playground.web.learn.models import JournalEntry

LONGEST_GAP_SECONDS = 2.0
LONGEST_SECONDS = 8.0


def gaps_between(frames: Sequence[Frame]) -> list[float]:
    """In seconds. The first frame shows the instant at which the command began."""
    gaps = [min((b.time_ms - a.time_ms) / 1000, LONGEST_GAP_SECONDS) for a, b in pairwise(frames)]
    speed = max(sum(gaps) / LONGEST_SECONDS, 1)
    return [gap / speed for gap in gaps]


class Playback:
    def __init__(self, entry: JournalEntry, frames: Sequence[Frame], *, seconds_left: float | None = None) -> None:
        """With `seconds_left`, it joins one that another tab has begun."""
        self.entry = entry
        self.is_own = seconds_left is None
        self.shown = frames[0]
        offsets = list(accumulate(gaps_between(frames), initial=0.0))
        began = time.monotonic() - (0 if seconds_left is None else offsets[-1] - seconds_left)
        self._frames = deque((began + offset, frame) for offset, frame in zip(offsets, frames, strict=True))

    @property
    def is_over(self) -> bool:
        return not self._frames

    @property
    def seconds_to_next(self) -> float:
        return max(self._frames[0][0] - time.monotonic(), 0)

    def next_frame(self) -> Frame:
        _, self.shown = self._frames.popleft()
        return self.shown
