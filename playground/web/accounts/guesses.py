"""Checking a password, with limits on wrong ones."""

from django.contrib.auth import authenticate
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest

from playground.web.accounts import devices, names
from playground.web.accounts.throttle import Throttle, address_of

BY_NAME_AND_ADDRESS = Throttle("password by name and address", 8)
BY_NAME = Throttle("password by name", 40)
BY_ADDRESS = Throttle("password by address", 300)
BY_BROWSER = Throttle("password by browser", 8)


def user_with(request: HttpRequest, name: str, password: str) -> User | None:
    """Raises `Throttled` without looking at the password."""
    known = names.find_user(name)
    counts = _counts(request, name, known)
    # A try that one limit refuses counts against none, so that one address cannot use up a name's tries.
    with transaction.atomic():
        for throttle, key in counts:
            throttle.take(key)
    user = authenticate(request, username=known.username if known else name, password=password)
    if not isinstance(user, User):
        return None
    for throttle, key in counts:
        throttle.give_back(key)
    return user


def _counts(request: HttpRequest, name: str, user: User | None) -> list[tuple[Throttle, str]]:
    # The owner's own browser is counted apart, so that nobody else's guesses can lock them out.
    if user and (proof := devices.proof_for(request, user)):
        return [(BY_BROWSER, proof)]
    name, address = names.folded(name), address_of(request)
    return [(BY_ADDRESS, address), (BY_NAME, name), (BY_NAME_AND_ADDRESS, f"{address} {name}")]
