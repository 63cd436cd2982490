"""What can go wrong with a running node, and how it shows in the node's conditions."""

from typing import NamedTuple

NETWORK_PLUGIN_ERROR = (
    "container runtime network not ready: NetworkReady=false reason:NetworkPluginNotReady "
    "message:Network plugin returns error: cni plugin not initialized"
)
RUNTIME_ERROR = "container runtime is down"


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


class FaultUnit(NamedTuple):
    """A transient systemd unit with which `node pressure` causes a fault."""

    fault: str
    description: str
    command: str

    @property
    def text(self) -> str:
        return f"[Unit]\nDescription={self.description}\n\n[Service]\nExecStart={self.command}\n"


FAULT_UNITS = {
    "memory-hog": FaultUnit("memory", "Uses up the memory", "/usr/bin/stress-ng --vm 1 --vm-bytes 98% --vm-keep"),
    "disk-hog": FaultUnit("disk", "Fills the disk", "/usr/bin/stress-ng --hdd 1 --hdd-bytes 98%"),
    "pid-hog": FaultUnit("pid", "Uses up the process ids", "/usr/bin/stress-ng --sleep 1 --sleep-max 4000000"),
    "route-blocker": FaultUnit("network", "Keeps the node's route from being created", "/usr/local/sbin/block-route"),
}
