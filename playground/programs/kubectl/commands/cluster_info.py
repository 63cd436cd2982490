"""`kubectl cluster-info`."""

from playground.machinery.objects import dig, labels_of, name_of, namespace_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES

_LISTED = "kubernetes.io/cluster-service=true"
_FURTHER = "\nTo further debug and diagnose cluster problems, use 'kubectl cluster-info dump'.\n"


def run(call: KubectlCall) -> None:
    try:
        services = call.client.list("Service", call.flags["namespace"] or "kube-system", label_selector=_LISTED)
    except FAILURES:
        call.out(_FURTHER)
        raise
    call.out(f"Kubernetes control plane is running at {call.config.server}\n")
    for service in services:
        name, port = name_of(service), dig(next(iter(service["spec"].get("ports", ())), None), "name")
        path = f"namespaces/{namespace_of(service)}/services/{name}{f':{port}' if port else ''}/proxy"
        title = labels_of(service).get("kubernetes.io/name", name)
        call.out(f"{title} is running at {call.config.server}/api/v1/{path}\n")
    call.out(_FURTHER)


COMMAND = KubectlCommand(
    "cluster-info",
    "Show the address of the control plane",
    run,
    usage="[flags]",
    examples=[("See where kubectl sends its requests", "kubectl cluster-info")],
    subcommands=[KubectlCommand("dump", "Print the cluster's objects and logs, for debugging")],
)
