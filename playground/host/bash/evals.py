"""Bounds how deep `eval` nests. bashkit does not, and each level costs it more than the last, so an `eval` that
evaluates itself would meet the limit on time or the one on commands, depending on the machine."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bashkit import Bash

MAX_EVAL_DEPTH = 100
TOO_DEEP = "_evals_too_deep"
"""The command that is called past the limit."""
_EVAL = re.compile(r"\beval\b")
# An assignment before a command lasts as long as that command. So each level has one dot fewer than the one around it.
# A function that is defined meanwhile keeps this text, which does nothing once `_EVALS_STOP` is unset.
_COUNTING_EVAL = r"_EVAL=${_EVALS_LEFT:-$($_EVALS_STOP)} _EVALS_LEFT=${_EVALS_LEFT#.} \eval"
_DEFINES_FUNCTION = re.compile(r"\(\s*\)\s*[{(]|\bfunction\b")


@contextmanager
def bounded_evals(bash: Bash, statement: str) -> Iterator[None]:
    """For while the statement executes."""
    if not _may_nest(bash, statement):
        yield
        return
    bash.execute_sync(f"_EVALS_STOP={TOO_DEEP} _EVALS_LEFT={'.' * MAX_EVAL_DEPTH}")
    bash.execute_sync(f"\\builtin alias eval='{_COUNTING_EVAL}'")
    try:
        yield
    finally:
        bash.clear_cancel()
        bash.execute_sync("\\builtin unset _EVAL _EVALS_LEFT _EVALS_STOP; \\builtin unalias eval")


def _may_nest(bash: Bash, statement: str) -> bool:
    """Other statements are left alone, as the counting shows in `alias`, `env` and `declare -f`."""
    if not _EVAL.search(statement) or _DEFINES_FUNCTION.search(statement):
        return False
    state = bash.shell_state()
    texts = [statement, *state.variables.values(), *state.env.values()]
    return "eval" not in state.aliases and sum(len(_EVAL.findall(text)) for text in texts) > 1
