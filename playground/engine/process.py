"""A worker's main loop: it runs one task at a time, under a memory cap and a deadline."""

import gc
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any

HEADER = struct.Struct("!Qd")
"""The length of the pickle that follows, and the seconds of computing that its task may take or has taken."""
READY = b"\n"
"""What a worker sends once it has started, ahead of any answer."""
# Every command passes through the web process several times, so workers yield the cores to it.
NICENESS = 5
BACKGROUND_NICENESS = 19
LONG_TASK_SECONDS = 2
COUNTS_COMPUTING = hasattr(signal, "setitimer")


def framed(message: object, seconds: float) -> bytes:
    content = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(content), seconds) + content


def serve(server: socket.socket, memory_bytes: int, is_background: bool) -> None:
    _prepare(memory_bytes, is_background)
    with suppress(ConnectionError), server.makefile("rb") as requests:
        server.sendall(READY)
        while header := requests.read(HEADER.size):
            length, seconds = HEADER.unpack(header)
            task, arguments = pickle.loads(requests.read(length))
            server.sendall(_answer(task, arguments, seconds))


def _answer(task: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> bytes:
    """The timer's signal ends the process, even inside code that Python cannot interrupt."""
    started = time.process_time()
    _set_timer(seconds)
    try:
        return framed((task(*arguments), None), time.process_time() - started)
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return framed((None, error), time.process_time() - started)
    finally:
        _set_timer(0)
        if time.process_time() - started > LONG_TASK_SECONDS:
            gc.collect()  # It may have left whole copies of a large cluster behind.


def _set_timer(seconds: float) -> None:
    if COUNTS_COMPUTING:
        signal.setitimer(signal.ITIMER_PROF, seconds)


def _prepare(memory_bytes: int, is_background: bool) -> None:
    # Ctrl-C in the server's terminal reaches its children too. The server stops them itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    # At its low priority, the background worker would take a minute to import these on a busy machine.
    from playground.course.running.start import warm_up
    from playground.host.bash.stack import ALL_STACKS_BYTES

    if hasattr(os, "nice"):
        os.nice(BACKGROUND_NICENESS if is_background else NICENESS)
    if sys.platform == "linux":  # Elsewhere a process's memory cannot be capped this way.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes + ALL_STACKS_BYTES,) * 2)
    if not is_background:
        warm_up()
    collect_garbage_seldom(full_every=100)  # The cache asks for one when it has dropped enough.


def collect_garbage_seldom(full_every: int = 20) -> None:
    """Sandboxes and tabs are many small objects that live long, which would be traversed again and again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000, 5, full_every)


def _end_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(1)
