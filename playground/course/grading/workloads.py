"""Workloads and their pods, whatever their kind. A pod without an owner counts as a workload."""

from playground.cluster.cluster import Cluster
from playground.course.goals.allowed_nodes import PASSING_TAINTS
from playground.course.grading.authored import Identity
from playground.machinery.core.node_affinity import matches_node
from playground.machinery.core.taints import HARD_EFFECTS, untolerated
from playground.machinery.objects import Json, controller_of, dig, is_terminating, kind_id, name_of, namespace_of

_TEMPLATE = ("spec", "template")
TEMPLATE_PATHS: dict[str, tuple[str, ...]] = {
    "Deployment": _TEMPLATE,
    "ReplicaSet": _TEMPLATE,
    "StatefulSet": _TEMPLATE,
    "DaemonSet": _TEMPLATE,
    "Job": _TEMPLATE,
    "CronJob": ("spec", "jobTemplate", *_TEMPLATE),
    "Pod": (),
}
# Owner references can form a cycle.
_LONGEST_CHAIN = 4


def identity_of(obj: Json) -> Identity:
    return kind_id(obj), namespace_of(obj), name_of(obj)


def target_of(identity: Identity) -> str:
    """The object as kubectl names it, like `deployment/web`."""
    return f"{identity[0].lower()}/{identity[2]}"


def find(cluster: Cluster, identity: Identity) -> Json | None:
    """The object, unless it is missing or being deleted."""
    obj = cluster.api.find(*identity)
    return None if obj is None or is_terminating(obj) else obj


def template_of(workload: Json) -> Json:
    """The workload's pod template, in the shape of a pod and with its namespace."""
    template = dig(workload, *TEMPLATE_PATHS[kind_id(workload)])
    return {"metadata": template.get("metadata", {}) | {"namespace": namespace_of(workload)}, "spec": template["spec"]}


def workload_of(cluster: Cluster, obj: Json) -> Json:
    """The last of its chain of controllers, which is the object itself if it has none."""
    for _ in range(_LONGEST_CHAIN):
        reference = controller_of(obj)
        if reference is None or reference["kind"] not in TEMPLATE_PATHS:
            break
        owner = cluster.api.find(reference["kind"], namespace_of(obj), reference["name"])
        if owner is None:
            break
        obj = owner
    return obj


def nodes_of(cluster: Cluster) -> list[Json]:
    return list(cluster.store.of_kind("Node").values())


def written_taints(node: Json) -> list[Json]:
    """The node's taints, without those that Kubernetes adds for a cordon or a fault."""
    return [it for it in dig(node, "spec", "taints") or () if not it["key"].startswith(PASSING_TAINTS)]


def tolerates_node(pod_spec: Json, node: Json) -> bool:
    return not untolerated(written_taints(node), pod_spec.get("tolerations", ()), HARD_EFFECTS)


def may_run_on(pod_spec: Json, node: Json) -> bool:
    return matches_node(pod_spec, node) and tolerates_node(pod_spec, node)
