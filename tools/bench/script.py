"""What a learner types in each lesson of the course."""

import shlex
from functools import cache
from typing import NamedTuple

from playground.course.format.lesson import Lesson
from playground.course.format.loading import load_course


class Typed(NamedTuple):
    step_id: str
    text: str
    status: int


@cache
def lessons() -> dict[str, Lesson]:
    """Without the challenges, which are over after a command or two."""
    return {slug: lesson for slug, lesson in load_course().lessons.items() if not lesson.challenge}


def path_of(lesson: Lesson) -> str:
    return f"/en/lessons/{lesson.slug}/"


def typed_in(lesson: Lesson) -> list[Typed]:
    typed = []
    for step in lesson.steps:
        typed += [Typed(step.id, command.run, command.exit) for command in step.commands.values()]
        typed += [Typed(step.id, text, 0) for text in step.solution]
    return typed


def preparation(lesson: Lesson) -> list[str]:
    """What brings a real cluster to the lesson's start."""
    files = [f"printf %s {shlex.quote(text)} > {name}" for name, text in lesson.files.items()]
    return [*files, *lesson.cluster.setup]
