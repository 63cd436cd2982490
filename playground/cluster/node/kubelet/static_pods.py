"""Static pods. Each belongs to its manifest, and a mirror pod only shows it in the API.

While a pod and its mirror agree, the mirror holds the pod's status. Otherwise the kubelet has a local copy.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.node import admission
from playground.cluster.node.kubelet.manifests import hash_of, read_manifests
from playground.cluster.node.machines import journal
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.runtime.state import RuntimeState
from playground.machinery.clock import SECOND_MS, format_timestamp
from playground.machinery.core.conditions import has_ended
from playground.machinery.errors import StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, is_terminating, key_of, name_of, namespace_of, split_key, uid_of

FILE_CHECK_MS = 20 * SECOND_MS
MIRROR_RETRY_MS = 60 * SECOND_MS
_PROBES = ("startupProbe", "livenessProbe", "readinessProbe")


class _Rejected(Exception):
    pass


class LocalPods(InternalClient):
    """Stands in for the API where a pod worker deals with a local copy."""

    def __init__(self, api: InternalClient, pods: dict[str, Json]) -> None:
        super().__init__(api.server, api.request.field_manager)
        self.request, self._pods = api.request, pods

    def find(self, kind: str, namespace: str, name: str) -> Json | None:
        return (kind == "Pod" and self._pods.get(f"{namespace}/{name}")) or super().find(kind, namespace, name)

    def update_status(self, obj: Json, status: Json, *, annotations: Mapping[str, str] | None = None) -> Json:
        if key_of(obj) not in self._pods:
            return super().update_status(obj, status, annotations=annotations)
        self._pods[key_of(obj)] = obj | {"status": status}
        return self._pods[key_of(obj)]

    def delete(
        self, kind: str, namespace: str, name: str, *, grace_seconds: int | None = None, propagation: str | None = None
    ) -> Json:
        return self._pods.pop(f"{namespace}/{name}", None) or super().delete(
            kind, namespace, name, grace_seconds=grace_seconds, propagation=propagation
        )


@dataclass
class StaticPods:
    api: InternalClient
    local: dict[str, Json]
    """The local copies, by key. Each is replaced whole."""
    runtime: RuntimeState | None

    def notice_removal(self, change: Change) -> None:
        """A pod runs on when its mirror is deleted."""
        if self._is_running(old := change.obj) and key_of(old) not in self.local:
            kept = {name: value for name, value in old["metadata"].items() if not name.startswith("deletion")}
            self.local[key_of(old)] = old | {"metadata": kept}

    def as_it_runs(self, pod: Json, machine: Machine) -> Json | None:
        """With the manifest's spec, whatever has been done to the mirror. None if the pod is not to run."""
        manifest = read_manifests(machine).pods.get(key_of(pod))
        if not manifest or hash_of(manifest) != hash_of(pod) or is_terminating(pod):
            return None
        spec = manifest["spec"]
        if machine.machines.is_booting:
            # A new cluster's components have been up for a while, and have passed their probes.
            containers = [{name: it for name, it in each.items() if name not in _PROBES} for each in spec["containers"]]
            spec = spec | {"containers": containers}
        return pod | {"spec": spec}

    def sync(self, machine: Machine, node: Json | None) -> tuple[list[str], int | None]:
        """Without a `node`, no mirror is written. Returns the keys of the pods to look at, and when to try again."""
        wanted, _, complaints = read_manifests(machine)
        journal.keep_writing(machine, "kubelet", "manifests", complaints, FILE_CHECK_MS)
        shown = (key_of(pod) for pod in self.api.store.pods_on(machine.name) if hash_of(pod))
        own = (key for key, pod in self.local.items() if pod["spec"]["nodeName"] == machine.name)
        refusals, keys = [], sorted({*wanted, *shown, *own})
        for key in keys:
            try:
                self._sync_pod(key, wanted.get(key), node)
            except _Rejected as error:
                refusals.append(f'I predicate.go:212] "Failed to admit pod" pod="{key}" err={quote(str(error))}')
            except StatusError as error:
                refusals.append(
                    f'E kubelet.go:3222] "Failed creating a mirror pod" err={quote(error.message)} pod="{key}"'
                )
        journal.keep_writing(machine, "kubelet", "mirrors", refusals, MIRROR_RETRY_MS)
        retry_ms = self.api.clock.now_ms + MIRROR_RETRY_MS if refusals else None
        return [key for key in keys if key in self.local], retry_ms

    def _sync_pod(self, key: str, manifest: Json | None, node: Json | None) -> None:
        mirror = self.api.store.of_kind("Pod").get(key)
        if mirror and not hash_of(mirror):
            return
        pod, wanted = (
            self.local.get(key) or (mirror if mirror and self._is_running(mirror) else None),
            hash_of(manifest or {}),
        )
        if pod and key in self.local and is_terminating(pod):
            return
        if pod and hash_of(pod) != wanted:
            grace_seconds = max(pod["spec"]["terminationGracePeriodSeconds"], 1)
            deadline = format_timestamp(self.api.clock.now_ms + grace_seconds * SECOND_MS)
            deletion = {"deletionTimestamp": deadline, "deletionGracePeriodSeconds": grace_seconds}
            self.local[key] = pod | {"metadata": pod["metadata"] | deletion}
            return
        if mirror and node and (hash_of(mirror) != wanted or is_terminating(mirror)):
            self.api.delete("Pod", *split_key(key), grace_seconds=0)
            mirror = self.api.store.of_kind("Pod").get(key)
        if not manifest or (mirror and hash_of(mirror) == wanted and key not in self.local):
            return
        if key not in self.local:
            self._admit(manifest)
            self.local[key] = self._new(manifest)
        if node and not mirror:
            mirror = self._create_mirror(manifest, self.local[key], node)
        if node and mirror and hash_of(mirror) == wanted and not is_terminating(mirror):
            self._hand_over(self.local.pop(key), mirror)

    def _admit(self, manifest: Json) -> None:
        """A static pod that is rejected gets no mirror. Any other pod would have to make room for it."""
        if node := self.api.find("Node", "", manifest["spec"]["nodeName"]):
            others = (it for it in self.api.store.pods_on(name_of(node)) if key_of(it) != key_of(manifest))
            staying = [it for it in others if admission.is_critical(it) and not has_ended(it)]
            if rejection := admission.rejection(manifest, node, staying, ()):
                raise _Rejected(rejection.message)

    def _new(self, manifest: Json) -> Json:
        now = self.api.clock.timestamp()
        seen = {"kubernetes.io/config.seen": now.replace("Z", ".000000000Z")}
        metadata = manifest["metadata"] | {"annotations": manifest["metadata"]["annotations"] | seen}
        return manifest | {"metadata": metadata | {"uid": hash_of(manifest), "creationTimestamp": now}}

    def _create_mirror(self, manifest: Json, pod: Json, node: Json) -> Json:
        owner = {"apiVersion": "v1", "kind": "Node", "name": name_of(node), "uid": uid_of(node), "controller": True}
        metadata = manifest["metadata"] | {"annotations": pod["metadata"]["annotations"], "ownerReferences": [owner]}
        return self.api.create(manifest | {"metadata": metadata})

    def _hand_over(self, pod: Json, mirror: Json) -> None:
        if self.runtime and self._is_running(pod):
            self.runtime.pods[key_of(pod)].uid = uid_of(mirror)
        self.api.update_status(mirror, pod["status"])

    def _is_running(self, pod: Json) -> bool:
        record = self.runtime.pods.get(f"{namespace_of(pod)}/{name_of(pod)}") if self.runtime else None
        return record is not None and record.uid == uid_of(pod)
