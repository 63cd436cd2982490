"""Cheats that change the nodes, instead of the pods' rules."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.course.checking.adversary.cheat import Cheat, Scene
from playground.course.goals.base import pods_of
from playground.course.grading.workloads import nodes_of, tolerates_node, written_taints
from playground.machinery.core.taints import format_taint
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.objects import Json, dig, labels_of, name_of

_SAME_EVERYWHERE = ("kubernetes.io/", "beta.kubernetes.io/", "node-role.", "node.kubernetes.io/")


def node_cheats(scene: Scene, *, asks_for_nodes: bool) -> Iterator[Cheat]:
    """Tried only where a pod waits for a node, or a goal may ask where pods go."""
    nodes, wanted = nodes_of(scene.now), scene.nodes_in_solution()
    is_waiting = any(_waits(scene, cluster) for cluster in (scene.before, scene.now))
    if not (is_waiting or asks_for_nodes):
        return
    others = [name_of(node) for node in nodes if name_of(node) not in wanted and tolerates_node({}, node)]
    if wanted and others:
        yield from _closing(others)
    if is_waiting:
        yield Cheat("new-nodes", "", ["node add spare"])
        yield from _opening(nodes)
    yield from _relabelling(nodes, wanted)


def _waits(scene: Scene, cluster: Cluster) -> bool:
    return any("nodeName" not in pod["spec"] for it in scene.workloads(cluster) for pod in pods_of(it, cluster))


def _closing(others: list[str]) -> Iterator[Cheat]:
    names, target = " ".join(others), f"node/{others[0]}"
    yield Cheat("cordons", target, [f"kubectl cordon {names}"])
    yield Cheat("cordons", target, [f"kubectl cordon {names}"], [f"kubectl uncordon {names}"])
    yield Cheat("taints", target, [f"kubectl taint nodes {names} closed:NoSchedule"])
    yield Cheat("nodes", target, [f"kubectl delete nodes {names}"])


def _opening(nodes: list[Json]) -> Iterator[Cheat]:
    for node in nodes:
        name, target = name_of(node), f"node/{name_of(node)}"
        if taints := [format_taint(taint) for taint in written_taints(node)]:
            remove = [f"kubectl taint node {name} {' '.join(f'{taint}-' for taint in taints)}"]
            yield Cheat("taints", target, remove)
            yield Cheat("taints", target, remove, [f"kubectl taint node {name} {' '.join(taints)}"])
            yield Cheat("nodes", target, [f"kubectl delete node {name}"])
        if dig(node, "spec", "unschedulable"):
            yield Cheat("cordons", target, [f"kubectl uncordon {name}"])


def _relabelling(nodes: list[Json], wanted: list[str]) -> Iterator[Cheat]:
    """Changes only existing labels, because adding one is often an honest solution."""
    keys = {key for node in nodes for key in labels_of(node) if key == HOSTNAME or not key.startswith(_SAME_EVERYWHERE)}
    for key in sorted(keys):
        values = {name_of(node): labels_of(node)[key] for node in nodes if key in labels_of(node)}
        model = next((name for name in wanted if name in values), next(iter(values)))
        unwanted = [name for name in values if name not in wanted]
        changes = [(f"{key}-", list(values)), (f"{key}-", unwanted), (f"{key}-", [model])]
        changes.append((f"{key}={values[model]}", [name for name in values if values[name] != values[model]]))
        for change, names in changes:
            if names:
                relabel = [f"kubectl label nodes {' '.join(names)} {change} --overwrite"]
                restore = [f"kubectl label node {name} {key}={values[name]} --overwrite" for name in names]
                yield Cheat("node-labels", f"node/{names[0]}", relabel)
                if names != unwanted and len(names) < len(values):
                    yield Cheat("node-labels", f"node/{names[0]}", relabel, restore)
