"""Once all names are final, the fields that refer to renamed objects follow them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from playground.machinery.objects import dig
from playground.programs.kustomize.errors import KustomizeError, doing
from playground.programs.kustomize.field_specs import FieldSpec, slots
from playground.programs.kustomize.resources import ResId, Resource, text_of


def follow_renames(resources: list[Resource], references: Mapping[ResId, Sequence[FieldSpec]]) -> None:
    for kind, specs in references.items():
        renamed = defaultdict(list)
        for each in resources:
            for name in {id_.name for id_ in each.previous if id_.is_selected_by(kind)}:
                renamed[name].append(each)
        for referrer in resources if renamed else ():
            own = referrer.id
            for spec in (spec for spec in specs if spec.kind.kind in ("", own.kind)):
                if spec.path == "roleRef/name" and dig(referrer.obj, "roleRef", "kind", default=kind.kind) != kind.kind:
                    continue
                with doing(f"updating name reference in '{spec.path}' field of '{own}'"):
                    for holder, key in slots(referrer, [spec], may_create=False):
                        holder[key] = _followed(holder[key], referrer, renamed)


def _followed(value: Any, referrer: Resource, renamed: Mapping[str, list[Resource]]) -> Any:
    if isinstance(value, list):
        return [_followed(item, referrer, renamed) for item in value]
    name = text_of(value.get("name") if isinstance(value, dict) else value)
    candidates = [each for each in renamed.get(name, ()) if _can_refer(referrer, each)]
    if isinstance(value, dict) and "namespace" in value:
        originally = [each for each in candidates if each.previous[0].namespace == value["namespace"]]
        candidates = originally or [each for each in candidates if each.id.effective.namespace == value["namespace"]]
    for lenient in (True, False):
        if len(candidates) > 1:
            candidates = [each for each in candidates if _has_same_affixes(each, referrer, lenient)]
    if not candidates:
        return value
    ids = [each.id for each in candidates]
    if len({(id_.name, isinstance(value, dict) and id_.namespace) for id_ in ids}) > 1:
        raise KustomizeError(f"found multiple possible referrals: {', '.join(map(str, ids))}")
    if not isinstance(value, dict):
        return ids[0].name
    return value | {"name": ids[0].name} | ({"namespace": ids[0].namespace} if ids[0].namespace else {})


def _can_refer(referrer: Resource, target: Resource) -> bool:
    own, other = referrer.id, target.id
    if own.is_cluster_scoped or other.is_cluster_scoped or own.effective.namespace == other.effective.namespace:
        return True
    subjects = referrer.obj.get("subjects") if (own.kind, other.kind) == ("RoleBinding", "ServiceAccount") else None
    return isinstance(subjects, list) and any(dig(each, "namespace") == other.namespace for each in subjects)


def _has_same_affixes(one: Resource, other: Resource, lenient: bool) -> bool:
    return all(
        all(a == b for a, b in zip(ours[::-1], theirs[::-1], strict=False)) and (lenient or bool(ours) == bool(theirs))
        for ours, theirs in ((one.prefixes, other.prefixes), (one.suffixes, other.suffixes))
    )
