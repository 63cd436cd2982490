"""kubectl rollout undo"""

from playground.machinery.core.well_known import (
    DESIRED_REPLICAS,
    LAST_APPLIED,
    MAX_REPLICAS,
    POD_TEMPLATE_HASH,
    REVISION,
    REVISION_HISTORY,
)
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of, clone, labels_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.rollout import workloads
from playground.programs.kubectl.describe.pod_template import describe_pod_template
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.writing.typed import as_typed

# These describe the Deployment as it is now, and so do not go back with the rest.
CURRENT_ANNOTATIONS = (
    LAST_APPLIED,
    REVISION,
    REVISION_HISTORY,
    DESIRED_REPLICAS,
    MAX_REPLICAS,
    "deprecated.deployment.rollback.to",
)


def run(call: KubectlCall) -> None:
    printer = Printer(call)

    def undo(target: Target) -> None:
        if target.kind not in workloads.KINDS:
            raise KubectlError(f"no rollbacker has been implemented for {quote(workloads.group_kind(target))}")
        printer.print(as_typed(call.discovery, target.obj), _roll_back(call, target), typed=True)

    workloads.select_workloads(call, report_none=False).visit(undo)


def _roll_back(call: KubectlCall, target: Target) -> str:
    """Returns the words for what happened."""
    number = call.flags["to-revision"]
    revision = _wanted_revision(call, target, number)
    template = clone(workloads.at_revision(call, target, revision)["spec"]["template"])
    is_deployment = target.kind == "Deployment"
    if call.dry_run == "client":
        return ("" if is_deployment else "will roll back to ") + describe_pod_template(template)
    if target.obj["spec"].get("paused"):
        raise KubectlError(
            "you cannot rollback a paused deployment; resume it first with 'kubectl rollout resume' and try again"
        )
    patch = [{"op": "replace", "path": "/spec/template", "value": template}]
    if is_deployment:
        labels_of(template).pop(POD_TEMPLATE_HASH, None)
        annotations = {key: value for key, value in annotations_of(target.obj).items() if key in CURRENT_ANNOTATIONS}
        annotations |= {key: value for key, value in annotations_of(revision).items() if key not in CURRENT_ANNOTATIONS}
        patch.append({"op": "add", "path": "/metadata/annotations", "value": annotations})
    if template == target.obj["spec"]["template"]:
        return f"skipped rollback (current template already matches revision {number})"
    try:
        call.client.patch(target.kind, target.namespace, target.name, patch, "json", dry_run=bool(call.dry_run))
    except StatusError as error:
        raise KubectlError(f"failed restoring revision {number}: {error.message}") from None
    return "rolled back"


def _wanted_revision(call: KubectlCall, target: Target, number: int) -> Json:
    revisions = workloads.revisions(call, target)
    if number:
        if number not in revisions:
            raise KubectlError(f"unable to find specified revision {number} in history")
        return revisions[number]
    if len(revisions) > 1:
        return list(revisions.values())[-2]
    if target.kind == "Deployment":
        raise KubectlError(f"no rollout history found for deployment {quote(target.name)}")
    raise KubectlError("no last revision to roll back to")


COMMAND = KubectlCommand(
    "undo",
    "Go back to an earlier revision",
    run,
    usage=workloads.USAGE,
    description="The earlier pod template is rolled out again, and gets a new revision number.",
    examples=[
        ("Go back one revision", "kubectl rollout undo deployment/web"),
        ("Go back to revision 2", "kubectl rollout undo deployment/web --to-revision=2"),
    ],
    flags=[
        *workloads.FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.DRY_RUN,
        Flag("to-revision", "The revision to go back to; 0 is the one before the current.", "int"),
    ],
    completes="objects",
    types=workloads.TYPES,
)
