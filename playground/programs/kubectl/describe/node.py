"""`kubectl describe node`"""

from playground.machinery.core.nodes import node_roles
from playground.machinery.core.taints import format_taint
from playground.machinery.errors import Forbidden, NotFound
from playground.machinery.objects import Json, dig, name_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.node_usage import describe_usage
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, UNSET, Lines, optional, table

_SYSTEM_INFO = {
    "Machine ID": "machineID",
    "System UUID": "systemUUID",
    "Boot ID": "bootID",
    "Kernel Version": "kernelVersion",
    "OS Image": "osImage",
    "Operating System": "operatingSystem",
    "Architecture": "architecture",
    "Container Runtime Version": "containerRuntimeVersion",
    "Kubelet Version": "kubeletVersion",
    "Kube-Proxy Version": "kubeProxyVersion",
}


def describe(node: Json, surroundings: Surroundings) -> Lines:
    spec, status = node.get("spec", {}), node.get("status", {})
    yield f"Name:\t{name_of(node)}"
    yield f"Roles:\t{','.join(node_roles(node)) or NONE}"
    yield from text.labels_and_annotations(node)
    yield f"CreationTimestamp:\t{text.long_time(node['metadata']['creationTimestamp'])}"
    taints = sorted(spec.get("taints", ()), key=lambda taint: (taint["effect"], taint["key"]))
    yield from text.listing("Taints", map(format_taint, taints))
    yield f"Unschedulable:\t{text.boolean(spec.get('unschedulable'))}"
    yield from _lease(node, surroundings)
    if conditions := status.get("conditions"):
        yield "Conditions:"
        headers = ("Type", "Status", "LastHeartbeatTime", "LastTransitionTime", "Reason", "Message")
        yield from table(*headers, rows=map(_condition, conditions))
    yield "Addresses:"
    yield from (f"  {address['type']}:\t{address['address']}" for address in status.get("addresses", ()))
    for field in ("capacity", "allocatable"):
        if amounts := status.get(field):
            yield f"{field.capitalize()}:"
            yield from (f"  {name}:\t{amounts[name]}" for name in sorted(amounts))
    yield "System Info:"
    yield from (f"  {title}:\t{dig(status, 'nodeInfo', field, default='')}" for title, field in _SYSTEM_INFO.items())
    yield from optional("PodCIDR", spec.get("podCIDR"))
    yield from optional("PodCIDRs", ",".join(spec.get("podCIDRs", ())))
    yield from optional("ProviderID", spec.get("providerID"))
    try:
        yield from describe_usage(node, surroundings.pods_on(node), surroundings.now_ms)
    except Forbidden:
        yield "Pods:\tnot authorized"


def _lease(node: Json, surroundings: Surroundings) -> Lines:
    try:
        spec = surroundings.client.get("Lease", "kube-node-lease", name_of(node)).get("spec", {})
    except (Forbidden, NotFound) as error:
        yield f"Lease:\tFailed to get lease: {error.message}"
        return
    yield "Lease:"
    yield f"  HolderIdentity:\t{spec.get('holderIdentity', UNSET)}"
    for title, field in (("AcquireTime", "acquireTime"), ("RenewTime", "renewTime")):
        yield f"  {title}:\t{text.long_time(spec[field]) if spec.get(field) else UNSET}"


def _condition(condition: Json) -> list[str]:
    times = (text.long_time(condition.get(field)) for field in ("lastHeartbeatTime", "lastTransitionTime"))
    cells = (condition["type"], condition["status"], *times, condition.get("reason", ""))
    return [*(f"{cell} " for cell in cells), condition.get("message", "")]
