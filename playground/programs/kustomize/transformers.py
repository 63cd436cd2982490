"""The transformers that set one thing everywhere: namespace, names, labels, annotations, replicas and images."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from gotpl._compat import goregexp as regexp

from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.programs.kustomize.errors import KustomizeError
from playground.programs.kustomize.field_specs import FieldSpec, Slot, slots
from playground.programs.kustomize.resources import Resource, describe_all, text_of

_KEEP_THEIR_NAMES = ("CustomResourceDefinition", "APIService", "Namespace")
_IMAGE = re.compile(r"((?:[^/]+/)?[^:@]*)(?::([^@]*))?(?:@(.*))?", re.DOTALL)


def set_namespace(
    resources: list[Resource],
    namespace: str,
    specs: Iterable[FieldSpec],
    *,
    unset_only: bool = False,
    subjects: str = "defaultOnly",
) -> None:
    for resource in resources:
        resource.remember_id()
        places = [] if resource.id.is_cluster_scoped else [(resource.metadata, "namespace")]
        if resource.id.kind in ("RoleBinding", "ClusterRoleBinding") and isinstance(resource.obj.get("subjects"), list):
            key, wanted = ("name", "default") if subjects == "defaultOnly" else ("kind", "ServiceAccount")
            chosen = (each for each in resource.obj["subjects"] if isinstance(each, dict) and each.get(key) == wanted)
            places += [(each, "namespace") for each in chosen if subjects != "none"]
        for holder, key in [*places, *slots(resource, (spec for spec in specs if spec.path != "metadata/namespace"))]:
            if not (unset_only and holder.get(key)):
                holder[key] = namespace
    seen: dict[object, Resource] = {}
    for resource in resources:
        if (other := seen.setdefault(resource.id.effective, resource)) is not resource:
            raise KustomizeError(f"namespace transformation produces ID conflict: {describe_all([other, resource])}")


def add_affixes(resources: list[Resource], prefix: str, suffix: str, specs: Sequence[FieldSpec]) -> None:
    for resource in resources:
        if resource.ids[0].kind not in _KEEP_THEIR_NAMES:
            resource.remember_id()
            resource.prefixes += filter(None, [prefix])
            resource.suffixes += filter(None, [suffix])
            for holder, key in list(slots(resource, specs)):
                holder[key] = prefix + text_of(holder[key]) + suffix


def add_marks(resources: list[Resource], marks: dict[str, str], specs: Sequence[FieldSpec]) -> None:
    """Labels or annotations."""
    for resource in resources if marks else ():
        for holder, key in slots(resource, specs):
            if not isinstance(holder[key], dict | None):
                raise KustomizeError(f"wrong node kind: expected MappingNode: node contents:\n{to_yaml(holder[key])}")
            holder[key] = (holder[key] or {}) | marks


def set_replicas(resources: list[Resource], replica: Json, specs: Sequence[FieldSpec]) -> None:
    name = replica.get("name", "")
    named = [each for each in resources if any(id_.name == name for id_ in each.ids)]
    if not any(each.id.is_selected_by(spec.kind) for each in named for spec in specs):
        kinds = " ".join(spec.kind.gvk for spec in specs)
        raise KustomizeError(f"resource with name {name} does not match a config with the following GVK [{kinds}]")
    for resource in named:
        for holder, key in slots(resource, specs):
            holder[key] = replica.get("count", 0)


def set_image(resources: list[Resource], image: Json, specs: Sequence[FieldSpec]) -> None:
    try:
        pattern = regexp.compile(f"^{image.get('name', '')}(:[a-zA-Z0-9_.{{}}-]*)?(@sha256:[a-zA-Z0-9_.{{}}-]*)?$")
    except ValueError as error:
        raise KustomizeError(f"error parsing regexp: {error}") from None
    for resource in resources:
        if resource.id.kind != "CustomResourceDefinition":
            for holder, key in [*_container_images(resource.obj), *slots(resource, specs, may_create=False)]:
                if pattern.matches(text_of(holder[key])):
                    holder[key] = _changed_image(text_of(holder[key]), image)


def _container_images(node: Any) -> Iterator[Slot]:
    """In a list of containers at any depth, so that custom kinds are covered."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if key in ("containers", "initContainers") and isinstance(child, list):
            yield from ((each, "image") for each in child if isinstance(each, dict) and "image" in each)
        else:
            yield from _container_images(child)


def _changed_image(reference: str, image: Json) -> str:
    parts = _IMAGE.fullmatch(reference)
    assert parts
    name, tag, digest = parts.groups("")
    if image.get("newTag") or image.get("digest"):
        tag, digest = image.get("newTag", ""), image.get("digest", "")
    elif image.get("tagSuffix"):
        tag, digest = tag + image["tagSuffix"], ""
    return f"{image.get('newName') or name}{tag and ':'}{tag}{digest and '@'}{digest}"
