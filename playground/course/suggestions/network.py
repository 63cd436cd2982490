"""Goals about calls: a Service answers, and NetworkPolicies let the right callers through."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.cluster.network.policies import Direction, isolating
from playground.course.goals.base import WORKLOADS, pods_of
from playground.course.grading.authored import content_of, own_labels
from playground.course.grading.workloads import identity_of, template_of, workload_of
from playground.course.suggestions.offers import EVERYTHING, Offers, meets, picking
from playground.machinery.core.pod_spec import container_ports
from playground.machinery.objects import Json, dig, kind_id, name_of, namespace_of
from playground.machinery.selectors import format_selector
from playground.messages import N_

ANSWERS = N_("Service `%(name)s` answers, from the right pods")
ADMITS = N_("%(kind)s `%(name)s` can be reached by those who need it")
REFUSES = N_("%(kind)s `%(name)s` cannot be reached by anybody else")

_MOST_PEERS = 8
_USUAL_PORTS = (80, 8080, 6379, 5432, 3306, 27017)
_UNUSED_PORT = 9
_ELSEWHERE = "kube-public"


def offer_answers(offers: Offers, service: Json) -> None:
    old, ports = offers.old(service), service["spec"].get("ports", ())
    pods = _answering_pods(offers, service)
    calls = [{"port": port["port"]} | pods for port in ports if port["protocol"] == "TCP"]
    if calls and (goal := offers.add(service, "answers", ANSWERS, **_all_of(service, calls))):
        offers.cover(service, "selector", *["ports"] * (len(calls) == len(ports)))
        if old:
            offers.repairs.append(goal)


def offer_traffic(offers: Offers) -> None:
    """Every pair of caller and target is tried, so that any set of policies with the same effect passes."""
    cluster = offers.solved.cluster
    policies = [obj for obj in (offers.before | offers.after).values() if kind_id(obj) == "NetworkPolicy"]
    if not policies or not have_policies_changed(offers):
        return
    peers = [obj for obj in offers.after.values() if kind_id(obj) in ("Pod", *WORKLOADS) and _is_peer(obj, cluster)]
    peers, checks = peers[:_MOST_PEERS], []
    for target, port in _targets(offers, peers):
        needed, blocked = [], []
        for peer, caller in _callers(target, peers, cluster):
            call = caller | {"port": port}
            if meets(offers.solved, **picking(target), answers=call | {"blocked": True}):
                blocked.append(call | {"blocked": True})
            elif meets(offers.solved, **picking(target), answers=call):
                is_ruled = peer and (_is_isolated(peer, "Egress", cluster) or _is_isolated(target, "Ingress", cluster))
                needed += [call] if is_ruled or not meets(offers.start, **picking(target), answers=call) else []
        checks.append((target, needed, blocked))
    if all(
        meets(offers.start, **_all_of(target, [*needed, *blocked]))
        for target, needed, blocked in checks
        if needed or blocked
    ):
        return
    for target, needed, blocked in checks:
        if needed:
            offers.add(target, "admits", ADMITS, even_if_met=True, **_all_of(target, needed))
        if blocked:
            conditions = _all_of(target, blocked)
            conditions["also"] += _other_ports(offers, target, needed)
            offers.add(target, "refuses", REFUSES, even_if_met=True, **conditions)
    for policy in policies:
        offers.cover(policy, EVERYTHING)


def have_policies_changed(offers: Offers) -> bool:
    before, after = (
        {identity: content_of(obj) for identity, obj in objects.items() if identity[0] == "NetworkPolicy"}
        for objects in (offers.before, offers.after)
    )
    return before != after


def _all_of(target: Json, calls: list[Json]) -> Json:
    return picking(target) | {"answers": calls[0], "also": [picking(target) | {"answers": it} for it in calls[1:]]}


def _answering_pods(offers: Offers, service: Json) -> dict[str, str]:
    """Identifies the Service's pods by an owner or labels that they had at the start.

    For new pods, the learner may choose both.
    """
    cluster = offers.solved.cluster
    pods = [(pod, old) for pod in pods_of(service, cluster) if (old := offers.old(workload_of(cluster, pod)))]
    if not pods or len(pods) < len(pods_of(service, cluster)):
        return {}
    kind, _, name = identity_of(pods[0][1])
    if kind in WORKLOADS and len({identity_of(owner) for _, owner in pods}) == 1:
        return {"owner": f"{kind}/{name}"}
    shared = set.intersection(*(own_labels(pod).items() & own_labels(template_of(old)).items() for pod, old in pods))
    return {"by": format_selector({"matchLabels": dict(sorted(shared))})} if shared else {}


def _is_peer(obj: Json, cluster: Cluster) -> bool:
    return namespace_of(obj) != "kube-system" and bool(pods_of(obj, cluster))


def _is_behind(peer: Json, target: Json, cluster: Cluster) -> bool:
    return any(pod in pods_of(target, cluster) for pod in pods_of(peer, cluster))


def _is_isolated(obj: Json, direction: Direction, cluster: Cluster) -> bool:
    return any(isolating(cluster.api, pod, direction) for pod in pods_of(obj, cluster))


def _callers(target: Json, peers: list[Json], cluster: Cluster) -> Iterator[tuple[Json | None, Json]]:
    """The other workloads, and a pod without labels from this namespace and from another."""
    for peer in peers:
        if not _is_behind(peer, target, cluster):
            where = {} if namespace_of(peer) == namespace_of(target) else {"from_namespace": namespace_of(peer)}
            if kind_id(peer) == "Pod":
                yield peer, where | {"from_pod": name_of(peer)}
            else:
                yield peer, where | {"from_selector": format_selector(peer["spec"]["selector"])}
    yield None, {}
    yield None, {"from_namespace": _ELSEWHERE}


def _targets(offers: Offers, peers: list[Json]) -> Iterator[tuple[Json, int]]:
    """Each server, through its Service if it has one."""
    cluster = offers.solved.cluster
    services = [it for it in offers.after.values() if kind_id(it) == "Service" and _is_peer(it, cluster)][:_MOST_PEERS]
    for service in services:
        yield from ((service, it["port"]) for it in service["spec"].get("ports", ())[:1] if it["protocol"] == "TCP")
    for peer in peers:
        pod = pods_of(peer, cluster)[0]
        ports = [*(it["containerPort"] for it in container_ports(pod)), *_USUAL_PORTS]
        port = next((it for it in ports if cluster.containers.listener(pod, it)), None)
        if port and not any(_is_behind(peer, service, cluster) for service in services):
            yield peer, port


def _other_ports(offers: Offers, target: Json, allowed: list[Json]) -> list[Json]:
    """If the solution opens only one port to a caller, so must the learner."""
    cluster = offers.solved.cluster
    server = workload_of(cluster, pods_of(target, cluster)[0])
    if not allowed or identity_of(server) not in offers.after or dig(server, "kind") not in ("Pod", *WORKLOADS):
        return []
    condition = picking(server) | {"answers": allowed[0] | {"port": _UNUSED_PORT, "blocked": True}}
    return [condition] if meets(offers.solved, **condition) else []
