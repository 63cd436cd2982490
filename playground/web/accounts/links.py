"""One-time links. A view finds one on GET and uses it only on POST, as chat apps open links to preview them."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from playground.web.accounts.models import Link
from playground.web.learn.models import Learner

TOKEN_LENGTH = 40


def issue(
    purpose: str,
    lifetime: timedelta,
    *,
    issuer: User | None = None,
    learner: Learner | None = None,
    note: str = "",
    shown_in: HttpRequest | None = None,
) -> str:
    """Makes a link and returns its token.

    It replaces the learner's earlier link of that purpose. Only the session of `shown_in` can get the link again, from
    `address`.
    """
    now = timezone.now()
    link = Link(purpose=purpose, issuer=issuer, learner=learner, note=note, expires_at=now + lifetime)
    token = _derived_token(shown_in, link) if shown_in else secrets.token_hex(TOKEN_LENGTH // 2)
    link.digest = _digest(token)
    Link.objects.filter(expires_at__lte=now).delete()
    if learner:
        Link.objects.filter(purpose=purpose, learner=learner).delete()
    link.save()
    return token


def address(request: HttpRequest, name: str, link: Link) -> str:
    """The link's address. Empty unless this session made the link."""
    token = _derived_token(request, link)
    return for_any_language(request, name, token) if _digest(token) == link.digest else ""


def waiting(purpose: str) -> QuerySet[Link]:
    return Link.objects.filter(purpose=purpose, expires_at__gt=timezone.now())


def find(purpose: str, token: str) -> Link | None:
    return waiting(purpose).filter(digest=_digest(token)).first()


def use(link: Link) -> bool:
    """Uses the link up. If several requests found it, only one gets True."""
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    return deleted > 0


def for_any_language(request: HttpRequest, name: str, secret: str) -> str:
    """The address without its language, so that each reader gets their own."""
    path = reverse(name, args=[secret]).removeprefix(f"/{request.LANGUAGE_CODE}")
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def gone(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/link_gone.html", status=404)


def _derived_token(request: HttpRequest, link: Link) -> str:
    """Derives the token from the session's key, which only the browser has.

    A page can then show the link again, although its token is stored nowhere.
    """
    assert request.session.session_key
    particulars = ascii([link.learner_id, link.note, link.expires_at.timestamp()])
    signature = salted_hmac(link.purpose, particulars, request.session.session_key, algorithm="sha256")
    return signature.hexdigest()[:TOKEN_LENGTH]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
