"""`kubectl version`."""

from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES, KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.manifests.dumping import to_yaml

_RELEASE = {"major": "1", "minor": "34"}
_COMPATIBILITY = {
    "emulationMajor": "1",
    "emulationMinor": "34",
    "minCompatibilityMajor": "1",
    "minCompatibilityMinor": "33",
}
_BUILD = {
    "gitVersion": "v1.34.3",
    "gitCommit": "df11db1c0f08fab3c0baee1e5ce6efbf816af7f1",
    "gitTreeState": "archive",
    "buildDate": "2025-12-11T01:14:52Z",
    "goVersion": "go1.25.5",
    "compiler": "gc",
    "platform": "linux/amd64",
}


def run(call: KubectlCall) -> None:
    if call.args:
        raise KubectlError(f"extra arguments: [{' '.join(call.args)}]")
    if call.flags["output"] not in ("", "json", "yaml"):
        raise KubectlError("--output must be 'yaml' or 'json'")
    versions: Json = {"clientVersion": _RELEASE | _BUILD, "kustomizeVersion": "v5.7.1"}
    if not call.flags["client"]:
        try:
            call.config.require_cluster()
        except FAILURES:
            _print(call, versions)
            raise
        versions["serverVersion"] = _RELEASE | _COMPATIBILITY | _BUILD
    _print(call, versions)


def _print(call: KubectlCall, versions: Json) -> None:
    if call.flags["output"] == "json":
        call.out(marshal(versions, sort_keys=False, indent=2) + "\n")
    elif call.flags["output"] == "yaml":
        call.out(to_yaml(versions) + "\n")
    else:
        call.out(f"Client Version: {_BUILD['gitVersion']}\nKustomize Version: {versions['kustomizeVersion']}\n")
        if "serverVersion" in versions:
            call.out(f"Server Version: {_BUILD['gitVersion']}\n")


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
