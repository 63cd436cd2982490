"""The server's handle on one worker process, which it replaces if it dies. `process` is what runs inside."""

import asyncio
import multiprocessing
import pickle
import signal
import socket
from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

from playground.engine import process

T = TypeVar("T")
# The deadline is in processor time, so that a busy machine fails no task. This also ends a task that hangs.
WALL_CLOCK_FACTOR = 5 if process.COUNTS_COMPUTING else 1
STARTING_SECONDS = 120
CHUNK_BYTES = 64 * 1024


class WorkerError(Exception):
    """The task has no result, and has changed nothing."""


class WorkerTimedOut(WorkerError):
    pass


class WorkerDied(WorkerError):
    pass


def result_of(answer: bytearray) -> Any:
    result, error = pickle.loads(memoryview(answer)[process.HEADER.size :])
    if isinstance(error, MemoryError):
        raise WorkerDied from error
    if error:
        raise error
    return result


class Worker:
    """The event loop talks to it over a socket. A library's pool would put three threads in between.

    All its tasks must come from one event loop, since Windows ties a socket to the first that uses it.
    """

    def __init__(self, memory_bytes: int, *, is_background: bool = False) -> None:
        self._memory_bytes = memory_bytes
        self._is_background = is_background
        self._has_started = False
        self.last_cost_seconds = 0.0

    def __enter__(self) -> Self:
        """Many servers never need their background worker, so its first task starts it."""
        if not self._is_background:
            self._start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._has_started:
            self._stop()

    def wait_until_ready(self) -> None:
        """Blocks, so it is for use before the event loop starts."""
        self._socket.settimeout(STARTING_SECONDS)
        self._is_ready = self._socket.recv(len(process.READY)) == process.READY
        self._socket.setblocking(False)
        if not self._is_ready:
            raise WorkerDied

    async def run(self, task: Callable[..., T], arguments: tuple[Any, ...], seconds: float) -> T:
        return cast(T, result_of(await self.ask(task, arguments, seconds)))

    async def ask(self, task: Callable[..., Any], arguments: tuple[Any, ...], seconds: float) -> bytearray:
        """Returns the answer still pickled, so that the worker can get its next task sooner."""
        if not self._has_started:
            await asyncio.to_thread(self._start)
        elif not self._process.is_alive():
            await asyncio.to_thread(self._replace)
        self.last_cost_seconds = 0
        try:
            # Starting takes seconds on a busy machine, which must not count against the task.
            if not self._is_ready:
                async with asyncio.timeout(STARTING_SECONDS):
                    await asyncio.get_running_loop().sock_recv(self._socket, len(process.READY))
                self._is_ready = True
            async with asyncio.timeout(seconds * WALL_CLOCK_FACTOR):
                return await self._exchange(process.framed((task, arguments), seconds))
        except (TimeoutError, ConnectionError) as failure:
            self.last_cost_seconds = seconds
            status = await asyncio.to_thread(self._replace)
            is_late = isinstance(failure, TimeoutError) or (process.COUNTS_COMPUTING and status == -signal.SIGPROF)
            raise (WorkerTimedOut if is_late else WorkerDied) from None

    async def _exchange(self, request: bytes) -> bytearray:
        loop, received, header = asyncio.get_running_loop(), bytearray(), process.HEADER
        await loop.sock_sendall(self._socket, request)
        while len(received) < header.size or len(received) < header.size + header.unpack_from(received)[0]:
            if not (chunk := await loop.sock_recv(self._socket, CHUNK_BYTES)):
                raise ConnectionError
            received += chunk
        _, self.last_cost_seconds = header.unpack_from(received)
        return received

    def _start(self) -> None:
        self._socket, its_end = socket.socketpair()
        self._socket.setblocking(False)
        self._is_ready = False
        spawn, arguments = multiprocessing.get_context("spawn"), (its_end, self._memory_bytes, self._is_background)
        self._process = spawn.Process(target=process.serve, args=arguments, daemon=True)
        with its_end:
            self._process.start()
        self._has_started = True

    def _stop(self) -> int | None:
        self._socket.close()
        self._process.kill()
        self._process.join()
        return self._process.exitcode

    def _replace(self) -> int | None:
        status = self._stop()
        self._start()
        return status
