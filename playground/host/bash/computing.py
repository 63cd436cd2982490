"""The limits on computing. They count processor time, so that a busy server fails no ordinary command."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from bashkit import Bash

from playground.host.stops import LimitReached
from playground.limits import Limits

BACKSTOP_SECONDS = 20
"""bashkit's own timeout, on the wall clock, which ends a statement that waits instead of computing."""
_LOOK_SECONDS = 0.05

_watched: list[tuple["Meter", Bash]] = []
_watching = threading.Condition()


class Meter:
    """What one command has used: in all, and inside bashkit, which has the smaller allowance."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self._started_seconds = time.process_time()
        # One value, since the watchdog's thread reads it: the seconds so far, and since when they run on.
        self._in_shell: tuple[float, float | None] = 0, None

    def check(self) -> None:
        if limit := self.passed_limit():
            raise LimitReached(limit)

    @contextmanager
    def watching(self, bash: Bash) -> Iterator[None]:
        """For while the interpreter executes. It is cancelled past a limit, and `check` then says which."""
        _start_watchdog()
        with _watching:
            _watched.append((self, bash))
            _watching.notify()
        try:
            with self.counting(as_shell=True):
                yield
        finally:
            with _watching:
                _watched.remove((self, bash))

    @contextmanager
    def counting(self, *, as_shell: bool) -> Iterator[None]:
        was_shell = self._in_shell[1] is not None
        self._switch(as_shell)
        try:
            yield
        finally:
            self._switch(was_shell)

    def _switch(self, to_shell: bool) -> None:
        self._in_shell = self._shell_seconds(), time.process_time() if to_shell else None

    def _shell_seconds(self) -> float:
        seconds, since = self._in_shell
        return seconds if since is None else seconds + time.process_time() - since

    def passed_limit(self) -> str | None:
        if time.process_time() - self._started_seconds > self.limits.compute_seconds:
            return f"{self.limits.compute_seconds} s of computing for one command"
        if self._shell_seconds() > self.limits.shell_seconds:
            return f"{self.limits.shell_seconds} s of computing in the shell and its tools"
        return None


@cache
def _start_watchdog() -> None:
    threading.Thread(target=_watch, name="watchdog", daemon=True).start()


def _watch() -> None:
    """bashkit calls nothing of ours while it spins, so only another thread can stop it."""
    while True:
        time.sleep(_LOOK_SECONDS)
        with _watching:
            _watching.wait_for(lambda: _watched)
            _cancel_runaways()


def _cancel_runaways() -> None:
    for meter, bash in _watched:
        if meter.passed_limit():
            bash.cancel()
