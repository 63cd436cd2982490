"""kubectl scale"""

from playground.machinery.objects import Json, dig
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import Aggregate, KubectlError, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.recording import record_afterwards


def run(call: KubectlCall) -> None:
    flags = call.flags
    call.require_flags("replicas")
    printer = Printer(call)
    if flags["replicas"] < 0:
        raise KubectlError("The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0")
    if flags["current-replicas"] < -1:
        raise KubectlError("The --current-replicas must specify an integer of -1 or greater")
    selection = select(call, call.args, fetch=not call.names_files)
    if flags["resource-version"] and len(selection.targets) > 1:
        raise KubectlError("cannot use --resource-version with multiple resources")
    if not selection.targets:
        raise KubectlError(
            "no objects passed to scale" + (f" {Aggregate(selection.errors)}" if selection.errors else "")
        )
    for target in selection.targets:
        if call.dry_run != "client":
            _scale(call, target)
        printer.print(target.obj, "scaled")
    raise_all(selection.errors)


def _scale(call: KubectlCall, target: Target) -> None:
    flags = call.flags
    address = target.kind, target.namespace, target.name
    if flags["current-replicas"] != -1 or flags["resource-version"]:
        _check_preconditions(call, call.client.get(*address, subresource="scale"))
    patch = {"spec": {"replicas": flags["replicas"]}}
    call.client.patch(*address, patch, "merge", subresource="scale", dry_run=bool(call.dry_run))
    if call.dry_run:
        return
    if flags["timeout"] > 0:
        _wait(call, target)
    record_afterwards(call, target)


def _check_preconditions(call: KubectlCall, scale: Json) -> None:
    flags = call.flags
    replicas, version = dig(scale, "spec", "replicas", default=0), scale["metadata"]["resourceVersion"]
    if flags["current-replicas"] not in (-1, replicas):
        raise KubectlError(f"Expected replicas to be {flags['current-replicas']}, was {replicas}")
    if flags["resource-version"] not in ("", version):
        raise KubectlError(f"Expected resource version to be {flags['resource-version']}, was {version}")


def _wait(call: KubectlCall, target: Target) -> None:
    def has_size() -> bool:
        scale = call.client.get(target.kind, target.namespace, target.name, subresource="scale")
        return bool(dig(scale, "status", "replicas", default=0) == call.flags["replicas"])

    if not call.context.wait(has_size, timeout_ms=call.flags["timeout"], what=f"{target.ref} to reach its size"):
        raise KubectlError(f'timed out waiting for "{target.name}" to be synced')


COMMAND = KubectlCommand(
    "scale",
    "Set how many pods a Deployment or ReplicaSet runs",
    run,
    usage="[--resource-version=version] [--current-replicas=count] --replicas=COUNT (-f FILENAME | TYPE NAME)",
    examples=[
        ("Run five pods", "kubectl scale deployment web --replicas=5"),
        ("Go to three, but only from two", "kubectl scale deployment web --current-replicas=2 --replicas=3"),
        ("Stop the pods of every Deployment", "kubectl scale deployment --all --replicas=0"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        shared_flags.ALL,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.SELECTOR,
        Flag("current-replicas", "Fail unless this is the present size; -1 accepts any.", "int", default=-1),
        Flag("replicas", "The new number of pods.", "int"),
        Flag("resource-version", "Fail unless the object still has this resourceVersion."),
        Flag("timeout", "How long to wait for the new size; 0 does not wait.", "duration"),
    ],
    completes="objects",
    types=["deployment", "replicaset", "statefulset"],
)
