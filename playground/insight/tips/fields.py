"""Manifests and patches that do not fit their kind's schema."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from playground.insight.tips.command_line import MISSPELT
from playground.insight.tips.failure import FailedCommand, nearest
from playground.insight.tips.homes import Spot, home_of
from playground.insight.wording import say
from playground.machinery.discovery import Discovery
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.openapi.schema import Type
from playground.messages import N_, Message
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.resource_types import find_resource, resource_for_manifest

VERSION = N_("This cluster has no %(kind)s in `%(typed)s`. Write `apiVersion: %(meant)s`.")
NEEDS_QUOTES = N_("`%(path)s` must be text, but without quotes it is read as a number or a boolean. Put it in quotes.")
NEEDS_NO_QUOTES = N_("`%(path)s` must be a number or a boolean, but quotes make it text. Remove them.")
NEEDS_DASH = N_("`%(path)s` is a list. Start each of its items on a new line, with a dash and a space.")
NEEDS_NO_DASH = N_("`%(path)s` is not a list. Remove the dashes or brackets under it.")
NEEDS_KEYS = N_("`%(path)s` needs `key: value` lines of its own, with a space after each colon.")
WRONG_DEPTH = N_("`%(field)s` is in the wrong place. It belongs directly under `%(path)s`.")
TOP_LEVEL = N_("`%(field)s` is in the wrong place. It belongs at the top level, with no indentation.")
NO_SUCH_FIELD = N_("There is no field `%(field)s` at that place. `kubectl explain %(path)s` lists those there are.")

_WRONG_TYPE = "cannot unmarshal|unrecognized type|cannot convert|invalid type for"
_COMMON = ("name", "port", "path")


def kind_and_version(failure: FailedCommand) -> Iterator[Message]:
    match = re.search(
        r'(?:no matches for kind|no kind) "(.+?)" (?:in|is registered for) version "(.*?)"', failure.error
    )
    if not match:
        return
    kind, version = match[1], match[2]
    group, resources = version.rpartition("/")[0], failure.sandbox.cluster.registry.resources
    if "." in group and not group.endswith(".k8s.io"):
        resources = tuple(each for each in resources if each.custom)
    if resource := next((each for each in resources if each.kind == kind), None):
        if not failure.sandbox.cluster.registry.find(version, kind):
            yield say(VERSION, kind=kind, typed=version, meant=resource.api_version)
    elif meant := nearest(kind, (each.kind for each in resources)):
        yield say(MISSPELT, typed=kind, meant=meant)


def against_schema(failure: FailedCommand) -> Iterator[Message]:
    is_mistyped = re.search(_WRONG_TYPE, failure.error)
    if not is_mistyped and "unknown field" not in failure.error:
        return
    for root in _roots(failure):
        for unknown_field, message in _problems(root):
            # A value of the wrong type stops the decoding, so unknown fields are then not what was refused.
            if not unknown_field if is_mistyped else unknown_field and f'{unknown_field}"' in failure.error:
                yield message
                return


def fits_schema(discovery: Discovery, document: object) -> bool:
    root = _root(discovery, document)
    return root is not None and not any(_problems(root))


def _root(discovery: Discovery, document: object) -> Spot | None:
    if not isinstance(document, dict):
        return None
    resource = resource_for_manifest(discovery, str(document.get("apiVersion")), str(document.get("kind")))
    return (
        Spot(document, discovery.schema_of(resource.api_version, resource.kind), resource.singular)
        if resource and resource.simulated
        else None
    )


def _roots(failure: FailedCommand) -> Iterator[Spot]:
    discovery = failure.sandbox.cluster.registry
    flags, words = failure.parsed
    if not flags.get("patch"):
        yield from filter(None, (_root(discovery, each) for each in failure.documents))
    elif words and not flags.get("subresource"):
        with suppress(KubectlError, ManifestSyntaxError):
            resource, patch = (
                find_resource(discovery, words[0].partition("/")[0]),
                load_value(flags["patch"], failure.limits),
            )
            if isinstance(patch, dict) and resource.simulated:
                yield Spot(patch, discovery.schema_of(resource.api_version, resource.kind), resource.singular)


def _problems(spot: Spot) -> Iterator[tuple[str, Message]]:
    """Each with the name of the unknown field, or with none if it is a value that has the wrong type."""
    value, type_ = spot.value, spot.type
    if value is None or type_.form == "raw" or type_.definition.get("x-kubernetes-preserve-unknown-fields"):
        return
    if text := _mismatch(value, type_):
        yield "", say(text, path=spot.path)
    elif type_.form == "list":
        for index, item in enumerate(value):
            yield from _problems(Spot(item, type_.item, index, spot))
    elif type_.form == "map":
        for key, item in value.items():
            if (
                isinstance(item, dict | list)
                and type_.item.form != "struct"
                and (home := home_of(spot, key, item)) is not None
            ):
                yield "", _belongs(key, home)
            else:
                yield from _problems(Spot(item, type_.item, key, spot))
    elif type_.form == "struct":
        for key, item in value.items():
            if key in type_.fields:
                yield from _problems(Spot(item, type_.fields[key].type, key, spot))
            elif not key.startswith("$"):
                yield key, _unknown(spot, key, item)


def _mismatch(value: Any, type_: Type) -> str:
    match type_.form, value:
        case ("list", list()) | ("struct" | "map", dict()):
            return ""
        case "list", _:
            return NEEDS_DASH
        case _, list():
            return NEEDS_NO_DASH
        case "struct" | "map", _:
            return NEEDS_KEYS
        case "string", int() | float():
            return NEEDS_QUOTES
        case ("int32" | "int64", str()) if re.fullmatch(r"-?\d+", value):
            return NEEDS_NO_QUOTES
        case "bool", "true" | "false":
            return NEEDS_NO_QUOTES
    return ""


def _unknown(spot: Spot, key: str, value: Any) -> Message:
    meant = nearest(key, (name for name in spot.type.fields if name not in spot.value))
    home = home_of(spot, key, value)
    if key in _COMMON and (fuller := _fuller_name(spot, key)):
        return say(MISSPELT, typed=key, meant=fuller)
    # `resource` is taken as a typo of `resources`, though a field of that name exists elsewhere.
    if meant and (home is None or abs(len(meant) - len(key)) <= 1):
        return say(MISSPELT, typed=key, meant=meant)
    if home is not None:
        return _belongs(key, home)
    if spot.type.name == "LabelSelector" and isinstance(value, str):
        return _belongs(key, f"{spot.path}.matchLabels")
    return say(NO_SUCH_FIELD, field=key, path=spot.explain_path)


def _fuller_name(spot: Spot, key: str) -> str | None:
    """`secretName` for `name`, or `containerPort` for `port`."""
    if spot.type.name in ("PodSpec", "Container"):
        return None  # A stray `name` or `path` there does not mean `nodeName` or `terminationMessagePath`.
    unset = [field for name, field in spot.type.fields.items() if name.endswith(key.title()) and name not in spot.value]
    fields = [field for field in unset if field.required] or unset
    return fields[0].name if len(fields) == 1 else None


def _belongs(key: str, home: str) -> Message:
    return say(WRONG_DEPTH if home else TOP_LEVEL, field=key, path=home)
