"""The live diagram as data: which pod is on which node, and in what state."""

import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.controllers.endpoints import api_service
from playground.cluster.kinds.pod import pod_status
from playground.insight.object_cards import ObjectCard, autoscaler_cards, custom_cards, route_cards
from playground.insight.troubles.machines import Part, parts_of
from playground.machinery.core.conditions import has_ended
from playground.machinery.core.pod_resources import allocatable, pod_requests
from playground.machinery.core.services import service_selects
from playground.machinery.core.taints import format_taint
from playground.machinery.objects import (
    Json,
    controller_of,
    dig,
    has_condition,
    is_terminating,
    key_of,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)

COLOURS = 8
STARTING = ("ContainerCreating", "PodInitializing")
WAITING = ("Pending", "SchedulingGated")
# Every node has these, so they would only bury the labels that a learner sets.
BUILT_IN_LABELS = ("kubernetes.io/", "beta.kubernetes.io/", "node-role.kubernetes.io/", "node.kubernetes.io/exclude-")


class Owner(NamedTuple):
    uid: str
    kind: str
    namespace: str
    name: str
    colour: int


class PodCard(NamedTuple):
    uid: str
    namespace: str
    name: str
    node: str
    """Empty for a pod that waits for one."""
    status: str
    health: str
    """One of ready, unready, starting, waiting, leaving, done and failing."""
    owner: Owner | None
    restarts: int
    services: tuple[str, ...]
    has_stand_in: bool = False
    change: str = ""
    """In a preview: created, placed or removed."""


@dataclass(frozen=True)
class NodeCard:
    uid: str
    name: str
    is_ready: bool
    troubles: tuple[str, ...]
    labels: dict[str, str]
    taints: tuple[str, ...]
    cpu_percent: int
    memory_percent: int
    parts: tuple[Part, ...]

    @property
    def own_labels(self) -> list[str]:
        return [f"{key}={value}" for key, value in sorted(self.labels.items()) if not key.startswith(BUILT_IN_LABELS)]


@dataclass(frozen=True)
class ServiceCard:
    uid: str
    namespace: str
    name: str
    ports: str
    selector: str
    pods: tuple[PodCard, ...]

    @property
    def ready(self) -> int:
        return sum(pod.health == "ready" for pod in self.pods)


@dataclass(frozen=True)
class Diagram:
    namespaces: tuple[str, ...]
    nodes: tuple[NodeCard, ...]
    pods: tuple[PodCard, ...]
    services: tuple[ServiceCard, ...]
    routes: tuple[ObjectCard, ...]
    """Ingresses, Gateways and HTTPRoutes."""
    custom: tuple[ObjectCard, ...]


class _Sketch(NamedTuple):
    """What can be derived from the pod alone. It stays valid until the pod is written again."""

    pod: Json
    requests: dict[str, int]
    controller: Json | None
    card: PodCard


class Drawer:
    """Draws one cluster again and again, and reuses what has not changed."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._sketches: dict[str, _Sketch] = {}
        self._last: tuple[object, Diagram] | None = None

    def continue_from(self, original: "Drawer") -> None:
        """The cluster has just been copied from the original's."""
        self._last = self._state(), original.draw()
        self._sketches = original._sketches

    def draw(self) -> Diagram:
        store, known, state = self._cluster.store, self._sketches, self._state()
        if self._last is None or self._last[0] != state:
            self._sketches = {
                key: known[key] if key in known and known[key].pod is pod else _sketch(self._cluster, pod)
                for key, pod in store.of_kind("Pod").items()
            }
            self._last = state, _diagram(self._cluster, self._sketches.values())
        return self._last[1]

    def _state(self) -> object:
        cluster = self._cluster
        # A service or a component may stop without a write.
        return cluster.store.revision, cluster.machines.learner_revision, cluster.control_plane.memory


