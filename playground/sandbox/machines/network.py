"""The network of a machine that the learner has a shell on: it also has the ports that kubectl forwards."""

import re
from collections.abc import Callable

from playground.cluster.cluster import Cluster
from playground.cluster.network.host_network import HostNetwork
from playground.cluster.network.ingress.hosts import is_routed_host
from playground.cluster.network.policies import peer_of
from playground.cluster.network.routing import Reached, is_loopback
from playground.host.network import (
    LOOPBACK,
    Connection,
    ConnectionRefused,
    ForwardBroke,
    Socket,
    Transport,
    Unreachable,
)
from playground.machinery.addresses import is_within
from playground.machinery.objects import name_of, uid_of
from playground.messages import N_
from playground.programs.absent import NO_NETWORK
from playground.programs.jobs import Forward
from playground.programs.kubectl.api_proxy import ProxyConnection
from playground.programs.terminal.context import Ports

NO_CLUSTER_DNS = N_("A node does not use cluster DNS. Call the Service's cluster IP, or call it by name from a pod.")
NO_DNS_RECORD = N_(
    "An Ingress or a route makes no DNS record. Call its address with `curl -H 'Host: …'` or `--resolve`, "
    "or add the name to `/etc/hosts`."
)
NOT_FORWARDED = N_("Nothing listens on this local port. Start `kubectl port-forward` in another terminal, or with `&`.")
FORWARD_BROKE = N_("The pod has gone, or nothing in it listens on that port, so the port-forward has ended.")


class MachineNetwork(HostNetwork):
    def __init__(self, cluster: Cluster, node: str, address: str, ports: Ports | None) -> None:
        super().__init__(cluster.network, cluster.network.of_node(node, address).source)
        self._new_client, self._machines, self._ports = cluster.client, cluster.machines, ports

    def listening(self) -> list[Socket]:
        forwards = self._ports.forwards if self._ports else ()
        own = (Socket(port, it.address, program="kubectl", pid=it.pid) for it in forwards for port, _ in it.ports)
        return [*super().listening(), *own]

    def forward_at(self, address: str, port: int) -> tuple[Forward, int] | None:
        """With the port that it leads to."""
        for forward in (
            self._ports.forwards if self._ports and (is_loopback(address) or address == self.address) else ()
        ):
            for local, remote in forward.ports:
                if Socket(local, forward.address).takes(LOOPBACK if address == "::1" else address, port, "TCP"):
                    return forward, remote
        return None

    def tip_for_unknown(self, name: str) -> str:
        if is_routed_host(self.cluster.api, name):
            return NO_DNS_RECORD
        services = {name_of(service) for service in self.cluster.api.store.of_kind("Service").values()}
        is_inside = name.partition(".")[0] in services or re.fullmatch(r"[^.]*|.*\.(svc|cluster\.local\.?)", name)
        return NO_CLUSTER_DNS if is_inside else NO_NETWORK

    def connect(self, address: str, port: int, roll: Callable[[], int], transport: Transport = "TCP") -> Connection:
        if transport == "TCP" and (found := self.forward_at(address, port)):
            return self._through(*found, port)
        try:
            return super().connect(address, port, roll, transport)
        except Unreachable as error:
            if isinstance(error, ConnectionRefused) and is_loopback(address) and len(self.steps) == 1:
                error.tip = NOT_FORWARDED
            elif self.steps and self.steps[-1].finding == "nobody" and not is_within(address, "10.0.0.0/8"):
                error.tip = NO_NETWORK
            raise

    def _through(self, forward: Forward, remote: int, local: int) -> Connection:
        assert self._ports
        if forward.proxy:
            return ProxyConnection(self._new_client, forward.proxy) if self._machines.health.is_api_up else Connection()
        pod, connection = self.cluster.api.find("Pod", forward.namespace, forward.pod), None
        if pod and uid_of(pod) == forward.uid:
            connection = self.cluster.accept(Reached(peer_of(pod)._replace(address=LOOPBACK), remote, LOOPBACK, pod))
        self._ports.note_connection(forward, local, connection is None)
        if connection is None:
            raise ForwardBroke(FORWARD_BROKE)
        return connection
