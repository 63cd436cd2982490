"""`kubectl api-versions`."""

from playground.kubectl.command import Call, Command
from playground.kubectl.resource_types import API_VERSIONS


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
