"""What can go wrong with a running node, and how it shows in the node's conditions."""

from typing import NamedTuple

NETWORK_PLUGIN_ERROR = (
    "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady "
    "message:Network plugin returns error: cni plugin not initialized"
)


class Report(NamedTuple):
    status: str
    reason: str
    message: str
    event: str = ""


class Symptom(NamedTuple):
    condition: str
    healthy: Report
    faulty: Report
    reclaims: str = ""


SYMPTOMS = {
    "memory": Symptom(
        "MemoryPressure",
        Report(
            "False", "KubeletHasSufficientMemory", "kubelet has sufficient memory available", "NodeHasSufficientMemory"
        ),
        Report(
            "True",
            "KubeletHasInsufficientMemory",
            "kubelet has insufficient memory available",
            "NodeHasInsufficientMemory",
        ),
        reclaims="memory",
    ),
    "disk": Symptom(
        "DiskPressure",
        Report("False", "KubeletHasNoDiskPressure", "kubelet has no disk pressure", "NodeHasNoDiskPressure"),
        Report("True", "KubeletHasDiskPressure", "kubelet has disk pressure", "NodeHasDiskPressure"),
        reclaims="ephemeral-storage",
    ),
    "pid": Symptom(
        "PIDPressure",
        Report("False", "KubeletHasSufficientPID", "kubelet has sufficient PID available", "NodeHasSufficientPID"),
        Report("True", "KubeletHasInsufficientPID", "kubelet has insufficient PID available", "NodeHasInsufficientPID"),
        reclaims="pids",
    ),
    "network": Symptom(
        "NetworkUnavailable",
        Report("False", "RouteCreated", "RouteController created a route"),
        Report("True", "NoRouteCreated", "RouteController failed to create a route"),
    ),
    "not-ready": Symptom(
        "Ready",
        Report("True", "KubeletReady", "kubelet is posting ready status", "NodeReady"),
        Report("False", "KubeletNotReady", NETWORK_PLUGIN_ERROR, "NodeNotReady"),
    ),
}
FAULTS = tuple(SYMPTOMS)
