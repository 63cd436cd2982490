"""Rewrites a script where bashkit would run it differently from bash. Its lines keep their numbers.

The commands that begin with `_` are in `programs/utilities/for_the_shell.py`, except for `_fork`.
"""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from playground.host.bash import syntax
from playground.host.raw import as_text

LAST_JOB = "_LAST_JOB"
STARTED = "_SECONDS_FROM"
_NEEDS_MENDING = re.compile(r"[<>&!\\/]|SECONDS|\b(?:command|type|hash|time|bash|sh|source|eval)\b|(?<!\S)\. ")
_READERS = re.compile(r"\b(?:([ef]?grep|awk)|sort|cut|uniq|diff|find|tac|nl|du|less|more|paste|strings)\b")
"""bashkit's own. The first few take a pattern or a script before their files."""
_SECONDS = f"$(($(_now) - ${{{STARTED}:-0}}))"
_READINGS = {"SECONDS": _SECONDS, "EPOCHSECONDS": "$(_now)"}
_OWN_STATE = r'"$(\builtin declare -p)" "$(\builtin declare -f)" "$(\builtin alias)" "$SHELLOPTS"'
_OWN_NAMES = r'"$(\builtin declare -f)" "$(\builtin alias)"'
_OPERATORS = {">": ">", "&>": ">", ">|": ">", ">>": ">>", "&>>": ">>", "<": "<"}
_HIGH_BYTES = r"(?<!\\)(?:\\x[89a-fA-F][0-9a-fA-F]|\\0?[23][0-7][0-7])+"


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


@lru_cache(maxsize=256)
def mended(script: str, *, starts_scripts: bool = True, may_clobber: bool = True) -> str:
    """Without `starts_scripts`, the caller sees to `&` and to other scripts itself, as a task does."""
    # In this order, since tree-sitter can take seconds to recover from an error.
    is_needed = _NEEDS_MENDING.search(script) or _READERS.search(script)
    if not is_needed or syntax.syntax_error(script) or (root := syntax.parse(script)).has_error:
        return script
    edits, nodes = [], [root]
    while nodes:
        node = nodes.pop()
        if starts_scripts and node.is_named and (mark := node.next_sibling) and _is_job_mark(mark):
            fork = f'{LAST_JOB}=$(_fork {shlex.quote(_text(node))} {_OWN_STATE} "$@");'
            edits.append(_Edit(node.start_byte, mark.end_byte, fork))
            continue
        edits += _expansion_edits(node, starts_scripts)
        if node.type == "command":
            edits += _command_edits(node, starts_scripts)
        elif node.type == "redirected_statement" and may_clobber and not re.search(r"noclobber|set -C", script):
            edits += _opening(node)
        nodes += reversed(node.children)
    source, parts, at = script.encode(), [], 0
    for start, end, text in sorted(edits, key=_order):
        if start >= at:
            parts += [source[at:start].decode(), text]
            at = end
    return "".join(parts) + source[at:].decode()


def starting_seconds(script: str, now_ms: int) -> str:
    """What to run before a script that reads `$SECONDS`, unless its shell has counted them already."""
    return f"{STARTED}=${{{STARTED}:-{now_ms // 1000}}}; " if "SECONDS" in script else ""


def _order(edit: _Edit) -> tuple[int, int, int]:
    """Outer nodes are visited first, so at one place their ends must be put last."""
    return edit.start, edit.end, 2 if edit.text.startswith("; _timed") else int(edit.text.endswith("fi"))


def _is_job_mark(node: Node) -> bool:
    return node.type == "&" and node.parent is not None and node.parent.type != "binary_expression"


def _expansion_edits(node: Node, starts_scripts: bool) -> Iterator[_Edit]:
    """`$!`, the clock and random bytes, all of which bashkit would take from the server."""
    if node.type in ("simple_expansion", "expansion"):
        name = _text(node).removeprefix("$").removeprefix("{").removesuffix("}")
        if name in _READINGS or (name == "!" and starts_scripts):
            yield _replace(node, _READINGS.get(name) or f"${{{LAST_JOB}-}}")
    elif node.type == "variable_assignment" and _text(node).startswith("SECONDS="):
        yield _replace(node, f"{STARTED}=$(($(_now) - {_text(node).partition('=')[2] or 0}))")
    elif node.type == "variable_name" and _text(node) in _READINGS:
        if node.parent and re.fullmatch(r"(binary|parenthesized|ternary)_expression|arithmetic_.*", node.parent.type):
            yield _replace(node, _READINGS[_text(node)])
    elif node.type == "word" and _text(node) in ("/dev/urandom", "/dev/random") and node.parent:
        if node.parent.type == "file_redirect" or _name(node.parent) == "cat":
            yield _replace(node, "<(_random)")
    elif node.type == "ansi_c_string":
        yield from _high_bytes(node)


