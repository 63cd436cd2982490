"""kubectl in a container: without a kubeconfig it is the pod's service account, and it needs the pod's network."""

from dataclasses import replace
from urllib.parse import urlsplit

from playground.cluster.client.endpoint import API_URL, ApiConnection
from playground.cluster.client.machines import Login
from playground.host.network import ConnectionRefused, Unreachable
from playground.host.resolver import Resolver
from playground.programs.kubectl.client_config import ClientConfig
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import Fatal, KubectlError, Unsimulated
from playground.programs.kubectl.flags import Flags

_MOUNTED = "/var/run/secrets/kubernetes.io/serviceaccount"
_UNABLE = "Unable to connect to the server: "


class PodClientConfig(ClientConfig):
    def __init__(self, context: Context, flags: Flags) -> None:
        super().__init__(context, flags)
        self._files = context.files
        host, port = (context.env.get(f"KUBERNETES_SERVICE_{part}") for part in ("HOST", "PORT"))
        token = self._mounted("token")
        if host and port and token and not self._cluster:
            self.server, self._user = flags["server"] or f"https://{host}:{port}", {"token": token}
            self._cluster = {"insecure-skip-tls-verify": True}
            self.namespace = context.env.get("POD_NAMESPACE") or self._mounted("namespace") or "default"

    def _mounted(self, name: str) -> str:
        return (self._files.content_of(f"{_MOUNTED}/{name}") or b"").decode(errors="replace").strip()

    def _login_obstacle(self, login: Login, server_name: str) -> KubectlError | None:
        network = self._files.fs.host.network
        try:
            url = urlsplit(self.server if "://" in self.server else f"https://{self.server}")
            host, port = url.hostname or "", url.port or 443
        except ValueError:
            return Unsimulated(f"a cluster at {self.server}")
        if not (addresses := Resolver(network, self._files.content_of, lambda: 0).look_up(host).addresses):
            return Fatal(f"{_UNABLE}dial tcp: lookup {host}: no such host")
        try:
            connection = network.connect(addresses[0], port, lambda: 0)
        except ConnectionRefused:
            advice = "did you specify the right host or port?"
            return Fatal(f"The connection to the server {url.netloc} was refused - {advice}")
        except Unreachable:
            return Fatal(f"{_UNABLE}dial tcp {addresses[0]}:{port}: i/o timeout")
        if not isinstance(connection, ApiConnection) or url.scheme != "https":
            return Unsimulated(f"a cluster at {self.server}")
        return super()._login_obstacle(replace(login, server=API_URL), server_name or host)
