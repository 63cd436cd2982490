"""What the runtime asks of a server that is written in Python."""

from collections.abc import Sequence

from playground.cluster.auth import rbac
from playground.cluster.auth.users import User, account_username, groups_of
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.state import RunningServer
from playground.host.network import Connection, Socket
from playground.host.processes.state import Output
from playground.machinery.objects import namespace_of
from playground.machinery.policy_rules import Permission, allows


class ServerError(Exception):
    """What a server prints when it cannot start."""


class Daemon(Connection):
    """It is made for one use, such as one connection. What it must remember goes into `server`."""

    def __init__(self, container: Container, server: RunningServer, port: int = 0) -> None:
        self.container, self.server, self.port = container, server, port

    @property
    def now_ms(self) -> int:
        return self.container.around.api.clock.now_ms

    @property
    def is_booting(self) -> bool:
        """A new cluster is as it was installed, so there is nothing to check."""
        return self.container.machine.machines.is_booting

    def start(self, argv: Sequence[str]) -> None:
        """Raises `ServerError`."""

    def reload(self) -> None:
        """It has had SIGHUP."""

    def start_up_log(self) -> str:
        return ""

    def notice_volumes(self) -> None:
        """The kubelet has brought the mounted ConfigMaps and Secrets up to date."""

    def sockets(self) -> list[Socket]:
        return [Socket(port, self.server.address, program=self.server.daemon) for port in self.server.ports or ()]

    def log(self, line: str) -> None:
        self.write_log(f"{line}\n")

    def write_log(self, text: str) -> None:
        self.container.log(Output(self.now_ms, "stdout", text))
        self.container.rotate_log()

    def refusal_to_list(self, *resources: str) -> str:
        """Why the pod's service account may not list one of these, such as `endpointslices.discovery.k8s.io`."""
        pod = self.container.pod
        name = account_username(namespace_of(pod), pod["spec"].get("serviceAccountName", "default"))
        rules = rbac.grants_of(self.container.around.api, User(name, groups_of(name)), "").rules
        for resource in resources:
            plural, _, group = resource.partition(".")
            if not any(allows(rule, Permission("list", group, plural)) for rule in rules):
                scope = f'resource "{plural}" in API group "{group}" at the cluster scope'
                return f'{resource} is forbidden: User "{name}" cannot list {scope}'
        return ""


def flag(argv: Sequence[str], name: str) -> str:
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        given, equals, value = word.lstrip("-").partition("=")
        if word.startswith("-") and given == name:
            return value if equals else following
    return ""
