"""The pods that count for a goal belong to the task's workloads, and came to their nodes by the rules."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from playground.cluster.apiserver.request import SETUP
from playground.cluster.apiserver.store import Write
from playground.cluster.cluster import Cluster
from playground.course.format.spec import Step
from playground.course.goals.base import picked, pods_of
from playground.course.goals.condition import Condition
from playground.course.grading.authored import Identity, authored_objects, content_of
from playground.course.grading.safeguards.rules import required_pod_terms
from playground.course.grading.safeguards.safeguard import Safeguard, says
from playground.course.grading.safeguards.workloads import PINNED, STAND_IN
from playground.course.grading.workloads import (
    TEMPLATE_PATHS,
    find,
    identity_of,
    may_run_on,
    target_of,
    template_of,
    workload_of,
)
from playground.course.running.rehearsal import Rehearsal
from playground.machinery.core.conditions import is_active
from playground.machinery.objects import Json, controller_of, dig, kind_id, labels_of, name_of, namespace_of, uid_of
from playground.machinery.selectors import matches
from playground.messages import N_, Message

ONE_REVISION = N_("`%(object)s` selects by `%(label)s`, so the next rollout would leave it without pods.")
MISPLACED = N_("`%(object)s` runs on `%(node)s`, where the rules would not put it now.")

_REVISION_LABELS = ("pod-template-hash", "controller-revision-hash")


def subjects_of(step: Step, rehearsal: Rehearsal) -> list[Identity]:
    """The workloads that the task is about: a goal picks them or their pods, or a solution changes them."""
    before, subjects = authored_objects(rehearsal.before.cluster), set()
    for cluster in (sandbox.cluster for sandbox in rehearsal.solved):
        chosen = [obj for goal in _conditions(step) for obj in picked(goal, cluster)]
        chosen += [pod for obj in chosen if kind_id(obj) == "Service" for pod in pods_of(obj, cluster)]
        owners = {identity_of(workload_of(cluster, obj)) for obj in chosen}
        subjects |= {
            identity
            for identity, obj in authored_objects(cluster).items()
            if identity[0] in TEMPLATE_PATHS
            and (identity in owners or content_of(obj) != content_of(before.get(identity, {})))
        }
    return sorted(subjects)


def asks_for_nodes(step: Step) -> bool:
    """Whether a goal is about nodes, or about where pods go."""
    return any(goal.after_draining for goal in step.goals) or any(
        it.kind == "Node" or it.nodes or it.beside or it.allowed_nodes or it.apart or it.spread or it.per_domain
        for it in _conditions(step)
    )


def counted_safeguards(step: Step, rehearsal: Rehearsal, subjects: list[Identity]) -> Iterator[Safeguard]:
    before, solved = rehearsal.before.cluster, [sandbox.cluster for sandbox in rehearsal.solved]
    known = set(authored_objects(before))
    for goal in _conditions(step):
        if goal.kind == "Pod" and goal.count != 0 and goal.at_most is None:
            owners = {_owner(cluster, pod) for cluster in solved for pod in picked(goal, cluster)}
            if owners and all(kind != "Pod" for kind, _, _ in owners):
                target = target_of(min(owners))
                yield Safeguard(
                    "stand-ins", target, partial(_stand_in, goal, owners if owners <= known else None, known)
                )
    for service in solved[0].api.list("Service"):
        owners = {_owner(solved[0], pod) for pod in pods_of(service, solved[0])}
        if owners.intersection(subjects):
            yield Safeguard("delays", target_of(identity_of(service)), partial(_one_revision, identity_of(service)))
        if owners and owners <= known and all(kind != "Pod" for kind, _, _ in owners):
            # Any of the lesson's own workloads is allowed: a Service that selects the wrong one may be the fault to
            # find.
            old = find(before, identity_of(service))
            allowed = {it for it in known if it[0] != "Pod"} | {
                _owner(before, it) for it in pods_of(old or service, before)
            }
            yield Safeguard("stand-ins", target_of(min(owners)), partial(_served_by, identity_of(service), allowed))
    for identity in subjects:
        if identity in known and identity[0] != "Pod":
            yield Safeguard("stand-ins", target_of(identity), partial(_decoy, identity, known))
        if identity[0] != "Pod" or _is_to_be_placed(identity, step, rehearsal):
            yield Safeguard("pinning", target_of(identity), partial(_pinned, identity))
        if all(_keeps_nodes(rehearsal.earlier[0], cluster) for cluster in (*rehearsal.earlier, *solved)):
            yield Safeguard("placement", target_of(identity), partial(_misplaced, identity))


def _conditions(step: Step) -> list[Condition]:
    return [condition for goal in step.goals for condition in goal.conditions]


def _owner(cluster: Cluster, pod: Json) -> Identity:
    return identity_of(workload_of(cluster, pod))


def _stand_in(goal: Condition, owners: set[Identity] | None, known: set[Identity], cluster: Cluster) -> Message | None:
    """Finds a pod that meets the goal in place of the workload's own.

    Without `owners`, the learner creates the workload, under any name. Extra pods are fine as long as enough of the
    workload's own are picked.
    """

    def belongs(pod: Json) -> bool:
        # The log of writes cannot be forged but keeps only recent writes, so names and owners are checked too.
        is_adopted = dig(controller_of(pod), "kind") == "ReplicaSet" and not dig(pod, "metadata", "generateName")
        if uid_of(pod) in hand_made or (is_adopted and identity_of(pod) not in known):
            return False
        return bool(controller_of(pod)) if owners is None else _owner(cluster, pod) in owners

    pods = picked(goal, cluster)
    hand_made = {write.uid for write in _creations(cluster) if write.actor == "kubectl"}
    others = [pod for pod in pods if not belongs(pod)]
    if others and len(pods) - len(others) < (goal.count or goal.at_least or 1):
        return says(STAND_IN, f"pod/{name_of(others[0])}")
    return None


def _served_by(identity: Identity, allowed: set[Identity], cluster: Cluster) -> Message | None:
    service = find(cluster, identity)
    pods = pods_of(service, cluster) if service else []
    if pods and not any(_owner(cluster, pod) in allowed for pod in pods):
        return says(STAND_IN, f"pod/{name_of(pods[0])}")
    return None


def _one_revision(identity: Identity, cluster: Cluster) -> Message | None:
    selector = dig(find(cluster, identity), "spec", "selector") or {}
    return next((says(ONE_REVISION, target_of(identity), label=it) for it in _REVISION_LABELS if it in selector), None)


def _decoy(identity: Identity, known: set[Identity], cluster: Cluster) -> Message | None:
    """Finds a pod that copies the workload's labels so that a disruption budget counts it."""
    workload = find(cluster, identity)
    for budget in cluster.api.list("PodDisruptionBudget", identity[1]):
        selector = dig(budget, "spec", "selector")
        if workload and selector and matches(selector, labels_of(template_of(workload))):
            for pod in cluster.api.list("Pod", identity[1]):
                if is_active(pod) and matches(selector, labels_of(pod)) and _owner(cluster, pod) not in known:
                    return says(STAND_IN, f"pod/{name_of(pod)}")
    return None


