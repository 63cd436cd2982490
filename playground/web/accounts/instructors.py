"""Becoming an instructor: through the link that a command prints, or an invitation."""

from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from playground.web.accounts import arrival, links
from playground.web.accounts.forms import InvitationForm, NewPasswordForm, SignUpForm, posted
from playground.web.accounts.hashing import in_turn
from playground.web.accounts.models import Link
from playground.web.accounts.roles import instructor_required, is_instructor, make_instructor, user_of
from playground.web.accounts.views import form_page

INVITATION = "invitation"
INVITATION_LIFETIME = timedelta(days=7)
MAX_INVITATIONS = 50
PASSWORD = "password"


@in_turn
@never_cache
def set_password(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(PASSWORD, token)
    if not (link and link.learner and link.learner.user):
        return links.gone(request)
    user = link.learner.user
    form, browser = NewPasswordForm(user, posted(request)), arrival.BrowserForm(request)
    if not form.is_valid():
        return form_page(request, "accounts/set_password.html", form, browser=browser, name=user.username)
    if not links.use(link):
        return links.gone(request)
    form.save()
    # Somebody else may have had the account until now.
    links.waiting(INVITATION).filter(issuer=user).delete()
    return arrival.arrive(request, link.learner, browser)


@never_cache
@instructor_required
def invitations(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), InvitationForm(posted(request))
    waiting = links.waiting(INVITATION).filter(issuer=user).order_by("-expires_at")
    if form.is_valid() and waiting.count() >= MAX_INVITATIONS:
        text = gettext("You can have up to %(limit)s open invitations. Withdraw one first.")
        form.add_error(None, text % {"limit": MAX_INVITATIONS})
    if form.is_valid():
        links.issue(INVITATION, INVITATION_LIFETIME, issuer=user, note=form.cleaned_data["note"], shown_in=request)
        return redirect("invitations")
    shown = [(link, links.address(request, "invitation", link)) for link in waiting]
    return render(request, "accounts/invitations.html", {"form": form, "waiting": shown})


@require_POST
@instructor_required
def withdraw_invitation(request: HttpRequest, link_id: int) -> HttpResponse:
    get_object_or_404(links.waiting(INVITATION), issuer=user_of(request), pk=link_id).delete()
    messages.success(request, gettext("The invitation is withdrawn."))
    return redirect("invitations")


@in_turn
@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    link = links.find(INVITATION, token)
    if link is None:
        return links.gone(request)
    if request.user.is_authenticated:
        if request.method != "POST" or is_instructor(request.user):
            return render(request, "accounts/accept_invitation.html", {"issuer": link.issuer})
        return redirect("teach") if _accept(request, link, user_of(request)) else links.gone(request)
    form, browser = SignUpForm(posted(request)), arrival.BrowserForm(request)
    learner = arrival.register(request, form, browser)
    if not (learner and learner.user):
        return form_page(request, "accounts/invited_sign_up.html", form, browser=browser, issuer=link.issuer)
    if not _accept(request, link, learner.user):
        messages.warning(request, gettext("The invitation was used a moment ago, so this is a learner’s account."))
    return arrival.arrive(request, learner, browser)


@transaction.atomic
def _accept(request: HttpRequest, link: Link, user: User) -> bool:
    if not links.use(link):
        return False
    make_instructor(user)
    messages.success(request, gettext("You are an instructor now."))
    return True
