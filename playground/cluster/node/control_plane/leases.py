"""The Leases of elected components. As a node's, one that is held has no stored `renewTime`."""

from collections.abc import Mapping

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.kinds.lease import ELECTION_SECONDS
from playground.machinery.clock import format_micro_time
from playground.machinery.objects import Json

NAMESPACE = "kube-system"


def follow(api: InternalClient, holders: Mapping[str, str], before: list[str]) -> None:
    """`holders` are machines by lease. `before` names the leases that were held until now."""
    now = format_micro_time(api.clock.now_ms)
    for name in sorted({*holders, *before}):
        lease = api.find("Lease", NAMESPACE, name)
        spec: Json = lease["spec"] if lease else {"leaseDurationSeconds": ELECTION_SECONDS, "leaseTransitions": -1}
        if name not in holders:
            if lease:
                api.update(lease | {"spec": spec | {"renewTime": now}})
        elif name not in before or not spec.get("holderIdentity", "").startswith(f"{holders[name]}_"):
            spec = {key: value for key, value in spec.items() if key != "renewTime"} | {
                "acquireTime": now,
                "holderIdentity": f"{holders[name]}_{api.dice.uid()}",
                "leaseTransitions": spec.get("leaseTransitions", 0) + 1,
            }
            (api.update if lease else api.create)((lease or _new(name)) | {"spec": spec})


def _new(name: str) -> Json:
    return {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": name, "namespace": NAMESPACE}}
