from collections.abc import Mapping
from typing import Any

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import columns
from playground.cluster.kinds.custom import bundles
from playground.cluster.kinds.custom.definition_validation import (
    validate_approval,
    validate_spec,
    validate_stored_versions,
)
from playground.cluster.kinds.custom.names import set_name_defaults, storage_version
from playground.cluster.kinds.custom.schemas import PRESERVES, alternatives, children
from playground.cluster.kinds.shared import WithSharedObjects
from playground.machinery.decoding import DecodingError, decode
from playground.machinery.field import Errors, immutable, invalid
from playground.machinery.objects import Json, dig, has_condition, is_terminating, name_of
from playground.machinery.openapi.schema import Type, named_type

CLEANUP = "customresourcecleanup.apiextensions.k8s.io"
_SCHEMA = "io.k8s.apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps"


class CustomResourceDefinition(WithSharedObjects):
    columns = columns("NAME", "CREATED AT")
    subresources = ("status",)
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["metadata"]["creationTimestamp"]]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        return bundles.definitions_in(store)

    def decode(self, schema: Type, body: Any) -> tuple[Json, list[str]]:
        crd, unknown = super().decode(schema, body)
        for version in crd["spec"]["versions"] or ():
            _decode_inner_schemas(dig(version, "schema", "openAPIV3Schema", default={}))
        return crd, unknown

    def set_defaults(self, obj: Json) -> None:
        set_name_defaults(obj["spec"])
        if service := dig(obj, "spec", "conversion", "webhook", "clientConfig", "service"):
            service.setdefault("port", 443)

    def prepare_for_create(self, obj: Json) -> None:
        super().prepare_for_create(obj)
        _note_storage_version(obj)

    def prepare_for_update(self, obj: Json, old: Json) -> None:
        super().prepare_for_update(obj, old)
        _note_storage_version(obj)

    def prepare_for_deletion(self, obj: Json) -> Json:
        if is_terminating(obj):
            return obj
        return obj | {"metadata": obj["metadata"] | {"finalizers": [*obj["metadata"].get("finalizers", ()), CLEANUP]}}

    def validate_finalizers(self, metadata: Json) -> Errors:
        yield from ()

    def validate(self, obj: Json) -> Errors:
        spec, name = obj["spec"], obj["metadata"].get("name")
        if name and name != f"{spec['names']['plural']}.{spec['group']}":
            yield invalid("metadata.name", name, 'must be spec.names.plural+"."+spec.group')
        yield from self._validate_content(obj, None)

    def validate_update(self, obj: Json, old: Json) -> Errors:
        return self._validate_content(obj, old)

    def validate_status(self, obj: Json) -> Errors:
        return validate_stored_versions(obj)

    def _validate_content(self, obj: Json, old: Json | None) -> Errors:
        spec = obj["spec"]
        if old is None or spec != old["spec"]:
            yield from validate_spec(spec)
        if old:
            established = ("scope", "names.kind") if has_condition(old, "Established") else ()
            for path in (*established, "group", "names.plural"):
                yield from immutable(f"spec.{path}", dig(spec, *path.split(".")), dig(old["spec"], *path.split(".")))
        yield from validate_stored_versions(obj)
        yield from validate_approval(obj)
        if spec.get("preserveUnknownFields"):
            why = f"cannot set to true, set {PRESERVES} to true in spec.versions[*].schema instead"
            yield invalid("spec.preserveUnknownFields", True, why)


def _note_storage_version(crd: Json) -> None:
    stored, version = crd["status"]["storedVersions"] or [], storage_version(crd["spec"])
    if version and version["name"] not in stored:
        crd["status"] = crd["status"] | {"storedVersions": [*stored, version["name"]]}


def _decode_inner_schemas(schema: Json) -> None:
    """Go reads `items` and `additionalProperties` by code of their own, which drops unknown fields in silence."""
    for key in schema.keys() & {"items", "additionalProperties"}:
        if isinstance(schema[key], dict):
            schema[key] = decode(named_type(_SCHEMA), schema[key])[0]
        elif key == "items" and not isinstance(schema[key], list):
            schema[key] = {}
        elif key != "items" and not isinstance(schema[key], bool):
            raise DecodingError("boolean or JSON schema expected")
    for inner, _ in (*children(schema, ""), *alternatives(schema, "")):
        _decode_inner_schemas(inner)
