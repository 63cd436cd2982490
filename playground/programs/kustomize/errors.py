"""How a build fails. Each layer puts what it was doing before the message of the one below."""

from collections.abc import Iterator
from contextlib import contextmanager


class KustomizeError(Exception):
    pass


class Refused(Exception):
    """The playground will not do this. No layer adds to the message."""


class Unwritable(Refused):
    """Kustomize notices this only as it prints the objects, outside all layers."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"map[string]interface {{}}(nil): {problem}")


@contextmanager
def doing(what: str) -> Iterator[None]:
    try:
        yield
    except KustomizeError as error:
        raise type(error)(f"{what}: {error}") from None