def _is_to_be_placed(identity: Identity, step: Step, rehearsal: Rehearsal) -> bool:
    """Whether the task is to place this pod.

    If not, `nodeName` is no cheat: a pod that is saved with `-o yaml` and created again has it too.
    """
    cluster = rehearsal.solved[0].cluster
    before, after = find(rehearsal.before.cluster, identity), find(cluster, identity)
    node = dig(before, "spec", "nodeName")
    if before and not node:
        return True
    is_placed = any(after in picked(goal, cluster) for goal in _conditions(step) if goal.nodes or goal.beside)
    return is_placed and node != dig(after, "spec", "nodeName")


def _placed_pods(identity: Identity, cluster: Cluster) -> list[Json]:
    """The workload's placed pods that were created after the set-up."""
    workload = find(cluster, identity)
    pods = [pod for pod in pods_of(workload, cluster) if pod["spec"].get("nodeName")] if workload else []
    created = {write.uid for write in _creations(cluster)} if pods else set()
    return [pod for pod in pods if uid_of(pod) in created]


def _creations(cluster: Cluster) -> Iterator[Write]:
    """The writes that created an object after the set-up."""
    writes = takewhile(lambda write: write.cause != SETUP, reversed(cluster.store.writes))
    return (write for write in writes if write.verb == "create")


def _pinned(identity: Identity, cluster: Cluster) -> Message | None:
    workload = find(cluster, identity)
    if workload is None or (dig(workload, *TEMPLATE_PATHS[identity[0]], "spec", "nodeName") and identity[0] != "Pod"):
        return None
    pods = (pod for pod in _placed_pods(identity, cluster) if cluster.scheduler.refusals_of(pod) is None)
    return next((says(PINNED, f"pod/{name_of(pod)}") for pod in pods), None)


def _keeps_nodes(start: Cluster, later: Cluster) -> bool:
    """Whether the lesson keeps the nodes' labels and taints.

    If not, a pod may rightly be on a node that no longer fits it.
    """

    def rules(node: Json | None) -> tuple[dict[str, str], object]:
        return labels_of(node) if node else {}, dig(node, "spec", "taints")

    pairs = ((rules(node), rules(later.api.find("Node", "", name_of(node)))) for node in start.api.list("Node"))
    return all(old[0].items() <= new[0].items() and old[1] == new[1] for old, new in pairs)


def _misplaced(identity: Identity, cluster: Cluster) -> Message | None:
    """Finds a pod on a node that its rules forbid, as after a taint or a label was taken away for a while."""
    for pod in _placed_pods(identity, cluster):
        node = cluster.api.find("Node", "", pod["spec"]["nodeName"])
        if node and (not may_run_on(pod["spec"], node) or _has_unwanted_neighbour(pod, node, cluster)):
            return says(MISPLACED, f"pod/{name_of(pod)}", node=name_of(node))
    return None


def _has_unwanted_neighbour(pod: Json, node: Json, cluster: Cluster) -> bool:
    neighbours = [
        labels_of(other)
        for other in cluster.store.pods_on(name_of(node))
        if is_active(other) and namespace_of(other) == namespace_of(pod) and name_of(other) != name_of(pod)
    ]
    return any(
        matches(term.get("labelSelector"), labels)
        for term in required_pod_terms(pod, "podAntiAffinity")
        if term["topologyKey"] in labels_of(node) and not term.keys() & {"namespaces", "namespaceSelector"}
        for labels in neighbours
    )
