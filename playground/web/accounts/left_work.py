"""Anonymous work that stays on a shared browser when somebody else takes it over.

The browser keeps a one-time token for each such learner, in a cookie that outlasts signing in and out.
"""

from datetime import timedelta

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext

from playground.web.accounts import links, work
from playground.web.accounts.models import Link
from playground.web.learn.identity import learner_id
from playground.web.learn.models import Learner

COOKIE = "playground_left_work"
PURPOSE = "left-work"
MOST_LEARNERS = 50


def anonymous_worker(request: HttpRequest) -> Learner | None:
    """The browser's learner, if they have no account and anything to lose."""
    learner = Learner.objects.filter(pk=learner_id(request), user=None).first()
    return learner if learner and work.listed(learner) else None


def keep(request: HttpRequest, response: HttpResponse, learner: Learner | None) -> HttpResponse:
    if learner:
        token = links.issue(PURPOSE, timedelta(seconds=settings.SESSION_COOKIE_AGE), learner=learner)
        response.set_cookie(
            COOKIE,
            ".".join([token, *waiting(request)][:MOST_LEARNERS]),
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
        notice = gettext("The earlier work stays on this browser, for whoever did it.")
        link = format_html('<a href="{}#left-work">{}</a>', reverse("account"), gettext("See that work"))
        messages.info(request, format_html("{} {}", notice, link))
    return response


def waiting(request: HttpRequest) -> dict[str, Link]:
    """By token, the newest first."""
    tokens = [token for token in request.COOKIES.get(COOKIE, "").split(".")[:MOST_LEARNERS] if token.isalnum()]
    found = {token: links.find(PURPOSE, token) for token in tokens}
    return {token: link for token, link in found.items() if link and link.learner and not link.learner.user_id}


def take(request: HttpRequest, link_id: int) -> Learner | None:
    link = next((link for link in waiting(request).values() if link.pk == link_id), None)
    return link.learner if link and links.use(link) else None
