"""kubectl delete"""

from dataclasses import replace

from playground.machinery.errors import NotFound
from playground.machinery.objects import Json
from playground.messages import N_
from playground.programs.kubectl import raw, shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError, raise_all
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import Selection, Target, select
from playground.programs.kubectl.writing import deletion


def run(call: KubectlCall) -> None:
    if call.flags["raw"]:
        raw.send(call, "DELETE")
        return
    flags = call.flags
    deleter = deletion.Deleter(call, deletion.propagation(call), _grace_seconds(call))
    dry_run = call.dry_run
    selection = select(call, call.args, fetch=False, all_is_selector=True)
    if flags["output"] not in ("", "name"):
        raise KubectlError(f"unexpected -o output mode: {flags['output']}. We only support '-o name'")
    if flags["force"] and deleter.grace_seconds > 0:
        raise KubectlError("--force and --grace-period greater than 0 cannot be specified together")
    if flags["force"]:
        call.warn(
            "Immediate deletion does not wait for confirmation that the running resource has been terminated. "
            "The resource may continue to run on the cluster indefinitely."
        )
    if flags["interactive"] and not _confirmed(call, selection):
        call.out("deletion is cancelled\n")
        return
    deleted = _delete_all(call, deleter, selection)
    if not selection.found:
        call.out("No resources found\n")
    if flags["wait"] and not dry_run and call.context.is_in_background:
        resume(call, deleter.job_state(deleted), None)
    elif flags["wait"] and not dry_run:
        raise_all([deletion.timed_out(target) for target in deleter.wait(deleted)])


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    raise_all([deletion.timed_out(it) for it in deletion.Deleter(call, "", -1).wait_as_job(state)])


def _grace_seconds(call: KubectlCall) -> int:
    seconds: int = call.flags["grace-period"]
    if call.flags["now"]:
        if seconds != -1:
            raise KubectlError("--now and --grace-period cannot be specified together")
        return 1
    return max(seconds, 0) if call.flags["force"] else seconds or 1


def _confirmed(call: KubectlCall, selection: Selection) -> bool:
    targets = selection.require()
    listed = "".join(f"{target.ref}\n" for target in targets)
    call.out(f"You are about to delete the following {len(targets)} resource(s):\n{listed}")
    call.out("Do you want to continue? (y/N): ")
    if not call.context.stdin:
        call.context.tip(N_("Typing an answer is not simulated here. Pipe it in: echo y | kubectl delete -i ..."))
    return call.context.stdin.partition("\n")[0].strip().lower() == "y"


def _delete_all(call: KubectlCall, deleter: deletion.Deleter, selection: Selection) -> list[tuple[Target, str]]:
    flags = call.flags
    ignore_missing = flags["ignore-not-found"] if flags.given("ignore-not-found") else not selection.by_name
    cluster_scoped = any(not target.resource.namespaced for target in selection.targets)
    if cluster_scoped and flags["namespace"] and not flags["all-namespaces"]:
        call.warn("deleting cluster-scoped resources, not scoped to the provided namespace")
    deleted: list[tuple[Target, str]] = []

    def delete(target: Target) -> None:
        try:
            if call.dry_run != "client":
                deleted.append((target, deleter.delete(target)))
        except NotFound:
            if not ignore_missing:
                raise
            return
        if flags["output"]:
            call.out(f"{target.ref}\n")
        else:
            deleter.report(target)

    selection.visit(delete)
    return deleted


COMMAND = KubectlCommand(
    "delete",
    "Delete objects, named by type and name, by labels or by manifests",
    run,
    usage="([-f FILENAME] | [-k DIRECTORY] | TYPE [(NAME | -l label | --all)])",
    description="A pod is first asked to stop, and has its grace period to do so. Whatever an object owns goes with "
    "it. A pod that belongs to a ReplicaSet or DaemonSet is replaced at once: delete its owner to be rid of it.",
    examples=[
        ("Delete one pod", "kubectl delete pod web"),
        ("Delete what a manifest describes", "kubectl delete -f app.yaml"),
        ("Delete Deployments and pods that have a label", "kubectl delete deployments,pods -l team=blue"),
        ("Delete a Deployment but keep its ReplicaSets", "kubectl delete deployment web --cascade=orphan"),
        ("Remove a pod from a node that no longer answers", "kubectl delete pod web --force"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        shared_flags.ALL,
        shared_flags.ALL_NAMESPACES,
        shared_flags.DRY_RUN,
        shared_flags.FIELD_SELECTOR,
        shared_flags.SELECTOR,
        deletion.CASCADE,
        deletion.GRACE_PERIOD,
        deletion.TIMEOUT,
        replace(deletion.WAIT, default=True),
        Flag("force", "Remove a pod from the API at once, whether or not it has stopped.", "bool"),
        Flag("ignore-not-found", "Say nothing about objects that do not exist.", "bool"),
        Flag("interactive", "List the objects and read y or n from standard input first.", "bool", "i"),
        Flag("now", "The same as --grace-period=1.", "bool"),
        Flag("output", "With name, print only the names.", short="o", choices=("name",)),
        Flag("raw", "Send a DELETE request to this path."),
    ],
    resume=resume,
    completes="objects",
)
