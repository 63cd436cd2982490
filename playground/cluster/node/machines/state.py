"""What is stored of a machine beside its files. The defaults are a healthy machine's, and take no room."""

from dataclasses import dataclass, field
from ipaddress import IPv4Address
from typing import Any, Literal

from playground.machinery.objects import Json

Role = Literal["control-plane", "worker", "bare"]
"""Decides a machine's standard files. A bare one has the packages, and belongs to no cluster."""
FIRST_ADDRESS = IPv4Address("10.0.0.10")
RUNTIME_SOCKET = "/run/containerd/containerd.sock"


@dataclass(slots=True)
class Unit:
    state: Literal["active", "inactive", "failed", "auto-restart"] = "active"
    since_ms: int = 0
    """Of the state. With `auto-restart`, the first of the attempts that have failed alike."""
    pid: int = 0
    argv: list[str] = field(default_factory=list)
    exit: int = 0
    failure: list[str] = field(default_factory=list)
    """What the process printed before it gave up."""


@dataclass(slots=True)
class JournalEntry:
    time_ms: int
    unit: str
    lines: list[str]
    """As `journal.lines_of` reads them."""
    pid: int = 0
    topic: str = ""
    period_ms: int = 0
    """The lines are repeated this often, without a timer, up to `until_ms` or the present."""
    until_ms: int | None = None


@dataclass(slots=True)
class Login:
    """What a kubeconfig leads to."""

    server: str
    authority: str = ""
    """As PEM, like the certificate. Empty if the server is not to be verified."""
    certificate: str = ""
    token: str = ""


@dataclass(slots=True)
class KubeletSettings:
    """What a kubelet read when it started."""

    config: Json = field(default_factory=dict)
    """The fields of its KubeletConfiguration that are not as kubeadm writes them. Flags have been merged in."""
    login: Login | None = None
    """None for that of the standard kubelet.conf."""
    is_standalone: bool = False
    labels: dict[str, str] = field(default_factory=dict)
    version: str = ""
    """Empty for the one that machines begin with."""

    def get(self, name: str, standard: Any = None) -> Any:
        return self.config.get(name, standard)

    @property
    def static_pod_path(self) -> str:
        return self.get("staticPodPath", "/etc/kubernetes/manifests") or ""

    @property
    def cluster_dns(self) -> list[str]:
        return self.get("clusterDNS", ["10.96.0.10"]) or []

    @property
    def cluster_domain(self) -> str:
        return self.get("clusterDomain", "cluster.local") or ""

    @property
    def port(self) -> int:
        return self.get("port") or 10250

    @property
    def healthz_port(self) -> int:
        """0 if there is none."""
        return 10248 if (port := self.get("healthzPort")) is None else int(port)


@dataclass(slots=True)
class MachineState:
    number: int
    """Gives it its address and its pods' range."""
    booted_ms: int
    role: Role = "worker"
    units: dict[str, Unit] = field(default_factory=dict)
    """Those that have not simply run since the boot."""
    unit_files: dict[str, dict[str, str]] = field(default_factory=dict)
    """By unit and path, the texts as of the last `daemon-reload`, unless they are the standard ones."""
    journal: list[JournalEntry] = field(default_factory=list)
    starts: int = 0
    kubelet: KubeletSettings = field(default_factory=KubeletSettings)
    runtime_socket: str = RUNTIME_SOCKET
    has_cri: bool = True
    sysctls: dict[str, str] = field(default_factory=dict)
    modules: dict[str, bool] = field(default_factory=dict)
    packages: dict[str, str] = field(default_factory=dict)
    """The versions that apt has installed."""
    held_packages: list[str] = field(default_factory=list)
    swap: list[str] = field(default_factory=list)
    mounted_by: list[str] = field(default_factory=list)
    """The keys of the pods that have one of its folders as a volume."""
    is_reporting: bool = True
    """Whether its kubelet runs and reaches the API."""
    registered_pid: int = 0
    """Of the last kubelet that has introduced itself to the API."""
    faults: list[str] = field(default_factory=list)
    """As its kubelet last found them."""
    pressures: dict[str, int] = field(default_factory=dict)
    """By fault, until when the condition outlasts its cause; 0 while the cause lasts."""
    has_heavy_pods: bool = False
    """Set for the eviction manager, until it has looked."""
    eviction_ms: int | None = None
    sizes: Json = field(default_factory=dict)
    """What the kubelet's configuration last made of the node's capacity and allocatable."""
