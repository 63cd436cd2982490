"""kubectl set selector"""

from playground.machinery.objects import Json, clone
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.set import pod_spec
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import Printer
from playground.programs.kubectl.selecting.resource_types import schema_for
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.generating import parse_label_selector
from playground.programs.kubectl.writing.patch_maker import two_way_patch
from playground.programs.kubectl.writing.typed import as_typed


def run(call: KubectlCall) -> None:
    if not call.args:
        raise KubectlError("one selector is required")
    *args, text = call.args
    selector = parse_label_selector(text)
    pod_spec.check_flags(call)
    printer = Printer(call)

    def update(target: Target) -> None:
        if target.kind != "Service":
            raise KubectlError("setting a selector is only supported for Services")
        before = as_typed(call.discovery, target.obj)
        after = clone(before)
        after["spec"]["selector"] = _labels(selector)
        call.record(after)
        if version := call.flags["resource-version"]:
            before["metadata"].pop("resourceVersion", None)
            after["metadata"]["resourceVersion"] = version
        after = as_typed(call.discovery, after)
        if not call.flags["local"] and call.dry_run != "client":
            patch = two_way_patch(schema_for(call.discovery, before), before, after)
            address = "Service", target.namespace, target.name
            after = call.client.patch(*address, patch, "strategic", dry_run=bool(call.dry_run))
        printer.print(as_typed(call.discovery, after), "selector updated", typed=True)

    select(call, args).visit(update)


def _labels(selector: Json) -> Json:
    if expressions := selector.get("matchExpressions"):
        shown = " ".join(f"{{{e['key']} {e['operator']} [{' '.join(e.get('values', ()))}]}}" for e in expressions)
        raise KubectlError(f"match expression [{shown}] not supported on this object")
    labels: Json = selector.get("matchLabels", {})
    return labels


COMMAND = KubectlCommand(
    "selector",
    "Change which pods a Service selects",
    run,
    usage="(-f FILENAME | TYPE NAME) EXPRESSIONS [--resource-version=version]",
    description="The new selector replaces the whole of the old one. Only a Service's selector can be set.",
    examples=[("Point a Service at other pods", "kubectl set selector service web app=web,track=green")],
    flags=[
        *pod_spec.FLAGS,
        shared_flags.RECORD,
        Flag("resource-version", "Fail unless the object still has this resourceVersion."),
    ],
    completes="objects",
    types=("service",),
)
