"""What the components have in common when they start: reading files, refusing flags, and taking ports."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

from playground.cluster.node.machines.kubeconfigs import NOT_THERE, KubeconfigError, read_login
from playground.cluster.node.machines.kubelet_start import standard_login
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.disks import LASTING
from playground.cluster.node.runtime.state import RunningServer
from playground.cluster.node.runtime.volumes import VolumeMount
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, key_of
from playground.machinery.pki import trust

_NO_CONFIGURATION = (
    "invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable"
)
_ALL_ADDRESSES = ("", "0.0.0.0", "::")


def failed(problem: str) -> StartFailed:
    return StartFailed(f'E run.go:72] "command failed" err={quote(problem)}')


@dataclass
class ComponentStart:
    container: Container
    program: str
    argv: list[str]
    flags: Json
    now_ms: int

    @property
    def machine(self) -> Machine:
        return self.container.machine

    @property
    def is_booting(self) -> bool:
        """The cluster is new, so all is as installed and needs no checking."""
        return self.machine.machines.is_booting

    def refuse(self, names: Iterable[str]) -> None:
        """These flags would change what a learner can see, so they cannot be ignored."""
        if name := next((name for name in names if self.flags.get(name)), None):
            raise StartFailed(f"Error: the flag --{name} is not simulated here")

    def read(self, path: str, before: str = "") -> bytes:
        """`before` leads the error, with `{path}` for the path."""
        if (content := self.container.read(path)) is None:
            raise failed(f"{before.replace('{path}', path)}open {path}: {NOT_THERE}")
        return content

    def mount_at(self, path: str) -> VolumeMount | None:
        inside = f"{self.container.absolute(path)}/"
        return next((it for it in reversed(self.container.volume_mounts) if inside.startswith(f"{it.path}/")), None)

    def on_machine(self, path: str) -> str:
        """Where a path of the container lies on its machine. Empty unless it is in a hostPath volume."""
        if not (mount := self.mount_at(path)) or mount.disk != LASTING + self.machine.name:
            return ""
        return self.machine.real_path(mount.sub_path + self.container.absolute(path).removeprefix(mount.path))

    def authority(self, flag: str, before: str = "") -> bytes:
        """Empty without the flag."""
        if not (path := self.flags.get(flag)):
            return b""
        if not trust.holds_certificate(content := self.read(path, before)):
            raise failed(f"{before.replace('{path}', path)}data does not contain any valid RSA or ECDSA certificates")
        return content

    def pair(self, certificate_flag: str, key_flag: str, before: str = "") -> bytes:
        """The certificate, once it is known to go with its key. Empty without the flags."""
        if not (self.flags.get(certificate_flag) and self.flags.get(key_flag)):
            return b""
        certificate, key = (self.read(self.flags[flag], before) for flag in (certificate_flag, key_flag))
        if problem := trust.pair_error(certificate, key):
            raise failed(before.replace("{path}", self.flags[certificate_flag]) + problem)
        return certificate

    def unless_standard(self, name: str, content: bytes, path: str) -> Json:
        """A setting for a file's content, which takes no room while that is as installed at the path."""
        standard = self.machine.standard_files.get(path)
        return {} if standard and standard.content == content else {name: content.decode("latin-1")}

    def login(self, path: str, usual_path: str) -> Json:
        """The settings that say how it reaches the API: none for its usual kubeconfig, else `login` or `account`."""
        limits = self.container.limits
        try:
            for word, before in ("authentication", 2), ("authorization", 1):
                if delegated := self.flags.get(f"{word}-kubeconfig"):
                    context = f"failed to get delegated {word} kubeconfig: " * before
                    if self.container.read(path or delegated) is not None:
                        read_login(self.container.read, delegated, limits)
            context = ""
            if not path:
                if self.container.read("/var/run/secrets/kubernetes.io/serviceaccount/token") is None:
                    raise failed(_NO_CONFIGURATION)
                return {"account": self.container.pod["spec"]["serviceAccountName"]}
            login = read_login(self.container.read, path, limits)
        except KubeconfigError as error:
            raise failed(f"{context * (str(error) != _NO_CONFIGURATION)}{error}") from None
        login.server = self.flags.get("master") or login.server
        return {} if login == standard_login(self.machine, usual_path) else {"login": asdict(login)}

    def listen_securely(self, usual_port: int) -> RunningServer:
        address, port = self.flags.get("bind-address") or "0.0.0.0", self.flags.get("secure-port", usual_port)
        if not 0 <= port <= 65535:
            raise failed(f"--secure-port {port} must be between 0 and 65535, inclusive. 0 for turning off secure port")
        if problem := self.bind_error(address, port):
            raise failed(f"failed to create listener: failed to listen on {address}:{port}: {problem}")
        return self.listen(address, port)

    def bind_error(self, address: str, port: int) -> str:
        container, pod = self.container, self.container.pod
        if address not in (*_ALL_ADDRESSES, pod["status"]["podIP"]) and not address.startswith("127."):
            return f"listen tcp {address}:{port}: bind: cannot assign requested address"
        if self.is_booting:
            return ""
        keys = [key_of(pod)]
        if pod["spec"].get("hostNetwork"):
            neighbours = container.around.api.store.pods_on(self.machine.name)
            keys += [key_of(other) for other in neighbours if other["spec"].get("hostNetwork")]
        records = filter(None, map(container.around.state.pods.get, keys))
        for server in (server for record in records for _, run in record.live_runs() for server in run.servers):
            if port in (server.ports or ()) and (server.address in ("", address) or address in _ALL_ADDRESSES):
                return f"listen tcp {address}:{port}: bind: address already in use"
        return ""

    def listen(self, address: str, port: int, index: int = 0) -> RunningServer:
        """`index` is among its image's servers."""
        spec = self.container.spec
        is_as_written = self.argv == [*spec.get("command", ()), *spec.get("args", ())]
        server = RunningServer(self.now_ms, index, [] if is_as_written else self.argv, [port] if port else [])
        server.address = "" if address in _ALL_ADDRESSES else address
        self.container.run.servers.append(server)
        return server
