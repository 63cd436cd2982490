"""Running a fix on a copy, to check that the pod gets a node and that no other pod loses one."""

from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.insight.fixes.remedies import Patient
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import is_active
from playground.machinery.objects import Json, key_of, kind_id, uid_of
from playground.sandbox.inputs import Aside
from playground.sandbox.sandbox import Sandbox

PATIENCE_MS = 120 * SECOND_MS
QUIET_MS = 35 * SECOND_MS
"""Long enough for a pod that is being replaced to use up its grace period."""


class Trial(NamedTuple):
    node: str
    """Where the pod, or the one that replaces it, lands. Empty if the fix fails."""
    writes: int


def try_out(sandbox: Sandbox, patient: Patient, command: str, max_writes: int) -> Trial:
    copy = sandbox.copy()
    cluster = copy.cluster
    revision, until_ms = cluster.store.revision, cluster.now_ms + PATIENCE_MS
    node = ""
    if copy.run(cluster.now_ms, Aside(command), "").status == 0:
        while not (node := _landing(cluster, patient)) and cluster.store.revision - revision < max_writes:
            due_ms = cluster.next_due_ms()
            if due_ms is None or due_ms > min(until_ms, cluster.now_ms + QUIET_MS):
                break
            cluster.advance_to(due_ms)
    return Trial("" if node and _harms_others(cluster, patient) else node, cluster.store.revision - revision)


def live_pods_under(cluster: Cluster, obj: Json) -> list[Json]:
    """A pod itself, or all that an owner has, at any depth."""
    found: dict[str, Json] = {}
    current = cluster.store.of_kind(kind_id(obj)).get(key_of(obj))
    queue = [current] if current else []
    for each in queue:
        if uid_of(each) not in found:
            found[uid_of(each)] = each
            queue += cluster.store.dependents(uid_of(each))
    return [each for each in found.values() if kind_id(each) == "Pod" and is_active(each)]


def _landing(cluster: Cluster, patient: Patient) -> str:
    pods = live_pods_under(cluster, (patient.owners or [patient.pod])[-1])
    same = next((pod for pod in pods if key_of(pod) == key_of(patient.pod)), None)
    if same:
        return _node_of(cluster, same)
    # A rollout has replaced the pod. It must run to its end, or it might yet strand the other replicas.
    before = {uid_of(pod) for pod in patient.fellows}
    new = [pod for pod in pods if uid_of(pod) not in before]
    is_rolling = patient.owners and patient.owners[-1]["kind"] == "Deployment" and len(new) < len(pods)
    if is_rolling or not new or not all(_node_of(cluster, pod) for pod in pods):
        return ""
    return _node_of(cluster, new[0])


def _node_of(cluster: Cluster, pod: Json) -> str:
    name: str = pod["spec"].get("nodeName", "")
    return name if cluster.api.find("Node", "", name) else ""


def _harms_others(cluster: Cluster, patient: Patient) -> bool:
    """Whether the fix evicts other pods or leaves them waiting.

    That can also happen by itself, so in doubt this compares with a copy that has no fix.
    """
    if not _is_worse(cluster, patient.cluster, patient):
        return False
    untouched = patient.cluster.copy()
    untouched.advance_to(cluster.now_ms)
    return _is_worse(cluster, untouched, patient)


def _is_worse(cluster: Cluster, other: Cluster, patient: Patient) -> bool:
    (placed, waiting), (placed_otherwise, waiting_otherwise) = (_bystanders(each, patient) for each in (cluster, other))
    lost = placed_otherwise - placed
    return waiting > waiting_otherwise or bool(lost and lost & _bystanders(patient.cluster, patient)[0])


def _bystanders(cluster: Cluster, patient: Patient) -> tuple[set[str], int]:
    """Among the pods of other owners: those that have a node, and the number that wait."""
    own = {uid_of(pod) for pod in live_pods_under(cluster, (patient.owners or [patient.pod])[-1])}
    others = [pod for pod in cluster.store.of_kind("Pod").values() if uid_of(pod) not in own and is_active(pod)]
    placed = {uid_of(pod) for pod in others if pod["spec"].get("nodeName")}
    return placed, len(others) - len(placed)
