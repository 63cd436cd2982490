"""etcd as its clients see it. Nothing here goes through the API, so it works while that is down."""

from typing import Protocol, runtime_checkable

from playground.cluster.node.control_plane.keyspace import KeyValue
from playground.cluster.node.control_plane.members import EtcdConnection
from playground.cluster.node.machines.machine import Machine
from playground.host.host import Host

__all__ = ["EtcdConnection", "KeyValue", "dial"]


@runtime_checkable
class _OnMachine(Protocol):
    @property
    def machine(self) -> Machine: ...


def dial(host: Host, url: str, authority: bytes | None, certificate: bytes) -> EtcdConnection | str:
    """Or gRPC's words for why not. Without an authority, etcd's certificate is not checked."""
    assert isinstance(host, _OnMachine)
    found = host.machine.machines.dial_etcd(host.machine, url, authority, certificate)
    assert isinstance(found, EtcdConnection | str)
    return found
