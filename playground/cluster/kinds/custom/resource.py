"""The strategy of a custom kind, in one of its versions."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, ClassVar

from playground.cluster.apiserver.store import Store
from playground.cluster.kinds.custom import keywords
from playground.cluster.kinds.custom.definition_validation import schema_of
from playground.cluster.kinds.custom.rule_types import as_resource
from playground.cluster.kinds.custom.rules import Rules
from playground.cluster.kinds.custom.schemas import ABSENT, RULES, mentions, pruned, set_defaults
from playground.cluster.kinds.first_classes import first_classes
from playground.cluster.kinds.shared import WithSharedObjects
from playground.machinery import field
from playground.machinery.decoding import DecodingError, decode
from playground.machinery.dice import Dice
from playground.machinery.errors import BadRequest, Forbidden, StatusError
from playground.machinery.field import Errors
from playground.machinery.go.durations import age
from playground.machinery.go.golang import json_type, quote
from playground.machinery.jsonpath import JsonPath, JsonPathError
from playground.machinery.metadata import unqualified_finalizers
from playground.machinery.objects import Json, dig, name_of
from playground.machinery.openapi.schema import Type

_CELL_TYPES = {"integer": (int, float), "number": (int, float), "boolean": (bool,), "date": (str,)}


class CustomResource(WithSharedObjects):
    """`serving.py` makes a subclass for each version."""

    version: ClassVar[Json]
    storage: ClassVar[Json]
    """The version in which objects are stored."""
    cells: ClassVar[list[Json]]
    is_terminating: ClassVar[bool]
    conversion_failure: ClassVar[str]
    """Why the conversion webhook cannot be called, if there is one."""
    has_generation = True
    metadata_written_with_status = ()

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), *(_cell(column, obj, now_ms) for column in self.cells)]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        return first_classes(store, self.resource.kind_id)

    def decode(self, schema: Type, body: Any) -> tuple[Json, list[str]]:
        if not isinstance(body, dict):
            raise DecodingError(
                f"json: cannot unmarshal {json_type(body)} into Go value of type map[string]interface {{}}"
            )
        metadata, unknown = decode(schema.fields["metadata"].type, body.get("metadata"))
        paths: list[str] = []
        obj = pruned(self._schema, body | {"metadata": {}}, paths, is_resource=True) | {"metadata": metadata}
        unknown = [each.replace('"', '"metadata.', 1) for each in unknown]
        return obj, unknown + [f"unknown field {quote(path)}" for path in sorted(paths)]

    def decode_status(self, schema: Type, status: Json) -> Json:
        decoded: Json = self._in_version({"status": status}, self.storage).get("status", {})
        return decoded

    def set_defaults(self, obj: Json) -> None:
        set_defaults(self._schema, obj)

    def to_served(self, stored: Json) -> Json:
        """What the schema has gained or lost since the object was written shows at once."""
        return self._converted(self._in_version(stored, self.storage), stored["apiVersion"], self.version)

    def to_stored(self, obj: Json) -> Json:
        return self._converted(obj, obj["apiVersion"], self.storage)

    def assign(self, store: Store, dice: Dice, obj: Json, old: Json | None, *, dry_run: bool) -> None:
        if old is None and self.is_terminating:
            why = "create not allowed while custom resource definition is terminating"
            raise Forbidden.of(self.resource, obj["metadata"].get("name", ""), why)

    def starts_generation(self, obj: Json, old: Json) -> bool:
        return obj | {"metadata": None} != old | {"metadata": None}

    def validate_finalizers(self, metadata: Json) -> Errors:
        yield from ()

    def warnings(self, obj: Json, old: Json | None) -> Iterable[str]:
        earlier = dig(old, "metadata", "finalizers", default=())
        for name in sorted(set(obj["metadata"].get("finalizers", ())) - set(earlier)):
            if any(unqualified_finalizers({"finalizers": [name]})):
                yield (
                    f"metadata.finalizers: {quote(name)}: prefer a domain-qualified finalizer name "
                    f"{'including a path (/) ' * ('.' in name)}"
                    "to avoid accidental conflicts with other finalizer writers"
                )

    def validate(self, obj: Json) -> Errors:
        return self._validate(obj, ABSENT)

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return self._validate(obj, old)

    def validate_status_update(self, obj: Json, old: Json) -> Errors:
        return self._validate(obj, old)

    def field_reader(self, path: str) -> Callable[[Json], str]:
        if path not in ("metadata.name", *(["metadata.namespace"] * self.resource.namespaced), *self.selectable_fields):
            raise BadRequest(f"field label not supported: {path}")
        return super().field_reader(path)

    @cached_property
    def _schema(self) -> Json:
        return schema_of(self.version)

    @cached_property
    def _rules(self) -> tuple[Rules, Json] | None:
        return (Rules(), as_resource(self._schema)) if mentions(self._schema, RULES) else None

    def _validate(self, obj: Json, old: Any) -> Errors:
        errors = list(keywords.validate(self._schema, obj, "", old))
        for path in self.scale_paths[:2] if "scale" in self.subresources else ():
            if type(replicas := dig(obj, *path.split(".")[1:])) is int and replicas < 0:
                errors.append(field.invalid(path, replicas, "should be a non-negative integer"))
        if not any(keywords.repeated_items(self._schema, old)):
            errors += keywords.repeated_items(self._schema, obj)
        yield from errors
        if self._rules:
            rules, schema = self._rules
            yield from rules.validate(schema, obj, "", old, errors)

    def _in_version(self, obj: Json, version: Json) -> Json:
        result: Json = pruned(schema_of(version), obj, [], is_resource=True)
        set_defaults(schema_of(version), result)
        return result

    def _converted(self, obj: Json, source: str, version: Json) -> Json:
        target = f"{self.resource.group}/{version['name']}"
        if self.conversion_failure and source != target:
            subject = f"{source}, Kind={self.resource.kind}"
            raise StatusError(f"conversion webhook for {subject} failed: {self.conversion_failure}")
        if self.version["name"] != self.storage["name"]:
            obj = pruned(schema_of(version), obj, [], is_resource=True)
        return obj | {"apiVersion": target}


def _cell(column: Json, obj: Json, now_ms: int) -> str:
    try:
        path = JsonPath(f"{{{column['jsonPath']}}}")
        found = [values[0] for values in path.find(obj)[:1] if values]
    except JsonPathError:
        return ""
    if not found or found[0] is None:
        return ""
    value, declared = found[0], column["type"]
    if declared != "string" and type(value) not in _CELL_TYPES[declared]:
        return ""
    if declared == "date":
        try:
            return age(value, now_ms)
        except ValueError:
            return "<invalid>"
    return str(int(value)) if declared == "integer" else "".join(JsonPath("{.it}").render({"it": value}))
