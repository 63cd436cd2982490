"""The ways in which a command fails, and how kubectl prints each."""

from collections.abc import Iterable, Iterator

from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote


class KubectlError(Exception):
    """Printed after `error: `, unless it is one of several."""


class Fatal(KubectlError):
    """Printed as it stands. With no text, it only sets the exit status."""

    def __init__(self, text: str = "", status: int = 1) -> None:
        super().__init__(text)
        self.status = status


class Unsimulated(KubectlError):
    def __init__(self, what: str) -> None:
        super().__init__(f"{what} is not simulated here")


class Aggregate(KubectlError):
    """Several failures, printed one to a line. Within another message they read `[first, second]`."""

    def __init__(self, errors: Iterable[Exception]) -> None:
        self.errors = list(_flatten(errors))
        texts = list(dict.fromkeys(str(error) for error in self.errors))
        super().__init__(texts[0] if len(texts) == 1 else f"[{', '.join(texts)}]")


FAILURES = (KubectlError, StatusError)
"""What a command may raise to fail; for `except FAILURES as error`."""


def _flatten(errors: Iterable[Exception]) -> Iterator[Exception]:
    for error in errors:
        yield from error.errors if isinstance(error, Aggregate) else [error]


def raise_all(errors: list[Exception]) -> None:
    if errors:
        raise Aggregate(errors)


def file_error(doing: str, path: str, error: OSError) -> KubectlError:
    """For example `open pod.yaml: no such file or directory`."""
    return KubectlError(f"{doing} {path}: {(error.strerror or str(error)).lower()}")


def prefixed(prefix: str, error: Exception) -> Exception:
    """The same failure with a longer message. One from the server stays one."""
    if not isinstance(error, StatusError):
        return KubectlError(f"{prefix}{error}")
    return type(error)(prefix + error.message, error.details)


def with_source(doing: str, source: str, error: Exception) -> Exception:
    """`error when creating "pod.yaml": ...`, if the object came from a file."""
    return prefixed(f"error when {doing} {quote(source)}: ", error) if source else error


def message_for(error: Exception) -> str:
    """How one failure among several is printed."""
    if not isinstance(error, StatusError):
        return str(error)
    reason = f" ({error.reason})" if error.reason else ""
    return f"Error from server{reason}: {error.message}"


def render(error: Exception) -> str:
    """What kubectl writes to standard error when a command ends in this failure."""
    if isinstance(error, Aggregate) and len(error.errors) == 1:
        error = error.errors[0]
    if isinstance(error, Aggregate):
        text = "\n".join(message_for(each) for each in error.errors)
    elif isinstance(error, StatusError):
        text = _invalid(error) if error.reason == "Invalid" else message_for(error)
    elif isinstance(error, Fatal):
        text = str(error)
    else:
        text = "error: " + str(error).removeprefix("error: ")
    return text if not text or text.endswith("\n") else text + "\n"


def _invalid(error: StatusError) -> str:
    details = error.details
    kind, name = details.get("kind", ""), details.get("name", "")
    causes = list(dict.fromkeys(f"{c.get('field', '')}: {c['message']}" for c in details.get("causes", ())))
    if kind or name:
        head = f"The {kind} {quote(name)} is invalid"
    else:
        head = "The request is invalid" + (f": {error.message}" if error.message and not causes else "")
    if len(causes) > 1:
        return f"{head}: \n" + "".join(f"* {cause}\n" for cause in causes)
    return ": ".join([head, *causes])
