"""Opens a command's files before it runs."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from playground.host.bash.mending.edits import Edit, appending, around, name_of, replacing, text_of

_OPERATORS = {">": ">", "&>": ">", ">|": ">", ">>": ">>", "&>>": ">>", "<": "<"}


def edits_of(statement: Node) -> Iterator[Edit]:
    """bash opens the files, which empties them or fails, before the command runs. bashkit does it afterwards."""
    body, redirects = statement.child_by_field_name("body"), statement.children_by_field_name("redirect")
    heredocs = [it for it in redirects if it.type in ("heredoc_redirect", "herestring_redirect")]
    redirects += [inner for it in heredocs for inner in it.children if inner.type == "file_redirect"]
    opened = [found for it in redirects if it.type == "file_redirect" and (found := _operator_and_path(it))]
    if not opened:
        return
    for target in (it.child_by_field_name("destination") for it in redirects if it.type == "file_redirect"):
        if target and text_of(target).lstrip("\"'").startswith("/dev/tcp/"):
            # `_open` makes the connection.
            yield replacing(target, "/dev/null")
    first = None
    while body and body.type in ("list", "negated_command", "pipeline"):
        first, body = body.children[0] if body.type == "pipeline" else first, body.children[-1]
    emptied = "".join(f" $({{ : > {path}; }} 2>/dev/null)" for operator, path in opened if operator == ">")
    # The commands of a pipeline start together, and the redirection nearly always wins that race.
    while first and first.type in ("pipeline", "redirected_statement"):
        first = first.children[0]
    if first and first.type == "command" and name_of(first) not in ("echo", "printf", "time"):
        yield appending(first, emptied)
    # A command's words are expanded earlier still, and so see the files as they were.
    expands = body is not None and body.type == "command" and _expands(body)
    if body and expands:
        yield appending(body, emptied)
    only_checks = expands or any(map(_expands, heredocs))
    check = f"_open {'check' if only_checks else 'open'} {' '.join(f'{sign!r} {path}' for sign, path in opened)}"
    keeps_status = "$?" in text_of(statement)
    before = f"if _STATUS=$?; {check}; then (\\exit $_STATUS) && :; " if keeps_status else f"if {check}; then "
    end = "\n" if any(it.type == "heredoc_redirect" for it in heredocs) else "; "
    yield from around(body or statement, statement, before, f"{end}else (\\exit $?); fi")


def _operator_and_path(redirect: Node) -> tuple[str, str] | None:
    target = redirect.child_by_field_name("destination")
    operator = next((_OPERATORS[part.type] for part in redirect.children if part.type in _OPERATORS), None)
    if target is None or operator is None or re.search(r"^/dev/(?!tcp/)|\$\(|`|^[<>]\(|RANDOM", text_of(target)):
        return None
    return operator, text_of(target)


def _expands(node: Node) -> bool:
    """Whether what it stands for may depend on files."""
    return bool(re.search(r"\$\(|`|[*?]", re.sub(r"'[^']*'", "", text_of(node))))
