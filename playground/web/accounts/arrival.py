"""What signing up, signing in and a link to set a password share: this browser's work, and where to go next."""

from django import forms
from django.contrib import messages
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.encoding import iri_to_uri
from django.utils.html import format_html
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, gettext_lazy

from playground.web.accounts import devices, left_work, names, sessions, work
from playground.web.accounts.forms import SignUpForm, posted
from playground.web.accounts.roles import is_instructor
from playground.web.accounts.throttle import Throttle, address_of
from playground.web.learn.identity import learner_of
from playground.web.learn.models import Learner

SIGN_UPS = Throttle("sign-up by address", 300)


class BrowserForm(forms.Form):
    """Asks whose the browser's work is, since on a classroom's computer it may be somebody else's."""

    work = forms.ChoiceField(
        label=gettext_lazy("Is it yours?"),
        choices=[
            ("add", gettext_lazy("Yes, add it to my account")),
            ("leave", gettext_lazy("No, keep it on this browser for whoever did it")),
        ],
        required=False,
        initial="leave",
        widget=forms.RadioSelect,
    )
    shared = forms.BooleanField(label=gettext_lazy("Sign me out when the browser closes"), required=False)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.visitor = left_work.anonymous_worker(request)
        self.found = work.listed(self.visitor) if self.visitor else []

    def brought(self) -> Learner | None:
        return self.visitor if self["work"].data == "add" else None


def register(request: HttpRequest, form: SignUpForm, browser: BrowserForm) -> Learner | None:
    """The new account's learner, or nothing if the form has errors to show."""
    if not form.is_valid():
        return None
    try:
        SIGN_UPS.take(address_of(request))
        password_hash = make_password(form.cleaned_data["password1"])
        with transaction.atomic():
            user = names.create_user(form.cleaned_data["username"], password_hash)
            if visitor := browser.brought():
                Learner.objects.filter(pk=visitor.pk, user=None).update(user=user)
            return learner_of(user)
    except ValidationError as error:
        form.add_error(None, error)
        return None


def arrive(request: HttpRequest, learner: Learner, browser: BrowserForm) -> HttpResponse:
    visitor = browser.brought()
    if visitor and visitor != learner:
        add_work(request, visitor, learner)
    sessions.enter(request, learner)
    if browser["shared"].data:
        request.session.set_expiry(0)
    return left_work.keep(request, devices.remember(request, onward(request)), None if visitor else browser.visitor)


def add_work(request: HttpRequest, visitor: Learner, owner: Learner) -> None:
    aside = work.merge(visitor, owner)
    messages.success(request, gettext("The work on this browser is now part of your account."))
    if aside:
        text = gettext("You had two attempts at: %(titles)s. The one that is further on is in use.")
        notice = text % {"titles": ", ".join(map(work.title_of, aside))}
        link = gettext("See what was set aside")
        messages.warning(request, format_html('{} <a href="{}">{}</a>', notice, reverse("account"), link))


def _next_address(request: HttpRequest) -> str:
    """Where the visitor was heading, if that is a page of ours."""
    address = iri_to_uri(request.GET.get("next", ""))
    return address if address.startswith("/") and url_has_allowed_host_and_scheme(address, None) else ""


def onward(request: HttpRequest) -> HttpResponse:
    home = reverse("teach" if is_instructor(request.user) else "course")
    return HttpResponseRedirect(_next_address(request) or home)
