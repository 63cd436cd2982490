"""What routing notes of each decision on a connection's way, so that it can be explained."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from playground.cluster.network.policies import Peer, Ruling
from playground.machinery.objects import Json

Obstacle = Literal[
    "nobody", "no-service-port", "no-rules", "no-endpoints", "no-local-endpoints", "no-route", "denied", "closed",
    "source-range", "no-listener", "no-rule", "no-backend", "flawed-backend",
]  # fmt: skip
Finding = Obstacle | Literal[
    "cluster-ip", "node-port", "host-port", "stale-rules", "endpoint", "unisolated", "allowed", "open",
    "listener", "rule", "backend", "rewrite", "redirect",
]  # fmt: skip


class Step(NamedTuple):
    finding: Finding
    port: int
    """The port at this point of the way."""
    service: Json | None = None
    service_port: Json | None = None
    peer: Peer | None = None
    """Where the connection is led."""
    pod: Json | None = None
    """The pod that it is meant for, even one on its node's network."""
    node: str = ""
    """Where the decision falls."""
    candidates: Sequence[str] = ()
    """The addresses of the endpoints that a Service chooses from."""
    ruling: Ruling | None = None
    via: Json | None = None
    """The Ingress, Gateway or route that decides."""
    texts: Sequence[str] = ()
    """What a proxy has matched or changed. If nothing matches: what was asked for, and then what there is."""
    rolls: Sequence[int] = ()
    """One for each endpoint of each backend that a proxy chooses from."""

    @property
    def stops(self) -> bool:
        return self.finding in get_args(Obstacle)
