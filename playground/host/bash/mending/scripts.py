"""The commands that run other scripts, which must be mended too, and `&`."""

import re
import shlex
from collections.abc import Callable, Iterator

from tree_sitter import Node

from playground.host.bash.mending.edits import Edit, around, replacing, text_of
from playground.host.bash.mending.expansions import LAST_JOB

_SHELLS = ("sh", "bash")
_OWN_STATE = r'"$(\builtin declare -p)" "$(\builtin declare -f)" "$(\builtin alias)" "$SHELLOPTS"'
_SCRIPTS_PATH = re.compile(r"(?!/(usr/)?(local/)?s?bin/(?!(ba)?sh$)).*/.*")


def fork_of(node: Node) -> Edit | None:
    """If an `&` follows the node."""
    mark = node.next_sibling if node.is_named else None
    if not mark or mark.type != "&" or (node.parent and node.parent.type == "binary_expression"):
        return None
    return Edit(node.start_byte, mark.end_byte, f'{LAST_JOB}=$(_fork {shlex.quote(text_of(node))} {_OWN_STATE} "$@");')


def quoted_scripts(word: Node, arguments: list[Node], mend: Callable[[str], str]) -> Iterator[Edit]:
    """As in `xargs sh -c '…'`."""
    for shell, flag, script in zip([word, *arguments], arguments, arguments[1:], strict=False):
        if text_of(shell) in _SHELLS and text_of(flag) == "-c" and script.type == "raw_string":
            yield replacing(script, shlex.quote(mend(text_of(script)[1:-1])))


def launches(word: Node, arguments: list[Node]) -> Iterator[Edit]:
    """Their text is known only when they run."""
    name, last, words = text_of(word), (arguments or [word])[-1], list(map(text_of, arguments))
    if any(it.type == "process_substitution" for it in arguments):
        return
    if name == "eval" and re.search("[&>]|SECONDS", " ".join(words)):
        yield from around(arguments[0], last, '"$(_mend ', ')"')
    elif name in _SHELLS and words[:1] in ([], ["-"], ["-s"]):
        yield replacing(word, f'{{ _SCRIPT=$(cat); \\eval "$(_launch {name} -c "$_SCRIPT" {name}')
        yield from (replacing(it, "") for it in arguments[:2] if text_of(it) in ("-", "-s", "--"))
        yield Edit(last.end_byte, last.end_byte, ')"; }', word.start_byte)
    elif name in (*_SHELLS, "source", ".") or _SCRIPTS_PATH.fullmatch(name):
        yield from around(word, last, '\\eval "$(_launch ', ')"')


def lone_trap(command: Node, arguments: list[Node]) -> Iterator[Edit]:
    """For a `trap` at the prompt. bashkit would take the end of the statement for that of the shell, which stays."""
    signals = {text_of(it).upper() for it in arguments[1:]}
    if signals & {"ERR", "DEBUG", "RETURN"} and text_of(arguments[0]) != "-":
        yield replacing(command, "{ echo 'bash: trap: outside a script, this is not simulated here' >&2; false; }")
    elif signals:
        yield replacing(command, ":")
