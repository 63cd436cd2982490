"""What works of the control plane. The defaults are a healthy one's, and take no room."""

from dataclasses import dataclass, field

from playground.cluster.apiserver.options import USUAL_OPTIONS, ServerOptions
from playground.cluster.kinds.lease import ELECTED
from playground.cluster.node.machines.state import FIRST_ADDRESS
from playground.machinery.pki.kubeadm import YEAR_MS

ALL = "*"


@dataclass(slots=True)
class Endpoint:
    """Of an API server that has started."""

    address: str = str(FIRST_ADDRESS)
    port: int = 6443
    bound_to: str = ""
    """Empty for all of the machine's addresses."""
    has_storage: bool = True
    serving: str | None = None
    """Its certificate, unless that is the installed one. Likewise the authority of its clients."""
    client_authority: str | None = None


@dataclass(slots=True)
class Health:
    endpoints: list[Endpoint] = field(default_factory=lambda: [Endpoint()])
    options: ServerOptions = field(default_factory=lambda: USUAL_OPTIONS)
    schedulers: list[str] = field(default_factory=lambda: ["default-scheduler"])
    """The values of `schedulerName` that are served."""
    idle_controllers: list[str] = field(default_factory=list)
    """Their names, or `ALL`."""
    node_grace_ms: int = 50_000
    signing_ms: int = YEAR_MS
    leases: list[str] = field(default_factory=lambda: list(ELECTED))
    """Those that a component holds."""
    version: str = ""
    """The API server's, unless that is the installed one. Likewise the next two, of the controller manager."""
    root: str | None = None
    signer: str | None = None
    """The certificate and the key. Empty if it has none."""

    @property
    def is_api_up(self) -> bool:
        return any(endpoint.has_storage for endpoint in self.endpoints)

    def endpoint(self, address: str, port: int, *, by_loopback: bool = False) -> Endpoint | None:
        reached = ("", "127.0.0.1" if by_loopback else address)
        return next(
            (it for it in self.endpoints if (it.address, it.port) == (address, port) and it.bound_to in reached), None
        )
