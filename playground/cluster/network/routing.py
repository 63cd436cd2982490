"""Where a connection ends up, as kube-proxy in iptables mode and the network plugin would lead it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeGuard
from zlib import crc32

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import GATEWAY, WEB_ADDRESS, pod_address
from playground.cluster.network.backends import Backend, ServiceRules, backends_of, preferred, usable
from playground.cluster.network.policies import Peer, peer_of, rulings
from playground.cluster.network.proxies import is_proxy_address
from playground.cluster.network.steps import Step
from playground.host.network import LOOPBACK
from playground.machinery.addresses import is_within, node_address
from playground.machinery.core.pod_spec import container_ports
from playground.machinery.core.services import load_balancer_addresses
from playground.machinery.objects import Json, dig, has_condition, key_of, name_of


@dataclass(frozen=True)
class Reached:
    """Whether anything listens there is the next question."""

    peer: Peer
    port: int
    client: str
    """The source's address, as the other end sees it."""
    pod: Json | None = None
    """The one that it is meant for, even if that is on its node's network."""


@dataclass(frozen=True)
class Refused:
    """Something answered that the port is closed."""


@dataclass(frozen=True)
class TimedOut:
    """The packets were dropped, or nobody has the address."""


Outcome = Reached | Refused | TimedOut


def is_loopback(address: str) -> bool:
    return address.startswith("127.") or address in ("0.0.0.0", "::1")


