"""Makes bashkit behave as a container's own shell: busybox's ash, Debian's dash, or bash."""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal

from tree_sitter import Node

from playground.host.bash import syntax

Dialect = Literal["ash", "dash", "bash"]
SHELL_PID, LAST_JOB, SCRIPT_NAME = "_PID", "_LAST_JOB", "_NAME"
"""They stand for `$$`, `$!` and `$0`, which bashkit lets nobody set."""
_SPECIALS = {"$": SHELL_PID, "!": LAST_JOB, "0": SCRIPT_NAME, "BASHPID": SHELL_PID}
_SPECIAL = re.compile(r"\s*\$(?:([$!0]|BASHPID)$|\{([$0]|BASHPID|!(?=\})))")
_MAY_DIFFER = re.compile(r"\$\{?[$!0B]|[{\\]|\[\[|\b(?:timeout|umask|cd|source|declare|echo -)|RANDOM")
_FILTERS = re.compile(
    r"cat|tee|sort|wc|[ef]?grep|sed|awk|base64|tr|head|tail|cut|uniq|rev|tac|nl|od|xxd|hexdump|\w+sum|xargs|tar|dd|"
    r"gzip|gunzip|zcat|nc|telnet|envsubst|jq|bc|fold|paste|diff|cmp|strings|shuf|(ba)?sh|kubectl|curl|md5sum"
)
_ONLY_IN_BASH = ("declare", "typeset", "shopt", "mapfile", "readarray", "pushd", "popd")
_Edit = tuple[int, int, str]


@lru_cache(maxsize=512)
def rewritten(text: str, dialect: Dialect, *, has_input: bool) -> str:
    """With `has_input`, the commands that would read the process's standard input get it."""
    is_needed = has_input or _MAY_DIFFER.search(text)
    if not is_needed or syntax.syntax_error(text) or (root := syntax.parse(text)).has_error:
        return text
    edits: list[_Edit] = []
    for node in _nodes(root):
        edits += _word_edits(node, dialect)
        if node.type == "command" and (word := node.child_by_field_name("name")):
            edits += _command_edits(node, word, dialect)
            edits += _input_edits(node, word) if has_input and _gets_input(node) else ()
    source, parts, at = text.encode(), [], 0
    for start, end, replacement in sorted(edits, key=lambda edit: edit[:2]):
        if start >= at:
            parts += [source[at:start].decode(), replacement]
            at = end
    return "".join(parts) + source[at:].decode()


def _word_edits(node: Node, dialect: Dialect) -> Iterator[_Edit]:
    text, start = _text(node), node.start_byte
    if node.type in ("simple_expansion", "expansion") and (found := _SPECIAL.match(text)):
        opening = f"${{{_SPECIALS[found[1] or found[2]]}"
        yield start + text.index("$"), start + found.end(), opening + "}" * bool(found[1])
    if dialect == "bash":
        return
    in_word = node.parent is not None and node.parent.type == "concatenation"
    if node.type == "brace_expression" or (node.type == "word" and text == "{" and in_word):
        yield start, start + 1, "\\{"
    elif node.type == "declaration_command" and text.startswith(_ONLY_IN_BASH):
        yield start, start, "_missing "
    elif dialect == "dash" and node.type == "test_command" and text.startswith("[["):
        yield start, node.end_byte, "_missing '[['"
    elif dialect == "dash" and node.type == "variable_name" and text == "RANDOM":
        yield start, node.end_byte, "_RANDOM"


def _command_edits(command: Node, word: Node, dialect: Dialect) -> Iterator[_Edit]:
    name, arguments = _text(word), command.children_by_field_name("argument")
    start, end, first = word.start_byte, command.end_byte, _text(arguments[0]) if arguments else ""
    if name == "timeout" and start == command.start_byte and (count := _timeout_words(arguments)):
        settings = " ".join(map(_text, arguments[:count]))
        yield start, arguments[count].start_byte, f"if _limit {settings}; then "
        yield end, end, "; _unlimit $?; else _unlimit 125; fi"
    elif name == "umask" and re.fullmatch("[0-7]{1,4}|", first):
        yield start, start, "_"
    elif name == "cd" and re.fullmatch(r"[\w/.][\w/.-]*", first):
        yield start, start, f"if _enter {first}; then "
        yield end, end, f"; else (\\exit {1 if dialect == 'bash' else 2}); fi"
    elif (name in _ONLY_IN_BASH and dialect != "bash") or (name == "source" and dialect == "dash"):
        yield start, start, "_missing "
    elif name == "echo" and dialect == "dash" and arguments:
        yield start, word.end_byte, "_dash_echo"


