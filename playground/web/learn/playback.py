"""A command that waited has already ended in the sandbox. Its frames are played at a pace that can be watched."""

from collections import deque
from itertools import pairwise

from playground.sandbox.outcome import Frame
from playground.web.learn.driver import Run

LONGEST_GAP_SECONDS = 2.0
LONGEST_SECONDS = 8.0


class Playback:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.shown_ms = run.entry.time_ms
        times_ms = [self.shown_ms, *(frame.time_ms for frame in run.frames)]
        gaps = [min((later - earlier) / 1000, LONGEST_GAP_SECONDS) for earlier, later in pairwise(times_ms)]
        speed = max(sum(gaps) / LONGEST_SECONDS, 1)
        self._frames = deque((gap / speed, frame) for gap, frame in zip(gaps, run.frames, strict=True))

    @property
    def is_over(self) -> bool:
        return not self._frames

    @property
    def seconds_to_next(self) -> float:
        return self._frames[0][0]

    def next_frame(self) -> Frame:
        _, frame = self._frames.popleft()
        self.shown_ms = frame.time_ms
        return frame
