"""Checks on the command line of a verb that reads manifests."""

from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError


def refuse_arguments(call: KubectlCall) -> None:
    if call.args:
        raise call.usage_error(f"Unexpected args: [{' '.join(call.args)}]")


def require_files(call: KubectlCall) -> None:
    if not call.names_files:
        raise KubectlError("must specify one of -f and -k")


def refuse_local_server_dry_run(call: KubectlCall) -> None:
    if call.flags["local"] and call.dry_run == "server":
        raise KubectlError("cannot specify --local and --dry-run=server - did you mean --dry-run=client?")
