"""How helm fails. Each layer puts what it was doing before the message of the one below."""

from collections.abc import Iterator
from contextlib import contextmanager

from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote


class HelmError(Exception):
    """Printed after `Error: `."""


class Refused(Exception):
    """The playground will not do this. No layer adds to the message, and no template can catch it."""


def past_limit(what: str) -> Refused:
    return Refused(f"exceeded the playground's limit of {what}")


@contextmanager
def doing(what: str) -> Iterator[None]:
    try:
        yield
    except (HelmError, StatusError) as error:
        raise HelmError(f"{what}: {error}") from None


@contextmanager
def on_file(verb: str, path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise HelmError(f"{verb} {path}: {str(error.strerror).lower()}") from None


def log_line(level: str, message: str, /, **fields: str) -> str:
    """As Go's structured logger writes it."""

    def shown(text: str) -> str:
        return text if text and text.isprintable() and not set(text) & set(' ="') else quote(text)

    pairs = {"level": level, "msg": message} | fields
    return " ".join(f"{key}={shown(text)}" for key, text in pairs.items()) + "\n"
