"""kubectl rollout history"""

from playground.machinery.core.well_known import CHANGE_CAUSE
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.rollout import workloads
from playground.programs.kubectl.describe.pod_template import describe_pod_template
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.printers.tabwriter import align
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.writing.last_applied import with_annotations
from playground.programs.kubectl.writing.typed import as_typed


def run(call: KubectlCall) -> None:
    printer = Printer(call)
    number = call.flags["revision"]
    if number < 0:
        raise KubectlError(f"revision must be a positive integer: {number}")

    def show(target: Target) -> None:
        if target.kind not in workloads.KINDS:
            raise KubectlError(f"no history viewer has been implemented for {quote(workloads.group_kind(target))}")
        revisions = workloads.revisions(call, target)
        if not call.flags["output"]:
            heading = f"with revision #{number}" if number else ""
            printer.print(target.obj, f"{heading}\n{_text(call, target, revisions, number)}")
            return
        for revision in [_numbered(revisions, number)] if number else revisions.values():
            printer.print(as_typed(call.discovery, workloads.at_revision(call, target, revision)), typed=True)

    workloads.select_workloads(call, report_none=False).visit(show)


def _numbered(revisions: dict[int, Json], number: int) -> Json:
    if number not in revisions:
        raise KubectlError("unable to find the specified revision")
    return revisions[number]


def _text(call: KubectlCall, target: Target, revisions: dict[int, Json], number: int) -> str:
    if not revisions:
        return "No rollout history found."
    if not number:
        rows = (f"{key}\t{annotations_of(each).get(CHANGE_CAUSE) or '<none>'}\n" for key, each in revisions.items())
        return align("REVISION\tCHANGE-CAUSE\n" + "".join(rows))
    revision = _numbered(revisions, number)
    template = workloads.at_revision(call, target, revision)["spec"]["template"]
    if target.kind == "Deployment" and (cause := annotations_of(revision).get(CHANGE_CAUSE)):
        template = with_annotations(template, annotations_of(template) | {CHANGE_CAUSE: cause})
    return describe_pod_template(template)


COMMAND = KubectlCommand(
    "history",
    "List the revisions, or show one",
    run,
    usage=workloads.USAGE,
    description="CHANGE-CAUSE is the kubernetes.io/change-cause annotation, as it was while the revision was current.",
    examples=[
        ("List the revisions", "kubectl rollout history deployment/web"),
        ("Show the pod template of revision 2", "kubectl rollout history deployment/web --revision=2"),
    ],
    flags=[*workloads.FLAGS, *OUTPUT_FLAGS, Flag("revision", "Show this revision's pod template.", "int")],
    completes="objects",
    types=workloads.TYPES,
)
