"""`kube-playground new-lesson`."""

import os
import re
import shlex
from pathlib import Path
from typing import TextIO

from playground import paths
from playground.course.format.bundle import LESSON_FILE, example_files
from playground.course.format.loading import load_outline, slug_of
from playground.course.format.schema import schema_text
from playground.course.values import NAME, NAME_RULE

SCHEMA_FILE = "lesson.schema.json"


def new_lesson(folder: Path, out: TextIO, errors: TextIO) -> int:
    """Write the example into a folder that holds none of its files. Returns the exit status."""
    files = example_files() | {SCHEMA_FILE: schema_text("lesson").encode()}
    files[LESSON_FILE] = f"# yaml-language-server: $schema={SCHEMA_FILE}\n".encode() + files[LESSON_FILE]
    try:
        refusal = _refusal(folder, list(files))
        if not refusal:
            _write(folder, files)
    except OSError as error:
        refusal = f"{error.strerror}. Name a folder that you can write to."
    if refusal:
        print(f"kube-playground: {folder}: {refusal}", file=errors)
        return 1
    quoted = shlex.quote(str(folder))
    print(f"Wrote {', '.join(sorted(files))} to {folder}", file=out)
    print(f"Check it:  {paths.program()} check-lessons {quoted}", file=out)
    print(f"Serve it:  PLAYGROUND_LESSON_DIRS={quoted} {paths.program()}", file=out)
    return 0


def _refusal(folder: Path, names: list[str]) -> str:
    slug = slug_of(folder)
    if not re.fullmatch(NAME, slug):
        return f"The folder's name is the lesson's address. {NAME_RULE}"
    if any(slug in section.lessons for section in load_outline(paths.LESSONS).spec.sections):
        return f'The address "{slug}" is taken by a built-in lesson. Choose another name.'
    if folder.exists() and not folder.is_dir():
        return "This is a file. Name a new folder."
    if taken := [name for name in sorted(names) if os.path.lexists(folder / name)]:
        return f"It already holds {', '.join(taken)}, so nothing was written. Name a new folder."
    return ""


def _write(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        with (folder / name).open("xb") as file:
            file.write(content)
