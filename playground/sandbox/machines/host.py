"""A machine as a `Host`, for one of its users."""

import re
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cached_property

from playground.cluster.cluster import Cluster
from playground.cluster.network.host_network import HostNetwork
from playground.host.accounts import Accounts
from playground.host.bash.shell_state import ShellState
from playground.host.host import Disk, Host
from playground.host.network import Connection, ConnectionRefused, ConnectionTimedOut, ForwardBroke
from playground.host.program import Programs
from playground.host.tree import Tree
from playground.host.users import HOME, LEARNER, LEARNERS_ENV, ROOT, UnixUser
from playground.machinery.addresses import is_within, node_address
from playground.machinery.objects import name_of, uid_of
from playground.messages import N_
from playground.programs.absent import NO_NETWORK
from playground.programs.table import TERMINAL_PROGRAMS
from playground.programs.terminal.context import Ports

INSIDE_ONLY = N_(
    "Service names, cluster IPs and pod IPs work only inside the cluster. "
    "From this terminal, use a node port or `kubectl port-forward`."
)
NOT_FORWARDED = N_("Nothing listens on this local port. Start `kubectl port-forward` in another terminal, or with `&`.")
FORWARD_BROKE = N_("The pod has gone, or nothing in it listens on that port, so the port-forward has ended.")
_AUTHOR = LEARNER._replace(capabilities=frozenset(("CHOWN", "DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER")))


class MachineHost(Host):
    def __init__(
        self,
        cluster: Cluster,
        state: ShellState,
        programs: Programs = TERMINAL_PROGRAMS,
        forwarding: Ports | None = None,
        *,
        for_author: bool = False,
    ) -> None:
        """A lesson's own scripts run `for_author`: as the learner, but with the right to touch any file."""
        self.cluster, self.machine = cluster, cluster.machines.get(state.machine) or cluster.machines.first
        self.limits, self.disk = cluster.api.limits, Disk(self.machine.disk.changes)
        self.sharing: Callable[..., AbstractContextManager[None]] = lambda words, sees_cluster: nullcontext()
        """`MachineFiles.sharing`, once a shell works on the machine's own files."""
        self._uid, self._programs, self._forwarding, self._for_author = state.uid, programs, forwarding, for_author

    @property
    def name(self) -> str:
        return self.machine.name

    @cached_property
    def user(self) -> UnixUser:
        if self._uid == LEARNER.uid:
            return _AUTHOR if self._for_author else LEARNER
        account = Accounts(self.machine.read).user(self._uid)
        return UnixUser(account.uid, account.gid, (account.gid,)) if account and self._uid else ROOT

    @property
    def is_privileged(self) -> bool:
        return self.user.can("DAC_OVERRIDE")

    @property
    def may_have_changed_system(self) -> bool:
        """Root can. The learner can where root has opened the way, or has told a kubelet to look."""
        return self.is_privileged or self.machine.is_touched

    @property
    def working_dir(self) -> str:
        return HOME

    @property
    def env(self) -> Mapping[str, str]:
        return LEARNERS_ENV

    @property
    def standard_files(self) -> Tree:
        return self._standard_files

    @cached_property
    def _standard_files(self) -> Tree:
        return self.machine.standard_files

    @property
    def programs(self) -> Programs:
        return self._programs

    @property
    def network(self) -> HostNetwork:
        return _OutsideNetwork(self.cluster.api, self.cluster.containers, None, self._forwarding)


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
