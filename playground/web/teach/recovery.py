"""One-time links back into a member's work. `docs/teaching.md` says who can have one, and why."""

from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.http import HttpRequest

from playground.messages import N_
from playground.web.accounts import links
from playground.web.accounts.models import Link
from playground.web.accounts.roles import is_instructor
from playground.web.learn.models import Learner
from playground.web.teach.models import Membership, Origin

PURPOSE = "recovery"
LIFETIME = timedelta(hours=24)
_INSTRUCTOR = N_("This is an instructor's account.")
_OUTSIDE: dict[str, str] = {
    Origin.ACCOUNT: N_("This account was made outside your class."),
    Origin.EARLIER_WORK: N_("This learner had worked here before joining your class."),
    Origin.OTHER_INSTRUCTOR: N_("This learner has also joined another instructor's class."),
}


def obstacle(member: Membership) -> str:
    """Why the instructor may not hand out this member's work, or nothing."""
    return _INSTRUCTOR if is_instructor(member.learner.user) else _OUTSIDE.get(member.origin, "")


def issue(request: HttpRequest, member: Membership) -> None:
    # With the membership's id, a link does not come back to life when a removed learner joins again.
    owner, note = member.classroom.owner, str(member.id)
    links.issue(PURPOSE, LIFETIME, issuer=owner, learner=member.learner, note=note, shown_in=request)


def waiting_for(member: Membership) -> Link | None:
    link = links.waiting(PURPOSE).filter(learner=member.learner).first()
    return link if link and member_for(link) else None


def member_for(link: Link) -> Membership | None:
    """The member that the link is for, if recovery is still allowed now."""
    members = Membership.objects.select_related("learner__user", "classroom__owner")
    member = members.filter(id=int(link.note), learner=link.learner).first()
    return member if member and is_instructor(member.classroom.owner) and not obstacle(member) else None


@transaction.atomic
def redeem(link: Link, learner: Learner) -> Learner | None:
    """Shuts out every session that held this work, so that no second browser can follow the learner elsewhere.

    A `learner.user` comes with its new password set, which is what ends an account's sessions.
    """
    is_unchanged = Learner.objects.select_for_update().filter(id=learner.id, user=learner.user).exists()
    if not (is_unchanged and links.use(link) and member_for(link)):
        return None
    if learner.user:
        learner.user.save(update_fields=["password"])
        return learner
    # Any other session holds nothing but the learner's id, so the work moves to a new one.
    successor = Learner.objects.create(id=uuid4())
    learner.attempt_set.update(learner=successor)
    learner.memberships.update(learner=successor)
    Learner.objects.filter(id=learner.id).delete()
    return successor
