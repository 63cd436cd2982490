"""Reading a lesson's file, and turning its bytes into text."""

import io
import re
import unicodedata
from pathlib import Path
from stat import S_ISREG

from playground.course.problems import LessonError, Problem

MAX_FILE_BYTES = 256 * 1024
MISSING = "The file is missing. Create it, under exactly this name."
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """Reads at most one byte past the limit, which is enough to refuse the file."""
    try:
        if not S_ISREG(path.stat().st_mode):
            raise LessonError(Problem(path, 1, "This is not a plain file. Put one in its place."))
        with path.open("rb") as file:
            return file.read(limit + 1)
    except FileNotFoundError:
        raise LessonError(Problem(path, 1, MISSING)) from None
    except OSError as error:
        raise LessonError(Problem(path, 1, f"{error.strerror}. Make it a readable file.")) from None


def decode(content: bytes) -> str:
    """Without a byte-order mark, and with any line end as LF. Raises `UnicodeDecodeError`."""
    return io.TextIOWrapper(io.BytesIO(content), encoding="utf-8-sig").read()


def to_text(path: Path, content: bytes) -> str:
    """A lesson's file, without the differences that an editor hides, such as CRLF and no-break or trailing spaces."""
    if len(content) > MAX_FILE_BYTES:
        raise LessonError(Problem(path, 1, f"The file is over {MAX_FILE_BYTES // 1024} KiB. Split the lesson."))
    try:
        text = decode(content)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise LessonError(Problem(path, line, "The file is not UTF-8. Save it again as UTF-8.")) from None
    if found := CONTROL_CHARACTER.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise LessonError(Problem(path, line, "There is a control character. Remove it, and save as plain UTF-8."))
    text = unicodedata.normalize("NFC", text).replace("\N{NO-BREAK SPACE}", " ")
    return "\n".join(line.rstrip() for line in text.split("\n")).rstrip() + "\n"
