"""Cluster DNS, and how a pod's resolver asks it. No name outside the cluster exists."""

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.network.backends import slices_of
from playground.cluster.network.policies import Peer, allows, peer_of
from playground.cluster.network.routing import Reached, connect
from playground.host.network import DnsAnswer
from playground.machinery.addresses import node_address, parse_ip
from playground.machinery.core.services import is_ready
from playground.machinery.objects import Json, dig, name_of, namespace_of

DOMAIN = "cluster.local"
DNS_PORT = 53
_NDOTS = 5
_LONGEST_CHAIN = 8
# What policies are held against in a cluster without system pods.
_UNSEEN_SERVER = Peer(
    DNS_ADDRESS,
    {
        "metadata": {"namespace": "kube-system", "labels": {"k8s-app": "kube-dns"}},
        "spec": {"containers": [{"ports": [{"name": "dns", "containerPort": DNS_PORT, "protocol": "UDP"}]}]},
    },
)


def resolve(api: Reader, name: str, from_pod: Json | None) -> DnsAnswer | None:
    """None is NXDOMAIN. The terminal knows the names of the nodes, and does not ask cluster DNS."""
    name = name.lower()
    if from_pod is None:
        node = api.find("Node", "", name)
        return DnsAnswer(name, [node_address(node)]) if node and node_address(node) else None
    if not uses_cluster_dns(from_pod):
        return None
    return next(filter(None, (_look_up(api, candidate) for candidate in candidates(name, from_pod))), None)


def can_reach_dns(api: Reader, from_pod: Json | None) -> bool:
    if from_pod is None or not uses_cluster_dns(from_pod):
        return True
    if api.find("Service", "kube-system", "kube-dns") or api.find("Deployment", "kube-system", "coredns"):
        return isinstance(connect(api, from_pod, DNS_ADDRESS, DNS_PORT, 0, "UDP"), Reached)
    return allows(api, peer_of(from_pod), _UNSEEN_SERVER, DNS_PORT, "UDP")


def uses_cluster_dns(pod: Json) -> bool:
    return _is_cluster_first(pod) or DNS_ADDRESS in dig(pod, "spec", "dnsConfig", "nameservers", default=())


def search_list(pod: Json) -> list[str]:
    own = [f"{namespace_of(pod)}.svc.{DOMAIN}", f"svc.{DOMAIN}", DOMAIN] if _is_cluster_first(pod) else []
    return list(dict.fromkeys([*own, *dig(pod, "spec", "dnsConfig", "searches", default=())]))


def candidates(name: str, pod: Json) -> list[str]:
    """The full names that a pod's resolver tries, in order."""
    if name.endswith("."):
        return [name[:-1]]
    searched = [f"{name}.{domain.removesuffix('.')}" for domain in search_list(pod)]
    return [name, *searched] if name.count(".") >= _ndots(pod) else [*searched, name]


def _is_cluster_first(pod: Json) -> bool:
    policy = pod["spec"]["dnsPolicy"]
    return bool(
        policy == "ClusterFirstWithHostNet" or (policy == "ClusterFirst" and not pod["spec"].get("hostNetwork"))
    )


def _ndots(pod: Json) -> int:
    for option in dig(pod, "spec", "dnsConfig", "options", default=()):
        value = option.get("value", "")
        if option.get("name") == "ndots" and value.isdecimal() and len(value) < 3:
            return int(value)
    return _NDOTS if _is_cluster_first(pod) else 1


def _look_up(api: Reader, name: str, depth: int = 0) -> DnsAnswer | None:
    match name.split("."):
        case [dashed, namespace, "pod", "cluster", "local"]:
            address = dashed.replace("-", ".")
            return DnsAnswer(name, [address]) if parse_ip(address) and api.find("Namespace", "", namespace) else None
        case [host, service_name, namespace, "svc", "cluster", "local"]:
            service = api.find("Service", namespace, service_name)
            addresses = _endpoint_addresses(api, service, host) if service else []
            return DnsAnswer(name, addresses) if addresses else None
        case [service_name, namespace, "svc", "cluster", "local"]:
            service = api.find("Service", namespace, service_name)
            return _service_answer(api, service, depth) if service else None
    return None


def _service_answer(api: Reader, service: Json, depth: int) -> DnsAnswer | None:
    name, spec = f"{name_of(service)}.{namespace_of(service)}.svc.{DOMAIN}", service["spec"]
    if spec["type"] == "ExternalName":
        alias = spec["externalName"].removesuffix(".")
        target = _look_up(api, alias, depth + 1) if depth < _LONGEST_CHAIN else None
        return DnsAnswer(name, target.addresses if target else [], alias)
    addresses = _endpoint_addresses(api, service) if spec["clusterIP"] == "None" else [spec["clusterIP"]]
    return DnsAnswer(name, addresses) if addresses else None


def _endpoint_addresses(api: Reader, service: Json, host: str | None = None) -> list[str]:
    """Those of the ready endpoints. One without a hostname goes by its address, written with dashes."""
    found = (
        address
        for each in slices_of(api, service)
        if each["addressType"] == "IPv4"
        for endpoint in each["endpoints"] or ()
        for address in endpoint["addresses"]
        if is_ready(endpoint) and host in (None, endpoint.get("hostname") or address.replace(".", "-"))
    )
    return list(dict.fromkeys(found))
