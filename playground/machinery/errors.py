"""The `Status` errors with which the API's verbs fail."""

from collections.abc import Iterable
from typing import ClassVar, Self

from playground.machinery.discovery import Resource
from playground.machinery.field import FieldError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json


class StatusError(Exception):
    reason: ClassVar[str] = ""
    code: ClassVar[int] = 500
    is_configured = False
    """It comes from an admission policy or a webhook."""

    def __init__(self, message: str, details: Json | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.details = details or {}


class NotFound(StatusError):
    reason, code = "NotFound", 404

    @classmethod
    def of(cls, resource: Resource, name: str) -> Self:
        return cls(f"{resource.qualified_plural} {quote(name)} not found", _details(resource, name))


class AlreadyExists(StatusError):
    reason, code = "AlreadyExists", 409

    @classmethod
    def of(cls, resource: Resource, name: str, *, terminating: bool = False) -> Self:
        prefix = "object is being deleted: " if terminating else ""
        return cls(f"{prefix}{resource.qualified_plural} {quote(name)} already exists", _details(resource, name))


class Conflict(StatusError):
    reason, code = "Conflict", 409

    @classmethod
    def of(cls, resource: Resource, name: str, why: str) -> Self:
        message = f"Operation cannot be fulfilled on {resource.qualified_plural} {quote(name)}: {why}"
        return cls(message, _details(resource, name))


class Invalid(StatusError):
    reason, code = "Invalid", 422

    @classmethod
    def of(cls, kind: str, group: str, name: str, errors: Iterable[FieldError]) -> Self:
        errors = list(errors)
        subject = f"{kind}.{group}" if group else kind
        causes = [{"field": error.field, "message": error.message, "reason": error.reason} for error in errors]
        details = {"name": name, "group": group, "kind": kind, "causes": causes}
        return cls(f"{subject} {quote(name)} is invalid: {aggregate(map(str, errors))}", details)


class Forbidden(StatusError):
    reason, code = "Forbidden", 403

    @classmethod
    def of(cls, resource: Resource, name: str, why: str) -> Self:
        subject = f"{resource.qualified_plural} {quote(name)}" if name else resource.qualified_plural
        return cls(f"{subject} is forbidden: {why}", _details(resource, name))


class BadRequest(StatusError):
    reason, code = "BadRequest", 400


class Unauthorized(StatusError):
    reason, code = "Unauthorized", 401


class MethodNotAllowed(StatusError):
    reason, code = "MethodNotAllowed", 405


class NotAcceptable(StatusError):
    reason, code = "NotAcceptable", 406


class Expired(StatusError):
    reason, code = "Expired", 410


class RequestEntityTooLarge(StatusError):
    reason, code = "RequestEntityTooLarge", 413


class UnsupportedMediaType(StatusError):
    reason, code = "UnsupportedMediaType", 415


class TooManyRequests(StatusError):
    reason, code = "TooManyRequests", 429


class InternalError(StatusError):
    reason, code = "InternalError", 500


class NotSimulated(StatusError):
    reason, code = "NotSimulated", 501


class ServiceUnavailable(StatusError):
    reason, code = "ServiceUnavailable", 503


def aggregate(messages: Iterable[str]) -> str:
    """Several errors as one, without repeats."""
    distinct = list(dict.fromkeys(messages))
    return distinct[0] if len(distinct) == 1 else f"[{', '.join(distinct)}]"


def _details(resource: Resource, name: str) -> Json:
    return {"name": name, "group": resource.group, "kind": resource.plural}
