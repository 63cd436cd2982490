"""The name servers that are no container: the nodes' own, and cluster DNS where no CoreDNS runs."""

from dataclasses import dataclass

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import DNS_ADDRESS, GATEWAY, LOCAL_RESOLVER, has_system_pods
from playground.cluster.network.coredns.server import configured
from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached
from playground.host.dns import DNS_PORT, DnsRecord, DnsReply
from playground.host.network import Connection
from playground.machinery.addresses import node_address
from playground.machinery.objects import labels_of

_NO_SUCH_NAME = DnsReply("NXDOMAIN", recurses=True)
_COREFILE = """.:53 {
    kubernetes cluster.local in-addr.arpa {
        pods insecure
        ttl 30
    }
    forward . /etc/resolv.conf
}"""
_LABELS = {"k8s-app": "kube-dns"}
# What policies are held against in a cluster without system pods.
_UNSEEN_SERVER = Peer(
    DNS_ADDRESS,
    {
        "metadata": {"name": "coredns", "namespace": "kube-system", "labels": _LABELS},
        "spec": {"containers": [{"ports": [{"name": "dns", "containerPort": DNS_PORT, "protocol": "UDP"}]}]},
    },
)


def unseen_server(api: Reader, address: str) -> Peer | None:
    return _UNSEEN_SERVER if address == DNS_ADDRESS and not has_system_pods(api.store) else None


def accept(api: Reader, reached: Reached, runs_containers: bool) -> Connection | None:
    peer = reached.peer
    if reached.port != DNS_PORT:
        return None
    if peer.address == GATEWAY:
        return _Upstream()
    if peer.address == LOCAL_RESOLVER and not peer.pod:
        return _Stub(api)
    is_inert_coredns = not runs_containers and _LABELS.items() <= labels_of(peer.pod or {}).items()
    return _UsualCoreDns(api) if peer is _UNSEEN_SERVER or is_inert_coredns else None


class _Upstream(Connection):
    """No name outside the cluster exists."""

    protocol = "dns"

    def dns(self, name: str, record_type: str) -> DnsReply:
        return _NO_SUCH_NAME


@dataclass
class _Stub(Connection):
    """systemd-resolved, which also knows the nodes."""

    api: Reader
    protocol = "dns"

    def dns(self, name: str, record_type: str) -> DnsReply:
        if not (address := node_address(self.api.find("Node", "", name.lower()) or {})):
            return _NO_SUCH_NAME
        return DnsReply("NOERROR", [DnsRecord(name, "A", address, 0)] * (record_type == "A"), recurses=True)


@dataclass
class _UsualCoreDns(Connection):
    """It is its own `Surroundings`."""

    api: Reader
    protocol = "dns"
    address = DNS_ADDRESS

    def dns(self, name: str, record_type: str) -> DnsReply:
        return configured(_COREFILE).answer(self, self.client, DNS_PORT, name, record_type)

    def read(self, path: str) -> bytes:
        return f"nameserver {GATEWAY}\n".encode()

    def ask(self, address: str, port: int, name: str, record_type: str) -> DnsReply:
        return _NO_SUCH_NAME

    def log(self, line: str) -> None:
        """Nobody can read it."""
