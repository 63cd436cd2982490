"""A machine as a `Host`, for one of its users."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property

from playground.cluster.cluster import Cluster
from playground.cluster.network.host_network import HostNetwork
from playground.host.accounts import Accounts
from playground.host.bash.shell_state import ShellState
from playground.host.host import Disk, Host
from playground.host.program import Programs
from playground.host.tree import Tree
from playground.host.users import HOME, LEARNER, LEARNERS_ENV, ROOT, UnixUser
from playground.programs.table import TERMINAL_PROGRAMS
from playground.programs.terminal.context import Ports
from playground.sandbox.machines.network import MachineNetwork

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
        self.installed = self.machine.standard_files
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
        return self.installed

    @property
    def programs(self) -> Programs:
        return self._programs

    @property
    def network(self) -> HostNetwork:
        return MachineNetwork(self.cluster, self.machine.name, self.machine.address, self._forwarding)
