"""A cookie by which a browser proves that it has signed in to an account before. It opens nothing by itself."""

from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, get_random_string, salted_hmac

from playground.web.accounts.roles import user_of

COOKIE = "playground_browser"
MAX_ACCOUNTS = 20


def remember(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if request.user.is_authenticated:
        user, salt = user_of(request), get_random_string(12)
        own = proof_for(request, user) or f"{salt}-{_signature(salt, user)}"
        others = [proof for proof in _proofs(request) if proof != own]
        response.set_cookie(
            COOKIE,
            ".".join([own, *others][:MAX_ACCOUNTS]),
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


def proof_for(request: HttpRequest, user: User) -> str | None:
    for proof in _proofs(request):
        salt, _, signature = proof.partition("-")
        if constant_time_compare(signature, _signature(salt, user)):
            return proof
    return None


def _proofs(request: HttpRequest) -> list[str]:
    proofs = request.COOKIES.get(COOKIE, "").split(".")[:MAX_ACCOUNTS]
    return [proof for proof in proofs if proof.isascii() and proof.replace("-", "").isalnum()]


def _signature(salt: str, user: User) -> str:
    # The password's hash is part of the signature, so a new password invalidates the cookies of all other browsers.
    return salted_hmac(COOKIE, salt + user.password, algorithm="sha256").hexdigest()[:32]
