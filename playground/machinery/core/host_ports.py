"""The ports that a pod takes on its node."""

from typing import NamedTuple

from playground.machinery.core.pod_spec import sidecars_of
from playground.machinery.objects import Json

ANY_ADDRESS = "0.0.0.0"


class HostPort(NamedTuple):
    address: str
    protocol: str
    port: int

    def clashes_with(self, other: "HostPort") -> bool:
        return (self.protocol, self.port) == (other.protocol, other.port) and (
            self.address == other.address or ANY_ADDRESS in (self.address, other.address)
        )


def host_ports(spec: Json) -> list[HostPort]:
    return [
        HostPort(port.get("hostIP") or ANY_ADDRESS, port.get("protocol", "TCP"), port["hostPort"])
        for container in (*sidecars_of(spec), *spec["containers"])
        for port in container.get("ports", ())
        if port.get("hostPort")
    ]
