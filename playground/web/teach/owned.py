"""Finding what an instructor owns. Anybody else gets a 404."""

from django.contrib.auth.models import User
from django.shortcuts import get_object_or_404

from playground.web.teach.models import Assignment, Classroom, Membership


def classroom(owner: User, class_id: int) -> Classroom:
    return get_object_or_404(Classroom, id=class_id, owner=owner)


def assignment(owner: User, assignment_id: int) -> Assignment:
    return get_object_or_404(Assignment.objects.select_related("classroom"), id=assignment_id, classroom__owner=owner)


def member(owner: User, member_id: int) -> Membership:
    return get_object_or_404(Membership.objects.select_related("classroom"), id=member_id, classroom__owner=owner)


def work(owner: User, assignment_id: int, member_id: int) -> tuple[Membership, Assignment]:
    """A member, and an assignment of the same class."""
    assigned = assignment(owner, assignment_id)
    return get_object_or_404(assigned.classroom.memberships, id=member_id), assigned
