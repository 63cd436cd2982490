"""From a type as the learner writes it, or a manifest's apiVersion and kind, to the server's resource."""

from collections.abc import Iterable
from itertools import chain

from playground.machinery.discovery import Discovery, Resource
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.machinery.openapi.schema import Type
from playground.programs.kubectl.errors import Fatal, KubectlError, Unsimulated


def api_versions(discovery: Discovery) -> list[str]:
    discovery.refresh()
    return sorted({each.api_version for each in discovery.all_versions})


def find_resource(discovery: Discovery, text: str) -> Resource:
    """The real resource, simulated or not, for `po`, `Pod`, `deployments.apps`, `deployment.v1.apps` and the like."""
    name, _, qualifier = text.partition(".")
    version, _, group = qualifier.partition(".")
    # Only a short name must be in lower case.
    named = [
        each
        for each in discovery.resources_named(name.lower())
        if name.islower() or name.lower() not in each.short_names
    ]
    # A short name stands for the preferred version, whichever is asked for.
    is_short = any(name in each.short_names for each in named)
    for candidates in (
        (each for each in named if "." in qualifier and each.group == group and (is_short or each.version == version)),
        (each for each in named if each.group == qualifier),
        (each for each in named if each.group.startswith(qualifier)),
    ):
        if resource := next(candidates, None):
            return resource
    raise KubectlError(f"the server doesn't have a resource type {quote(name)}")


def find_resource_or_exit(discovery: Discovery, text: str) -> Resource:
    """For the verbs that report an unknown type without `error:`."""
    try:
        return find_resource(discovery, text)
    except KubectlError as error:
        raise Fatal(str(error)) from None


def resource_for(discovery: Discovery, text: str) -> Resource:
    resource = find_resource(discovery, text)
    return resource if resource.vacant else require_simulated(resource)


def resource_for_manifest(discovery: Discovery, api_version: str, kind: str) -> Resource | None:
    """kubectl also knows a kind in lower case, and leaves it to the server to object."""
    known = chain(discovery.resources_named(kind.lower()), discovery.all_versions)
    in_version = (each for each in known if each.api_version == (api_version or "v1"))
    return next((each for each in in_version if kind in (each.kind, each.kind.lower())), None)


def schema_for(discovery: Discovery, obj: Json) -> Type:
    api_version, kind = obj.get("apiVersion") or "v1", obj["kind"]
    try:
        return discovery.schema_of(api_version, kind)
    except KeyError:
        raise KubectlError(f"no kind {quote(kind)} is registered for version {quote(api_version)}") from None


def unregistered(api_version: str, kind: str) -> str:
    """What kubectl says of a kind that it has no Go type for."""
    return f'no kind {quote(kind)} is registered for version {quote(api_version)} in scheme "pkg/scheme/scheme.go:28"'


def require_simulated(resource: Resource) -> Resource:
    if not resource.simulated:
        raise Unsimulated(f"the resource type {quote(resource.qualified_plural)}")
    return resource


def expand_categories(discovery: Discovery, types: Iterable[str]) -> list[str]:
    """Replace a category such as `all` by its types."""
    expanded = []
    for text in types:
        expanded += [each.qualified_plural for each in discovery.resources_in(text)] or [text]
    return expanded


def element_of(container: Type) -> Type:
    """What a list or a map holds in the end; any other type is its own element."""
    return element_of(container.item) if container.form in ("list", "map") else container


def type_below(root: Type, path: Iterable[str]) -> Type | None:
    """The type that a path of field names leads to, through lists and maps."""
    for name in path:
        if name not in root.fields:
            return None
        root = element_of(root.fields[name].type)
    return root