def _diagram(cluster: Cluster, sketches: Collection[_Sketch]) -> Diagram:
    nodes = {name_of(node): node for node in cluster.api.list("Node")}
    services = [service for service in cluster.api.list("Service") if key_of(service) != api_service.KEY]
    owners = _owners(sketches)
    cards, selected = [], defaultdict(list)
    loads: dict[str, list[dict[str, int]]] = defaultdict(list)
    for pod, requests, controller, card in sketches:
        selecting = [service for service in services if service_selects(service, pod)]
        cards.append(
            card._replace(
                node=card.node if card.node in nodes else "",
                owner=owners[controller["uid"]] if controller else None,
                services=tuple(map(name_of, selecting)),
            )
        )
        loads[card.node].append(requests)
        for service in selecting:
            selected[uid_of(service)].append(cards[-1])
    return Diagram(
        namespaces=tuple(name_of(namespace) for namespace in cluster.api.list("Namespace")),
        nodes=tuple(_node_card(node, loads[name], parts_of(cluster, name)) for name, node in nodes.items()),
        pods=tuple(cards),
        services=tuple(_service_card(service, selected[uid_of(service)]) for service in services),
        routes=route_cards(cluster, lambda service: [pod.uid for pod in selected[uid_of(service)]]),
        custom=autoscaler_cards(cluster) + custom_cards(cluster),
    )


def _node_card(node: Json, requests: list[dict[str, int]], parts: tuple[Part, ...]) -> NodeCard:
    conditions = dig(node, "status", "conditions", default=())
    troubles = [c["type"] for c in conditions if c["type"] != "Ready" and c["status"] == "True"]
    used, room = {name: sum(each.get(name, 0) for each in requests) for name in ("cpu", "memory")}, allocatable(node)
    cpu, memory = (100 * used[name] // room[name] if room.get(name) else 0 for name in used)
    return NodeCard(
        uid=uid_of(node),
        name=name_of(node),
        is_ready=has_condition(node, "Ready"),
        troubles=(*troubles, *(["SchedulingDisabled"] if dig(node, "spec", "unschedulable") else [])),
        labels=labels_of(node),
        taints=tuple(format_taint(taint) for taint in dig(node, "spec", "taints", default=())),
        cpu_percent=cpu,
        memory_percent=memory,
        parts=parts,
    )


def _owners(sketches: Iterable[_Sketch]) -> dict[str, Owner]:
    """A colour for each controller, derived from its name unless an older one in the namespace has that colour."""
    owners: dict[str, Owner] = {}
    taken: set[tuple[str, int]] = set()
    for _, _, reference, card in sketches:
        if reference and reference["uid"] not in owners:
            own = zlib.crc32(reference["name"].encode()) % COLOURS
            choices = [(own + offset) % COLOURS for offset in range(COLOURS)]
            colour = next((choice for choice in choices if (card.namespace, choice) not in taken), own)
            taken.add((card.namespace, colour))
            namespace = "" if reference["kind"] == "Node" else card.namespace
            owners[reference["uid"]] = Owner(reference["uid"], reference["kind"], namespace, reference["name"], colour)
    return owners


def _sketch(cluster: Cluster, pod: Json) -> _Sketch:
    name, status = name_of(pod), pod_status(pod)
    card = PodCard(
        uid=uid_of(pod),
        namespace=namespace_of(pod),
        name=name,
        node=pod["spec"].get("nodeName", ""),
        status=status,
        health=_health(pod, status),
        owner=None,
        restarts=sum(
            container["restartCount"]
            for field in ("initContainerStatuses", "containerStatuses")
            for container in pod["status"].get(field, ())
        ),
        services=(),
        has_stand_in=bool(cluster.containers.stand_ins(pod)),
    )
    return _Sketch(pod, {} if has_ended(pod) else pod_requests(pod), controller_of(pod), card)


def service_ports(service: Json) -> list[str]:
    """Each as `port → targetPort`, after its node port if it has one."""
    return [
        " → ".join(str(port[key]) for key in ("nodePort", "port", "targetPort") if key in port)
        for port in service["spec"].get("ports", ())
    ]


def _service_card(service: Json, pods: list[PodCard]) -> ServiceCard:
    selector = ",".join(f"{key}={value}" for key, value in sorted(service["spec"].get("selector", {}).items()))
    ports = ", ".join(service_ports(service))
    return ServiceCard(uid_of(service), namespace_of(service), name_of(service), ports, selector, tuple(pods))


def _health(pod: Json, status: str) -> str:
    if is_terminating(pod):
        return "leaving"
    if status == "Running":
        return "ready" if has_condition(pod, "Ready") else "unready"
    if status in STARTING or status.removeprefix("Init:")[:1].isdigit():
        return "starting"
    if status in WAITING:
        return "waiting"
    return "done" if status == "Completed" else "failing"
