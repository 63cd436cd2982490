"""The stored versions of lessons, and their cached forms for pages and workers."""

from functools import lru_cache
from itertools import pairwise

from playground.course.format.lesson import Lesson
from playground.course.format.rendering import LessonPage, render
from playground.web.keyed import CacheKey
from playground.web.learn.course import current_course
from playground.web.learn.models import LessonVersion
from playground.web.learn.stored import sql


def store(lesson: Lesson) -> str:
    if not sql.execute("SELECT 1 FROM learn_lessonversion WHERE digest = %s", lesson.digest):
        version = LessonVersion(digest=lesson.digest, content=lesson.model_dump_json())
        LessonVersion.objects.bulk_create([version], ignore_conflicts=True)
    return lesson.digest


def page_of(lesson: Lesson, language: str) -> LessonPage:
    return _page_of(CacheKey(lesson.digest, lesson), language)


def for_worker(lesson: Lesson | None) -> str | None:
    """As JSON, without the texts, which are most of it."""
    return _for_worker(CacheKey(lesson.digest, lesson)) if lesson else None


@lru_cache(maxsize=1024)
def _page_of(lesson: CacheKey[Lesson], language: str) -> LessonPage:
    return render(lesson.value, language)


@lru_cache(maxsize=256)
def _for_worker(lesson: CacheKey[Lesson]) -> str:
    return lesson.value.model_copy(update={"texts": {}}).model_dump_json(exclude_defaults=True)


def lesson_after(slug: str) -> Lesson | None:
    lessons = current_course().lessons
    return next((lessons[later] for earlier, later in pairwise(lessons) if earlier == slug), None)


def number_of(slug: str) -> int | None:
    """Lessons and challenges are counted apart. An instructor's exercise has no number."""
    lessons = current_course().lessons
    if slug not in lessons:
        return None
    return [it.slug for it in lessons.values() if it.challenge == lessons[slug].challenge].index(slug) + 1
