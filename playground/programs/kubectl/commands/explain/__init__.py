"""`kubectl explain`."""

from playground.machinery.discovery import Resource
from playground.machinery.go.golang import quote
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.explain.page import explain_field, explain_kind
from playground.programs.kubectl.errors import KubectlError, Unsimulated
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.resource_types import api_versions, find_resource_or_exit, type_below


def run(call: KubectlCall) -> None:
    if not call.args:
        raise KubectlError(
            "You must specify the type of resource to explain. "
            'Use "kubectl api-resources" for a complete list of supported resources.'
        )
    if len(call.args) > 1:
        raise KubectlError("We accept only this format: explain RESOURCE")
    call.config.require_cluster()
    resource, path = _parse(call, call.args[0])
    if call.flags["output"] == "plaintext-openapiv2":
        raise Unsimulated("the output format plaintext-openapiv2")
    api_version = call.flags["api-version"] or resource.api_version
    _check_served(call, resource, api_version)
    if call.flags["output"] != "plaintext":
        raise KubectlError(f"unrecognized format: {call.flags['output']}")

    group, _, version = api_version.rpartition("/")
    call.out((f"GROUP:      {group}\n" if group else "") + f"KIND:       {resource.kind}\nVERSION:    {version}\n\n")
    root = call.discovery.schema_of(api_version, resource.kind)
    if not path:
        call.out(explain_kind(root, recursive=call.flags["recursive"]))
    elif (parent := type_below(root, path[:-1])) and path[-1] in parent.fields:
        call.out(explain_field(parent, path[-1], recursive=call.flags["recursive"]))
    else:
        raise KubectlError(f"field {quote(path[-1])} does not exist")


def _parse(call: KubectlCall, text: str) -> tuple[Resource, list[str]]:
    if "[" in text:
        raise KubectlError("invalid jsonpath syntax, first node must be field node")
    name, *path = text.strip(".").split(".")
    if not name:
        raise KubectlError("a resource must be present, got: /, Resource=")
    resource = find_resource_or_exit(call.discovery, name)
    qualified = resource.qualified_plural.split(".")
    return resource, path[len(qualified) - 1 :] if [name, *path][: len(qualified)] == qualified else path


def _check_served(call: KubectlCall, resource: Resource, api_version: str) -> None:
    if api_version.count("/") > 1:
        raise KubectlError(f"unexpected GroupVersion string: {api_version}")
    group, _, version = api_version.rpartition("/")
    subject = f"{group}/{version}, Resource={resource.plural}"
    if api_version not in api_versions(call.discovery):
        raise KubectlError(f"couldn't find resource for {quote(subject)}")
    try:
        call.discovery.schema_of(api_version, resource.kind)
    except KeyError:
        raise KubectlError(f"GVR ({subject}) not found in OpenAPI schema") from None


COMMAND = KubectlCommand(
    "explain",
    "Show what the fields of a type mean",
    run,
    usage="TYPE[.FIELD...] [--recursive] [--api-version=GROUP/VERSION]",
    description="Show what a type or one of its fields means, and which fields it has. Dots lead to a field.",
    examples=[
        ("Read about pods", "kubectl explain pod"),
        ("Read about one field", "kubectl explain pod.spec.tolerations"),
        ("List all the fields below one", "kubectl explain deployment.spec.strategy --recursive"),
    ],
    flags=(
        Flag("api-version", "Explain the type as it is in this group and version."),
        Flag("output", "The layout of the text.", short="o", default="plaintext", choices=("plaintext",)),
        Flag("recursive", "List the fields at every depth, without their descriptions.", "bool"),
    ),
    completes="types",
)
