"""The Node object that a kubelet registers, and the status that it posts."""

from collections.abc import Collection

from playground.cluster.node.faults import SYMPTOMS
from playground.cluster.node.machine import CAPACITY
from playground.machinery.core.conditions import status_with
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.objects import Json, condition_of, name_of

VERSION = "v1.34.3"
NODE_INFO = {
    "architecture": "amd64",
    "bootID": "",
    "containerRuntimeVersion": "containerd://2.1.0",
    "kernelVersion": "6.8.0",
    "kubeProxyVersion": "",
    "kubeletVersion": VERSION,
    "machineID": "",
    "operatingSystem": "linux",
    "osImage": "Ubuntu 24.04 LTS",
    "systemUUID": "",
}


def new_node(name: str) -> Json:
    labels = {HOSTNAME: name}
    for prefix in ("kubernetes.io", "beta.kubernetes.io"):
        labels |= {f"{prefix}/arch": "amd64", f"{prefix}/os": "linux"}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {}}


def node_status(node: Json, address: str, faults: Collection[str], now: str) -> Json:
    conditions = []
    for fault, symptom in SYMPTOMS.items():
        # Nobody reports on the network until it has failed.
        if fault != "network" or fault in faults or condition_of(node, symptom.condition):
            report = symptom.faulty if fault in faults else symptom.healthy
            said = {"status": report.status, "reason": report.reason, "message": report.message}
            conditions.append({"type": symptom.condition, "lastHeartbeatTime": now} | said)
    status = {"capacity": CAPACITY, "allocatable": CAPACITY} | status_with(node, conditions, now)
    return status | {
        "addresses": [{"type": "InternalIP", "address": address}, {"type": "Hostname", "address": name_of(node)}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": 0}},
        "nodeInfo": NODE_INFO,
    }