def _command_edits(command: Node, starts_scripts: bool) -> Iterator[_Edit]:
    name, word = _name(command), command.child_by_field_name("name")
    arguments = command.children_by_field_name("argument")
    if word is None:
        return
    last, first = (arguments or [word])[-1], _text(arguments[0]) if arguments else ""
    operands = [it for it in arguments if not re.fullmatch(r"-.*|\d+", _text(it))]
    if (reader := _READERS.fullmatch(name)) and len(operands) > bool(reader[1]) and "-exec" not in _text(command):
        yield _Edit(word.start_byte, word.start_byte, "_checked ")
    if name in ("type", "hash") or (name == "command" and first in ("-v", "-V", "-pv")):
        yield _replace(word, f"_look_up {_OWN_NAMES} {name}")
    elif name == "printf" or (name == "echo" and re.fullmatch("-n?en?", first)):
        for argument in arguments if name == "echo" else arguments[:1]:
            yield from _high_bytes(argument) if argument.type in ("raw_string", "string") else ()
    elif name == "time" and arguments and not first.startswith("-"):
        whole = command
        while whole.parent and whole.parent.type in ("pipeline", "redirected_statement"):
            whole = whole.parent
        if whole.start_byte == word.start_byte and b"<<" not in (whole.text or b""):
            yield _replace(word, "{ _TIMED_FROM=$(_now ms);")
            yield _Edit(whole.end_byte, whole.end_byte, "; _timed $_TIMED_FROM $?; }")
    elif name in ("xargs", "find") or (name in ("sh", "bash") and not starts_scripts):
        for shell, flag, script in zip([word, *arguments], arguments, arguments[1:], strict=False):
            if _text(shell) in ("sh", "bash") and _text(flag) == "-c" and script.type == "raw_string":
                yield _replace(script, shlex.quote(mended(_text(script)[1:-1], starts_scripts=starts_scripts)))
    elif not starts_scripts or any(it.type == "process_substitution" for it in arguments):
        return
    elif name == "eval" and re.search("[&>]|SECONDS", _text(command)):
        yield from _around(arguments[0], last, '"$(_mend ', ')"') if arguments else ()
    elif name in ("sh", "bash") and first in ("", "-", "-s"):
        yield _replace(word, f'{{ _SCRIPT=$(cat); \\eval "$(_launch {name} -c "$_SCRIPT" {name}')
        yield from (_replace(it, "") for it in arguments[:2] if _text(it) in ("-", "-s", "--"))
        yield _Edit(last.end_byte, last.end_byte, ')"; }')
    elif name in ("sh", "bash", "source", ".") or re.fullmatch(r"(?!/(usr/)?(local/)?s?bin/(?!(ba)?sh$)).*/.*", name):
        yield from _around(word, last, '\\eval "$(_launch ', ')"')


def _opening(statement: Node) -> Iterator[_Edit]:
    """bash opens the files, which empties them or fails, before the command runs. bashkit does it afterwards."""
    body, redirects = statement.child_by_field_name("body"), statement.children_by_field_name("redirect")
    heredocs = [it for it in redirects if it.type in ("heredoc_redirect", "herestring_redirect")]
    redirects += [inner for it in heredocs for inner in it.children if inner.type == "file_redirect"]
    opened = [found for it in redirects if it.type == "file_redirect" and (found := _operator_and_path(it))]
    if not opened:
        return
    first = None
    while body and body.type in ("list", "negated_command", "pipeline"):
        first, body = body.children[0] if body.type == "pipeline" else first, body.children[-1]
    emptied = "".join(f" $({{ : > {path}; }} 2>/dev/null)" for operator, path in opened if operator == ">")
    # The commands of a pipeline start together, and the redirection nearly always wins that race.
    while first and first.type in ("pipeline", "redirected_statement"):
        first = first.children[0]
    if first and first.type == "command" and _name(first) not in ("echo", "printf", "time"):
        yield _Edit(first.end_byte, first.end_byte, emptied)
    # A command's words are expanded earlier still, and so see the files as they were.
    expands = body is not None and body.type == "command" and _expands(body)
    if body and expands:
        yield _Edit(body.end_byte, body.end_byte, emptied)
    only_checks = expands or any(map(_expands, heredocs))
    check = f"_open {'check' if only_checks else 'open'} {' '.join(f'{sign!r} {path}' for sign, path in opened)}"
    start, keeps_status = (body or statement).start_byte, "$?" in _text(statement)
    before = f"if _STATUS=$?; {check}; then (\\exit $_STATUS) && :; " if keeps_status else f"if {check}; then "
    yield _Edit(start, start, before)
    end = "\n" if any(it.type == "heredoc_redirect" for it in heredocs) else "; "
    yield _Edit(statement.end_byte, statement.end_byte, f"{end}else \\false; fi")


def _operator_and_path(redirect: Node) -> tuple[str, str] | None:
    target = redirect.child_by_field_name("destination")
    operator = next((_OPERATORS[part.type] for part in redirect.children if part.type in _OPERATORS), None)
    if target is None or operator is None or re.search(r"^/dev/|\$\(|`|^[<>]\(|RANDOM", _text(target)):
        return None
    return operator, _text(target)


def _expands(node: Node) -> bool:
    """Whether what it stands for may depend on files."""
    return bool(re.search(r"\$\(|`|[*?]", re.sub(r"'[^']*'", "", _text(node))))


def _high_bytes(literal: Node) -> Iterator[_Edit]:
    """Escapes for bytes past ASCII, as the text that stands for them."""
    for found in re.finditer(_HIGH_BYTES.encode(), literal.text or b""):
        codes = (int(it[1:], 16) if it[:1] == b"x" else int(it, 8) for it in found[0].split(b"\\")[1:])
        yield _Edit(literal.start_byte + found.start(), literal.start_byte + found.end(), as_text(bytes(codes)))


def _around(first: Node, last: Node, before: str, after: str) -> Iterator[_Edit]:
    yield _Edit(first.start_byte, first.start_byte, before)
    yield _Edit(last.end_byte, last.end_byte, after)


def _replace(node: Node, text: str) -> _Edit:
    return _Edit(node.start_byte, node.end_byte, text)


def _name(command: Node) -> str:
    word = command.child_by_field_name("name")
    return _text(word) if word else ""


def _text(node: Node) -> str:
    return (node.text or b"").decode()
