"""Hashing passwords without holding up the learners' commands."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import Argon2PasswordHasher
from django.db import connection

_one_at_a_time = threading.Lock()


class QueuedArgon2(Argon2PasswordHasher):
    """Django's default takes 100 MiB and every core for each hash, and a whole class signs in at once."""

    memory_cost = 19 * 1024
    parallelism = 1

    def encode(self, password: str, salt: str) -> str:
        with _turn():
            return super().encode(password, salt)

    def verify(self, password: str, encoded: str) -> bool:
        with _turn():
            return super().verify(password, encoded)


@contextmanager
def _turn() -> Iterator[None]:
    if not connection.in_atomic_block:
        connection.close()  # Or a long queue would use up PostgreSQL's connections.
    with _one_at_a_time:
        yield