def _timeout_words(arguments: list[Node]) -> int:
    """How many come before the command."""
    at = 0
    while at < len(arguments) and (option := _text(arguments[at])).startswith("-"):
        at += 2 if option in ("-s", "-k", "--signal", "--kill-after") else 1
    return at + 1 if at + 1 < len(arguments) else 0


def _gets_input(node: Node) -> bool:
    """Whether nothing else is piped or redirected into it."""
    while parent := node.parent:
        is_redirected = any(re.match(r"0?<", _text(it)) for it in parent.children if it.type.endswith("_redirect"))
        if is_redirected or any(it.type == "herestring_redirect" for it in node.children):
            return False
        if parent.type == "function_definition" or (parent.type == "pipeline" and parent.children[0] != node):
            return False
        node = parent
    return True


def _input_edits(command: Node, word: Node) -> Iterator[_Edit]:
    name, words = _text(word).rpartition("/")[2], map(_text, command.children_by_field_name("argument"))
    if name == "read":
        yield command.end_byte, command.end_byte, " < <(_input read)"
    elif _FILTERS.fullmatch(name):
        plain = " ".join(shlex.quote(it) if re.search(r"\$\(|`|<\(", it) else it for it in words)
        yield command.start_byte, command.start_byte, f"_input {name} {plain} | "


@lru_cache(maxsize=256)
def first_syntax_error(script: str, dialect: Dialect) -> tuple[str, int, str] | None:
    """The lines that run before the shell meets it, its line, and the complaint."""
    if problem := syntax.syntax_error(script):
        lines = script.split("\n")[:200]
        whole = (count for count in reversed(range(len(lines))) if not syntax.syntax_error("\n".join(lines[:count])))
        count = next(whole, 0)
        is_at_end = "end of file" in problem or "EOF" in problem
        line = script.count("\n") + 1 if is_at_end else count + 1
        return "\n".join(lines[:count]), line, _complaint(problem, script, dialect)
    if dialect == "bash" or not re.search(r"\(|<<<", script) or (root := syntax.parse(script)).has_error:
        return None
    for node in _nodes(root):
        if complaint := _bashism(node, dialect):
            top = next(it for it in root.children if it.end_byte >= node.end_byte)
            while (before := top.prev_sibling) and before.end_point[0] == top.start_point[0]:
                top = before
            return script.encode()[: top.start_byte].decode(), node.start_point[0] + 1, complaint
    return None


def _bashism(node: Node, dialect: Dialect) -> str:
    if node.type == "c_style_for_statement":
        return "syntax error: bad for loop variable" if dialect == "ash" else "Syntax error: Bad for loop variable"
    if node.type == "array" or (dialect == "dash" and node.type == "process_substitution"):
        return _unexpected('"("', "", dialect)
    if dialect == "dash" and node.type == "function_definition" and re.match(r"function .*\(", _text(node)):
        return _unexpected('"("', "", dialect)
    return _unexpected("redirection", "", dialect) if node.type == "herestring_redirect" else ""


def _complaint(problem: str, script: str, dialect: Dialect) -> str:
    if dialect == "bash":
        return problem
    if re.search("""matching `["']|unterminated.*quote""", problem):
        return (
            "syntax error: unterminated quoted string"
            if dialect == "ash"
            else "Syntax error: Unterminated quoted string"
        )
    token = re.search("token `(.*)'", problem)
    return _unexpected(f'"{token[1]}"' if token else "end of file", _expected(script), dialect)


def _expected(script: str) -> str:
    """The keyword that the innermost open statement lacks."""
    following = {"if": "then", "while": "do", "until": "do", "for": "do", "case": "esac", "{": "}"}
    continuing, wanted = {"then": "fi", "do": "done"}, [""]
    bare = re.sub(r"""'[^']*'|"[^"]*"|#.*""", "x", script)
    for word in re.findall(r"(?:^|[;&|\n]|(?<=\bdo)|(?<=\bthen)|(?<=\belse))\s*(\w+|[{}])(?=[\s;]|$)", bare):
        if word in following:
            wanted.append(following[word])
        elif word == "elif":
            wanted[-1] = "then"
        elif word == wanted[-1]:
            wanted[-1:] = [continuing[word]] if word in continuing else []
        elif word in ("then", "do", "done", "fi", "esac", "}"):
            break
    return wanted[-1] if wanted else ""


def _unexpected(what: str, expected: str, dialect: Dialect) -> str:
    start = f"syntax error: unexpected {what}" if dialect == "ash" else f"Syntax error: {what} unexpected"
    return f'{start} (expecting "{expected}")' if expected else start


def _nodes(root: Node) -> Iterator[Node]:
    nodes = [root]
    while nodes:
        yield (node := nodes.pop())
        nodes += reversed(node.children)


def _text(node: Node) -> str:
    return (node.text or b"").decode()
