"""Joining a class, and keeping track of where each member's work comes from."""

from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext

from playground.web.learn.models import Learner
from playground.web.teach import names
from playground.web.teach.models import Classroom, Membership, Origin

MOST_MEMBERS = 1000


class ClassIsFull(Exception):
    pass


def members_of(classroom_id: int) -> list[Membership]:
    return sorted(Membership.objects.filter(classroom_id=classroom_id), key=lambda it: names.sort_key(it.name))


@transaction.atomic
def join(classroom: Classroom, learner_id: UUID, name: str) -> Membership:
    # The locks put joins in order, for two learners of the same name or a double click.
    Classroom.objects.select_for_update().filter(id=classroom.id).first()
    learner, _ = Learner.objects.select_for_update().get_or_create(id=learner_id)
    if known := classroom.memberships.filter(learner=learner).first():
        return known
    others = classroom.memberships.values_list("name", flat=True)
    if len(others) >= MOST_MEMBERS:
        raise ClassIsFull
    origin = origin_on_joining(classroom, learner_id)
    member = classroom.memberships.create(learner=learner, name=names.distinct(name, others), origin=origin)
    _note_other_instructors(learner)
    return member


def origin_on_joining(classroom: Classroom, learner_id: UUID) -> Origin:
    memberships = Membership.objects.filter(learner_id=learner_id)
    if memberships.exclude(classroom__owner_id=classroom.owner_id).exists():
        return Origin.OTHER_INSTRUCTOR
    if with_same_instructor := memberships.first():
        return Origin(with_same_instructor.origin)
    learner = Learner.objects.filter(id=learner_id)
    if learner.filter(user__isnull=False).exists():
        return Origin.ACCOUNT
    # An attempt that was only opened does not count as work.
    has_worked = Q(attempt__journal__isnull=False) | Q(attempt__completed_at__isnull=False)
    return Origin.EARLIER_WORK if learner.filter(has_worked).exists() else Origin.CLASS


def move_memberships(source: Learner, target: Learner, **_: Any) -> None:
    """At sign-in, when a browser's anonymous work goes into an account."""
    if not source.memberships.filter(origin=Origin.CLASS).exists():
        joined_later = target.memberships.filter(origin=Origin.CLASS, joined_at__gt=source.created_at)
        joined_later.update(origin=Origin.EARLIER_WORK)
    for member in source.memberships.select_related("classroom"):
        if not target.memberships.filter(classroom=member.classroom).exists():
            member.origin, member.learner = origin_on_joining(member.classroom, target.id), target
            member.save()
    _note_other_instructors(target)


def _note_other_instructors(learner: Learner) -> None:
    """The note stays after the learner leaves the other class, as their work for it does."""
    if learner.memberships.values("classroom__owner").distinct().count() > 1:
        learner.memberships.filter(origin=Origin.CLASS).update(origin=Origin.OTHER_INSTRUCTOR)


def kept_for(learner: Learner, **_: Any) -> list[str]:
    """For the pages that say what signing in would add to an account, or deleting it would remove."""
    place, own = gettext("Your place in the class “%(classroom)s”, as “%(name)s”"), gettext("Your class “%(name)s”")
    memberships = learner.memberships.select_related("classroom")
    return [
        *(place % {"classroom": it.classroom.name, "name": it.name} for it in memberships),
        *(own % {"name": it.name} for it in Classroom.objects.filter(owner__learner=learner)),
    ]
