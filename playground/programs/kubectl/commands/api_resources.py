"""`kubectl api-resources`."""

from playground.machinery.discovery import Resource
from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag, Flags
from playground.programs.kubectl.printers.json import to_json
from playground.programs.kubectl.printers.tabwriter import format_table

_FORMATS = ("json", "name", "wide", "yaml")
_HEADER = ("NAME", "SHORTNAMES", "APIVERSION", "NAMESPACED", "KIND", "VERBS", "CATEGORIES")


def run(call: KubectlCall) -> None:
    call.refuse_args()
    output, order = call.flags["output"], call.flags["sort-by"]
    if output and output not in _FORMATS:
        raise KubectlError(
            f"unable to match a printer suitable for the output format {quote(output)}, "
            f"allowed formats are: {','.join(_FORMATS)}"
        )
    if order not in ("", "name", "kind"):
        raise KubectlError("--sort-by accepts only name or kind")
    call.config.require_cluster()
    call.discovery.refresh()
    resources = sorted(
        (each for each in call.discovery.resources if _is_wanted(each, call.flags)),
        key=lambda each: ({"": each.group, "name": "", "kind": each.kind}[order], each.plural),
    )
    if output == "name":
        call.out("".join(f"{each.qualified_plural}\n" for each in resources))
    elif output in ("json", "yaml"):
        entries = [_entry(each) for each in resources] or None
        listing = {"kind": "APIResourceList", "apiVersion": "v1", "groupVersion": "", "resources": entries}
        call.out(to_yaml(listing) if output == "yaml" else to_json(listing, sort_keys=False))
    else:
        rows = [*([] if call.flags["no-headers"] else [_HEADER]), *map(_row, resources)]
        call.out(format_table(row if output == "wide" else row[:-2] for row in rows))


def _is_wanted(resource: Resource, flags: Flags) -> bool:
    return (
        (not flags.given("api-group") or resource.group == flags["api-group"])
        and (not flags.given("namespaced") or resource.namespaced == flags["namespaced"])
        and all(verb in resource.verbs for verb in flags["verbs"])
        and all(category in resource.categories for category in flags["categories"])
    )


def _row(resource: Resource) -> tuple[str, ...]:
    return (
        resource.plural,
        ",".join(resource.short_names),
        resource.api_version,
        str(resource.namespaced).lower(),
        resource.kind,
        ",".join(resource.verbs),
        ",".join(resource.categories),
    )


def _entry(resource: Resource) -> Json:
    entry = {
        "name": resource.plural,
        "singularName": resource.singular,
        "namespaced": resource.namespaced,
        "group": resource.group,
        "version": resource.version,
        "kind": resource.kind,
        "verbs": list(resource.verbs),
        "shortNames": list(resource.short_names),
        "categories": list(resource.categories),
    }
    return {key: value for key, value in entry.items() if value not in ("", [])}


COMMAND = KubectlCommand(
    "api-resources",
    "List the types of object that the cluster knows",
    run,
    usage="[flags]",
    examples=[
        ("List every type with its short names", "kubectl api-resources"),
        ("List the types that belong to no namespace", "kubectl api-resources --namespaced=false"),
        ("List one group's types and what can be done with them", "kubectl api-resources --api-group=apps -o wide"),
    ],
    flags=(
        Flag("api-group", "Only the types of this API group."),
        Flag("cached", "Use the list that was fetched earlier, if there is one.", "bool"),
        Flag("categories", "Only the types that are in all of these categories.", "slice"),
        Flag("namespaced", "If given, only the types that do, or do not, live in a namespace.", "bool", default=True),
        Flag("no-headers", "Leave out the line of column names.", "bool"),
        Flag("output", f"How to print the list: {', '.join(_FORMATS)}.", short="o", choices=_FORMATS),
        Flag("show-managed-fields", "Has no effect on this list.", "bool"),
        Flag("sort-by", "Order the list by name or by kind.", choices=("kind", "name")),
        Flag("verbs", "Only the types that support all of these verbs.", "slice"),
    ),
)
