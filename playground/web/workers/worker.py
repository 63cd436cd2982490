"""One expendable process, with a memory cap and a deadline."""

import asyncio
import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any, Self, TypeVar

from pebble import ProcessExpired, ProcessPool

from playground.sandbox.stack import ALL_STACKS_BYTES

T = TypeVar("T")
LOWEST_PRIORITY = 19
# The deadline counts computing, so that a busy machine fails no honest task. This bounds one that only waits.
WALL_CLOCK_FACTOR = 5
COUNTS_COMPUTING = hasattr(signal, "setitimer")


class WorkerError(Exception):
    """The task has no result, and has changed nothing."""


class DeadlinePassed(WorkerError):
    pass


class WorkerDied(WorkerError):
    pass


class Worker:
    """A pebble pool of one, so that a sandbox can go back to the process that has it cached."""

    def __init__(self, memory_bytes: int, *, is_background: bool = False) -> None:
        self._settings = [memory_bytes, is_background]
        self._process = self._new_process()
        self.last_cost_seconds = 0.0

    def __enter__(self) -> Self:
        self._ready = self._process.submit(int, None)  # A pool starts its process on the first task.
        return self

    def __exit__(self, *_: object) -> None:
        self._process.stop()  # type: ignore[no-untyped-call]
        self._process.join()

    def wait_until_ready(self) -> None:
        self._ready.result()

    async def run(self, task: Callable[..., T], arguments: tuple[Any, ...], seconds: float) -> T:
        # pebble replaces a process that dies at work, but gives up on a pool whose process dies while idle.
        if not self._process.active:
            dead, self._process = self._process, self._new_process()
            await asyncio.to_thread(dead.join)
        timeout = seconds * (WALL_CLOCK_FACTOR if COUNTS_COMPUTING else 1)
        self.last_cost_seconds = 0
        try:
            future = self._process.submit(_timed, timeout, task, arguments, seconds)
            result: T
            result, self.last_cost_seconds = await asyncio.wrap_future(future)
        except (TimeoutError, ProcessExpired, BrokenExecutor, MemoryError) as error:
            self.last_cost_seconds = seconds
            is_late = isinstance(error, ProcessExpired) and COUNTS_COMPUTING and error.exitcode == -signal.SIGPROF
            if isinstance(error, ProcessExpired) and not is_late:
                # It may have died holding the lock on the pool's pipe, which would stall its successor for minutes.
                self._process.stop()  # type: ignore[no-untyped-call]
            raise (DeadlinePassed if is_late or isinstance(error, TimeoutError) else WorkerDied) from error
        return result

    def _new_process(self) -> ProcessPool:
        spawn: Any = multiprocessing.get_context("spawn")
        return ProcessPool(1, initializer=_prepare, initargs=self._settings, context=spawn)


def _prepare(memory_bytes: int, is_background: bool) -> None:
    # Ctrl-C in the server's terminal reaches its children too, and it is for the server to stop them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if is_background and hasattr(os, "nice"):
        os.nice(LOWEST_PRIORITY)
    if sys.platform == "linux":  # Elsewhere a process's memory cannot be capped this way.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes + ALL_STACKS_BYTES,) * 2)
    # Only now, so that the background worker's imports have its priority.
    from playground.course.start import warm_up
    from playground.web.workers import tasks  # noqa: F401

    if not is_background:
        warm_up()
    # Sandboxes are many small objects that live long, which the usual thresholds would have traversed again and again.
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 5, 20)


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)


def _timed(task: Callable[..., T], arguments: tuple[Any, ...], seconds: float) -> tuple[T, float]:
    """The timer's signal ends the process, even inside code that Python cannot interrupt."""
    started = time.process_time()
    if COUNTS_COMPUTING:
        signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        return task(*arguments), time.process_time() - started
    finally:
        if COUNTS_COMPUTING:
            signal.setitimer(signal.ITIMER_PROF, 0)
