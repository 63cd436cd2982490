"""Makes bashkit interpreters. They get no mount, no network and no embedded Python, so they reach nothing outside."""

from collections.abc import Callable, Mapping
from functools import cache

from bashkit import Bash, BuiltinContext, BuiltinResult, ExecutionProfile

from playground.sandbox.files import HOME, Tree, walk, write_tree

MAX_COMMANDS = 2000
"""For one statement. This also bounds recursion, which `stack.STACK_BYTES` must have room for."""
_PROGRAMS = ("kubectl", "k", "vim")


def new_interpreter(
    tree: Tree,
    cwd: str = HOME,
    commands: Mapping[str, Callable[[BuiltinContext], BuiltinResult]] | None = None,
    timeout_seconds: int | None = None,
) -> Bash:
    bash = Bash(
        username="learner",
        hostname="playground",
        cwd=cwd,
        env={"HOME": HOME, "PATH": "/usr/local/bin:/usr/bin:/bin", "SHELL": "/bin/bash", "LANG": "C.UTF-8"},
        # The other profiles cap the number of calls in an interpreter's life.
        profile=ExecutionProfile.Interactive,
        max_commands=MAX_COMMANDS,
        max_loop_iterations=MAX_COMMANDS,
        timeout_seconds=timeout_seconds,
        custom_builtins=commands,
    )
    fs = bash.fs()
    fs.remove("/home/user")
    fs.mkdir("/usr/local/bin", recursive=True)
    # `which` and `type` look for a file.
    for name in _PROGRAMS:
        fs.write_file(f"/usr/local/bin/{name}", f'#!/bin/sh\n{name} "$@"\n'.encode())
        fs.chmod(f"/usr/local/bin/{name}", 0o755)
    write_tree(fs, tree, {})
    return bash


@cache
def built_in_paths() -> frozenset[str]:
    """The files that every interpreter brings with it, and that are therefore not the learner's."""
    return frozenset(path for path, _ in walk(new_interpreter({}).fs()))
