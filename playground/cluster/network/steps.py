"""What routing notes of each decision on a connection's way, so that it can be explained."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from playground.cluster.network.policies import Peer, Ruling
from playground.machinery.objects import Json

Finding = Literal[
    "cluster-ip", "node-port", "host-port", "stale-rules", "endpoint", "unisolated", "allowed", "open",
    "nobody", "no-service-port", "no-rules", "no-endpoints", "no-local-endpoints", "no-route", "denied", "closed",
]  # fmt: skip
"""Those of the second line stop the connection."""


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
