import hashlib
from base64 import b32encode
from collections.abc import Mapping
from functools import lru_cache

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import age_of, columns
from playground.cluster.kinds.shared import WithSharedObjects, birth_of, stamped
from playground.cluster.network.addresses import has_system_pods
from playground.machinery.clock import format_micro_time, parse_timestamp
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.field import Errors, invalid, non_negative
from playground.machinery.objects import Json, key_of, name_of, uid_of

ELECTED = ("kube-controller-manager", "kube-scheduler")
ELECTION_SECONDS = 15


class Lease(WithSharedObjects):
    columns = columns("NAME", "HOLDER", "AGE")

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), obj["spec"].get("holderIdentity", ""), age_of(obj, now_ms)]

    def first_objects(self, store: Store) -> Mapping[str, Json]:
        first = next(iter(store.of_kind("Node").values()), None)
        return _of_control_plane(name_of(first), birth_of(store)) if first and has_system_pods(store) else {}

    def validate(self, obj: Json) -> Errors:
        if (seconds := obj["spec"].get("leaseDurationSeconds", 1)) <= 0:
            yield invalid("spec.leaseDurationSeconds", seconds, "must be greater than 0")
        yield from non_negative("spec.leaseTransitions", obj["spec"].get("leaseTransitions"))


@lru_cache(maxsize=32)
def _of_control_plane(node: str, born: str) -> dict[str, Json]:
    identity = b"".join(len(part).to_bytes(2) + part for part in (node.encode(), b"kube-apiserver"))
    own = "apiserver-" + b32encode(hashlib.sha256(identity).digest()[:16]).decode().rstrip("=").lower()
    labels = {"apiserver.kubernetes.io/identity": "kube-apiserver", HOSTNAME: node}
    elected = {"acquireTime": format_micro_time(parse_timestamp(born)), "leaseTransitions": 0}
    leases = []
    for name in (own, *ELECTED):
        metadata = {"name": name, "namespace": "kube-system"} | ({"labels": labels} if name == own else {})
        lease = stamped({"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": metadata}, born)
        spec = {"holderIdentity": f"{own if name == own else node}_{uid_of(lease)}", "leaseDurationSeconds": 3600}
        leases.append(
            lease | {"spec": spec if name == own else spec | elected | {"leaseDurationSeconds": ELECTION_SECONDS}}
        )
    return {key_of(lease): lease for lease in leases}
