"""kubectl set subject"""

from playground.machinery.errors import StatusError
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.role_binding import SUBJECT_FLAGS, subjects_of
from playground.programs.kubectl.commands.set import pod_spec
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.printers.output import Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.typed import as_typed

_KINDS = ("User", "Group", "ServiceAccount")


def run(call: KubectlCall) -> None:
    printer, selection = Printer(call), select(call, call.args)
    targets = selection.require()
    pod_spec.check_flags(call)
    wanted = subjects_of(call, call.namespace)
    if not wanted:
        raise KubectlError("you must specify at least one value of user, group or serviceaccount")
    wanted.sort(key=lambda each: (_KINDS.index(each["kind"]), each.get("namespace", ""), each["name"]))
    lacks_namespace = any(text.startswith(":") for text in call.flags["serviceaccount"])
    if lacks_namespace and any(target.kind == "ClusterRoleBinding" for target in targets):
        raise KubectlError("serviceaccount must be <namespace>:<name>, namespace must be specified")

    def add(target: Target) -> None:
        if "roleRef" not in target.obj:
            why = "setting subjects is only supported for RoleBinding/ClusterRoleBinding"
            raise KubectlError(f"error: {target.resource.plural}/{target.name} {why}\n")
        binding = as_typed(call.discovery, target.obj)
        subjects = binding.setdefault("subjects", [])
        count = len(subjects)
        subjects.extend(each for each in wanted if each not in subjects)
        if len(subjects) == count:
            return
        if not call.flags["local"] and call.dry_run != "client":
            address, patch = (target.kind, target.namespace, target.name), {"subjects": subjects}
            try:
                binding = call.client.patch(*address, patch, "strategic", dry_run=bool(call.dry_run))
            except StatusError as error:
                raise KubectlError(f"failed to patch subjects to rolebinding: {error.message}") from None
        printer.print(as_typed(call.discovery, binding), "subjects updated", typed=True)

    selection.visit(add)


COMMAND = KubectlCommand(
    "subject",
    "Add users, groups or service accounts to a role binding",
    run,
    usage="(-f FILENAME | TYPE NAME) [--user=username] [--group=groupname] [--serviceaccount=namespace:name]",
    examples=[("Give one more user the role", "kubectl set subject rolebinding readers --user=jane")],
    flags=[*pod_spec.FLAGS, shared_flags.SELECTOR, *SUBJECT_FLAGS],
    completes="objects",
    types=("clusterrolebinding", "rolebinding"),
)
