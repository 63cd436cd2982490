"""Manifests that are not YAML."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from playground.insight.tips.failure import FailedCommand
from playground.insight.tips.fields import fits_schema
from playground.insight.wording import say
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_documents
from playground.messages import N_, Message

TAB = N_("Line %(line)s of the manifest is indented with a tab. YAML allows only spaces there.")
LOST_DASH = N_("Line %(line)s of the manifest starts an item of a list, so it needs a dash: `- %(text)s`.")
MISALIGNED = N_("Line %(line)s of the manifest is out of line. Put exactly %(count)s spaces before `%(text)s`.")
BROKEN = N_(
    "The manifest is not valid YAML. "
    "Keys of one level must line up, each needs a colon and a space, and a value with `: ` in it needs quotes."
)

LONGEST_MENDED = 5000
"""Each attempted repair parses the manifest again."""
_STRUCTURE = "mapping values are not allowed|did not find expected (key|'-')|could not find expected ':'"


def tab(failure: FailedCommand) -> Iterator[Message]:
    if re.search("yaml: .{0,300}(cannot start any token|tab character)", failure.error):
        for text in failure.texts:
            if match := re.search(r"^[ -]*\t", text, re.MULTILINE):
                yield say(TAB, line=text.count("\n", 0, match.start()) + 1)
                return


def broken_structure(failure: FailedCommand) -> Iterator[Message]:
    """Suggests a repair only if the repaired manifest parses and fits its schema."""
    if not failure.texts or not re.search(f"error parsing .{{0,400}}({_STRUCTURE})", failure.error):
        return
    text = next((text for text in failure.texts if _read(failure, text) is None), "")
    lines = text.split("\n") if len(text) <= LONGEST_MENDED else []
    for index, line, message in _mends(lines, _first_broken(failure, lines)):
        documents = _read(failure, "\n".join([*lines[:index], line, *lines[index + 1 :]]))
        if documents and all(fits_schema(failure.sandbox.cluster.registry, each) for each in documents):
            yield message
            return
    yield Message(BROKEN)


def _first_broken(failure: FailedCommand, lines: list[str]) -> int:
    """The error's own line number starts again in each document, and often names where the block began."""
    return bisect_left(range(len(lines)), True, key=lambda end: _read(failure, "\n".join(lines[: end + 1])) is None)


def _mends(lines: list[str], broken: int) -> Iterator[tuple[int, str, Message]]:
    near = [index for index in range(min(broken, len(lines) - 1), max(broken - 12, 0), -1) if lines[index].strip()]
    for index in near:
        text, depth = lines[index].strip(), _depth(lines[index])
        if lines[index - 1].rstrip().endswith(":") and not text.startswith("-"):
            for indent in (depth - 2, depth):
                yield index, f"{' ' * indent}- {text}", say(LOST_DASH, line=index + 1, text=text)
    for index in near[:2]:
        text, depth = lines[index].strip(), _depth(lines[index])
        if not text.startswith("-"):
            yield index, f"{' ' * depth}- {text}", say(LOST_DASH, line=index + 1, text=text)
        for indent in (depth - 1, depth + 1, depth - 2, depth + 2):
            if indent >= 0:
                yield index, " " * indent + text, say(MISALIGNED, line=index + 1, count=indent, text=text)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _read(failure: FailedCommand, text: str) -> list[object] | None:
    try:
        return list(load_documents(text.encode(), failure.limits))
    except ManifestSyntaxError:
        return None
