"""`{a,b}` and `[1-5]` in a URL."""

import re
from collections.abc import Sequence
from itertools import product
from math import prod

from playground.host.program import ProgramError

MOST_URLS = 1000
_PART = re.compile(r"\{([^{}\[\]]+)\}|\[([0-9]{1,9})-([0-9]{1,9})(?::([1-9][0-9]{0,8}))?\]|\[[0-9a-f:]*\]|[^{}\[\]]+")


def expanded(url: str) -> list[str]:
    parts: list[Sequence[str]] = []
    position = 0
    while position < len(url):
        if not (found := _PART.match(url, position)):
            problem = {"[": "bad range", "{": "unmatched brace"}.get(url[position], "unmatched close brace/bracket")
            column = len(url) + 1 if url[position] == "{" else position + 1 + (url[position] == "[")
            raise ProgramError(f"(3) {problem} in URL position {column}:\n{url}\n{'^':>{column}}", 3)
        if found[2]:
            numbers = range(int(found[2]), int(found[3]) + 1, int(found[4] or 1))[: MOST_URLS + 1]
            parts.append([str(number).zfill(len(found[2])) for number in numbers])
        else:
            parts.append(found[1].split(",") if found[1] else [found[0]])
        position = found.end()
    if prod(map(len, parts)) > MOST_URLS:
        raise ProgramError(f"more than {MOST_URLS} URLs at once are not simulated here", 3)
    return ["".join(chosen) for chosen in product(*parts)]
