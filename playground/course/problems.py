"""What is wrong with a lesson, and where."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

MAX_FILE_BYTES = 256 * 1024
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


class Problem(NamedTuple):
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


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


def read_text(path: Path) -> str:
    """A lesson's file, without the differences that an editor hides, such as CRLF and no-break or trailing spaces."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise LessonError(Problem(path, 1, f"The file is over {MAX_FILE_BYTES // 1024} KiB. Split the lesson."))
        text = path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise LessonError(Problem(path, 1, "The file is missing. Create it, under exactly this name.")) from None
    except OSError as error:
        raise LessonError(Problem(path, 1, f"{error.strerror}. Make it a readable file.")) from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LessonError(Problem(path, line, "The file is not UTF-8. Save it again as UTF-8.")) from None
    if found := _CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise LessonError(Problem(path, line, "There is a control character. Remove it, and save as plain UTF-8."))
    text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip() + "\n"
