"""The commands that bashkit gets wrong, and for which no program of ours can stand in."""

import re
from collections.abc import Iterator
from typing import Literal

from tree_sitter import Node

from playground.host.bash.mending.edits import Edit, appending, around, high_bytes, replacing, text_of

UMASK = "_FILE_MASK"
"""The variable that tells our programs of it."""
READERS = re.compile(r"\b(?:([ef]?grep|awk)|sort|cut|uniq|find|tac|nl|less|more|paste|strings)\b")
"""bashkit's own. The first few take a pattern or a script before their files."""
_OWN_NAMES = r'"$(\builtin declare -f)" "$(\builtin alias)"'
_TAKES_INPUT = re.compile(
    r"cat( -)?|head( -(n ?)?\d+)?|ssh (?!.*-n\b).*"
    r"|(k|kubectl) (?!.*--stdin=false).*\b(exec|run) (.* )?(-t?it?|--stdin) .*"
)


def edits_of(command: Node, word: Node, arguments: list[Node]) -> Iterator[Edit]:
    name, first = text_of(word), text_of(arguments[0]) if arguments else ""
    operands = [it for it in arguments if not re.fullmatch(r"-.*|\d+", text_of(it))]
    literals = [it for it in arguments if it.type in ("raw_string", "string")]
    if (reader := READERS.fullmatch(name)) and len(operands) > bool(reader[1]) and not _runs_others(command):
        yield Edit(word.start_byte, word.start_byte, "_checked ")
    elif name in ("type", "hash") or (name == "command" and first in ("-v", "-V", "-pv")):
        yield replacing(word, f"_look_up {_OWN_NAMES} {name}")
    elif name == "printf":
        yield from _printf(arguments)
    elif name == "sed" or (name == "echo" and re.fullmatch("-n?en?", first)):
        yield from (edit for literal in literals for edit in high_bytes(literal))
    elif name == "time" and arguments and not first.startswith("-"):
        yield from _time(command, word)
    elif name == "umask" and arguments and not first.startswith("-"):
        yield from around(command, command, "{ ", f" && export {UMASK}=$(umask); }}")
    elif name == "xargs" and (arguments or [word])[-1].end_byte == command.end_byte:
        yield from around(command, command, "{ ", " || _xargs_failed $?; }")
    elif _TAKES_INPUT.fullmatch(text_of(command)) and (source := _shared_input(command)):
        # A callback is shown its input, and uses none of it up. From a file, `head` takes only its lines.
        lines = re.fullmatch(r"head(?: -(?:n ?)?(\d+))?", text_of(command)) if source == "file" else None
        use_up = f"for _ in {{1..{lines[1] or 10}}}; do read -r _; done" if lines else "while read -r _; do :; done"
        yield from around(command, command, "{ ", f"; _STATUS=$?; {use_up}; (\\exit $_STATUS); }}")
    if name == "cat" and (not operands or "-" in map(text_of, arguments)):
        # Under its bare name, bashkit expects it to read a pipe by itself, and hands it nothing.
        yield Edit(word.start_byte, word.start_byte, "\\command ")


def _runs_others(command: Node) -> bool:
    """Such a `find` needs the shell's own programs, unless it asks about owners, which it then cannot tell."""
    return "-exec" in text_of(command) and not re.search(r" -(user|group|uid|gid) ", text_of(command))


def _printf(arguments: list[Node]) -> Iterator[Edit]:
    given = arguments[2:] if arguments and text_of(arguments[0]) == "-v" else arguments
    if not given or given[0].type not in ("raw_string", "string"):
        return
    shape, *values = given
    yield from high_bytes(shape)
    for found in re.finditer(rb"(?<!\\)\\x00", shape.text or b""):  # bashkit drops it.
        yield Edit(shape.start_byte + found.start(), shape.start_byte + found.end(), r"\000")
    if ")T" in text_of(shape):
        yield from (replacing(it, "$(_now)") for it in values if text_of(it) == "-1")
        yield from [appending(shape, " $(_now)")] * (not values)


def _time(command: Node, word: Node) -> Iterator[Edit]:
    whole = command
    while whole.parent and whole.parent.type in ("pipeline", "redirected_statement"):
        whole = whole.parent
    if whole.start_byte == word.start_byte and "<<" not in text_of(whole):
        yield replacing(word, "{ _TIMED_FROM=$(_now ms);")
        yield Edit(whole.end_byte, whole.end_byte, "; _timed $_TIMED_FROM $?; }", word.start_byte)


def _shared_input(command: Node) -> Literal["pipe", "file", ""]:
    """What it reads together with other commands, as in a loop."""
    node, is_shared = command, False
    while (parent := node.parent) and parent.type not in ("command_substitution", "function_definition"):
        if parent.type == "pipeline" and node.prev_sibling:
            return "pipe" if is_shared else ""
        if parent.type == "redirected_statement" and "<" in (rest := text_of(parent)[len(text_of(node)) :]):
            return "" if not is_shared else "pipe" if re.search(r"<[<(]", rest) else "file"
        node, is_shared = parent, is_shared or parent.type in ("do_group", "subshell", "compound_statement")
    return ""
