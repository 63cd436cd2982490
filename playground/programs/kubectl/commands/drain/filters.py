"""Which of a node's pods a drain removes, and which make it refuse."""

from collections import defaultdict
from typing import NamedTuple

from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.well_known import MIRROR_ANNOTATION
from playground.machinery.errors import NotFound
from playground.machinery.objects import Json, annotations_of, controller_of, is_terminating, key_of, namespace_of
from playground.programs.kubectl.command import KubectlCall


class DrainVerdict(NamedTuple):
    pods: list[Json]
    warnings: list[str]
    refusals: list[str]


class _Ruling(NamedTuple):
    remove: bool
    warning: str = ""
    refusal: str = ""


def sort_out_pods(call: KubectlCall, node: str) -> DrainVerdict:
    pods = []
    warnings: dict[str, list[str]] = defaultdict(list)
    refusals: dict[str, list[str]] = defaultdict(list)
    labels = call.flags["pod-selector"]
    for pod in call.client.list("Pod", label_selector=labels, field_selector=f"spec.nodeName={node}"):
        ruling = _rule(call, pod)
        if ruling.remove:
            pods.append(pod)
        if ruling.warning:
            warnings[ruling.warning].append(key_of(pod))
        if ruling.refusal:
            refusals[ruling.refusal].append(key_of(pod))
    return DrainVerdict(pods, _summarize(warnings), _summarize(refusals))


def is_overdue(call: KubectlCall, pod: Json) -> bool:
    """Whether `--skip-wait-for-delete-timeout` gives up on this pod."""
    patience: int = call.flags["skip-wait-for-delete-timeout"]
    if patience <= 0 or not is_terminating(pod):
        return False
    return (call.client.now_ms - parse_timestamp(pod["metadata"]["deletionTimestamp"])) // SECOND_MS > patience


def _summarize(pods_by_reason: dict[str, list[str]]) -> list[str]:
    return [f"{reason}: {', '.join(pods)}" for reason, pods in pods_by_reason.items()]


def _rule(call: KubectlCall, pod: Json) -> _Ruling:
    """The first rule that keeps a pod decides; of one that goes, only the last rule's warning is shown."""
    flags = call.flags
    finished = has_ended(pod)
    controller = controller_of(pod)
    if is_overdue(call, pod):
        return _Ruling(False)
    if controller and controller["kind"] == "DaemonSet" and not finished:
        try:
            call.client.get("DaemonSet", namespace_of(pod), controller["name"])
        except NotFound as error:
            if not flags["force"]:
                return _Ruling(False, refusal=error.message)
        else:
            if flags["ignore-daemonsets"]:
                return _Ruling(False, warning="ignoring DaemonSet-managed Pods")
            return _Ruling(False, refusal="DaemonSet-managed Pods (use --ignore-daemonsets to ignore)")
    if MIRROR_ANNOTATION in annotations_of(pod):
        return _Ruling(False)
    if finished:
        return _Ruling(True)
    if any("emptyDir" in volume for volume in pod["spec"].get("volumes", ())) and not flags["delete-emptydir-data"]:
        return _Ruling(False, refusal="Pods with local storage (use --delete-emptydir-data to override)")
    if controller:
        return _Ruling(True)
    if flags["force"]:
        return _Ruling(True, warning="deleting Pods that declare no controller")
    return _Ruling(False, refusal="cannot delete Pods that declare no controller (use --force to override)")
