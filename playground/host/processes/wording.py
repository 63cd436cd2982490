"""Puts what bash and GNU's utilities say into the words of a container's own programs."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from playground.host.processes.dialects import Dialect

_Rules = Sequence[tuple[str, str]]
_GONE = "No such file or directory"
_EITHER_SHELL: _Rules = [
    (r"(.*): command not found", r"{at}\1: not found"),
    (rf"(\.?/[^:]*): {_GONE}", r"{at}\1: not found"),
    (r"(\.?/[^:]*): Is a directory", r"{at}\1: Permission denied"),
    (r"(.*): unbound variable", r"{at}\1: parameter not set"),
]
_SHELLS: dict[Dialect, _Rules] = {
    "bash": [],
    "ash": [
        (r"cd: (.*): (.*)", r"{name}: cd: line {ash_line}: can't cd to \1: \2"),
        (r"(?:\[|test): (.*): integer expression expected", r"sh: \1: bad number"),
        (r"(?:\[|test): (-\w+): unary operator expected", r"sh: \1: argument expected"),
        (r".*: division by 0 .*", "{at}divide by zero"),
        *_EITHER_SHELL,
    ],
    "dash": [
        (r"cd: (.*): .*", r"{at}cd: can't cd to \1"),
        (r"trap: .*: bad trap", r"\g<0>"),
        (r"(\[|test): (.*): integer expression expected", r"{at}\1: Illegal number: \2"),
        (r"(\[|test): (.*): unary operator expected", r"{at}\1: \2: unexpected operator"),
        (r"(.*): division by 0 .*", r'{at}arithmetic expression: division by zero: "\1"'),
        *_EITHER_SHELL,
    ],
}
_BUSYBOX = [
    (re.compile(f"^{pattern}$", re.MULTILINE), replacement)
    for pattern, replacement in [
        (r"sed: can't read (.*)", r"sed: \1"),
        (r"sort: cannot read: (.*)", r"sort: \1"),
        (r"awk: (?:fatal: )?cannot open (?:file )?[\"'`]?(.*?)[\"']?(?: for reading)?: (.*)", r"awk: \1: \2"),
        (r"head: cannot open '(.*)' for reading: (.*)", r"head: \1: \2"),
        (r"tail: cannot open '(.*)' for reading: (.*)", r"tail: can't open '\1': \2"),
        (r"expr: non-integer argument", "expr: non-numeric argument"),
        (r"(uniq|md5sum|sha\d+sum): ([^:']*): (No such file .*|Permission denied)", r"\1: can't open '\2': \3"),
        (r"diff: ([^:']*): (No such file .*)", r"diff: can't stat '\1': \2"),
        (r"cp: -r not specified; (.*)", r"cp: \1"),
        (r"cp: cannot create regular file (.*)", r"cp: can't create \1"),
        (r"cp: cannot open (.*) for reading: (.*)", r"cp: can't open \1: \2"),
        (r"mv: cannot move '.*' to ('.*'): (Read-only .*)", r"mv: can't create \1: \2"),
        (r"mv: cannot (?:stat|move) ('.*?')(?: to '.*')?: (.*)", r"mv: can't rename \1: \2"),
        (r"(find|du): (?:cannot access )?['‘](.*)['’]: (.*)", r"\1: \2: \3"),
        (r"env: ['‘](.*)['’]: (.*)", r"env: can't execute '\1': \2"),
        (r"dd: failed to open (.*)", r"dd: can't open \1"),
        (r"tar: Removing leading `(.*)' from member names", r"tar: removing leading '\1' from member names"),
        (r"tar: (.*): Cannot stat: (.*)", r"tar: \1: \2"),
        (r"tar: (.*): Cannot open: (.*)", r"tar: can't open '\1': \2"),
        (r"(.*)\ntar: Error is not recoverable: exiting now", r"\1"),
        (r"tar: Exiting with failure status due to previous errors", "tar: error exit delayed from previous errors"),
        (r"(\w+): cannot (.*)", r"\1: can't \2"),
    ]
]
_OPEN_FAILURES = {
    "ash": ("can't open {}: no such file", "can't create {}: nonexistent directory"),
    "dash": ("cannot open {}: No such file", "cannot create {}: Directory nonexistent"),
}


class Speaker(NamedTuple):
    """A shell at one line of its script."""

    dialect: Dialect
    name: str
    line: int
    source: str
    """`file`, `terminal`, or empty for `-c`."""
    installed: Container[str]

    @property
    def prefix(self) -> str:
        if self.dialect == "dash":
            return f"{self.name}: {self.line}: "
        has_line = self.source == "file" or (self.dialect == "bash" and self.source != "terminal")
        return f"{self.name}: line {self.line}: " if has_line else f"{self.name}: "

    def reworded(self, text: str) -> str:
        return re.sub(r"^bash: (.*)", self._message, text, flags=re.MULTILINE) if "bash: " in text else text

    def open_failure(self, operator: str, error: OSError) -> tuple[str, int]:
        if self.dialect == "bash":
            return f"{self.prefix}{error.filename}: {error.strerror}\n", 1
        shape = _OPEN_FAILURES[self.dialect][operator != "<"]
        if error.strerror not in (_GONE, "Not a directory"):
            shape = f"{shape.rpartition(': ')[0]}: {error.strerror}"
        return f"{self.prefix}{shape.replace('{}', error.filename)}\n", 1 if self.dialect == "ash" else 2

    def missing_source(self, command: str, path: str) -> str:
        if self.dialect == "ash":
            return f"{self.name}: {command}: line {self._builtins_line}: can't open '{path}': {_GONE}"
        return self.prefix + (f".: cannot open {path}: No such file" if self.dialect == "dash" else f"{path}: {_GONE}")

    @property
    def _builtins_line(self) -> int:
        return self.line if self.source else self.line - 1

    def _message(self, line: re.Match[str]) -> str:
        message = line[1]
        if re.match(r"(-c: )?line \d+: ", message):
            return line[0]
        if (missing := message.removesuffix(": command not found")) != message and missing in self.installed:
            return f"{missing} is not simulated here"
        for pattern, shape in _SHELLS[self.dialect]:
            if found := re.fullmatch(pattern, message):
                places = {"at": self.prefix, "name": self.name, "ash_line": self._builtins_line}
                return found.expand(shape.format_map({key: str(it).replace("\\", "") for key, it in places.items()}))
        return self.prefix + message


def in_busybox_words(text: str) -> str:
    for pattern, replacement in _BUSYBOX if ": " in text else ():
        text = pattern.sub(replacement, text)
    return text
