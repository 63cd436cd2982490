"""A client's connection to a member of etcd."""

import base64
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from playground.cluster.node.control_plane import keyspace
from playground.cluster.node.control_plane.keyspace import OWN_KEY, KeyValue
from playground.cluster.node.control_plane.storage import Storage
from playground.cluster.node.machines.machine import Machine
from playground.machinery import etcd_snapshots

OWN_KEYS = 100
OWN_KEY_BYTES = 4096
_MADE_AGAIN = {
    *(f"/registry/namespaces/{name}" for name in ("default", "kube-node-lease", "kube-public", "kube-system")),
    "/registry/services/endpoints/default/kubernetes",
}
"""The API server would put these back at once."""


class Member(NamedTuple):
    id: int
    name: str
    peer_url: str
    client_url: str


def member_on(machine: Machine) -> Member:
    peer_url = f"https://{machine.address}:2380"
    return Member(etcd_snapshots.member_id(peer_url), machine.name, peer_url, f"https://{machine.address}:2379")


@dataclass
class EtcdConnection:
    storage: Storage
    machine: Machine
    serving: Sequence[Machine]
    """Those whose members run, oldest first. Empty if they are too few to agree on anything."""
    note_write: Callable[[], None]

    @property
    def member(self) -> Member:
        return member_on(self.machine)

    @property
    def has_quorum(self) -> bool:
        return bool(self.serving)

    @property
    def leader_id(self) -> int:
        return member_on(self.serving[0]).id if self.serving else 0

    @property
    def revision(self) -> int:
        return self.storage.api.store.revision

    @property
    def size(self) -> int:
        return keyspace.database_size(self.key_values())

    def members(self) -> list[Member]:
        return sorted(map(member_on, self.storage.members() or [self.machine]))

    def key_values(self) -> list[KeyValue]:
        return keyspace.key_values(self.storage.api)

    def snapshot(self) -> bytes:
        return self.storage.snapshot()

    def put(self, key: str, value: bytes) -> str:
        """Returns what stands against it."""
        store = self.storage.api.store
        if len(key) + len(value) > OWN_KEY_BYTES or len(store.of_kind(OWN_KEY).keys() | {f"/{key}"}) > OWN_KEYS:
            return f"more than {OWN_KEYS} keys of your own, or one of over {OWN_KEY_BYTES} bytes, is not simulated here"
        store.revision += 1
        metadata = {"name": key, "uid": "", "resourceVersion": str(store.revision)}
        store.restore({"kind": OWN_KEY, "metadata": metadata, "value": base64.b64encode(value).decode()})
        self.note_write()
        return ""

    def delete(self, listed: Sequence[KeyValue]) -> None:
        """Behind the API server's back, so without finalizers or a grace period."""
        api = self.storage.api
        for it in listed:
            if it.resource:
                api.registry.get(it.resource.kind_id).strategy.unshare(api.store, it.obj)
        for it in (it for it in listed if it.key not in _MADE_AGAIN):
            if it.resource:
                api.store.remove(it.obj, api.request)
            else:
                api.store.revision += 1
                api.store.forget(it.obj)
        self.note_write()
