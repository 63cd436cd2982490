"""What validation says about one field."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from playground.machinery.go.golang import marshal, quote


class FieldError(NamedTuple):
    field: str
    reason: str
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}"


Errors = Iterator[FieldError]


def required(path: str, detail: str = "") -> FieldError:
    return _error(path, "FieldValueRequired", "Required value", detail)


def forbidden(path: str, detail: str) -> FieldError:
    return _error(path, "FieldValueForbidden", "Forbidden", detail)


def invalid(path: str, value: Any, detail: str) -> FieldError:
    return _error(path, "FieldValueInvalid", f"Invalid value: {_show(value)}", detail)


def duplicate(path: str, value: Any, detail: str = "") -> FieldError:
    return _error(path, "FieldValueDuplicate", f"Duplicate value: {_show(value)}", detail)


def not_found(path: str, value: Any, detail: str = "") -> FieldError:
    return _error(path, "FieldValueNotFound", f"Not found: {_show(value)}", detail)


def too_long(path: str, limit: int) -> FieldError:
    return _error(path, "FieldValueTooLong", "Too long", f"may not be more than {limit} bytes")


def too_many(path: str, count: int, limit: int) -> FieldError:
    detail = f"must have at most {limit} item{'' if limit == 1 else 's'}"
    return _error(path, "FieldValueTooMany", f"Too many: {count}", detail)


def wrong_type(path: str, value: Any, detail: str) -> FieldError:
    return invalid(path, value, detail)._replace(reason="FieldValueTypeInvalid")


def unsupported(path: str, value: Any, options: Iterable[str]) -> FieldError:
    detail = "supported values: " + ", ".join(map(quote, options))
    return _error(path, "FieldValueNotSupported", f"Unsupported value: {_show(value)}", detail)


def each_invalid(path: str, value: Any, details: Iterable[str]) -> Errors:
    return (invalid(path, value, detail) for detail in details)


def one_of(path: str, value: str | None, options: Collection[str]) -> Errors:
    """An enumeration that may be absent."""
    if value is not None and value not in options:
        yield unsupported(path, value, options)


def non_negative(path: str, value: int | None) -> Errors:
    if value is not None and value < 0:
        yield invalid(path, value, "must be greater than or equal to 0")


def immutable(path: str, new: Any, old: Any) -> Errors:
    if new != old:
        yield invalid(path, new, "field is immutable")


def items(parent: dict[str, Any], key: str, path: str) -> Iterator[tuple[Any, str]]:
    """Each item of a list that may be absent, with its path."""
    return ((item, f"{path}.{key}[{index}]") for index, item in enumerate(parent.get(key) or ()))


def _show(value: Any) -> str:
    return quote(value) if isinstance(value, str) else marshal(value, sort_keys=False)


def _error(path: str, reason: str, summary: str, detail: str) -> FieldError:
    return FieldError(path, reason, f"{summary}: {detail}" if detail else summary)
