"""bashkit recurses on the native stack, and overflowing that would kill the process."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import TypeVar

from playground.limits import MIB

T = TypeVar("T")
STACK_BYTES = 255 * MIB
"""Address space, of which only runaway recursion touches more than a little. Windows refuses 256 MiB."""
MAX_CHILD_DEPTH = 4
ALL_STACKS_BYTES = (MAX_CHILD_DEPTH + 2) * STACK_BYTES
"""The most that a run reserves at once: the shell, its children, and a program such as sed in the last."""

_SHALLOW_SECONDS = 0.02
"""Work that is done this soon has touched little of its stack. Otherwise its thread ends, to give the memory back."""

_starting = threading.Lock()
_idle: SimpleQueue[ThreadPoolExecutor] = SimpleQueue()


def on_own_stack(work: Callable[[], T]) -> T:
    """Do the work on another thread, while this one waits. That also lets one interpreter run inside another."""
    try:
        thread = _idle.get_nowait()
    except Empty:
        thread = _new_thread()
    started_seconds = time.process_time()
    try:
        return thread.submit(work).result()
    finally:
        if time.process_time() - started_seconds < _SHALLOW_SECONDS:
            _idle.put(thread)
        else:
            thread.shutdown()


def _new_thread() -> ThreadPoolExecutor:
    thread = ThreadPoolExecutor(1)
    with _starting:
        usual = threading.stack_size(STACK_BYTES)
        try:
            thread.submit(int)
        finally:
            threading.stack_size(usual)
    return thread
