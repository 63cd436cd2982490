"""Finding and reading a kustomization file."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from playground.machinery.go.golang import json_type, quote
from playground.machinery.manifests.composer import compose
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.tally import ValueCount
from playground.machinery.objects import Json
from playground.programs.kustomize.errors import KustomizeError, Refused, doing
from playground.programs.kustomize.loader import Loader
from playground.programs.kustomize.resources import decode_text

FILE_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_API_VERSIONS = {"Kustomization": "kustomize.config.k8s.io/v1beta1", "Component": "kustomize.config.k8s.io/v1alpha1"}
_DEPRECATED = {
    "bases": "resources",
    "commonLabels": "labels",
    "imageTags": "images",
    "patchesJson6902": "patches",
    "patchesStrategicMerge": "patches",
    "vars": "replacements",
}
_MARKS = "labels:map[string]string annotations:map[string]string"
_GENERATOR = "name namespace behavior literals:[]string files:[]string envs:[]string env options:GeneratorOptions"
_ID = "group version kind name namespace"
# Each field is a string unless a type follows its name.
_STRUCTS = {
    "Kustomization": "apiVersion kind metadata:ObjectMeta openapi:map[string]string namePrefix nameSuffix namespace "
    "commonLabels:map[string]string labels:[]Label commonAnnotations:map[string]string "
    "patchesStrategicMerge:[]PatchStrategicMerge patchesJson6902:[]Patch patches:[]Patch images:[]Image "
    "imageTags:[]Image replacements:[]ReplacementField replicas:[]Replica vars:[]Var sortOptions:SortOptions "
    "resources:[]string components:[]string crds:[]string bases:[]string configMapGenerator:[]ConfigMapArgs "
    "secretGenerator:[]SecretArgs helmGlobals:any helmCharts:any helmChartInflationGenerator:any "
    "generatorOptions:GeneratorOptions configurations:[]string generators:[]string transformers:[]string "
    "validators:[]string buildMetadata:[]string",
    "ObjectMeta": f"name namespace {_MARKS}",
    "Label": "pairs:map[string]string includeSelectors:bool includeTemplates:bool fields:[]FieldSpec",
    "FieldSpec": "group version kind path create:bool",
    "Patch": "path patch target:Selector options:map[string]bool",
    "Selector": f"{_ID} annotationSelector labelSelector",
    "Image": "name newName tagSuffix newTag digest",
    "ReplacementField": "path source:SourceSelector sourceValue targets:[]TargetSelector",
    "SourceSelector": f"{_ID} fieldPath options:FieldOptions",
    "TargetSelector": "select:Selector reject:[]Selector fieldPaths:[]string options:FieldOptions",
    "FieldOptions": "delimiter index:int encoding create:bool",
    "Replica": "name count:int64",
    "Var": "name objref:Target fieldref:FieldSelector",
    "Target": f"{_ID} apiVersion",
    "FieldSelector": "fieldPath",
    "SortOptions": "order legacySortOptions:LegacySortOptions",
    "LegacySortOptions": "orderFirst:[]string orderLast:[]string",
    "ConfigMapArgs": _GENERATOR,
    "SecretArgs": f"{_GENERATOR} type",
    "GeneratorOptions": f"{_MARKS} disableNameSuffixHash:bool immutable:bool",
    "Configuration": "nameReference:[]NameBackReferences "
    + " ".join(
        f"{name}:[]FieldSpec"
        for name in (
            *("namePrefix", "nameSuffix", "namespace", "commonLabels", "labels", "templateLabels"),
            *("commonAnnotations", "varReference", "images", "replicas"),
        )
    ),
    "NameBackReferences": "group version kind fieldSpecs:[]FieldSpec",
}
_SCALARS = {"string": str, "PatchStrategicMerge": str, "bool": bool, "int": int, "int64": int}
_SOURCES = dict.fromkeys(("literals", "files", "envs", "env"), "GeneratorArgs.KvPairSources.")
_EMBEDDED_IN = {
    "Kustomization": dict.fromkeys(("apiVersion", "kind"), "TypeMeta."),
    "ConfigMapArgs": dict.fromkeys(("name", "namespace", "behavior", "options"), "GeneratorArgs.") | _SOURCES,
    "SecretArgs": dict.fromkeys(("name", "namespace", "behavior", "options"), "GeneratorArgs.") | _SOURCES,
}
"""Go's errors name the structs that a field is promoted from."""


