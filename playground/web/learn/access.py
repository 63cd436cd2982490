"""What a learner may open at an address, and on which terms. Other apps add their sources as they start."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from uuid import UUID

from playground.course.format.lesson import Lesson
from playground.web.learn.course import current_course


@dataclass(frozen=True)
class Aids:
    hints: bool = True
    fixes: bool = True
    solutions: bool = True


@dataclass(frozen=True)
class Terms:
    """On which a class has been given a lesson."""

    class_name: str
    class_url: str
    aids: Aids


@dataclass(frozen=True)
class Offer:
    lesson: Lesson | None
    """None for the free sandbox."""
    terms: tuple[Terms, ...] = ()

    @property
    def shows_lesson(self) -> bool:
        """One without a title only sets up a cluster, for a page that has its own use for the lesson's pane."""
        return self.lesson is not None and any(text.title for text in self.lesson.texts.values())

    @property
    def aids(self) -> Aids:
        """Of several classes, the strictest decides."""
        given = [terms.aids for terms in self.terms]
        return Aids(all(it.hints for it in given), all(it.fixes for it in given), all(it.solutions for it in given))


LESSON_SOURCES: list[Callable[[UUID, str], Lesson | None]] = []
TERM_SOURCES: list[Callable[[UUID, str], Iterable[Terms]]] = []


def offer(learner_id: UUID, slug: str) -> Offer | None:
    if not slug:
        return Offer(None)
    elsewhere = (source(learner_id, slug) for source in LESSON_SOURCES)
    lesson = current_course().lessons.get(slug) or next(filter(None, elsewhere), None)
    if lesson is None:
        return None
    return Offer(lesson, tuple(terms for source in TERM_SOURCES for terms in source(learner_id, slug)))
