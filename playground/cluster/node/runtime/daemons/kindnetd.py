"""The network plugin's agent. It gives its node the configuration without which no pod there gets a network."""

from collections.abc import Sequence

from playground.cluster.node.machines.standard_files import texts_of
from playground.cluster.node.runtime.daemons.daemon import Daemon, ServerError

CONFIG_PATH = "/etc/cni/net.d/10-kindnet.conflist"


class Kindnetd(Daemon):
    def start(self, argv: Sequence[str]) -> None:
        if self.is_booting:
            return
        container = self.container
        machine = container.machine
        wanted = texts_of("node")[CONFIG_PATH].replace("{pod_cidr}", machine.pod_cidr).encode()
        if container.read(CONFIG_PATH) != wanted and not container.write(CONFIG_PATH, wanted):
            raise ServerError(f"panic: open {CONFIG_PATH}.temp: read-only file system")

    def start_up_log(self) -> str:
        return f"Wrote the CNI configuration to {CONFIG_PATH}\nEnforcing NetworkPolicies"
