"""The objects that a rollout command names, and their revisions."""

from playground.machinery.core.well_known import REVISION
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, annotations_of, clone, controller_uid, uid_of
from playground.machinery.patching.patches import apply_patch
from playground.machinery.selectors import format_selector
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.resource_types import schema_for
from playground.programs.kubectl.selecting.selection import Selection, Target, report_none_found, select

FLAGS = (*shared_flags.FILE_FLAGS, shared_flags.SELECTOR)
KINDS = ("DaemonSet", "Deployment", "StatefulSet")
TYPES = ("daemonset", "deployment", "statefulset")
USAGE = "(TYPE NAME | TYPE/NAME) [flags]"


def select_workloads(call: KubectlCall, *, report_none: bool = True) -> Selection:
    if not call.args and not call.names_files:
        raise KubectlError("required resource not specified")
    selection = select(call, call.args, bare_type_lists=True)
    if report_none and not selection.found:
        report_none_found(call)
    return selection


def group_kind(target: Target) -> str:
    return f"{target.resource.kind}.{target.resource.group}".removesuffix(".")


def revision_of(obj: Json) -> int:
    """The revision of a Deployment or of its ReplicaSet; 0 if it has none."""
    text = annotations_of(obj).get(REVISION, "")
    return int(text) if text.isdecimal() and len(text) < 19 else 0


def revisions(call: KubectlCall, target: Target) -> dict[int, Json]:
    """A Deployment's ReplicaSets or another workload's ControllerRevisions, oldest first."""
    kind = "ReplicaSet" if target.kind == "Deployment" else "ControllerRevision"
    selector = format_selector(target.obj["spec"]["selector"])
    try:
        candidates = call.client.list(kind, target.namespace, label_selector=selector)
    except Forbidden as error:
        subject = {
            "Deployment": "failed to retrieve replica sets from deployment",
            "DaemonSet": "unable to find history controlled by DaemonSet",
            "StatefulSet": "unable to find history controlled by StatefulSet",
        }[target.kind]
        raise KubectlError(f"{subject} {target.name}: {error.message}") from None
    owned = [each for each in candidates if controller_uid(each) == uid_of(target.obj)]
    numbered = {revision_of(each) if kind == "ReplicaSet" else each.get("revision", 0): each for each in owned}
    return dict(sorted(numbered.items()))


def at_revision(call: KubectlCall, target: Target, revision: Json) -> Json:
    """An object that has the revision's pod template: the ReplicaSet itself, or the workload as it would be."""
    if target.kind == "Deployment":
        return revision
    obj = clone(
        apply_patch(schema_for(call.discovery, target.obj), target.obj, revision.get("data") or {}, "strategic")
    )
    # kubectl fetches it as protobuf, which carries no kind for a nested object.
    for claim in obj["spec"].get("volumeClaimTemplates", ()):
        del claim["apiVersion"], claim["kind"]
    return obj
