"""Whose work a page or a socket shows: the account's if somebody is signed in, and otherwise the session's."""

from datetime import date
from hashlib import sha256
from typing import Any
from uuid import UUID, uuid4

from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest

from playground.web.learn.models import Learner
from playground.web.learn.stored import sql
from playground.web.learn.stored.database import in_database

SESSION_KEY = "learner_id"
RENEWED_KEY = "renewed_on"


def learner_id(request: HttpRequest) -> UUID:
    """A newcomer gets an id. Its `Learner` is stored with their first sandbox, so that a crawler adds no rows."""
    found = known_learner_id(request) or uuid4()
    # A write renews the cookie, so a returning learner never expires.
    held = {RENEWED_KEY: date.today().isoformat()} | (
        {} if request.user.is_authenticated else {SESSION_KEY: str(found)}
    )
    for key, value in held.items():
        if request.session.get(key) != value:
            request.session[key] = value
    return found


def owner_key(learner_id: UUID) -> str:
    """A page carries it, to notice when the session has changed to another learner. It grants no access."""
    return sha256(learner_id.bytes).hexdigest()[:16]


def learner_of(user: User) -> Learner:
    return Learner.objects.get_or_create(user=user, defaults={"id": uuid4()})[0]


def known_learner_id(request: HttpRequest) -> UUID | None:
    if isinstance(request.user, User):
        return learner_of(request.user).id
    held = request.session.get(SESSION_KEY)
    # Once the work belongs to an account, the anonymous cookie no longer opens it.
    claimed = "SELECT 1 FROM learn_learner WHERE id = %s AND user_id IS NOT NULL"
    return UUID(held) if held and not sql.execute(claimed, UUID(held)) else None


async def socket_user(scope: dict[str, Any]) -> User | None:
    user = (await in_database(_as_request, scope)).user
    return user if isinstance(user, User) else None


async def socket_learner_id(scope: dict[str, Any]) -> UUID | None:
    return await in_database(lambda: known_learner_id(_as_request(scope)))


def _as_request(scope: dict[str, Any]) -> HttpRequest:
    """With the session read afresh, as it may have ended since the socket opened."""
    request, session = HttpRequest(), scope["session"]
    request.session = session.__class__(session.session_key)
    request.user = auth.get_user(request)
    return request