class Kustomization(NamedTuple):
    fields: Json
    file_name: str


class _Place(NamedTuple):
    struct: str = ""
    path: str = ""


def load_kustomization(loader: Loader) -> Kustomization:
    names = [name for name in FILE_NAMES if loader.place.files.content_of(f"{loader.root}/{name}") is not None]
    if not names:
        wanted = "'kustomization.yaml', 'kustomization.yml' or 'Kustomization'"
        raise KustomizeError(f"unable to find one of {wanted} in directory '{loader.root}'")
    if len(names) > 1:
        raise KustomizeError(f"Found multiple kustomization files under: {loader.root}\n")
    with doing("invalid Kustomization"):
        fields: Json = typed(read_yaml(loader, names[0]), "Kustomization") or {}
    for warning in _warnings(fields):
        loader.place.err(warning)
    if not fields.keys() - {"apiVersion", "kind"}:
        raise KustomizeError("kustomization.yaml is empty")
    kind = fields["kind"] = fields.get("kind") or "Kustomization"
    problems = [] if kind in _API_VERSIONS else ["kind should be Kustomization or Component"]
    api_version = _API_VERSIONS.get(kind, _API_VERSIONS["Kustomization"])
    if fields.get("apiVersion") not in (None, "", api_version):
        problems.append(f"apiVersion for {kind} should be {api_version}")
    if problems:
        raise KustomizeError("\n".join([f"Failed to read kustomization file under {loader.root}:", *problems]))
    for name in ("helmCharts", "helmChartInflationGenerator", "crds", "openapi", "validators"):
        if fields.get(name):
            raise Refused(f"the field {name} of a kustomization is not simulated here")
    for old in ("bases", "imageTags"):
        fields[_DEPRECATED[old]] = fields.get(_DEPRECATED[old], []) + fields.pop(old, [])
    return Kustomization(fields, names[0])


def read_yaml(loader: Loader, path: str) -> Any:
    try:
        return compose(decode_text(loader.read(path)), loader.place.limits, ValueCount())
    except ManifestSyntaxError as error:
        raise KustomizeError(str(error)) from None


def fields_of(struct: str) -> dict[str, str]:
    return {name: type_ or "string" for name, _, type_ in (word.partition(":") for word in _STRUCTS[struct].split())}


def typed(value: Any, type_: str, place: _Place = _Place()) -> Any:  # noqa: B008
    """The value as Go decodes it into this type: keys in any case, no nulls, and no unknown field."""
    if value is None or type_ == "any":
        return value
    if type_.startswith("[]") and isinstance(value, list):
        empty = {} if type_[2:] in _STRUCTS else ""
        return [empty if item is None else typed(item, type_[2:], place) for item in value]
    if type_.startswith("map[") and isinstance(value, dict):
        return {key: "" if item is None else typed(item, type_.partition("]")[2], place) for key, item in value.items()}
    if type_ in _STRUCTS and isinstance(value, dict):
        types, decoded = fields_of(type_), {}
        for key, item in value.items():
            name = next((name for name in types if name.lower() == key.lower()), None)
            if name is None:
                raise KustomizeError(f"json: unknown field {quote(key)}")
            path = f"{place.path}.{_EMBEDDED_IN.get(type_, {}).get(name, '')}{name}"
            if item is not None:
                decoded[name] = typed(item, types[name], _Place(type_, path))
        return decoded
    if type(value) is _SCALARS.get(type_):
        return value
    go_type = re.sub(r"(?<!\w)[A-Z]", r"types.\g<0>", type_)
    target = f"struct field {place.struct}{place.path}" if place.struct else "value"
    raise KustomizeError(f"json: cannot unmarshal {json_type(value)} into Go {target} of type {go_type}")


def _warnings(fields: Json) -> Iterator[str]:
    for old, new in _DEPRECATED.items():
        if old in fields:
            advice = "Run 'kustomize edit fix' to update your Kustomization automatically."
            mark = "[EXPERIMENTAL] " if old == "vars" else ""
            yield f"# Warning: '{old}' is deprecated. Please use '{new}' instead. {mark}{advice}\n"
