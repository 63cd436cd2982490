"""What a learner may open at an address, and on which terms. Other apps add their sources as they start."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from playground.course.format.lesson import Lesson
from playground.engine.terms import Terms
from playground.web.learn.course import current_course
from playground.web.learn.models import Purpose


@dataclass(frozen=True)
class AssignedBy:
    """A class that has assigned the lesson."""

    class_name: str
    class_url: str
    terms: Terms


@dataclass(frozen=True)
class Offer:
    purpose: Purpose
    lesson: Lesson | None = None
    classes: tuple[AssignedBy, ...] = ()

    @property
    def slug(self) -> str:
        return self.lesson.slug if self.lesson else ""

    @property
    def shows_lesson(self) -> bool:
        """A lesson without a title only sets up a cluster. The studio then uses the lesson's pane for its forms."""
        return self.lesson is not None and any(text.title for text in self.lesson.texts.values())

    @cached_property
    def terms(self) -> Terms:
        """What any of the classes forbids is forbidden."""
        return Terms(frozenset(aid for it in self.classes for aid in it.terms.forbidden))


FREE_SANDBOX = Offer(Purpose.SANDBOX)
OFFER_SOURCES: list[Callable[[UUID, str], Offer | None]] = []
TERM_SOURCES: list[Callable[[UUID, str], Iterable[AssignedBy]]] = []


def offer(learner_id: UUID, slug: str) -> Offer | None:
    """The free sandbox has the empty slug."""
    if not slug:
        return FREE_SANDBOX
    lesson, elsewhere = current_course().lessons.get(slug), (source(learner_id, slug) for source in OFFER_SOURCES)
    found = Offer(Purpose.LESSON, lesson) if lesson else next(filter(None, elsewhere), None)
    if found is None:
        return None
    return replace(found, classes=tuple(it for source in TERM_SOURCES for it in source(learner_id, slug)))
