"""Hashing passwords without holding up the learners' commands."""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.http import HttpRequest, HttpResponse

_turn = threading.Lock()


class LightArgon2(Argon2PasswordHasher):
    """Django's default takes 100 MiB and every core for each hash."""

    memory_cost = 19 * 1024
    parallelism = 1


def in_turn(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Handles one form with a password at a time, as a whole class may sign in at once.

    Waiting requests hold no database connection, and compete neither for a core nor for SQLite's one writer.
    """

    @wraps(view)
    def queued(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, **arguments)
        with _turn:
            return view(request, **arguments)

    return queued
