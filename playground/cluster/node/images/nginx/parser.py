"""Reads a configuration, and refuses it in nginx's words."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple, Protocol

from playground.cluster.node.images.nginx.directives import FREE_BLOCKS, RULES, UPSTREAMS_SERVER

_TOKEN = re.compile(
    r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|["'][\s\S]*|[{};]|(?:\$\{|\\.|[^\s{;])(?:\$\{|\\.|[^\s{;])*""",
)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", '"': '"', "'": "'", "\\": "\\"}
_DEEPEST = 20
_MOST_DIRECTIVES = 3000


class BadConfig(Exception):
    pass


class Directive(NamedTuple):
    name: str
    args: list[str]
    place: str
    """As messages end, such as ` in /etc/nginx/nginx.conf:3`."""
    inside: list["Directive"]

    def all(self, name: str) -> list["Directive"]:
        return [it for it in self.inside if it.name == name]

    def refusal(self, message: str) -> BadConfig:
        return BadConfig(message + self.place)


class Disk(Protocol):
    def read(self, path: str) -> bytes:
        """Raises `OSError`."""

    def paths(self) -> list[str]: ...


def system_error(call: str, path: str, error: OSError) -> str:
    return f'{call}() "{path}" failed ({error.errno}: {error.strerror})'


class Parser:
    def __init__(self, disk: Disk, path: str) -> None:
        self._disk, self._path, self._count = disk, path, 0

    def parse(self, extra: str) -> Directive:
        """`extra` holds the directives of `-g`."""
        main = Directive("main", [], "", [])
        self._block(_statements(extra, ""), main, 0, is_file=True)
        self._include(self._path, main, "", 0)
        return main

    def _include(self, path: str, parent: Directive, place: str, depth: int) -> None:
        try:
            text = self._disk.read(path).decode(errors="replace")
        except IsADirectoryError as error:
            raise BadConfig(system_error("pread", path, error)) from None
        except OSError as error:
            raise BadConfig(system_error("open", path, error) + place) from None
        self._block(_statements(text, path), parent, depth, is_file=True)

    def _block(
        self, statements: Iterator[tuple[list[str], str, str]], parent: Directive, depth: int, *, is_file: bool = False
    ) -> None:
        for words, end, place in statements:
            self._count += 1
            if depth > _DEEPEST or self._count > _MOST_DIRECTIVES:
                raise BadConfig(f"a configuration of this size is not simulated here{place}")
            if end == "" and (words or not is_file):
                wanted = '";" or "}"' if words else '"}"'
                what = 'parameter, expecting ";"' if "command line" in place else f"file, expecting {wanted}"
                raise BadConfig(f"unexpected end of {what}{place}")
            if (end == "}" and (words or is_file)) or (end in (";", "{") and not words):
                raise BadConfig(f'unexpected "{end}"{place}')
            if end in ("", "}"):
                return
            directive = Directive(words[0], words[1:], place, [])
            if directive.name == "include" and len(words) == 2 and end == ";":
                for path in self._matching(posixpath.join(posixpath.dirname(self._path), words[1])):
                    self._include(path, parent, place, depth + 1)
                continue
            if parent.name not in FREE_BLOCKS and parent.place != "free":
                _check(directive, parent, end)
            elif end == "{":
                directive = directive._replace(place="free")
            parent.inside.append(directive)
            if end == "{":
                self._block(statements, directive, depth + 1)

    def _matching(self, pattern: str) -> list[str]:
        if not re.search(r"[*?\[]", pattern):
            return [pattern]
        paths = (it for it in self._disk.paths() if it.count("/") == pattern.count("/") and "/." not in it)
        return sorted(path for path in paths if fnmatchcase(path, pattern))


def _check(directive: Directive, parent: Directive, end: str) -> None:
    name, context = directive.name, "location" if parent.name == "limit_except" else parent.name
    if name == "include":
        raise directive.refusal('invalid number of arguments in "include" directive')
    if not (rule := UPSTREAMS_SERVER if (name, context) == ("server", "upstream") else RULES.get(name)):
        raise directive.refusal(f'unknown directive "{name}"')
    if context not in rule.contexts:
        raise directive.refusal(f'"{name}" directive is not allowed here')
    if (rule.kind == "block") != (end == "{"):
        raise directive.refusal(
            f'directive "{name}" ' + ('is not terminated by ";"' if end == "{" else 'has no opening "{"')
        )
    if not rule.fewest <= len(directive.args) <= rule.most:
        raise directive.refusal(f'invalid number of arguments in "{name}" directive')
    if (rule.kind in ("once", "flag") or name in ("events", "http")) and parent.all(name):
        raise directive.refusal(f'"{name}" directive is duplicate')
    if rule.kind == "flag" and directive.args[0].lower() not in ("on", "off"):
        raise directive.refusal(f'invalid value "{directive.args[0]}" in "{name}" directive, it must be "on" or "off"')


def _statements(text: str, path: str) -> Iterator[tuple[list[str], str, str]]:
    """The words of each, what ends them (nothing at the end of the text), and where."""
    words: list[str] = []
    line, at = 1, 0

    def place() -> str:
        return f" in {path}:{line}" if path else " in command line"

    for token in _TOKEN.finditer(text):
        word, line, at = token[0], line + text.count("\n", at, token.end()), token.end()
        if word[0] == "}" or word in ("{", ";"):
            yield words, word, place()
            words = []
        elif word[0] != "#":
            if word[0] in "'\"" and (following := text[at : at + 1].strip()) and following not in ";{)":
                raise BadConfig(f'unexpected "{following}"{place()}')
            bare = word[1:-1] if word[0] in "'\"" else word
            words.append(re.sub(r"\\(.)", lambda it: _ESCAPES.get(it[1], it[0]), bare))
    line += text.count("\n", at)
    yield words, "", place()
