"""A lesson's files as one value, whether they come from a folder, a zip or the database."""

import os
import re
import unicodedata
from pathlib import Path

from playground.course.format.document import Document
from playground.course.format.encoding import MISSING, read_bytes
from playground.course.format.lesson import Lesson, Text
from playground.course.format.spec import LANGUAGES, LessonSpec
from playground.course.format.texts import Original, read_language
from playground.course.problems import LessonError, Problem
from playground.limits import MIB

LessonFiles = dict[str, bytes]
"""Each file's bytes, by its path inside the lesson's folder, with forward slashes."""

LESSON_FILE = "lesson.yaml"
TEXT_FILES = {f"{code}.md": code for code in LANGUAGES}
MAX_FILES = 100
MAX_TOTAL_BYTES = 2 * MIB

_EXAMPLE = Path(__file__).parent / "example"
_LANGUAGE_LIKE = re.compile(r"[a-z]{2}([-_][a-z]+)?\.(md|markdown)(\.txt)?", re.IGNORECASE)
_SPEC_LIKE = re.compile(r"lesson\.ya?ml(\.txt)?", re.IGNORECASE)
_LITTER = re.compile(r"__MACOSX|\.DS_Store|\._.*|Thumbs\.db|desktop\.ini|\.git", re.IGNORECASE)


def is_litter(name: str) -> bool:
    """Whether a file manager or Git made this file, rather than the author."""
    return bool(_LITTER.fullmatch(name))


def is_source(name: str) -> bool:
    """Whether the lesson is read from this file, or would be if its name were spelt right."""
    return bool(_SPEC_LIKE.fullmatch(name) or _LANGUAGE_LIKE.fullmatch(name))


def example_files() -> LessonFiles:
    return read_folder(_EXAMPLE)


def read_folder(folder: Path) -> LessonFiles:
    """Everything in it, notes and subfolders too. Links are left out, as they may lead to any file of the host."""
    files: LessonFiles = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not is_litter(name))
        for path in (Path(parent, name) for name in sorted(names) if not is_litter(name)):
            if not path.is_symlink() or (path.parent == folder and is_source(path.name)):
                name = unicodedata.normalize("NFC", path.relative_to(folder).as_posix())
                files[name] = read_bytes(path, MAX_TOTAL_BYTES)
                check_bounds(files)
    return files


def check_bounds(files: LessonFiles) -> None:
    check_sizes({name: len(content) for name, content in files.items()})


def check_sizes(sizes: dict[str, int]) -> None:
    if len(sizes) > MAX_FILES:
        message = f"A lesson may have {MAX_FILES} files, and this is one too many. Remove those that it does not need."
        raise LessonError(Problem(Path(list(sizes)[MAX_FILES]), 0, message))
    if sum(sizes.values()) > MAX_TOTAL_BYTES:
        message = f"The files hold over {MAX_TOTAL_BYTES // MIB} MiB, and this is the largest. Remove or shorten it."
        raise LessonError(Problem(Path(max(sizes, key=sizes.__getitem__)), 0, message))


def load_files(slug: str, files: LessonFiles) -> Lesson:
    """Raises `LessonError`, with paths that start inside the lesson's folder."""
    if LESSON_FILE not in files:
        misnamed = next(filter(_SPEC_LIKE.fullmatch, files), None)
        message = f'The file is missing. Rename "{misnamed}" to exactly this.' if misnamed else MISSING
        raise LessonError(Problem(Path(LESSON_FILE), 1, message))
    spec = Document(Path(LESSON_FILE), files[LESSON_FILE]).validate(LessonSpec)
    problems = [
        Problem(Path(name), 1, f"The file would not be shown. Name it one of: {', '.join(TEXT_FILES)}.")
        for name in sorted(files)
        if name not in TEXT_FILES and _LANGUAGE_LIKE.fullmatch(name)
    ]
    names = [name for name in TEXT_FILES if name in files]
    if not names and not problems:
        problems.append(Problem(Path("en.md"), 1, f"The lesson has no text. Create one of: {', '.join(TEXT_FILES)}."))
    texts: dict[str, Text] = {}
    original = None
    for name in names:
        try:
            text = texts[TEXT_FILES[name]] = read_language(Path(name), files[name], spec, original)
        except LessonError as error:
            problems += error.problems
        else:
            original = Original(name, text) if name == names[0] else original
    if problems:
        raise LessonError(*problems)
    return Lesson(slug=slug, texts=texts, **dict(spec))
