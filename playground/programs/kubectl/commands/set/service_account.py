"""kubectl set serviceaccount"""

from playground.machinery.objects import Json
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.set import pod_spec
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.selecting.selection import Target, select


def run(call: KubectlCall) -> None:
    pod_spec.check_flags(call)
    if not call.args:
        raise KubectlError("serviceaccount is required")
    *args, account = call.args

    def change(_: Target, spec: Json) -> None:
        spec["serviceAccountName"] = account

    targets = select(call, args).require()
    failure = "failed to patch ServiceAccountName"
    pod_spec.change_all(call, targets, change, "serviceaccount updated", failure, report_unchanged=True)


COMMAND = KubectlCommand(
    "serviceaccount",
    "Change the service account that pods run as",
    run,
    usage="(-f FILENAME | TYPE NAME) SERVICE_ACCOUNT",
    examples=[("Run a Deployment's pods as robot", "kubectl set serviceaccount deployment web robot")],
    flags=[*pod_spec.FLAGS, shared_flags.RECORD],
    aliases=["sa"],
    completes="objects",
    types=pod_spec.TYPES,
)
