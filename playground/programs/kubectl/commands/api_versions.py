"""`kubectl api-versions`."""

from playground.programs.kubectl.command import Call, Command
from playground.programs.kubectl.resource_types import API_VERSIONS


def run(call: Call) -> None:
    call.refuse_args()
    call.session.require_cluster()
    call.out("".join(f"{version}\n" for version in API_VERSIONS))


COMMAND = Command(
    "api-versions",
    "List the values of apiVersion that the cluster serves",
    run,
    examples=[("List every group and version", "kubectl api-versions")],
)
