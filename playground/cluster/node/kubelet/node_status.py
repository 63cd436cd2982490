"""The Node object that a kubelet registers, and the status that it posts."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction

from playground.cluster.node.faults import SYMPTOMS
from playground.cluster.node.machines import containerd, kernel
from playground.cluster.node.machines.eviction_thresholds import threshold_of
from playground.cluster.node.machines.machine import CAPACITY
from playground.cluster.node.machines.standard_files import VERSION
from playground.cluster.node.machines.state import KubeletSettings
from playground.machinery.core.conditions import status_with
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.objects import Json, condition_of, name_of
from playground.machinery.quantity import format_quantity, parse_quantity

NODE_INFO = {
    "architecture": "amd64",
    "bootID": "",
    "containerRuntimeVersion": f"containerd://{containerd.VERSION}",
    "kernelVersion": kernel.VERSION,
    "kubeProxyVersion": "",
    "kubeletVersion": VERSION,
    "machineID": "",
    "operatingSystem": "linux",
    "osImage": "Ubuntu 24.04 LTS",
    "systemUUID": "",
}
_SIGNALS = {"memory": "memory.available", "ephemeral-storage": "nodefs.available"}


def new_node(name: str, own_labels: Mapping[str, str] = {}, taints: Sequence[Json] = ()) -> Json:
    labels = {HOSTNAME: name, **own_labels}
    for prefix in ("kubernetes.io", "beta.kubernetes.io"):
        labels |= {f"{prefix}/arch": "amd64", f"{prefix}/os": "linux"}
    spec = {"taints": list(taints)} if taints else {}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": spec}


def sizes_of(settings: KubeletSettings) -> Json:
    """The `capacity` and `allocatable` that a kubelet's configuration makes other than usual."""
    capacity = {"pods": str(most)} if (most := settings.get("maxPods")) else {}
    allocatable = dict(capacity)
    reserved = [settings.get(field) or {} for field in ("kubeReserved", "systemReserved")]
    for name, signal in _SIGNALS.items() if settings.get("evictionHard") else ():
        reserved.append({name: threshold_of(settings, signal, int(parse_quantity(CAPACITY[name])))})
    for name in ("cpu", "memory", "ephemeral-storage"):
        if taken := sum(parse_quantity(amounts.get(name, 0)) for amounts in reserved):
            allocatable[name] = format_quantity(max(parse_quantity(CAPACITY[name]) - taken, Fraction(0)), name != "cpu")
    return {"capacity": capacity, "allocatable": allocatable} if allocatable else {}


def node_status(node: Json, address: str, faults: Collection[str], now: str, why_not_ready: str = "") -> Json:
    conditions = []
    for fault, symptom in SYMPTOMS.items():
        # Nobody reports on the network until it has failed.
        if fault != "network" or fault in faults or condition_of(node, symptom.condition):
            report = symptom.faulty if fault in faults else symptom.healthy
            said = {"status": report.status, "reason": report.reason, "message": report.message}
            said |= {"message": why_not_ready} if fault == "not-ready" and fault in faults and why_not_ready else {}
            conditions.append({"type": symptom.condition, "lastHeartbeatTime": now} | said)
    status = {"capacity": CAPACITY, "allocatable": CAPACITY} | status_with(node, conditions, now)
    return status | {
        "addresses": [{"type": "InternalIP", "address": address}, {"type": "Hostname", "address": name_of(node)}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": 0}},
        "nodeInfo": NODE_INFO,
    }
