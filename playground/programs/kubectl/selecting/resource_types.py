"""From a type as the learner writes it, or a manifest's apiVersion and kind, to the server's resource."""

from collections.abc import Iterable
from functools import lru_cache

from playground.machinery.discovery import RESOURCES, Resource
from playground.machinery.go.golang import quote
from playground.machinery.openapi.schema import Type
from playground.programs.kubectl.errors import Fatal, KubectlError, Unsimulated

# Discovery lists each resource in its preferred version alone.
API_VERSIONS = tuple(sorted({"autoscaling/v1", *(each.api_version for each in RESOURCES)}))


@lru_cache(maxsize=128)
def find_resource(text: str) -> Resource:
    """The real resource, simulated or not, for `po`, `Pod`, `deployments.apps`, `deployment.v1.apps` and the like."""
    name, _, qualifier = text.partition(".")
    version, _, group = qualifier.partition(".")
    named = [each for each in RESOURCES if name.lower() in (each.plural, each.singular) or name in each.short_names]
    for candidates in (
        (each for each in named if "." in qualifier and (each.version, each.group) == (version, group)),
        (each for each in named if each.group == qualifier),
        (each for each in named if each.group.startswith(qualifier)),
    ):
        if resource := next(candidates, None):
            return resource
    raise KubectlError(f"the server doesn't have a resource type {quote(name)}")


def find_resource_or_exit(text: str) -> Resource:
    """For the verbs that report an unknown type without `error:`."""
    try:
        return find_resource(text)
    except KubectlError as error:
        raise Fatal(str(error)) from None


def resource_for(text: str) -> Resource:
    resource = find_resource(text)
    return resource if resource.vacant else require_simulated(resource)


def resource_of(api_version: str, kind: str) -> Resource | None:
    """kubectl also knows a kind in lower case, and leaves it to the server to object."""
    wanted = api_version or "v1"
    return next((each for each in RESOURCES if each.api_version == wanted and kind in (each.kind, each.singular)), None)


def require_simulated(resource: Resource) -> Resource:
    if not resource.simulated:
        raise Unsimulated(f"the resource type {quote(resource.qualified_plural)}")
    return resource


def expand_categories(types: Iterable[str]) -> list[str]:
    """Replace a category such as `all` by its types."""
    expanded = []
    for text in types:
        expanded += [each.qualified_plural for each in RESOURCES if text in each.categories] or [text]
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
