"""A learner's work as a whole: listing it, merging it into an account, and deleting it."""

from uuid import uuid4

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import get_language, gettext, ngettext

from playground.web.accounts import signals
from playground.web.accounts.models import Shelf
from playground.web.learn.models import Attempt, Learner, Purpose, stored_lesson
from playground.web.learn.service.subscriptions import reconnect
from playground.web.learn.stored.lessons import page_of


def listed(learner: Learner) -> list[str]:
    begun = [it for it in learner.attempt_set.exclude(purpose=Purpose.BENCH) if _is_begun(it)]
    lines = []
    if count := len({it.slug for it in begun if it.purpose == Purpose.LESSON}):
        text = ngettext("Progress in %(count)s lesson", "Progress in %(count)s lessons", count)
        lines.append(text % {"count": count})
    if any(it.purpose == Purpose.SANDBOX for it in begun):
        lines.append(gettext("The free sandbox"))
    return lines + [line for _, more in signals.listing.send(Learner, learner=learner) for line in more or ()]


def title_of(attempt: Attempt) -> str:
    if attempt.lesson_version_id is None:
        return gettext("The free sandbox")
    return page_of(stored_lesson(attempt.lesson_version_id), get_language() or settings.LANGUAGE_CODE).title


@transaction.atomic
def merge(source: Learner, target: Learner) -> list[Attempt]:
    """Of two attempts at one lesson, the one that is further on stays in use. Returns those set aside."""
    _lock(source, target)
    if not Learner.objects.filter(pk=source.pk, user=None).exists():
        return []
    own = {(attempt.slug, attempt.number): attempt for attempt in target.attempt_set.all()}
    aside = []
    for arriving in source.attempt_set.all():
        if present := own.get((arriving.slug, arriving.number)):
            behind, ahead = sorted([arriving, present], key=_advance)
            _carry_over(behind, ahead)
            if _is_begun(behind):
                _shelve(behind, target)
                aside.append(behind)
            else:
                behind.delete()
    Attempt.objects.filter(learner=source).update(learner=target)
    signals.merging.send(Learner, source=source, target=target)
    Learner.objects.filter(pk=source.pk).delete()
    return aside


def set_aside_for(user: User) -> QuerySet[Attempt]:
    return Attempt.objects.filter(learner__shelf__owner=user).order_by("slug", "-updated_at")


@transaction.atomic
def bring_back(attempt: Attempt, learner: Learner) -> None:
    """Put an attempt that was set aside in use, and set aside the one that was."""
    _lock(learner)
    if Shelf.objects.filter(learner__attempt=attempt).exists():
        if present := Attempt.objects.filter(learner=learner, slug=attempt.slug, number=attempt.number).first():
            _carry_over(present, attempt)
            _shelve(present, learner)
        Attempt.objects.filter(pk=attempt.pk).update(learner=learner)
        Learner.objects.filter(pk=attempt.learner_id).delete()


@transaction.atomic
def erase(learner: Learner) -> None:
    _lock(learner)
    Learner.objects.filter(shelf__owner__learner=learner).delete()
    User.objects.filter(learner=learner).delete()
    Learner.objects.filter(pk=learner.pk).delete()
    reconnect(learner.pk)


def _advance(attempt: Attempt) -> tuple[bool, int, bool, int]:
    return attempt.completed_at is not None, len(attempt.finished_steps), _is_begun(attempt), attempt.active_ms


def _is_begun(attempt: Attempt) -> bool:
    """Merely opening a lesson makes an attempt too."""
    signs = attempt.completed_at, attempt.finished_steps, attempt.predictions, attempt.hints_used
    return any(signs) or attempt.journal.exists()


def _carry_over(old: Attempt, new: Attempt) -> None:
    """As with Reset, starting again neither takes a completion away nor hides the hints that were used."""
    completions = [moment for moment in (old.completed_at, new.completed_at) if moment]
    Attempt.objects.filter(pk=new.pk).update(
        completed_at=min(completions, default=None), hints_used=max(old.hints_used, new.hints_used)
    )


def _shelve(attempt: Attempt, owner: Learner) -> None:
    assert owner.user
    shelf = Shelf.objects.create(learner=Learner.objects.create(id=uuid4()), owner=owner.user)
    Attempt.objects.filter(pk=attempt.pk).update(learner=shelf.learner)


def _lock(*learners: Learner) -> None:
    """Wait for commands that are being saved, and for the other half of a double click."""
    ids = [learner.pk for learner in learners]
    list(Learner.objects.select_for_update().filter(pk__in=ids).order_by("pk").values_list("pk"))
    list(Attempt.objects.select_for_update().filter(learner__in=ids).values_list("pk"))
