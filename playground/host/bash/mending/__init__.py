"""Rewrites a script where bashkit would run it differently from bash.

The commands that begin with `_` are in `programs/utilities/for_the_shell.py`, except for `_fork` and `_look_up`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache, partial

from tree_sitter import Node

from playground.host.bash import syntax
from playground.host.bash.mending import commands, expansions, redirections, scripts
from playground.host.bash.mending.edits import Edit, applied, text_of

_ACCESS = r"""((?:! )?-[rwx] (?:[\w./~-]+|"[^"`(]*"))"""
_ACCESS_TEST = re.compile(rf"\[\[? {_ACCESS} \]\]?|test {_ACCESS}")
"""bashkit's own would answer for everybody alike."""
_NEEDS_MENDING = re.compile(
    r"[<>&!\\/]|SECONDS|EPOCH|\)T|(?<!\S)\. "
    r"|\b(?:command|type|hash|time|trap|umask|cat|head|ssh|while|xargs|bash|sh|source|eval)\b"
)


@lru_cache(maxsize=256)
def mended(script: str, *, starts_scripts: bool = True, may_clobber: bool = True) -> str:
    """Without `starts_scripts`, the caller sees to `&` and to other scripts itself, as a task does."""
    is_needed = _NEEDS_MENDING.search(script) or commands.READERS.search(script) or _ACCESS_TEST.search(script)
    # In this order, since tree-sitter can take seconds to recover from an error.
    if not is_needed or syntax.syntax_error(script) or (root := syntax.parse(script)).has_error:
        return script
    may_clobber &= not re.search(r"noclobber|set -C", script)
    edits, nodes = [], [root]
    while nodes:
        node = nodes.pop()
        if starts_scripts and (fork := scripts.fork_of(node)):
            edits.append(fork)
            continue
        edits += expansions.edits_of(node, starts_scripts)
        if node.type in ("test_command", "command") and (test := _ACCESS_TEST.fullmatch(text_of(node))):
            edits.append(Edit(node.start_byte, node.end_byte, f"_may {test[1] or test[2]}"))
        elif node.type == "command":
            edits += _command_edits(node, starts_scripts, is_alone=root.named_children == [node])
        elif node.type == "redirected_statement" and may_clobber:
            edits += redirections.edits_of(node)
        nodes += reversed(node.children)
    return applied(edits, script)


def starting_seconds(script: str, now_ms: int) -> str:
    """What to run before a script that reads `$SECONDS`, unless its shell has counted them already."""
    return f"{expansions.STARTED}=${{{expansions.STARTED}:-{now_ms // 1000}}}; " if "SECONDS" in script else ""


def _command_edits(command: Node, starts_scripts: bool, *, is_alone: bool) -> Iterator[Edit]:
    word, arguments = command.child_by_field_name("name"), command.children_by_field_name("argument")
    if word is None:
        return
    yield from commands.edits_of(command, word, arguments)
    if text_of(word) in ("xargs", "find") or (text_of(word) in ("sh", "bash") and not starts_scripts):
        yield from scripts.quoted_scripts(word, arguments, partial(mended, starts_scripts=starts_scripts))
    elif starts_scripts and is_alone and text_of(word) == "trap":
        yield from scripts.lone_trap(command, arguments)
    elif starts_scripts:
        yield from scripts.launches(word, arguments)
