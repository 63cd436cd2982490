"""`kubectl version`."""

from playground.machinery.go.golang import marshal
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.machinery.version import CLIENT_VERSION, SERVER_VERSION
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES, KubectlError
from playground.programs.kubectl.flags import Flag


def run(call: KubectlCall) -> None:
    if call.args:
        raise KubectlError(f"extra arguments: [{' '.join(call.args)}]")
    if call.flags["output"] not in ("", "json", "yaml"):
        raise KubectlError("--output must be 'yaml' or 'json'")
    client = call.context.client
    own = client.version_on(call.context.files.fs.host.name, "kubectl")
    versions: Json = {"clientVersion": CLIENT_VERSION | {"gitVersion": own}, "kustomizeVersion": "v5.7.1"}
    if not call.flags["client"]:
        try:
            call.config.require_cluster()
        except FAILURES:
            _print(call, versions)
            raise
        versions["serverVersion"] = SERVER_VERSION | {"gitVersion": client.server_version}
    _print(call, versions)


def _print(call: KubectlCall, versions: Json) -> None:
    if call.flags["output"] == "json":
        call.out(marshal(versions, sort_keys=False, indent=2) + "\n")
    elif call.flags["output"] == "yaml":
        call.out(to_yaml(versions) + "\n")
    else:
        call.out(
            f"Client Version: {versions['clientVersion']['gitVersion']}\nKustomize Version: "
            f"{versions['kustomizeVersion']}\n"
        )
        if "serverVersion" in versions:
            call.out(f"Server Version: {versions['serverVersion']['gitVersion']}\n")


COMMAND = KubectlCommand(
    "version",
    "Show the versions of kubectl and of the cluster",
    run,
    usage="[flags]",
    examples=[("Show both versions", "kubectl version")],
    flags=(
        Flag("client", "Show only kubectl's own version, without asking the cluster.", "bool"),
        Flag("output", "Print the details as json or yaml.", short="o", choices=("json", "yaml")),
    ),
)
