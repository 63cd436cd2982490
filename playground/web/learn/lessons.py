"""Today's course, and the stored versions that attempts are tied to."""

from functools import cache, lru_cache

from playground.course.lesson import Lesson
from playground.course.loading import load_course
from playground.course.rendering import LessonPage, render
from playground.web.learn.models import LessonVersion

current_course = cache(load_course)


@lru_cache(maxsize=128)
def lesson_json(digest: str) -> str:
    return LessonVersion.objects.get(digest=digest).content


@lru_cache(maxsize=128)
def stored_lesson(digest: str) -> Lesson:
    return Lesson.model_validate_json(lesson_json(digest))


_pages: dict[tuple[str, str], LessonPage] = {}


def page_of(lesson: Lesson, language: str) -> LessonPage:
    key = lesson.digest, language
    if key not in _pages:
        _pages[key] = render(lesson, language)
    return _pages[key]


def lesson_after(slug: str) -> Lesson | None:
    slugs = list(current_course().lessons)
    later = slugs[slugs.index(slug) + 1 :]
    return current_course().lessons[later[0]] if later else None


def number_of(slug: str) -> int:
    """Lessons and challenges are counted apart."""
    lessons = current_course().lessons
    return [it.slug for it in lessons.values() if it.challenge == lessons[slug].challenge].index(slug) + 1
