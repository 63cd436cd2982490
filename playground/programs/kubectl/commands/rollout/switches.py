"""kubectl rollout pause, resume and restart, each of which sets one field."""

from collections.abc import Callable

from playground.machinery.clock import format_timestamp
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.rollout import workloads
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target
from playground.programs.kubectl.writing.last_applied import with_annotations
from playground.programs.kubectl.writing.typed import as_typed

RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
FLAGS = (*workloads.FLAGS, *OUTPUT_FLAGS, shared_flags.field_manager("kubectl-rollout"))


def pause(call: KubectlCall) -> None:
    def change(target: Target) -> Json:
        if target.kind != "Deployment":
            raise _refusal(target, "pausing is not supported")
        if target.obj["spec"].get("paused"):
            raise _refusal(target, "is already paused")
        return {"paused": True}

    _patch_all(call, "paused", change)


def resume(call: KubectlCall) -> None:
    def change(target: Target) -> Json:
        if target.kind != "Deployment":
            raise _refusal(target, "resuming is not supported")
        if not target.obj["spec"].get("paused"):
            raise _refusal(target, "is not paused")
        return {"paused": None}

    _patch_all(call, "resumed", change)


def restart(call: KubectlCall) -> None:
    def change(target: Target) -> Json:
        if target.kind not in workloads.KINDS:
            raise _refusal(target, "restarting is not supported")
        if target.obj["spec"].get("paused"):
            raise _refusal(target, "can't restart paused deployment (run rollout resume first)")
        now = format_timestamp(call.client.now_ms)
        if annotations_of(target.obj["spec"]["template"]).get(RESTARTED_AT) == now:
            raise KubectlError(
                f"failed to create patch for {target.name}: if restart has already been triggered within the past "
                "second, please wait before attempting to trigger another"
            )
        return {"template": with_annotations({}, {RESTARTED_AT: now})}

    _patch_all(call, "restarted", change)


def _refusal(target: Target, why: str) -> KubectlError:
    return KubectlError(f"error: {target.resource.qualified_plural} {quote(target.name)} {why}")


def _patch_all(call: KubectlCall, operation: str, change: Callable[[Target], Json]) -> None:
    printer = Printer(call)

    def patch(target: Target) -> None:
        try:
            result = call.client.patch(
                target.kind, target.namespace, target.name, {"spec": change(target)}, "strategic"
            )
        except StatusError as error:
            raise KubectlError(f"failed to patch: {error.message}") from None
        printer.print(as_typed(call.discovery, result), operation, typed=True)

    workloads.select_workloads(call).visit(patch)


PAUSE = KubectlCommand(
    "pause",
    "Keep changes to a Deployment from being rolled out",
    pause,
    usage="RESOURCE",
    description="The pods keep running, and scaling still works.",
    examples=[("Collect several changes into one rollout", "kubectl rollout pause deployment/web")],
    flags=FLAGS,
    completes="objects",
    types=["deployment"],
)
RESUME = KubectlCommand(
    "resume",
    "Let a paused Deployment roll out again",
    resume,
    usage="RESOURCE",
    examples=[("Roll out what was changed during the pause", "kubectl rollout resume deployment/web")],
    flags=FLAGS,
    completes="objects",
    types=["deployment"],
)
RESTART = KubectlCommand(
    "restart",
    "Replace every pod by a rollout",
    restart,
    usage="RESOURCE",
    description="The time is noted in the pod template, and that change starts the rollout.",
    examples=[
        ("Replace the pods of one Deployment", "kubectl rollout restart deployment/web"),
        ("Those of every Deployment in a namespace", "kubectl rollout restart deployment -n shop"),
    ],
    flags=FLAGS,
    completes="objects",
    types=workloads.TYPES,
)
