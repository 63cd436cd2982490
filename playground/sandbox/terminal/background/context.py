"""What the programs of a background job are handed. Nothing here moves the clock: a wait ends the statement's run."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

from playground.cluster.cluster import Cluster
from playground.host.bash.computing import Meter
from playground.host.call import exit_status_of
from playground.host.output import OUTPUT, Chunk, Printed, Stream, text_of
from playground.host.program import Program
from playground.host.shell_call import ShellCall
from playground.host.stops import DeadlinePassed, Stop
from playground.programs.background_jobs import RecordedCall, Unfinished
from playground.programs.jobs import Suspended
from playground.programs.kubectl.context import Suspend
from playground.programs.terminal.kubectl import KeepsRunning, next_look_ms, resume_with
from playground.sandbox.context import InputContext
from playground.sandbox.waiting import NEVER_MS


class MustWait(Stop):
    """The statement cannot go on yet."""

    def __init__(self) -> None:
        super().__init__(0)


class _NotDone(BaseException):
    """A program has asked for the clock to be moved."""


class JobClock:
    """Notes when the statement must be run again."""

    def __init__(self, cluster: Cluster, started_ms: int) -> None:
        self._cluster = cluster
        self.meter = Meter(cluster.api.limits)
        self.reached_ms = started_ms
        """How far this run of the statement has got, which is in the past while it follows the record."""
        self.deadline_ms = self.wake_ms = NEVER_MS
        self.watches_cluster = False

    @property
    def has_deadline(self) -> bool:
        return self.deadline_ms != NEVER_MS

    def wait(self, done: Callable[[], bool], *, timeout_ms: int | None, what: str) -> bool:
        if done():
            return True
        end_ms = NEVER_MS if timeout_ms is None else self.reached_ms + timeout_ms
        if end_ms <= self._cluster.now_ms:
            return False
        self.look_again(end_ms)
        raise _NotDone(what)

    @contextmanager
    def timeout(self, duration_ms: int) -> Iterator[int]:
        outer_ms, deadline_ms = self.deadline_ms, self.reached_ms + duration_ms
        self.deadline_ms = min(outer_ms, deadline_ms)
        try:
            yield deadline_ms
        finally:
            self.deadline_ms = outer_ms

    def look_again(self, due_ms: int | None, *, watches_cluster: bool = True) -> None:
        self.wake_ms = min(self.wake_ms, due_ms or NEVER_MS, self.deadline_ms)
        self.watches_cluster |= watches_cluster

    def reach(self, time_ms: int | None) -> None:
        """Go on only if that time has come, and before the deadline."""
        wanted_ms = NEVER_MS if time_ms is None else time_ms
        if (end_ms := min(wanted_ms, self.deadline_ms)) > self._cluster.now_ms:
            self.look_again(end_ms, watches_cluster=False)
            raise MustWait
        self.reached_ms = max(self.reached_ms, end_ms)
        if end_ms < wanted_ms:
            raise DeadlinePassed(end_ms)


@dataclass
class JobContext(InputContext):
    """For one run of a statement."""

    unfinished: Unfinished = field(default_factory=lambda: Unfinished(0))
    is_streaming: bool = False
    """A program has more to print. The rest of its pipeline has run on what it printed so far."""
    _position: int = 0
    _takes_ms: int | None = 0

    @property
    def clock(self) -> JobClock:
        return cast(JobClock, self.waiter)

    def pause(self, duration_ms: int | None, what: str) -> None:
        self._takes_ms = None if duration_ms is None or self._takes_ms is None else self._takes_ms + duration_ms

    def run(self, program: Program, call: ShellCall[Any]) -> int:
        if program.is_repeatable:
            return exit_status_of(program, call)
        calls, at = self.unfinished.calls, self._position
        key = zlib.crc32(repr((call.name, call.args, call.stdin)).encode())
        if at == len(calls) or calls[at].key != key:
            calls[at:] = [RecordedCall(key)]
        record, self._position = calls[at], at + 1
        if record.status is None:
            was_streaming, self.is_streaming = self.is_streaming, False
            status = self._go_on(record, program, call)
            if self.is_streaming:
                return status
            self.is_streaming = was_streaming
            # The programs that it started are in its own record now.
            del calls[at + 1 : self._position]
            self._position = at + 1
        said = [it for it in call.printed if it.chunk.stream not in OUTPUT]
        call.printed[:] = said + [Printed(self.now_ms, Chunk(cast(Stream, it[0]), it[1])) for it in record.printed]
        try:
            self.clock.reach(record.ends_ms)
        except MustWait:
            call.printed.clear()
            raise
        return record.status or 0

    def _go_on(self, record: RecordedCall, program: Program, call: ShellCall[Any]) -> int:
        if record.kubectl:
            program = Program(partial(resume_with, Suspended(record.kubectl, call.env, ""), None))
        self._takes_ms, revision, status = 0, self.cluster.store.revision, 0
        try:
            status = exit_status_of(program, call)
        except KeepsRunning as running:
            return self._stream(record, running.suspend, call)
        except _NotDone as error:
            if self.cluster.store.revision != revision or text_of(call.printed, *OUTPUT):
                call.err(f"{call.name}: waiting in the background for {error} is not simulated here\n")
                status = 1
            else:
                self.clock.reach(None)
        if not self.is_streaming:
            _note_output(record, call)
            record.kubectl, record.status = None, status
            record.ends_ms = None if self._takes_ms is None else self.now_ms + self._takes_ms
            self._takes_ms = 0
        return status

    def _stream(self, record: RecordedCall, suspend: Suspend, call: ShellCall[Any]) -> int:
        _note_output(record, call)
        if self.clock.deadline_ms <= self.now_ms:
            record.kubectl, record.status = None, 0
            return 0
        record.kubectl, record.is_forward = suspend.state, suspend.job == "forward"
        self.clock.look_again(next_look_ms(suspend, self.now_ms), watches_cluster=not record.is_forward)
        call.printed[:] = [Printed(self.now_ms, Chunk(cast(Stream, it[0]), it[1])) for it in record.printed]
        if not call.is_in_plain_pipeline():
            raise MustWait
        self.is_streaming = True
        return 0


def _note_output(record: RecordedCall, call: ShellCall[Any]) -> None:
    for _, (stream, text, *_) in call.printed:
        if record.printed and record.printed[-1][0] == stream:
            record.printed[-1][1] += text
        elif stream in OUTPUT and text:
            record.printed.append([stream, text])
