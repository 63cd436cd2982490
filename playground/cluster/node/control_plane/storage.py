"""etcd's data folder decides what the cluster holds.

The store is the content of the one database that is in use, so that file holds only a note. When etcd opens another
folder, the store is written into the old file, and filled from the new one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from playground.cluster.apiserver import encryption
from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.kinds import shared
from playground.cluster.node.control_plane import keyspace
from playground.cluster.node.kubelet.manifests import hash_of
from playground.cluster.node.machines.machine import Machine, Machines
from playground.cluster.node.machines.standard_files import data_folder
from playground.machinery import etcd_snapshots
from playground.machinery.etcd_snapshots import DATABASE, IN_USE, Snapshot
from playground.machinery.objects import Json, key_of, uid_of

_NOTES = (shared.TAKEN, keyspace.OWN_KEY, encryption.NOTE)
_FIRST = ("Namespace", "CustomResourceDefinition", "Node")


@dataclass
class Storage:
    api: InternalClient
    machines: Machines

    def snapshot(self) -> bytes:
        store, listed = self.api.store, keyspace.key_values(self.api)
        objects = {kind: list(by_key.values()) for kind, by_key in store.by_kind().items()}
        content = {"objects": objects, "managers": store.field_managers, "taken": self.api.clock.timestamp()}
        return etcd_snapshots.pack(Snapshot(store.revision, len(listed), keyspace.database_size(listed), content))

    def members(self) -> list[Machine]:
        """The machines that etcd's cluster counts, running or not."""
        return list(dict.fromkeys(machine for machine, _ in self._databases()))

    def open(self, machine: Machine, folder: str, install_basics: Callable[[str], None], *, joins: bool) -> None:
        """An empty `folder` is one inside the container, which is lost with it."""
        content = (machine.read(f"{folder}/{DATABASE}") if folder else None) or b""
        if not content.startswith(IN_USE) and not (joins and not content):
            snapshot, before = etcd_snapshots.unpack(content), self.snapshot()
            for holder, path in list(self._databases()):
                holder.write(path, before, 0o600)
            self._fill(snapshot.content if snapshot else {"objects": {}, "managers": {}, "taken": ""})
            if not snapshot:
                install_basics(machine.address)
        for path, entry in data_folder(folder).items() if folder else ():
            if machine.entry(path) != entry:
                machine.put(path, entry)

    def _databases(self) -> Iterator[tuple[Machine, str]]:
        for machine in self.machines.values():
            if machine is self.machines.first or machine.disk.changes:
                yield from (
                    (machine, path) for path, entry in machine.files.items() if entry.content.startswith(IN_USE)
                )

    def _fill(self, content: Json) -> None:
        """By ordinary writes, so that controllers and kubelets notice what has changed."""
        store, request = self.api.store, self.api.request
        wanted = {kind: {key_of(obj): obj for obj in listed} for kind, listed in content["objects"].items()}
        held = store.by_kind()
        held["Event"] = {
            key: it
            for key, it in store.of_kind("Event").items()
            if it["metadata"]["creationTimestamp"] > content["taken"]
        }
        for kind in sorted(held, key=lambda kind: kind in _FIRST):
            for key, obj in held[kind].items():
                old = wanted.get(kind, {}).get(key)
                if kind in _NOTES:
                    store.forget(obj)
                elif not old or uid_of(old) != uid_of(obj):
                    store.remove(obj, request)
        for kind in sorted(wanted, key=lambda kind: kind not in _FIRST):
            for key, obj in wanted[kind].items():
                if kind in _NOTES:
                    store.restore(obj)
                elif restored := _restored(obj, store.of_kind(kind).get(key)):
                    store.put(restored, request)
                if managers := content["managers"].get(uid_of(obj)):
                    store.field_managers[uid_of(obj)] = managers


def _restored(obj: Json, held: Json | None) -> Json | None:
    """None if there is nothing to write. What kubelets report stays as it is, since they would only report it again."""
    is_reported = obj["kind"] in ("Pod", "Node")
    if (obj["kind"] == "Pod" and hash_of(obj)) or (held and obj["kind"] == "Lease"):
        return None
    if held and is_reported:
        obj = obj | {"status": held["status"]}
        if node_name := held["spec"].get("nodeName"):
            obj["spec"] = obj["spec"] | {"nodeName": node_name}
    is_same = held and held == obj | {
        "metadata": obj["metadata"] | {"resourceVersion": held["metadata"]["resourceVersion"]}
    }
    return None if is_same else obj
