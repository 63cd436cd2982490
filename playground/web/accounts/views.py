"""Signing up, in and out, and looking after an account."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from playground.web.accounts import arrival, devices, left_work, sessions, work
from playground.web.accounts.forms import ConfirmForm, NewPasswordForm, SignInForm, SignUpForm, posted
from playground.web.accounts.hashing import in_turn
from playground.web.accounts.roles import user_of
from playground.web.learn.identity import learner_id, learner_of
from playground.web.learn.models import Learner
from playground.web.learn.service.subscriptions import reconnect


@in_turn
@never_cache
def sign_up(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return arrival.onward(request)
    form, browser = SignUpForm(posted(request)), arrival.BrowserForm(request)
    if learner := arrival.register(request, form, browser):
        messages.success(request, gettext("Your account is ready. Sign in on any device to go on there."))
        return arrival.arrive(request, learner, browser)
    return form_page(request, "accounts/sign_up.html", form, browser=browser)


@in_turn
@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return arrival.onward(request)
    form, browser = SignInForm(request), arrival.BrowserForm(request)
    if form.is_valid():
        return arrival.arrive(request, learner_of(form.user), browser)
    return form_page(request, "accounts/sign_in.html", form, browser=browser)


@never_cache
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "accounts/sign_out.html")
    sessions.leave(request)
    messages.success(request, gettext("You are signed out."))
    return redirect("course")


@require_safe
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    learner = _stored_learner(request)
    aside = work.set_aside_for(learner.user) if learner and learner.user else []
    context = {
        "found": work.listed(learner) if learner else [],
        "aside": [(attempt, work.title_of(attempt)) for attempt in aside],
        "left": [(link, work.listed(link.learner)) for link in left_work.waiting(request).values() if link.learner],
    }
    return render(request, "accounts/account.html", context)


@in_turn
@never_cache
@login_required
def change_password(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    confirmation, form = ConfirmForm(request), NewPasswordForm(user, posted(request))
    if confirmation.is_valid() and form.is_valid():
        form.save()
        update_session_auth_hash(request, user)
        reconnect(learner_id(request))
        messages.success(request, gettext("Your password is changed, and your other browsers are signed out."))
        return devices.remember(request, redirect("account"))
    return form_page(request, "accounts/change_password.html", confirmation, new=form)


@require_POST
@login_required
def bring_back(request: HttpRequest, attempt_id: UUID) -> HttpResponse:
    user = user_of(request)
    attempt = get_object_or_404(work.set_aside_for(user), pk=attempt_id)
    work.bring_back(attempt, learner_of(user))
    reconnect(learner_id(request))
    messages.success(request, gettext("That attempt is in use now, and the other one is set aside."))
    return redirect("account")


@require_POST
def take_left_work(request: HttpRequest, link_id: int) -> HttpResponse:
    """Adds the work to the signed-in account.

    An anonymous visitor switches to it, and leaves their own work on the browser.
    """
    if (learner := left_work.take(request, link_id)) is None:
        return redirect("account")
    if request.user.is_authenticated:
        arrival.add_work(request, learner, learner_of(user_of(request)))
        reconnect(learner_id(request))
        return redirect("account")
    visitor = left_work.anonymous_worker(request)
    sessions.enter(request, learner)
    return left_work.keep(request, redirect("course"), visitor)


@in_turn
@never_cache
def delete(request: HttpRequest) -> HttpResponse:
    learner = _stored_learner(request)
    form = ConfirmForm(request) if request.user.is_authenticated else Form(posted(request))
    if form.is_valid():
        with transaction.atomic():  # Open workspaces connect afresh when it ends, and by then the session is gone.
            if learner:
                work.erase(learner)
            logout(request)
        messages.success(request, gettext("Your data is deleted."))
        return redirect("course")
    return form_page(request, "accounts/delete.html", form, found=work.listed(learner) if learner else [])


def form_page(request: HttpRequest, template: str, form: Form, **context: Any) -> HttpResponse:
    is_throttled = any(form.has_error(field, "throttled") for field in form.errors)
    return render(request, template, {"form": form, **context}, status=429 if is_throttled else 200)


def _stored_learner(request: HttpRequest) -> Learner | None:
    return Learner.objects.select_related("user").filter(pk=learner_id(request)).first()
