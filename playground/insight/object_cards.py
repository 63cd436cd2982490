"""The diagram's cards for Ingresses, Gateways, routes, autoscalers and custom resources."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.network import proxies
from playground.cluster.network.ingress.listeners import attachments_of
from playground.insight.routes import summaries
from playground.insight.routes.faults import faults_of
from playground.insight.routes.targets import targets_of
from playground.machinery.core import autoscalers
from playground.machinery.objects import Json, dig, key_of, kind_id, name_of, namespace_of, uid_of
from playground.messages import Message

LINES_SHOWN = 3
LONGEST_LINE = 80


class ObjectCard(NamedTuple):
    uid: str
    address: str
    """As the inspector takes it."""
    kind: str
    namespace: str
    name: str
    lines: tuple[str, ...]
    lights: tuple[str, ...]
    """The uids of the pods that it leads to, or of what it owns."""
    fault: Message | None = None


def route_cards(cluster: Cluster, pods_of: Callable[[Json], list[str]]) -> tuple[ObjectCard, ...]:
    """`pods_of` gives the uids of a Service's pods."""
    api, cards = cluster.api, []
    routes = proxies.understood(api, proxies.HTTP_ROUTE)
    for obj in (*api.list("Ingress"), *proxies.understood(api, proxies.GATEWAY), *routes):
        parts, leading = summaries.parts_of(api, obj), [obj]
        if obj["kind"] == "Gateway":
            leading = [it for it in routes if any(a.gateway is obj and a.listeners for a in attachments_of(api, it))]
        services = filter(None, (target.service(api) for it in leading for target in targets_of(it)))
        lines = [line for title in ("IP", "listeners", "rules") for line in parts.get(title, ())]
        card = _card(obj, lines, (uid for service in services for uid in pods_of(service)))
        cards.append(card._replace(fault=next(iter(faults_of(api, obj)), None)))
    return tuple(cards)


def autoscaler_cards(cluster: Cluster) -> tuple[ObjectCard, ...]:
    return tuple(_autoscaler_card(cluster, it) for it in cluster.store.of_kind(autoscalers.KIND).values())


def _autoscaler_card(cluster: Cluster, autoscaler: Json) -> ObjectCard:
    spec, reference = autoscaler["spec"], autoscaler["spec"]["scaleTargetRef"]
    is_known = reference["kind"] in cluster.registry.strategies
    target = cluster.api.find(reference["kind"], namespace_of(autoscaler), reference["name"]) if is_known else None
    lines = [autoscalers.target_of(autoscaler), autoscalers.format_targets(autoscaler)]
    lines.append(f"{spec['minReplicas']}–{spec['maxReplicas']}")
    card = _card(autoscaler, lines, [uid_of(target), *_owned(cluster, target)] if target else ())
    conditions = dig(autoscaler, "status", "conditions", default=())
    reason = next((it["reason"] for it in conditions if it.get("reason", "").startswith("Failed")), "")
    return card._replace(fault=Message("`%(reason)s`", {"reason": reason}) if reason else None)


def custom_cards(cluster: Cluster) -> tuple[ObjectCard, ...]:
    store = cluster.store
    names = (crd["spec"] for crd in store.of_kind("CustomResourceDefinition").values())
    kinds = (f"{it['names']['kind']}.{it['group']}" for it in names if it["group"] != proxies.GROUP)
    objects = (obj for kind in dict.fromkeys(kinds) for obj in cluster.api.list(kind))
    return tuple(_card(obj, cells_of(cluster, obj), _owned(cluster, obj)) for obj in objects)


def cells_of(cluster: Cluster, obj: Json) -> list[str]:
    """What a custom resource's own columns say in `kubectl get`. Its age would change without a write."""
    if not (strategy := cluster.registry.strategies.get(kind_id(obj))):
        return []
    cells = zip(strategy.columns[1:], strategy.row(obj, cluster.now_ms)[1:], strict=True)
    return [f"{column.name}: {cell}" for column, cell in cells if cell and column.name != "AGE"]


def _owned(cluster: Cluster, obj: Json) -> list[str]:
    """Two levels reach a Deployment's ReplicaSets, by which their pods light up."""
    children = [uid_of(it) for it in cluster.store.dependents(uid_of(obj))]
    return [*children, *(uid_of(it) for child in children for it in cluster.store.dependents(child))]


def _card(obj: Json, lines: Iterable[str], lights: Iterable[str]) -> ObjectCard:
    shown = [line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]}…" for line in lines if line]
    shown[LINES_SHOWN:] = [f"+{len(shown) - LINES_SHOWN}"] * (len(shown) > LINES_SHOWN)
    address, lit = f"{kind_id(obj)}/{key_of(obj)}", tuple(dict.fromkeys(lights))
    return ObjectCard(uid_of(obj), address, obj["kind"], namespace_of(obj), name_of(obj), tuple(shown), lit)
