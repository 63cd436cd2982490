"""What is particular to a kind: its defaults, validation and table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

from playground.cluster.apiserver.store import Store
from playground.machinery.decoding import decode
from playground.machinery.dice import Dice
from playground.machinery.discovery import Resource
from playground.machinery.errors import BadRequest
from playground.machinery.field import FieldError, non_negative
from playground.machinery.go.durations import age
from playground.machinery.go.golang import format_value, quote
from playground.machinery.metadata import unqualified_finalizers
from playground.machinery.names import dns_subdomain_errors
from playground.machinery.objects import Json, dig
from playground.machinery.openapi.schema import Type
from playground.machinery.responses import Column

NONE = "<none>"
UNSET = "<unset>"


def columns(*names: str, wide: Iterable[str] = ()) -> tuple[Column, ...]:
    return *map(Column, names), *(Column(name, wide=True) for name in wide)


def age_of(obj: Json, now_ms: int) -> str:
    return age(obj["metadata"].get("creationTimestamp"), now_ms)


class Strategy(ABC):
    """A built-in one is named as its kind is. The objects that it is given are normalized, and its own to change."""

    columns: ClassVar[tuple[Column, ...]]
    subresources: ClassVar[tuple[str, ...]] = ()
    selectable_fields: ClassVar[Mapping[str, str]] = {}
    """The paths that a field selector may name besides name and namespace, and what each reads as when absent."""
    metadata_written_with_status: ClassVar[tuple[str, ...]] = ("labels", "annotations")
    guards_status: ClassVar[bool] = True
    """Whether only a write to the status subresource changes the status."""
    scale_paths: ClassVar[tuple[str, str, str]] = (".spec.replicas", ".status.replicas", ".spec.selector")
    """Where the scale subresource finds the wanted number, the present one and the selector."""
    keeps_status_on_create: ClassVar[bool] = False
    has_generation: ClassVar[bool] = False
    request_warnings: ClassVar[tuple[str, ...]] = ()
    """What the server warns of on every request for this kind."""

    def __init__(self, resource: Resource) -> None:
        self.resource = resource

    @abstractmethod
    def row(self, obj: Json, now_ms: int) -> list[str]:
        """A cell for each column, wide ones included."""

    def row_order(self, obj: Json) -> int:
        """A table is sorted by this, and then by key."""
        return 0

    def decode(self, schema: Type, body: Any) -> tuple[Json, list[str]]:
        """A normalized copy, and a complaint about each unknown field. Raises DecodingError."""
        return decode(schema, body)

    def decode_status(self, schema: Type, status: Json) -> Json:
        decoded: Json = decode(schema.fields["status"].type, status)[0]
        return decoded

    def to_served(self, stored: Json) -> Json:
        """The object as this version shows it. Neither this nor `to_stored` may change what it is given."""
        return stored

    def to_stored(self, obj: Json) -> Json:
        return obj

    def name_errors(self, name: str) -> list[str]:
        return dns_subdomain_errors(name)

    def set_defaults(self, obj: Json) -> None:
        return

    def assign(self, store: Store, dice: Dice, obj: Json, old: Json | None, *, dry_run: bool) -> None:
        """Fill in, before validation, what depends on the cluster's other objects."""
        return

    def prepare_for_create(self, obj: Json) -> None:
        if self.has_generation:
            obj["metadata"]["generation"] = 1

    def prepare_for_update(self, obj: Json, old: Json) -> None:
        if self.has_generation and self.starts_generation(obj, old):
            obj["metadata"]["generation"] += 1

    def starts_generation(self, obj: Json, old: Json) -> bool:
        return obj.get("spec") != old.get("spec")

    def validate_finalizers(self, metadata: Json) -> Iterable[FieldError]:
        return unqualified_finalizers(metadata)

    def validate(self, obj: Json) -> Iterable[FieldError]:
        """What is wrong outside the metadata."""
        return ()

    def validate_update(self, obj: Json, old: Json) -> Iterable[FieldError]:
        return self.validate(obj)

    def written_through(self, subresource: str, obj: Json, old: Json) -> Json:
        """The top-level fields that a write to a subresource other than `status` and `scale` replaces."""
        raise NotImplementedError

    def validate_subresource(self, subresource: str, obj: Json, old: Json) -> Iterable[FieldError]:
        return self.validate_update(obj, old)

    def validate_status(self, obj: Json) -> Iterable[FieldError]:
        for key, value in obj["status"].items():
            if type(value) is int:
                yield from non_negative(f"status.{key}", value)

    def validate_status_update(self, obj: Json, old: Json) -> Iterable[FieldError]:
        return self.validate_status(obj)

    def prepare_for_deletion(self, obj: Json) -> Json:
        """The object that is to be marked as deleted. `obj` is the stored one."""
        return obj

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        return ()

    def shared_objects(self, store: Store) -> Mapping[str, Json]:
        """By key, the objects that every cluster has without storing them."""
        return {}

    def unshare(self, store: Store, obj: Json) -> None:
        """An object is about to be changed or removed: if it is a shared one, move it into the store."""
        return

    def field_reader(self, path: str) -> Callable[[Json], str]:
        """How a field selector reads a path."""
        has_namespace = self.resource.namespaced or not self.selectable_fields
        is_common = path == "metadata.name" or (path == "metadata.namespace" and has_namespace)
        absent = "" if is_common else self.selectable_fields.get(path)
        if absent is None:
            raise BadRequest(
                f"field label not supported: {path}"
                if self.selectable_fields
                else f'{quote(path)} is not a known field selector: only "metadata.name", "metadata.namespace"'
            )
        return lambda obj: format_value(dig(obj, *path.split("."), default=absent))
