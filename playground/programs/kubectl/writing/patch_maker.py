"""Working out the strategic merge patch that leads from one object to another."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from playground.machinery.discovery import Discovery, Resource
from playground.machinery.go.golang import format_value
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.machinery.openapi.schema import Field, Type
from playground.machinery.patching.patches import PatchType
from playground.machinery.patching.strategic import DELETE_VALUES, SET_ORDER
from playground.programs.kubectl.errors import KubectlError

UNTYPED = Type({})


class PatchError(KubectlError):
    pass


def patching_for(discovery: Discovery, resource: Resource) -> tuple[Type, PatchType]:
    """The schema to make a patch with, and its type. With no schema, a strategic patch is a merge patch."""
    if resource.custom:
        return UNTYPED, "merge"
    return discovery.schema_of(resource.api_version, resource.kind), "strategic"


def two_way_patch(schema: Type, before: Json, after: Json) -> Json:
    return _Diff().maps(before, after, schema)


def three_way_patch(schema: Type, last_applied: Json, wanted: Json, live: Json, *, overwrite: bool = True) -> Json:
    """Sets what `wanted` has, and removes only what `last_applied` had and `wanted` has not."""
    changes = _Diff(deletions=False).maps(live, wanted, schema)
    deletions = _Diff(changes=False).maps(last_applied, wanted, schema)
    patch = _combine(deletions, changes, schema)
    if not overwrite:
        drift = _Diff(order=False).maps(last_applied, live, schema)
        if _conflict(patch, drift, schema):
            raise PatchError(
                f"patch:\n{to_yaml(patch)}\nconflicts with changes made from original to current:\n{to_yaml(drift)}\n"
            )
    return patch


def _inner(schema: Type, key: str) -> Type:
    return schema.fields[key].type if key in schema.fields else UNTYPED


def _merged_list(schema: Type, key: str) -> Field | None:
    field = schema.fields.get(key)
    return field if field and "merge" in field.patch_strategies else None


def _same(left: Any, right: Any) -> bool:
    """Python alone takes True for 1."""
    return type(left) is type(right) and left == right


def _identity(item: Any, merge_key: str) -> str:
    if merge_key not in item:
        raise PatchError(f"map: {format_value(item)} does not contain declared merge key: {merge_key}")
    return format_value(item[merge_key])


def _in_order(items: list[Json], order: list[Json], merge_key: str) -> list[Json]:
    identities = dict.fromkeys(_identity(item, merge_key) for item in order)
    places = {identity: place for place, identity in enumerate(identities)}
    return sorted(items, key=lambda item: places.get(_identity(item, merge_key), len(places)))


@dataclass(frozen=True)
class _Diff:
    changes: bool = True
    deletions: bool = True
    order: bool = True

    def maps(self, old: Json, new: Json, schema: Type, *, retain_keys: bool = False) -> Json:
        patch: Json = {}
        for key, value in new.items():
            strategies = schema.fields[key].patch_strategies if key in schema.fields else ()
            comparable = key in old and type(old[key]) is type(value)
            if comparable and isinstance(value, dict) and "replace" not in strategies:
                if inner := self.maps(old[key], value, _inner(schema, key), retain_keys="retainKeys" in strategies):
                    patch[key] = inner
            elif comparable and isinstance(value, list) and "merge" in strategies:
                patch |= self._lists(old[key], value, schema.fields[key])
            elif self.changes and (not comparable or old[key] != value or "replace" in strategies):
                patch[key] = value
        if self.deletions:
            patch |= {key: None for key in old if key not in new}
        kept = sorted(key for key, value in new.items() if value is not None) if retain_keys else []
        if kept and (patch or any(value is not None and key not in new for key, value in old.items())):
            patch["$retainKeys"] = kept
        return patch

    def _lists(self, old: list[Any], new: list[Any], field: Field) -> Json:
        if not old:
            return {field.name: new} if new and self.changes else {}
        if len({type(item) for item in (*old, *new)}) > 1:
            raise PatchError(f"list element types are not identical: {format_value([old, new])}")
        if isinstance(old[0], list):
            raise PatchError("lists of lists are not supported")
        parts = self._lists_of_maps(old, new, field) if isinstance(old[0], dict) else self._sets(old, new, field.name)
        return {key: part for key, part in parts.items() if part}

    def _lists_of_maps(self, old: list[Json], new: list[Json], field: Field) -> Json:
        key = field.merge_key
        old_order, new_order = ([_identity(item, key) for item in items] for items in (old, new))
        unmatched: defaultdict[str, list[Json]] = defaultdict(list)
        for identity, item in zip(old_order, old, strict=True):
            unmatched[identity].append(item)
        items = []
        retain_keys = "retainKeys" in field.patch_strategies
        # kubectl's sort reverses items with equal keys, so it pairs them from the end.
        for identity, item in zip(new_order[::-1], new[::-1], strict=True):
            if not unmatched[identity]:
                items += [item] if self.changes else []
            elif inner := self.maps(unmatched[identity].pop(), item, field.type.item, retain_keys=retain_keys):
                items.append(inner | {key: item[key]})
        items = _in_order(items, new, key)
        if self.deletions:
            items += [{key: item[key], "$patch": "delete"} for _, left in sorted(unmatched.items()) for item in left]
        reordered = self.order and (items or (self.changes and old_order != new_order))
        return {field.name: items, SET_ORDER + field.name: [{key: item[key]} for item in new] if reordered else []}

    def _sets(self, old: list[Any], new: list[Any], name: str) -> Json:
        before, after = set(old), set(new)
        added = [item for item in dict.fromkeys(new) if item not in before] if self.changes else []
        removed = sorted(before - after, key=format_value) if self.deletions else []
        # kubectl sorts the old list in place before it compares the two.
        reordered = self.order and (removed or (self.changes and sorted(old, key=format_value) != new))
        return {name: added, DELETE_VALUES + name: removed, SET_ORDER + name: new if reordered else []}


def _combine(deletions: Json, changes: Json, schema: Type) -> Json:
    patch = deletions | changes
    for key in deletions.keys() & changes.keys():
        left, right, field = deletions[key], changes[key], _merged_list(schema, key)
        if isinstance(left, dict) and isinstance(right, dict):
            patch[key] = _combine(left, right, _inner(schema, key))
        elif field and field.merge_key and isinstance(left, list) and isinstance(right, list):
            patch[key] = _combine_lists(left, right, patch.get(SET_ORDER + key, []), field)
    return patch


def _combine_lists(deletions: list[Json], changes: list[Json], order: list[Json], field: Field) -> list[Json]:
    key = field.merge_key
    pending = {_identity(item, key): item for item in deletions if "$patch" not in item}
    items = [_combine(pending.pop(_identity(item, key), {}), item, field.type.item) for item in changes]
    return [*_in_order([*items, *pending.values()], order, key), *(item for item in deletions if "$patch" in item)]


def _conflict(left: Json, right: Json, schema: Type) -> bool:
    if left.get("$patch") != right.get("$patch"):
        return True
    for key in left.keys() & right.keys() - {"$retainKeys"}:
        ours, theirs, field = left[key], right[key], _merged_list(schema, key)
        if isinstance(ours, dict) and isinstance(theirs, dict):
            found = _conflict(ours, theirs, _inner(schema, key))
        elif field and isinstance(ours, list) and isinstance(theirs, list):
            found = bool(field.merge_key) and _items_conflict(ours, theirs, field)
        else:
            found = not _same(ours, theirs)
        if found:
            return True
    return False


def _items_conflict(left: list[Json], right: list[Json], field: Field) -> bool:
    ours, theirs = ({_identity(item, field.merge_key): item for item in items} for items in (left, right))
    return any(_conflict(ours[identity], theirs[identity], field.type.item) for identity in ours.keys() & theirs.keys())
