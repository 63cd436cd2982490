"""Heartbeats, computed when asked for so that an idle cluster has no timers.

While a kubelet lives, its stored Lease has no `renewTime`, and readers are shown the latest renewal.
When it stops, the time is written down.
"""

from playground.cluster.apiserver.store import Store
from playground.machinery.clock import SECOND_MS, format_micro_time, format_timestamp, parse_timestamp
from playground.machinery.core.conditions import conditions_of
from playground.machinery.objects import Json, dig, name_of, namespace_of

LEASE_NAMESPACE = "kube-node-lease"
LEASE_RENEWAL_MS = 10 * SECOND_MS
_ELECTED_RENEWAL_MS = 2 * SECOND_MS
STATUS_REPORT_MS = 300 * SECOND_MS


def lease_spec(node_name: str, stopped_ms: int | None = None) -> Json:
    spec: Json = {"holderIdentity": node_name, "leaseDurationSeconds": 40}
    return spec if stopped_ms is None else spec | {"renewTime": format_micro_time(stopped_ms)}


def is_beating(store: Store, node_name: str) -> bool:
    return bool(dig(store.of_kind("Lease").get(f"{LEASE_NAMESPACE}/{node_name}"), "spec") == lease_spec(node_name))


def renewed_lease(store: Store, lease: Json) -> Json:
    spec = lease["spec"]
    if namespace_of(lease) == "kube-system" and "_" in spec.get("holderIdentity", "") and "renewTime" not in spec:
        renewed_ms = _latest_beat_ms(store, lease["metadata"]["creationTimestamp"], _ELECTED_RENEWAL_MS)
        return lease | {"spec": spec | {"renewTime": max(format_micro_time(renewed_ms), spec.get("acquireTime", ""))}}
    if namespace_of(lease) != LEASE_NAMESPACE or not is_beating(store, name_of(lease)):
        return lease
    renewed_ms = _latest_beat_ms(store, lease["metadata"]["creationTimestamp"], LEASE_RENEWAL_MS)
    return lease | {"spec": lease["spec"] | {"renewTime": format_micro_time(renewed_ms)}}


def reported_node(store: Store, node: Json) -> Json:
    if not is_beating(store, name_of(node)) or not conditions_of(node):
        return node
    conditions = [
        condition | {"lastHeartbeatTime": format_timestamp(_latest_beat_ms(store, posted, STATUS_REPORT_MS))}
        if (posted := condition.get("lastHeartbeatTime"))
        else condition
        for condition in conditions_of(node)
    ]
    return node | {"status": node["status"] | {"conditions": conditions}}


def _latest_beat_ms(store: Store, first: str, period_ms: int) -> int:
    now_ms = store.clock.now_ms
    return now_ms - (now_ms - parse_timestamp(first)) % period_ms
