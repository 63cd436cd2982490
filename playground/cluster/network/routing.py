"""Where a connection ends up. Whether anything listens there is the caller's question."""

from dataclasses import dataclass
from zlib import crc32

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import TERMINAL_ADDRESS, pod_address
from playground.cluster.network.backends import backends_of, preferred, usable
from playground.cluster.network.policies import Peer, allows, peer_of
from playground.machinery.addresses import is_within, node_address
from playground.machinery.core.pod_spec import container_ports
from playground.machinery.objects import Json, condition_of, dig, name_of


@dataclass(frozen=True)
class Reached:
    pod: Json
    port: int


@dataclass(frozen=True)
class Refused:
    """Something answered that the port is closed."""


@dataclass(frozen=True)
class TimedOut:
    """The packets were dropped, or nobody has the address."""


Outcome = Reached | Refused | TimedOut


def connect(api: Reader, from_pod: Json | None, address: str, port: int, roll: int, protocol: str = "TCP") -> Outcome:
    """Without `from_pod` it is the terminal, which reaches the nodes and no address inside the cluster.

    `roll` picks among a Service's endpoints.
    """
    if address in ("localhost", "0.0.0.0", "::1") or is_within(address, "127.0.0.0/8"):
        return Reached(from_pod, port) if from_pod else Refused()
    source = peer_of(from_pod) if from_pod else Peer(TERMINAL_ADDRESS)
    connection = _Connection(api, source, protocol, roll)
    if node := _node_at(api, address):
        return connection.to_node_port(node, port) or connection.to_node(node, port)
    if not from_pod:
        return TimedOut()
    for service in api.store.of_kind("Service").values():
        spec = service["spec"]
        if address != "None" and address in (spec.get("clusterIP"), *spec.get("externalIPs", ())):
            service_port = connection.port_of(service, "port", port)
            is_local = address == spec.get("clusterIP") and spec.get("internalTrafficPolicy") == "Local"
            return connection.to_service(service, service_port, source.node, is_local) if service_port else TimedOut()
    return connection.to_address(address, port)


@dataclass(frozen=True)
class _Connection:
    api: Reader
    source: Peer
    protocol: str
    roll: int

    def port_of(self, service: Json, key: str, number: int) -> Json | None:
        ports = service["spec"].get("ports", ())
        return next((each for each in ports if (each.get(key), each["protocol"]) == (number, self.protocol)), None)

    def to_node_port(self, node: Json, port: int) -> Outcome | None:
        for service in self.api.store.of_kind("Service").values():
            if service_port := self.port_of(service, "nodePort", port):
                # Local holds only for traffic from outside the cluster.
                is_local = service["spec"].get("externalTrafficPolicy") == "Local" and not self.source.node
                return (
                    TimedOut() if _is_silent(node) else self.to_service(service, service_port, name_of(node), is_local)
                )
        return None

    def to_service(self, service: Json, service_port: Json, node_name: str, is_local: bool) -> Outcome:
        """As the kube-proxy of the named node would lead it."""
        backends = backends_of(self.api, service, service_port)
        if not usable(backends):
            return Refused()
        if is_local:
            backends = usable([each for each in backends if each.endpoint.get("nodeName") == node_name])
        else:
            backends = preferred(usable(backends), self.api.find("Node", "", node_name))
        if not backends:
            return TimedOut()
        roll = crc32(self.source.address.encode()) if service["spec"]["sessionAffinity"] == "ClientIP" else self.roll
        backend = backends[roll % len(backends)]
        pod = self.api.find(
            "Pod", *(dig(backend.endpoint, "targetRef", key, default="") for key in ("namespace", "name"))
        )
        if pod and pod_address(pod) == backend.address:
            return self.to_pod(pod, backend.port)
        node = _node_at(self.api, backend.address)
        return self.to_node(node, backend.port) if node else self.to_address(backend.address, backend.port)

    def to_node(self, node: Json, port: int) -> Outcome:
        pods = [pod for pod in self.api.store.pods_on(name_of(node)) if pod_address(pod)]
        for pod in pods:
            for declared in container_ports(pod):
                if (declared.get("hostPort"), declared["protocol"]) == (port, self.protocol):
                    return self.to_pod(pod, declared["containerPort"])
        # A pod on the node's network need not declare its ports; the newest is the likeliest to be meant.
        if sharing := [pod for pod in pods if pod["spec"].get("hostNetwork")]:
            return self.to_pod(max(sharing, key=lambda pod: pod["metadata"]["creationTimestamp"]), port)
        target = Peer(node_address(node), node=name_of(node))
        is_open = not _is_silent(node) and allows(self.api, self.source, target, port, self.protocol)
        return Refused() if is_open else TimedOut()

    def to_address(self, address: str, port: int) -> Outcome:
        pod = next((pod for pod in self.api.store.of_kind("Pod").values() if pod_address(pod) == address), None)
        return self.to_pod(pod, port) if pod and address else TimedOut()

    def to_pod(self, pod: Json, port: int) -> Outcome:
        target = peer_of(pod)
        is_cut_off = target.node != self.source.node and _is_silent(self.api.find("Node", "", target.node))
        if is_cut_off or not allows(self.api, self.source, target, port, self.protocol):
            return TimedOut()
        return Reached(pod, port)


def _node_at(api: Reader, address: str) -> Json | None:
    return next(
        (node for node in api.store.of_kind("Node").values() if address and node_address(node) == address), None
    )


def _is_silent(node: Json | None) -> bool:
    return node is None or dig(condition_of(node, "Ready"), "status") == "Unknown"
