"""`replacements`: copy one field's value into others."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.scalars import resolve_v3
from playground.machinery.objects import Json, clone, to_json
from playground.programs.kustomize.errors import KustomizeError, Refused, Unwritable, doing
from playground.programs.kustomize.field_specs import Slot
from playground.programs.kustomize.kustomization import read_yaml, typed
from playground.programs.kustomize.loader import Loader
from playground.programs.kustomize.resources import ResId, Resource, text_of

_STEP = re.compile(r"\[[^\]]*\](?=\.|$)|(?:\\\.|[^.])+")
_DEFAULT_PATH = "metadata.name"
_TAGS = {bool: "bool", int: "int", float: "float", str: "str", type(None): "null"}


def apply_replacements(resources: list[Resource], loader: Loader, entries: list[Json]) -> None:
    replacements: list[Json] = []
    with doing(
        f"trouble configuring builtin ReplacementTransformer with config: `\n{to_yaml({'replacements': entries})}`"
    ):
        for entry in entries:
            if "path" in entry and entry.keys() & {"source", "targets"}:
                raise KustomizeError("cannot specify both path and inline replacement")
            found = read_yaml(loader, entry["path"]) if "path" in entry else entry
            replacements += typed(found if isinstance(found, list) else [found], "[]ReplacementField")
    limits = loader.place.limits
    room = limits.file_bytes
    for replacement in replacements:
        if not replacement.keys() & {"source", "sourceValue"} or "targets" not in replacement:
            raise KustomizeError("replacements must specify a source and at least one target")
        if {"source", "sourceValue"} <= replacement.keys():
            raise KustomizeError("value and resource selectors are mutually exclusive")
        value = _value(resources, replacement["source"]) if "source" in replacement else replacement["sourceValue"]
        for target in replacement["targets"]:
            for holder, key in _targets(resources, target, limits.yaml_depth):
                holder[key] = _replaced(holder[key], clone(value), target.get("options", {}))
                # A value copied into itself doubles.
                room -= len(to_json(holder[key]))
                if room < 0 or _depth(holder[key]) > limits.yaml_depth:
                    raise Refused(f"exceeded the playground's limit of {limits.file_bytes} bytes of replacements")


def value_at(obj: Json, path: str) -> Any:
    return next((holder[key] for holder, key in _find(obj, _steps(path), create=False)), None)


def _value(resources: list[Resource], source: Json) -> Any:
    selector, path = ResId.from_selector(source), source.get("fieldPath") or _DEFAULT_PATH
    found = [each for each in resources if any(id_.is_selected_by(selector) for id_ in each.ids)]
    delimiter, index = source.get("options", {}).get("delimiter"), source.get("options", {}).get("index", 0)
    if len(found) != 1:
        shown = [str(selector), source.get("fieldPath"), delimiter and f"{delimiter}({index}), create=false"]
        problem = "multiple matches for selector" if found else "nothing selected by"
        raise KustomizeError(f"{problem} {':'.join(filter(None, shown))}")
    value = value_at(found[0].obj, path)
    if value in (None, {}, []):
        raise KustomizeError(f"fieldPath `{path}` is missing for replacement source {selector}")
    if not delimiter:
        return clone(value)
    pieces = _split(value, delimiter)
    if not 0 <= index < len(pieces):
        raise KustomizeError(f"options.index {index} is out of bounds for value {text_of(value)}")
    return pieces[index]


def _targets(resources: list[Resource], target: Json, deepest: int) -> Iterator[Slot]:
    if "select" not in target:
        raise KustomizeError("target must specify resources to select")
    create = target.get("options", {}).get("create", False)
    for resource in resources:
        if _is_target(resource, target):
            for path in target.get("fieldPaths") or [_DEFAULT_PATH]:
                steps = _steps(path)
                if len(steps) > deepest or not (found := list(_find(resource.obj, steps, create))):
                    doing_what = "find or create" if create else "find"
                    raise KustomizeError(f"unable to {doing_what} field {quote(path)} in replacement target")
                yield from found


def _is_target(resource: Resource, target: Json) -> bool:
    def has_id(selector: Json) -> bool:
        return any(id_.is_selected_by(ResId.from_selector(selector)) for id_ in resource.ids)

    return (
        has_id(target["select"])
        and resource.has_marks(target["select"])
        and not any(
            (any(ResId.from_selector(reject)) and has_id(reject))
            or (reject.keys() & {"labelSelector", "annotationSelector"} and resource.has_marks(reject))
            for reject in target.get("reject", ())
        )
    )


def _steps(path: str) -> list[str]:
    steps = (step.replace("\\.", ".") for step in _STEP.findall(path))
    return [step[1:-1] if step.startswith("[") and "=" not in step else step for step in steps]


def _find(node: Any, steps: Sequence[str], create: bool) -> Iterator[Slot]:
    for key in _keys(node, steps[0], create) if steps else ():
        if not steps[1:]:
            yield node, key
            continue
        if create and node[key] is None:
            node[key] = [] if steps[1].startswith("[") or steps[1].isdecimal() else {}
        yield from _find(node[key], steps[1:], create)


def _keys(node: Any, step: str, create: bool) -> list[Any]:
    if isinstance(node, dict):
        if create:
            node.setdefault(step, None)
        return [step] if step in node else []
    if not isinstance(node, list):
        return []
    if step == "*":
        return list(range(len(node)))
    if step.isdecimal() and len(step) < 10:
        if create and int(step) == len(node):
            node.append(None)
        return [int(step)] if int(step) < len(node) else []
    key, _, wanted = step[1:-1].partition("=")
    texts = (text_of(item.get(key) if isinstance(item, dict) else item) for item in node)
    found = [index for index, text in enumerate(texts) if text == wanted]
    if create and not found and step.startswith("["):
        node.append({key: wanted} if key else wanted)
        return [len(node) - 1]
    return found


def _replaced(old: Any, value: Any, options: Json) -> Any:
    """A scalar keeps the type that it had."""
    if delimiter := options.get("delimiter"):
        pieces, index = _split(old, delimiter), options.get("index", 0)
        pieces[max(index, 0) : max(index + 1, 0)] = [text_of(value)]
        value = delimiter.join(pieces)
    if isinstance(old, dict | list) or (old is None and isinstance(value, dict | list)):
        return value
    text = text_of(value)
    if isinstance(old, str):
        return text
    new = resolve_v3(text)
    if old is not None and type(new) is not type(old):
        raise Unwritable(f"yaml: cannot decode !!{_TAGS[type(new)]} `{text}` as a !!{_TAGS[type(old)]}")
    return new


def _split(value: Any, delimiter: str) -> list[str]:
    if isinstance(value, dict | list):
        raise KustomizeError("delimiter option can only be used with scalar nodes")
    return text_of(value).split(delimiter)


def _depth(value: Any) -> int:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, children), default=0)
