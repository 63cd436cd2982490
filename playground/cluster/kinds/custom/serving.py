"""From the established definitions to the registry's entries."""

from functools import lru_cache

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.registry import Kind
from playground.cluster.kinds.admission_registration.client_config import call_failure
from playground.cluster.kinds.custom.definition_validation import schema_of
from playground.cluster.kinds.custom.names import storage_version, version_rank
from playground.cluster.kinds.custom.resource import CustomResource
from playground.machinery.discovery import Resource
from playground.machinery.objects import Json, dig, from_json, has_condition, is_terminating, to_json
from playground.machinery.openapi.schema import Type, published_type
from playground.machinery.responses import Column

DEFINITION = "CustomResourceDefinition"
_VERBS = ("delete", "deletecollection", "get", "list", "patch", "create", "update", "watch")
_AGE = {"name": "Age", "type": "date", "jsonPath": ".metadata.creationTimestamp"}
_CONVERSION_SECONDS = 30


def serve_definitions(api: Reader) -> None:
    """Make the registry follow the cluster's definitions. It is derived from them, and never saved."""
    kinds: list[Kind] = []
    for crd in api.list(DEFINITION):
        if has_condition(crd, "Established"):
            webhook = dig(crd, "spec", "conversion", "webhook", "clientConfig")
            failure = call_failure(api, webhook, _CONVERSION_SECONDS) if webhook else ""
            kinds += _kinds(
                to_json(crd["spec"] | {"names": crd["status"]["acceptedNames"]}), is_terminating(crd), failure
            )
    api.registry.define(kinds)


@lru_cache(maxsize=32)
def _kinds(text: bytes, terminating: bool, conversion_failure: str) -> tuple[Kind, ...]:
    """Clusters with the same definition share its entries, and so its compiled rules."""
    spec = from_json(text)
    names = spec["names"]
    served = sorted((each for each in spec["versions"] if each["served"]), key=lambda each: version_rank(each["name"]))
    common = {"storage": storage_version(spec), "is_terminating": terminating, "conversion_failure": conversion_failure}
    kinds = []
    for version in served:
        resource = Resource(
            names["kind"],
            names["plural"],
            spec["group"],
            version["name"],
            spec["scope"] == "Namespaced",
            tuple(names.get("shortNames", ())),
            tuple(names.get("categories", ())),
            _VERBS,
            custom=True,
            alternate=version is not served[0],
            declared_singular=names["singular"],
        )
        traits = _traits(version) | common | {"request_warnings": _deprecation(resource, version, served)}
        kinds.append(Kind.of(resource, type(resource.kind, (CustomResource,), traits), _type(version)))
    return tuple(kinds)


def _traits(version: Json) -> Json:
    cells, subresources = version.get("additionalPrinterColumns") or [_AGE], version.get("subresources", {})
    scale = subresources.get("scale", {})
    return {
        "version": version,
        "cells": cells,
        "columns": (Column("NAME"), *(Column(each["name"].upper(), bool(each.get("priority"))) for each in cells)),
        "subresources": tuple(subresources),
        "guards_status": "status" in subresources,
        "scale_paths": tuple(
            scale.get(f"{key}Path", "") for key in ("specReplicas", "statusReplicas", "labelSelector")
        ),
        "selectable_fields": {each["jsonPath"][1:]: "" for each in version.get("selectableFields", ())},
    }


def _deprecation(resource: Resource, version: Json, served: list[Json]) -> tuple[str, ...]:
    if not version.get("deprecated"):
        return ()
    newer = [each["name"] for each in served[: served.index(version)] if not each.get("deprecated")]
    advice = f"; use {resource.group}/{newer[0]} {resource.kind}" if newer else ""
    return (version.get("deprecationWarning", f"{resource.api_version} {resource.kind} is deprecated{advice}"),)


def _type(version: Json) -> Type:
    schema, head = schema_of(version), published_type("v1", "Binding").definition["properties"]
    own = {key: head[key] | {"enum": None} for key in ("apiVersion", "kind", "metadata")}
    return Type(schema | {"properties": schema.get("properties", {}) | own})
