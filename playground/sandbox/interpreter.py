"""Makes bashkit interpreters. They get no host folder, network or embedded Python, so they reach nothing outside."""

from collections.abc import Callable, Mapping
from functools import cache

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecutionProfile, FileSystem

from playground.sandbox.files import HOME, Files, Tree, walk, write_tree

MAX_COMMANDS = 2000
"""For one statement. This also bounds recursion, which `stack.STACK_BYTES` must have room for."""
MAX_LOOP_TURNS = 100_000
"""Reached only inside awk: a loop of the shell runs out of commands first."""
_PROGRAMS = ("kubectl", "k", "vim")

Callbacks = Mapping[str, Callable[[BuiltinContext], BuiltinResult | str]]


def new_interpreter(
    cwd: str = HOME,
    env: Mapping[str, str] | None = None,
    callbacks: Callbacks | None = None,
    timeout_seconds: int | None = None,
    hostname: str = "playground",
) -> Bash:
    return Bash(
        username="learner",
        hostname=hostname,
        cwd=cwd,
        env=env,
        # The other profiles cap the number of calls in an interpreter's life.
        profile=ExecutionProfile.Interactive,
        max_commands=MAX_COMMANDS,
        max_loop_iterations=MAX_LOOP_TURNS,
        timeout_seconds=timeout_seconds,
        custom_builtins=callbacks,
    )


def interpreter_on(files: Files, env: Mapping[str, str], callbacks: Callbacks, timeout_seconds: int) -> Bash:
    bash = new_interpreter(files.cwd, env, callbacks, timeout_seconds)
    bash.mount("/", files.fs)
    return bash


def open_tree(tree: Tree) -> FileSystem:
    """A file system with the system's files and these."""
    fs = new_interpreter().fs()
    fs.remove("/home/user")
    fs.mkdir("/usr/local/bin", recursive=True)
    # `which` and `type` look for a file.
    for name in _PROGRAMS:
        fs.write_file(f"/usr/local/bin/{name}", f'#!/bin/sh\n{name} "$@"\n'.encode())
        fs.chmod(f"/usr/local/bin/{name}", 0o755)
    write_tree(fs, tree)
    return fs


@cache
def built_in_paths() -> frozenset[str]:
    """The system's files, which are not saved."""
    return frozenset(path for path, _ in walk(open_tree({})))
