"""API objects, which were stored as lists: by kind, and then oldest first."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any


def by_kind(objects: list[dict[str, Any]]) -> dict[str, Any]:
    return {kind: by_key(group) for kind, group in groupby(objects, lambda obj: obj["kind"])}


def by_key(objects: Iterable[dict[str, Any]]) -> dict[str, Any]:
    return {f"{obj['metadata'].get('namespace', '')}/{obj['metadata']['name']}": obj for obj in objects}
