"""The part of an nginx configuration that is simulated: `listen`, `root`, `return` and `include`."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from playground.host.tree import Tree, content_of
from playground.machinery.objects import Json

_TOKEN = re.compile(r"""#.*|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[{};]|[^\s{};]+""")


class NginxSettings(NamedTuple):
    ports: list[int]
    root: str
    routes: list[Json]


class BadConfig(Exception):
    pass


def settings(files: Tree, path: str) -> NginxSettings:
    """All `server` blocks count as one."""
    ports: list[int] = []
    routes: dict[str, Json] = {}
    locations, root = [""], "/etc/nginx/html"
    for words, end in _directives(files, path, may_include=True):
        location = locations[-1]
        route: Json = {}
        match words:
            case ["location", *_, prefix] if end == "{":
                locations.append(prefix)
                routes.setdefault(prefix, {})
            case _ if end == "{":
                locations.append(location)
            case _ if end == "}":
                locations = locations[:-1] or [""]
            case ["listen", address, *_] if port := re.search(r"\b[0-9]{1,5}$", address):
                ports.append(int(port[0]))
            case ["root", folder] if location:
                route = {"root": folder}
            case ["root", folder]:
                root = folder
            case ["return", status, *text] if re.fullmatch("[0-9]{3}", status):
                route = {"status": int(status), "body": "".join(text).replace("$hostname", "{hostname}")}
            case [("proxy_pass" | "fastcgi_pass") as name, *_]:
                route = {"status": 501, "body": f"{name} is not simulated here\n"}
        if route:
            routes[location or "/"] = route
    longest_first = sorted(routes.items(), key=lambda item: -len(item[0]))
    found = [(route or {"root": root}) | {"path": prefix} for prefix, route in longest_first]
    return NginxSettings(list(dict.fromkeys(ports)) or [80] * bool(routes), root, found)


def _directives(files: Tree, path: str, *, may_include: bool) -> Iterator[tuple[list[str], str]]:
    content = content_of(files.get(path))
    if content is None:
        raise BadConfig(f'open() "{path}" failed (2: No such file or directory)')
    text, depth = content.decode(errors="replace"), 0
    words: list[str] = []
    for token in _TOKEN.finditer(text):
        if token[0] in ("{", "}", ";"):
            depth += (token[0] == "{") - (token[0] == "}")
            if token[0] == "}" and (words or depth < 0):
                line = text.count("\n", 0, token.start()) + 1
                raise BadConfig(f'unexpected "}}" in {path}:{line}')
            if words[:1] == ["include"] and may_include:
                for other in sorted(name for name in files if fnmatchcase(name, words[-1])):
                    yield from _directives(files, other, may_include=False)
            yield words, token[0]
            words = []
        elif token[0][0] != "#":
            words.append((token[0][1:-1] if token[0][0] in "'\"" else token[0]).replace("\\n", "\n"))
    if words or depth:
        wanted = '";" or "}"' if words else '"}"'
        raise BadConfig(f"unexpected end of file, expecting {wanted} in {path}:{len(text.splitlines()) + 1}")
