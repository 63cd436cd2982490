"""bashkit recurses on the native stack, and overflowing that would kill the process."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from playground.limits import MIB

T = TypeVar("T")
STACK_BYTES = 256 * MIB
"""Address space, of which only runaway recursion touches more than a little."""
MAX_CHILD_DEPTH = 2
ALL_STACKS_BYTES = (MAX_CHILD_DEPTH + 2) * STACK_BYTES
"""The most that a run reserves at once: the shell, its children, and a program such as sed in the last."""

_starting = threading.Lock()


def on_own_stack(work: Callable[[], T]) -> T:
    """Do the work on a thread of its own, while this one waits. That also lets one interpreter run inside another."""
    with ThreadPoolExecutor(1) as pool:
        with _starting:
            usual = threading.stack_size(STACK_BYTES)
            try:
                future = pool.submit(work)
            finally:
                threading.stack_size(usual)
        return future.result()
