"""Objects as they look after kubectl has held them in Go types rather than in maps."""

from playground.machinery.decoding import DecodingError, normalize
from playground.machinery.discovery import Discovery
from playground.machinery.objects import Json
from playground.machinery.openapi.field_order import in_declared_order
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.resource_types import schema_for


def as_typed(discovery: Discovery, obj: Json) -> Json:
    """A copy without unknown and empty fields, with those that Go always writes, and in Go's order."""
    schema = schema_for(discovery, obj)
    try:
        typed: Json = in_declared_order(normalize(schema, obj), schema)
    except DecodingError as error:
        raise KubectlError(error.message) from None
    return typed
