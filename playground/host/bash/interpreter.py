"""Makes bashkit interpreters. They get no real folder, network or embedded Python, so they reach nothing outside."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecutionProfile, FileSystem

from playground.host.users import HOME

MAX_COMMANDS = 2000
"""For one statement. This also bounds recursion, which `stack.STACK_BYTES` must have room for."""
MAX_MENDED_COMMANDS = 4 * MAX_COMMANDS
"""For a statement that may repeat redirections, each of which `mending` turns into up to four commands."""
MAX_LOOP_TURNS = 100_000
"""Reached only inside awk: a loop of the shell runs out of commands first."""
_SETUPS_KEPT = 64
"""An idle interpreter holds 90 KB and three file descriptors."""

Callback = Callable[[BuiltinContext], BuiltinResult | str]
Callbacks = Mapping[str, Callback]


def new_interpreter(
    cwd: str = HOME,
    env: Mapping[str, str] | None = None,
    callbacks: Callbacks | None = None,
    timeout_seconds: float | None = None,
    hostname: str = "playground",
    max_commands: int = MAX_COMMANDS,
) -> Bash:
    return Bash(
        username="learner",
        hostname=hostname,
        cwd=cwd,
        env=env,
        # The other profiles cap the number of calls in an interpreter's life.
        profile=ExecutionProfile.Interactive,
        max_commands=max_commands,
        max_loop_iterations=MAX_LOOP_TURNS,
        timeout_seconds=timeout_seconds,
        custom_builtins=callbacks,
    )


class PooledInterpreter:
    """An interpreter as good as new. Making one takes several times as long as resetting one with the same setup."""

    def __init__(
        self,
        cwd: str,
        env: Mapping[str, str],
        commands: Iterable[str],
        callback: Callback,
        timeout_seconds: float,
        hostname: str = "playground",
        max_commands: int = MAX_COMMANDS,
    ) -> None:
        names = tuple(commands)
        self._idle = _idle_interpreters((cwd, tuple(env.items()), names, timeout_seconds, hostname, max_commands))
        self._mounted: set[str] = set()
        try:
            self.bash, self._callbacks = self._idle.pop()
        except IndexError:
            callbacks = self._callbacks = []
            relays = dict.fromkeys(names, lambda context: callbacks[0](context))
            self.bash = new_interpreter(cwd, env, relays, timeout_seconds, hostname, max_commands)
        self._callbacks.append(callback)

    def mount(self, path: str, fs: FileSystem, *, read_only: bool = False) -> None:
        self.bash.mount(path, fs, read_only=read_only)
        self._mounted.add(path)

    def unmount(self, path: str) -> None:
        self.bash.unmount(path)
        self._mounted.remove(path)

    def close(self) -> None:
        # A reset keeps the mounts and a cancellation, and the next borrower may be another learner.
        for path in self._mounted:
            self.bash.unmount(path)
        self.bash.reset()
        self.bash.clear_cancel()
        self._callbacks.clear()
        if not self._idle:
            self._idle.append((self.bash, self._callbacks))


@lru_cache(maxsize=_SETUPS_KEPT)
def _idle_interpreters(setup: object) -> list[tuple[Bash, list[Callback]]]:
    return []
