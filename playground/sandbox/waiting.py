"""Commands that wait move the virtual clock."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from playground.cluster.cluster import Cluster
from playground.host.bash.computing import Meter
from playground.host.stops import DeadlinePassed, LimitReached, Stop, for_ever
from playground.sandbox.recorder import FrameRecorder

HOUR_MS = 3_600_000
PATIENCE_MS = HOUR_MS
"""A cluster that still retries something after this long is taken never to get there."""
LONGEST_WAIT_DAYS = 30
NEVER_MS = 2**63


class Waiter:
    """The clock of one run."""

    def __init__(
        self,
        cluster: Cluster,
        advance_to: Callable[[int], None],
        recorder: FrameRecorder,
        interrupt_at_ms: int | None = None,
        next_due_ms: Callable[[], int | None] | None = None,
    ) -> None:
        self._cluster = cluster
        self._advance_to = advance_to
        self._next_due_ms = next_due_ms or cluster.next_due_ms
        self._recorder = recorder
        self._interrupt_at_ms = NEVER_MS if interrupt_at_ms is None else interrupt_at_ms
        self._deadline_ms = NEVER_MS
        self._latest_ms = cluster.now_ms + LONGEST_WAIT_DAYS * 24 * HOUR_MS
        self.meter = Meter(cluster.api.limits)

    @property
    def has_deadline(self) -> bool:
        return self._deadline_ms != NEVER_MS

    def wait(self, done: Callable[[], bool], *, timeout_ms: int | None, what: str) -> bool:
        cluster = self._cluster
        end_ms = NEVER_MS if timeout_ms is None else cluster.now_ms + timeout_ms
        give_up_ms = cluster.now_ms + PATIENCE_MS if timeout_ms is None and not self.has_deadline else NEVER_MS
        while not done():
            due_ms = self._next_due_ms() or NEVER_MS
            if due_ms > give_up_ms:
                raise for_ever(what)
            self._move_to(min(due_ms, end_ms))
            if due_ms > end_ms:
                return False
        return True

    @contextmanager
    def timeout(self, duration_ms: int) -> Iterator[int]:
        """Waits inside end with `DeadlinePassed` at the deadline, which is yielded, or at an earlier one around it."""
        outer_ms, deadline_ms = self._deadline_ms, self._cluster.now_ms + duration_ms
        self._deadline_ms = min(outer_ms, deadline_ms)
        try:
            yield deadline_ms
        finally:
            self._deadline_ms = outer_ms

    def _move_to(self, wanted_ms: int) -> None:
        self.meter.check()
        time_ms = min(wanted_ms, self._deadline_ms, self._interrupt_at_ms)
        if time_ms > self._latest_ms:
            raise LimitReached(f"{LONGEST_WAIT_DAYS} days of waiting for one command")
        if time_ms > self._cluster.now_ms:
            self._recorder.leave_instant()
        self._advance_to(max(time_ms, self._cluster.now_ms))
        if time_ms < wanted_ms:
            raise Stop(130, "^C\n") if time_ms == self._interrupt_at_ms else DeadlinePassed(time_ms)
