"""The machine that the learner's terminals run on."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from playground.cluster.cluster import Cluster
from playground.cluster.network.host_network import HostNetwork
from playground.host.host import Disk, Host
from playground.host.network import Connection, ConnectionRefused, ConnectionTimedOut, ForwardBroke
from playground.host.program import Programs
from playground.host.tree import FOLDER, Tree, file_entry
from playground.host.users import HOME, LEARNER, LEARNERS_ENV, UnixUser
from playground.machinery.addresses import is_within, node_address
from playground.machinery.objects import name_of, uid_of
from playground.messages import N_
from playground.programs.absent import NO_NETWORK
from playground.programs.table import KUBECTL_NAMES, TERMINAL_PROGRAMS
from playground.programs.terminal.context import Ports

INSIDE_ONLY = N_(
    "Service names, cluster IPs and pod IPs work only inside the cluster. "
    "From this terminal, use a node port or `kubectl port-forward`."
)
NOT_FORWARDED = N_("Nothing listens on this local port. Start `kubectl port-forward` in another terminal, or with `&`.")
FORWARD_BROKE = N_("The pod has gone, or nothing in it listens on that port, so the port-forward has ended.")
# `which` and `type` look for a file.
_STANDARD_FILES: Tree = dict.fromkeys(("/usr/local", "/usr/local/bin"), FOLDER) | {
    f"/usr/local/bin/{name}": file_entry(f'#!/bin/sh\n{name} "$@"\n'.encode(), 0o755)
    for name in (*KUBECTL_NAMES, "vim")
}


class LearnersMachine(Host):
    def __init__(
        self, cluster: Cluster, tree: Tree, programs: Programs = TERMINAL_PROGRAMS, forwarding: Ports | None = None
    ) -> None:
        self.limits, self.disk = cluster.api.limits, Disk(tree)
        self._cluster, self._programs, self._forwarding = cluster, programs, forwarding

    @property
    def name(self) -> str:
        return "playground"

    @property
    def user(self) -> UnixUser:
        return LEARNER

    @property
    def working_dir(self) -> str:
        return HOME

    @property
    def env(self) -> Mapping[str, str]:
        return LEARNERS_ENV

    @property
    def standard_files(self) -> Tree:
        return _STANDARD_FILES

    @property
    def programs(self) -> Programs:
        return self._programs

    @property
    def network(self) -> HostNetwork:
        return _OutsideNetwork(self._cluster.api, self._cluster.containers, None, self._forwarding)


@dataclass
class _OutsideNetwork(HostNetwork):
    """It reaches node ports and port-forwards, and says why it reaches nothing else."""

    forwarding: Ports | None

    def tip_for_unknown(self, name: str) -> str:
        services = {name_of(service) for service in self.api.store.of_kind("Service").values()}
        is_inside = name.partition(".")[0] in services or re.fullmatch(r"[^.]*|.*\.(svc|cluster\.local\.?)", name)
        return INSIDE_ONLY if is_inside else NO_NETWORK

    def connect(self, address: str, port: int, roll: Callable[[], int]) -> Connection:
        if is_within(address, "127.0.0.0/8"):
            if self.forwarding and (connection := self._through_forward(self.forwarding, port)):
                return connection
            raise ConnectionRefused(NOT_FORWARDED)
        try:
            return super().connect(address, port, roll)
        except ConnectionTimedOut as error:
            if all(node_address(node) != address for node in self.api.store.of_kind("Node").values()):
                error.tip = INSIDE_ONLY if is_within(address, "10.0.0.0/8") else NO_NETWORK
            raise

    def _through_forward(self, forwarding: Ports, port: int) -> Connection | None:
        for forward in forwarding.forwards:
            if remote := next((remote for local, remote in forward.ports if local == port), None):
                pod = self.api.find("Pod", forward.namespace, forward.pod)
                connection = self.connection_to(pod, remote) if pod and uid_of(pod) == forward.uid else None
                forwarding.note_connection(forward, port, connection is None)
                if connection:
                    return connection
                raise ForwardBroke(FORWARD_BROKE, "")
        return None
