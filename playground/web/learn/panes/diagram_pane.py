"""Draws the diagram. Each node and pod has an id, so that only what changed is swapped."""

from collections import Counter, defaultdict

from playground.engine.protocol.messages import Focus
from playground.insight.diagram import Diagram, NodeCard, PodCard
from playground.web.learn.panes.swaps import Swaps, render_piece
from playground.web.learn.panes.tiles import render_tiles

SYSTEM_NAMESPACE = "kube-system"
LEGEND_ENTRIES = 12
MOST_SINGLE_SWAPS = 50
MOST_CARDS = 150
"""With more pods on show, each is a small tile, and a tally says what state they are in."""
TALLY_ENTRIES = 12
MOST_OBJECTS = 12


class DiagramPane:
    def __init__(self, swaps: Swaps) -> None:
        self._swaps = swaps
        self._pods: dict[str, PodCard] = {}
        self._is_dense = False

    def show(self, diagram: Diagram, focus: Focus) -> None:
        swaps = self._swaps
        if not swaps.has_changed("diagram", (diagram, focus.namespace, focus.group_by)):
            return
        choice = focus.namespace if focus.namespace in ("*", *diagram.namespaces) else ""
        swaps.piece("namespace", "namespaces", names=diagram.namespaces, choice=choice)

        def is_shown(namespace: str) -> bool:
            return choice in ("*", namespace) or (not choice and namespace != SYSTEM_NAMESPACE)

        pods = {pod.uid: pod for pod in diagram.pods if is_shown(pod.namespace)}
        hidden = Counter((p.node, p.namespace == SYSTEM_NAMESPACE) for p in diagram.pods if p.uid not in pods)
        places = {node.name: node.uid for node in diagram.nodes} | {"": "waiting"}
        self._is_dense = len(pods) > MOST_CARDS
        self._show_nodes(diagram.nodes, focus.group_by)
        if self._is_dense:
            counts = Counter((pod.health, pod.status) for pod in pods.values())
            swaps.piece("place-tally", "tally", counts=counts.most_common(TALLY_ENTRIES))
        for name, place in places.items():
            swaps.piece(f"place-{place}-hidden", "hidden_pods", system=hidden[name, True], others=hidden[name, False])
        swaps.text("place-waiting-count", str(sum(not pod.node for pod in pods.values())))
        for place, cards in (("routes", diagram.routes), ("custom-objects", diagram.custom)):
            shown = [card for card in cards if is_shown(card.namespace) or not card.namespace]
            swaps.piece(place, "objects", cards=shown[:MOST_OBJECTS], more=len(shown[MOST_OBJECTS:]))
        swaps.piece("services", "services", services=[s for s in diagram.services if is_shown(s.namespace)])
        swaps.piece("legend", "legend", owners=list(dict.fromkeys(p.owner for p in pods.values()))[:LEGEND_ENTRIES])
        changed = set(pods.values()) ^ set(self._pods.values())
        if len({pod.uid for pod in changed}) > MOST_SINGLE_SWAPS:
            self._redraw_pods(pods, {node: places[node] for node in {pod.node for pod in changed}})
        else:
            self._move_pods(pods, places)
        self._pods = pods

    def _show_nodes(self, nodes: tuple[NodeCard, ...], group_by: str) -> None:
        swaps = self._swaps
        keys = sorted({key for node in nodes for key in node.labels if not key.startswith("beta.")})
        group_by = group_by if group_by in keys else ""
        swaps.piece("group-by", "group_by", keys=keys, choice=group_by)
        groups = defaultdict(list)
        for node in nodes:
            groups[f"{group_by}={node.labels[group_by]}" if group_by in node.labels else ""].append(
                (node.uid, node.name)
            )
        ordered = sorted(groups.items(), key=lambda group: (not group[0], group[0]))
        if swaps.piece("nodes", "nodes", groups=ordered, group_by=group_by, is_dense=self._is_dense):
            self._pods = {}
            swaps.forget("place-")
        for node in nodes:
            head = {
                "is_ready": node.is_ready,
                "troubles": node.troubles,
                "labels": node.own_labels,
                "parts": node.parts,
            }
            swaps.piece(f"place-{node.uid}-head", "node_head", uid=node.uid, name=node.name, taints=node.taints, **head)
            swaps.piece(f"place-{node.uid}-load", "node_load", cpu=node.cpu_percent, memory=node.memory_percent)

    def _move_pods(self, pods: dict[str, PodCard], places: dict[str, str]) -> None:
        staying = {uid for uid, pod in self._pods.items() if uid in pods and pods[uid].node == pod.node}
        for uid in self._pods.keys() - staying:
            self._swaps.swap("delete", f"pod-{uid}", "")
        arriving = defaultdict(list)
        for uid, pod in pods.items():
            if uid not in staying:
                arriving[pod.node].append(pod)
            elif pod != self._pods[uid]:
                self._swaps.replace(self._render([pod]))
        for node, newcomers in arriving.items():
            self._swaps.swap("beforeend", f"place-{places[node]}-pods", self._render(newcomers))

    def _redraw_pods(self, pods: dict[str, PodCard], places: dict[str, str]) -> None:
        """A swap for each of a thousand pods would freeze the browser, and htmx visits each new child too."""
        on_node = defaultdict(list)
        for pod in pods.values():
            on_node[pod.node].append(pod)
        for node, place in places.items():
            self._swaps.replace(f'<div class="pods" id="place-{place}-pods">{self._render(on_node[node])}</div>')

    def _render(self, pods: list[PodCard]) -> str:
        return render_tiles(pods) if self._is_dense else render_piece("pods", pods=pods)
