"""`$!`, the clock and random bytes, all of which bashkit would take from the server."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from playground.host.bash.mending.edits import Edit, high_bytes, name_of, replacing, text_of

LAST_JOB = "_LAST_JOB"
STARTED = "_SECONDS_FROM"
_READINGS = {
    "SECONDS": f"$(($(_now) - ${{{STARTED}:-0}}))",
    "EPOCHSECONDS": "$(_now)",
    "EPOCHREALTIME": "$(date +%s.%6N)",
}


def edits_of(node: Node, starts_scripts: bool) -> Iterator[Edit]:
    if node.type in ("simple_expansion", "expansion"):
        name = text_of(node).removeprefix("$").removeprefix("{").removesuffix("}")
        if name in _READINGS or (name == "!" and starts_scripts):
            yield replacing(node, _READINGS.get(name) or f"${{{LAST_JOB}-}}")
    elif node.type == "variable_assignment" and text_of(node).startswith("SECONDS="):
        yield replacing(node, f"{STARTED}=$(($(_now) - {text_of(node).partition('=')[2] or 0}))")
    elif node.type == "variable_name" and text_of(node) in _READINGS:
        if node.parent and re.fullmatch(r"(binary|parenthesized|ternary)_expression|arithmetic_.*", node.parent.type):
            yield replacing(node, _READINGS[text_of(node)])
    elif node.type == "word" and text_of(node) in ("/dev/urandom", "/dev/random") and node.parent:
        if node.parent.type == "file_redirect" or name_of(node.parent) == "cat":
            yield replacing(node, "<(_random)")
    elif node.type == "ansi_c_string":
        yield from high_bytes(node)