@dataclass
class Route:
    """One connection from `source`. `roll` picks among a Service's endpoints."""

    api: Reader
    stale_rules: Callable[[str], ServiceRules | None]
    """By node, what its kube-proxy left behind. None while it runs."""
    source: Peer
    transport: str = "TCP"
    roll: int = 0
    steps: list[Step] = field(default_factory=list)

    def to(self, address: str, port: int) -> Outcome:
        source = self.source
        if is_loopback(address):
            outcome = None if source.pod or address == "::1" else self._to_node_ports(source.node, address, port)
            return outcome or Reached(source._replace(address=address), port, LOOPBACK, source.pod)
        if outcome := self._to_service_address(address, port):
            return outcome
        node = _node_at(self.api, address)
        return (node and self._to_node_ports(name_of(node), address, port)) or self.directly(address, port)

    def directly(self, address: str, port: int, client: str = "", pod: Json | None = None) -> Outcome:
        """With no address translated. `pod` is the one that is expected to have the address."""
        client = client or self.source.address
        if not _is_at(pod, address):
            if node := _node_at(self.api, address):
                return self.deliver(Reached(Peer(address, node=name_of(node)), port, client))
            pod = next((it for it in self.api.store.of_kind("Pod").values() if _is_at(it, address)), None)
        if pod or address in (GATEWAY, WEB_ADDRESS) or is_proxy_address(self.api, address):
            return self.deliver(Reached(peer_of(pod) if pod else Peer(address), port, client, pod))
        return self._drop(Step("nobody", port, peer=Peer(address)))

    def _rules_on(self, node: str) -> tuple[ServiceRules, bool]:
        stale = self.stale_rules(node)
        return stale or ServiceRules.current(self.api), stale is not None

    def _to_service_address(self, address: str, port: int) -> Outcome | None:
        node = self.source.node
        rules, is_stale = self._rules_on(node)
        owners = [service for service in rules.services if _has_address(service, address)]
        for service in owners:
            if service_port := self._port_of(service, "port", port):
                self.steps.append(Step("cluster-ip", port, service, service_port, Peer(address), node=node))
                spec = service["spec"]
                if not _admits(service, address, self.source.address):
                    return self._drop(Step("source-range", port, service, texts=(self.source.address,)))
                is_local = address == spec.get("clusterIP") and spec.get("internalTrafficPolicy") == "Local"
                return self._to_service(service, service_port, node, is_local, self.source.address)
        for service in ServiceRules.current(self.api).services if is_stale else ():
            if _has_address(service, address) and self._port_of(service, "port", port):
                return self._drop(Step("no-rules", port, service, node=node))
        if owners and not _node_at(self.api, address):
            return self._drop(Step("no-service-port", port, owners[0]))
        return None

    def _to_node_ports(self, node: str, address: str, port: int) -> Outcome | None:
        """Through a Service's node port, or a pod's host port."""
        rules, is_stale = self._rules_on(node)
        own_address = node_address(self.api.find("Node", "", node) or {})
        for service in rules.services:
            if service_port := self._port_of(service, "nodePort", port):
                self.steps.append(Step("node-port", port, service, service_port, Peer(address), node=node))
                keeps_client = service["spec"].get("externalTrafficPolicy") == "Local"
                # Local holds only for what comes neither from a pod nor from this node.
                is_local = keeps_client and not self.source.pod and self.source.node != node
                client = self.source.address if is_local or (keeps_client and self.source.pod) else own_address
                return self._to_service(service, service_port, node, is_local, client)
        for service in ServiceRules.current(self.api).services if is_stale else ():
            if self._port_of(service, "nodePort", port):
                self.steps.append(Step("no-rules", port, service, node=node))
                return Refused()
        for pod in self.api.store.pods_on(node):
            for declared in container_ports(pod) if pod_address(pod) and not pod["spec"].get("hostNetwork") else ():
                is_open_here = declared.get("hostIP", "0.0.0.0") in ("0.0.0.0", address)
                if is_open_here and (declared.get("hostPort"), declared["protocol"]) == (port, self.transport):
                    self.steps.append(Step("host-port", port, pod=pod, node=node))
                    return self.directly(pod_address(pod), declared["containerPort"], pod=pod)
        return None

    def _port_of(self, service: Json, key: str, number: int) -> Json | None:
        ports = service["spec"].get("ports", ())
        return next((each for each in ports if (each.get(key), each["protocol"]) == (number, self.transport)), None)

    def _to_service(self, service: Json, service_port: Json, node: str, is_local: bool, client: str) -> Outcome:
        """As the kube-proxy of that node leads it."""
        rules, is_stale = self._rules_on(node)
        here = Step("endpoint", service_port["port"], service, service_port, node=node)
        backends = backends_of(rules.slices_of(service), service_port)
        if is_stale and self._is_outdated(service, service_port, backends):
            self.steps.append(here._replace(finding="stale-rules"))
        if not usable(backends):
            self.steps.append(here._replace(finding="no-endpoints"))
            return Refused()
        if is_local:
            backends = usable([each for each in backends if each.endpoint.get("nodeName") == node])
        else:
            backends = preferred(usable(backends), self.api.find("Node", "", node))
        if not backends:
            return self._drop(here._replace(finding="no-local-endpoints"))
        roll = crc32(self.source.address.encode()) if service["spec"]["sessionAffinity"] == "ClientIP" else self.roll
        backend = backends[roll % len(backends)]
        reference = backend.endpoint.get("targetRef", {})
        pod = self.api.find("Pod", reference.get("namespace", ""), reference.get("name", ""))
        candidates = [each.address for each in backends]
        self.steps.append(here._replace(port=backend.port, peer=Peer(backend.address), pod=pod, candidates=candidates))
        return self.directly(backend.address, backend.port, client, pod)

    def _is_outdated(self, service: Json, service_port: Json, backends: list[Backend]) -> bool:
        current = self.api.store.of_kind("Service").get(key_of(service))
        slices = ServiceRules.current(self.api).slices_of(service)
        return not current or current["spec"] != service["spec"] or backends != backends_of(slices, service_port)

    def deliver(self, reached: Reached) -> Outcome:
        source, target, port = self.source, reached.peer, reached.port
        here = Step("unisolated", port, peer=target, pod=reached.pod)
        for end in (source, target) if source.node != target.node else ():
            if end.pod and has_condition(self.api.find("Node", "", end.node) or {}, "NetworkUnavailable"):
                return self._drop(here._replace(finding="no-route", node=end.node))
        found = list(rulings(self.api, source, target, port, self.transport))
        for ruling in found:
            if not ruling.allowing:
                return self._drop(here._replace(finding="denied", ruling=ruling))
            self.steps.append(here._replace(finding="allowed", ruling=ruling))
        if not found:
            self.steps.append(here)
        return reached

    def _drop(self, step: Step) -> TimedOut:
        self.steps.append(step)
        return TimedOut()


def _has_address(service: Json, address: str) -> bool:
    spec = service["spec"]
    if spec.get("clusterIP", "None") == "None":
        return False
    balancers = (each.get("ip") for each in dig(service, "status", "loadBalancer", "ingress", default=()))
    return address == spec["clusterIP"] or address in spec.get("externalIPs", ()) or address in balancers


def _admits(service: Json, address: str, source: str) -> bool:
    """`loadBalancerSourceRanges` guards only the load balancer's address."""
    ranges = service["spec"].get("loadBalancerSourceRanges")
    is_guarded = ranges and address in load_balancer_addresses(service)
    return not is_guarded or any(is_within(source, cidr.strip()) for cidr in ranges)


def _is_at(pod: Json | None, address: str) -> TypeGuard[Json]:
    return bool(pod and address and pod_address(pod) == address)


def _node_at(api: Reader, address: str) -> Json | None:
    nodes = api.store.of_kind("Node").values()
    return next((node for node in nodes if address and node_address(node) == address), None)
