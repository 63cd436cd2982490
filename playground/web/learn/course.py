"""Today's course."""

from functools import cache
from pathlib import Path

from playground import paths
from playground.course.loading import load_course

current_course = cache(load_course)


def folder_of(slug: str) -> Path | None:
    return paths.LESSONS / slug if slug in current_course().lessons else None
