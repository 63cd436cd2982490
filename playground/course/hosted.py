"""The built-in course plus the folders in `PLAYGROUND_LESSON_DIRS`, which may change, break or clash at any time."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from playground.course.format.bundle import LESSON_FILE, is_source
from playground.course.format.document import Document
from playground.course.format.lesson import Course, Lesson, Section
from playground.course.format.loading import (
    COURSE_FILE,
    Outline,
    lesson_folders,
    load_lesson,
    load_outline,
    slug_of,
    titles_of,
)
from playground.course.problems import LessonError, Problem
from playground.course.running.rehearsal import START_MS
from playground.course.running.start import SetupError, start_sandbox
from playground.limits import DEFAULT_LIMITS, Limits

Loaded = Lesson | Outline | LessonError
Loader = Callable[[list[Path]], list[Loaded]]
"""Calls `load` for each path in a worker, where an author's files can do no harm."""


def load(path: Path, limits: Limits = DEFAULT_LIMITS) -> Loaded:
    """A `course.yaml`, or a lesson's folder. A lesson whose set-up fails could not be opened, so it is broken too."""
    try:
        if path.name == COURSE_FILE:
            return load_outline(path.parent)
        lesson = load_lesson(path)
        try:
            start_sandbox(lesson, seed=1, now_ms=START_MS, limits=limits)
        except SetupError as error:
            mend = f"Mend this set-up command, or one before it. {error}"
            return LessonError(Document(path / LESSON_FILE).problem(("cluster", "setup", error.index), mend))
    except LessonError as error:
        return error
    return lesson


class HostedCourse:
    def __init__(self, built_in: Course, folders: Sequence[Path], loose_titles: Mapping[str, str]) -> None:
        """`loose_titles` are the section's titles for lessons that no `course.yaml` lists."""
        self.course = built_in
        self.folders: dict[str, Path] = {}
        """Where each added lesson of the course comes from, by its slug."""
        self._built_in = built_in
        self._roots = list(dict.fromkeys(folders))
        self._loose_titles = dict(loose_titles)
        self._marks: dict[Path, object] = {}
        self._lessons: dict[Path, Lesson] = {}
        self._outlines: dict[Path, Outline] = {}
        self._told: set[Problem] = set()

    def refresh(self, loader: Loader) -> list[Problem]:
        """Load what has changed, keeping the last good version of what broke. Returns the problems that are new."""
        found: dict[Path, list[Path]] = {}
        standing: list[Problem] = []
        for root in self._roots:
            try:
                found[root] = lesson_folders(root)
            except LessonError as error:
                standing += error.problems
        outlines = [root / COURSE_FILE for root in found if os.path.exists(root / COURSE_FILE)]
        marks = {path: _mark(path) for path in (*outlines, *(folder for each in found.values() for folder in each))}
        fresh: list[Problem] = []
        if marks != self._marks:
            fresh += self._load(marks, loader)
            fresh += self._arrange(found)
        fresh += [problem for problem in standing if problem not in self._told]
        self._told = set(standing)
        return fresh

    def _load(self, marks: dict[Path, object], loader: Loader) -> Iterator[Problem]:
        changed = [path for path, mark in marks.items() if self._marks.get(path) != mark]
        for path, loaded in zip(changed, loader(changed) if changed else (), strict=True):
            if isinstance(loaded, Lesson):
                self._lessons[path] = loaded
            elif isinstance(loaded, Outline):
                self._outlines[path] = loaded
            else:
                yield from loaded.problems
        self._marks = marks
        self._lessons = {path: lesson for path, lesson in self._lessons.items() if path in marks}
        self._outlines = {path: outline for path, outline in self._outlines.items() if path in marks}

    def _arrange(self, found: dict[Path, list[Path]]) -> Iterator[Problem]:
        groups: list[tuple[str, dict[str, str], list[Path]]] = []
        loose: list[Path] = []
        for root, folders in found.items():
            if outline := self._outlines.get(root / COURSE_FILE):
                groups += [(it.id, titles_of(it), [root / slug for slug in it.lessons]) for it in outline.spec.sections]
                yield from outline.disagreements(folders)
            else:
                loose += folders
        groups.append(("more", self._loose_titles, loose))
        wanted = [folder for *_, folders in groups for folder in folders if folder in self._lessons]
        owners: dict[str, Path] = {}
        # A lesson that is being served keeps its address.
        for folder in sorted(wanted, key=lambda folder: folder not in self.folders.values()):
            slug = slug_of(folder)
            holder = "a built-in lesson" if slug in self._built_in.lessons else owners.setdefault(slug, folder)
            if holder != folder:
                yield Problem(
                    folder / LESSON_FILE, 1, f'The address "{slug}" is taken by {holder}. Rename this folder.'
                )
        unplaced = set(owners.values())
        sections = list(self._built_in.sections)
        for section_id, titles, folders in groups:
            if own := [folder for folder in dict.fromkeys(folders) if folder in unplaced]:
                unplaced -= set(own)
                sections.append(Section(section_id, titles, [self._lessons[folder] for folder in own]))
        self.folders, self.course = owners, Course(sections)


def _mark(path: Path) -> object:
    """Differs after any save, even one that keeps the time of modification, as `cp -p` and `rsync` do."""
    marks = []
    # If a file is deleted meanwhile, the mark is incomplete, so the next refresh loads the lesson again.
    with suppress(OSError):
        for file in [path] if path.name == COURSE_FILE else sorted(path.iterdir()):
            if file is path or is_source(file.name):
                status = file.stat()
                marks.append((file.name, status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))
    return marks
