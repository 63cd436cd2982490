"""Serves a script joined with the modules that it imports, so that a page needs one request for them and not forty.

Each module becomes a function that runs once in a page, whichever script brings it. That is true to ES modules for
the forms that `static/js/` uses: named imports of constants, functions and classes, with no circles.
"""

import json
import posixpath
import re
from pathlib import Path

_IMPORT = re.compile(r'^import (?:(?:\* as (\w+)|(\{[\w\s,]*\})) from )?"(\.[^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (?:\{ )?(\w+)(?!\w|, ))", re.MULTILINE)
_OTHER_FORM = re.compile(r"^(?:import|export)\b.*", re.MULTILINE)


def joined(folder: Path, script: str) -> str:
    """`script` is a path inside the folder. The result exports what the script does."""
    functions: dict[str, str] = {}

    def add(name: str) -> list[str]:
        def binding(statement: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(name), statement[3]))
            if other not in functions:
                add(other)
            names = statement[1] or statement[2]
            return f"const {names} = joinedModules[{json.dumps(other)}];" if names else ""

        source = _IMPORT.sub(binding, (folder / name).read_text(encoding="utf-8"))
        exports, body = _EXPORT.findall(source), _EXPORT.sub("", source)
        if unknown := _OTHER_FORM.search(body):
            raise ValueError(f"{name} cannot be joined with other scripts, because of: {unknown[0]}")
        returned = ", ".join(exports)
        functions[name] = f"joinedModules[{json.dumps(name)}] ??= (() => {{\n{body}return {{ {returned} }};\n}})();\n"
        return exports

    exported = ", ".join(add(script))
    ending = f"export const {{ {exported} }} = joinedModules[{json.dumps(script)}];\n"
    return "".join(["globalThis.joinedModules ??= {};\n", *functions.values(), ending])
