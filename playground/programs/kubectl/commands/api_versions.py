"""`kubectl api-versions`."""

from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.selecting.resource_types import api_versions


def run(call: KubectlCall) -> None:
    call.refuse_args()
    call.config.require_cluster()
    call.out("".join(f"{version}\n" for version in api_versions(call.discovery)))


COMMAND = KubectlCommand(
    "api-versions",
    "List the values of apiVersion that the cluster serves",
    run,
    examples=[("List every group and version", "kubectl api-versions")],
)
