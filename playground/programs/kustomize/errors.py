"""How a build fails. Each layer puts what it was doing before the message of the one below."""

from collections.abc import Iterator
from contextlib import contextmanager


class KustomizeError(Exception):
    pass


class Refused(Exception):
    """The playground will not do this. No layer adds to the message."""


@contextmanager
def doing(what: str) -> Iterator[None]:
    try:
        yield
    except KustomizeError as error:
        raise type(error)(f"{what}: {error}") from None
