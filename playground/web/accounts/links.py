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

from playground.web.accounts.models import Link
from playground.web.learn.models import Learner


def issue(
    purpose: str, lifetime: timedelta, *, issuer: User | None = None, learner: Learner | None = None, note: str = ""
) -> str:
    """The token for a new link, which replaces the learner's earlier one of that purpose."""
    now, token = timezone.now(), secrets.token_hex(20)
    Link.objects.filter(expires_at__lte=now).delete()
    if learner:
        Link.objects.filter(purpose=purpose, learner=learner).delete()
    Link.objects.create(
        digest=_digest(token), purpose=purpose, issuer=issuer, learner=learner, note=note, expires_at=now + lifetime
    )
    return token


def waiting(purpose: str) -> QuerySet[Link]:
    return Link.objects.filter(purpose=purpose, expires_at__gt=timezone.now())


def find(purpose: str, token: str) -> Link | None:
    return waiting(purpose).filter(digest=_digest(token)).first()


def use(link: Link) -> bool:
    """True for just one of the requests that found the link."""
    deleted, _ = Link.objects.filter(pk=link.pk).delete()
    return deleted > 0


def for_any_language(request: HttpRequest, name: str, secret: str) -> str:
    """Without a language in it, a link leads each reader to their own."""
    path = reverse(name, args=[secret]).removeprefix(f"/{request.LANGUAGE_CODE}")
    return request.build_absolute_uri(settings.PUBLIC_URL + path)


def gone(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/link_gone.html", status=404)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
