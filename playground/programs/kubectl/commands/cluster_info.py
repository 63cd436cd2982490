"""`kubectl cluster-info`."""

import posixpath
from collections.abc import Iterator

from playground.machinery.errors import StatusError
from playground.machinery.go.golang import marshal
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json, labels_of, name_of, namespace_of
from playground.machinery.openapi.field_order import in_declared_order
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import FAILURES, KubectlError, Unsimulated
from playground.programs.kubectl.flags import Flag

_FURTHER = "\nTo further debug and diagnose cluster problems, use 'kubectl cluster-info dump'.\n"
_DUMPED = {
    "events": "Event",
    "replication-controllers": "ReplicationController",
    "services": "Service",
    "daemonsets": "DaemonSet",
    "deployments": "Deployment",
    "replicasets": "ReplicaSet",
    "pods": "Pod",
}


def run(call: KubectlCall) -> None:
    namespace = call.flags["namespace"] or "kube-system"
    try:
        services = call.client.list("Service", namespace, label_selector="kubernetes.io/cluster-service=true")
    except FAILURES:
        call.out(_FURTHER)
        raise
    call.out(f"Kubernetes control plane is running at {call.config.server}\n")
    for service in services:
        name = labels_of(service).get("kubernetes.io/name") or name_of(service)
        call.out(f"{name} is running at {call.config.server}{_proxy_path(service)}\n")
    call.out(_FURTHER)


def _proxy_path(service: Json) -> str:
    port: Json = next(iter(service["spec"].get("ports", ())), {})
    name, port_name = name_of(service), port.get("name", "")
    if port_name == "https" or port.get("port") == 443:
        name = f"https:{name}:{port_name}"
    elif port_name:
        name = f"{name}:{port_name}"
    return f"/api/v1/namespaces/{namespace_of(service)}/services/{name}/proxy"


def dump(call: KubectlCall) -> None:
    if (form := call.flags["output"]) not in ("json", "yaml"):
        raise Unsimulated(f"the output format {form} of a dump")
    folder, files = call.flags["output-directory"].removeprefix("-"), call.context.files
    for name, text in _parts(call, form):
        if not folder:
            call.out(text)
            continue
        path = posixpath.join(folder, name)
        try:
            files.write(path, text.encode())
        except OSError as error:
            raise KubectlError(f"open {path}: {(error.strerror or '').lower()}") from None
    if folder:
        call.out(f"Cluster info dumped to {folder}\n")


def _parts(call: KubectlCall, form: str) -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    client = call.client
    client.shows_managed_fields = False
    yield f"nodes.{form}", _listed(call, "Node", "", form)
    everywhere = map(name_of, client.list("Namespace")) if call.flags["all-namespaces"] else ()
    for namespace in list(everywhere) or call.flags["namespaces"] or ["kube-system", call.namespace]:
        for name, kind in _DUMPED.items():
            yield f"{namespace}/{name}.{form}", _listed(call, kind, namespace, form)
        for pod in client.list("Pod", namespace):
            yield f"{namespace}/{name_of(pod)}/logs.txt", "".join(_logs(call, pod))


def _listed(call: KubectlCall, kind: str, namespace: str, form: str) -> str:
    client = call.client
    version = client.discovery.resource_of(kind).api_version
    schema = client.discovery.schema_of(version, kind)
    items = [
        {key: value for key, value in in_declared_order(obj, schema).items() if key not in ("apiVersion", "kind")}
        for obj in client.list(kind, namespace)
    ]
    listed: Json = {
        "kind": f"{kind}List",
        "apiVersion": version,
        "metadata": {"resourceVersion": client.resource_version},
    }
    listed["items"] = items
    return to_yaml(listed) if form == "yaml" else marshal(listed, sort_keys=False, indent=4) + "\n"


def _logs(call: KubectlCall, pod: Json) -> Iterator[str]:
    for container in (*pod["spec"].get("initContainers", ()), *pod["spec"]["containers"]):
        subject = f"logs for container {container['name']} of pod {namespace_of(pod)}/{name_of(pod)}"
        yield f"==== START {subject} ====\n"
        try:
            yield from (f"{it.text}\n" for it in call.client.log(namespace_of(pod), name_of(pod), container["name"]))
        except StatusError as error:
            yield f"Request log error: {error.message}\n"
        yield f"==== END {subject} ====\n"


COMMAND = KubectlCommand(
    "cluster-info",
    "Show the address of the control plane",
    run,
    usage="[flags]",
    examples=[("See where kubectl sends its requests", "kubectl cluster-info")],
    subcommands=[
        KubectlCommand(
            "dump",
            "Print the cluster's objects and logs, for debugging",
            dump,
            usage="[flags]",
            description="It takes the nodes, kube-system and the current namespace, unless others are named.",
            examples=[("Find the range of the pods' addresses", "kubectl cluster-info dump | grep -m 1 cluster-cidr")],
            flags=[
                Flag("all-namespaces", "Dump every namespace.", "bool", short="A"),
                Flag("namespaces", "The namespaces to dump, separated by commas.", "slice"),
                Flag("output", "json or yaml.", default="json", short="o"),
                Flag("output-directory", "Write files into this folder, and not to standard output."),
            ],
        )
    ],
)
