"""What is wrong with a lesson, and where."""

import io
import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

MAX_FILE_BYTES = 256 * 1024
MAX_PROBLEMS = 50
"""Of one file. Each costs a search for what was meant."""
MISSING = "The file is missing. Create it, under exactly this name."
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


class Problem(NamedTuple):
    path: Path
    line: int
    """0 for what has no lines, such as a zip."""
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"

    def inside(self, folder: Path) -> "Problem":
        return self._replace(path=folder / self.path)


class LessonError(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def suggest(word: str, choices: Iterable[str]) -> str:
    """The mend for a name that is not among `choices`."""
    choices = list(choices)
    if close := get_close_matches(word, choices, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"Use one of: {', '.join(choices)}." if choices else "Remove it."


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A byte past the limit at most, which is enough to refuse the file."""
    try:
        if not S_ISREG(path.stat().st_mode):
            raise LessonError(Problem(path, 1, "This is not a plain file. Put one in its place."))
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise LessonError(Problem(path, 1, MISSING)) from None
    except OSError as error:
        raise LessonError(Problem(path, 1, f"{error.strerror}. Make it a readable file.")) from None


def to_text(path: Path, content: bytes) -> str:
    """A lesson's file, without the differences that an editor hides, such as CRLF and no-break or trailing spaces."""
    if len(content) > MAX_FILE_BYTES:
        raise LessonError(Problem(path, 1, f"The file is over {MAX_FILE_BYTES // 1024} KiB. Split the lesson."))
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LessonError(Problem(path, line, "The file is not UTF-8. Save it again as UTF-8.")) from None
    if found := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise LessonError(Problem(path, line, "There is a control character. Remove it, and save as plain UTF-8."))
    text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip() + "\n"
