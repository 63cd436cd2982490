"""Where the kubeconfig and the global flags lead: to a namespace, and to the simulated cluster or nowhere."""

import re
from functools import cached_property

from playground.cluster.objects import Json
from playground.kubectl import kubeconfig
from playground.kubectl.context import Context
from playground.kubectl.errors import Fatal, KubectlError, Unsimulated, quote
from playground.kubectl.flags import Flags
from playground.kubectl.go_values import parse_duration

_FALLBACK_SERVER = "http://localhost:8080"
_LOOPBACK = re.compile(r"(?:https?://)?((?:localhost|127\.0\.0\.1)(?::[0-9]+)?)/?")


class Session:
    def __init__(self, context: Context, flags: Flags) -> None:
        self._flags = flags
        loaded = kubeconfig.load(context, flags)
        if flags["kubeconfig"] and not loaded.files:
            raise KubectlError(f"stat {flags['kubeconfig']}: no such file or directory")
        config = loaded.merged
        name = flags["context"] or config["current-context"]
        if name and name not in config["contexts"]:
            raise Fatal(f"Error in configuration: context was not found for specified context: {name}")
        chosen = config["contexts"].get(name, {})
        if flags["cluster"] and flags["cluster"] not in config["clusters"]:
            raise KubectlError(f"no server found for cluster {quote(flags['cluster'])}")
        if flags["user"] and flags["user"] not in config["users"]:
            raise KubectlError(f"auth info {quote(flags['user'])} does not exist")
        self._cluster: Json = config["clusters"].get(flags["cluster"] or chosen.get("cluster"), {})
        self._user: Json = config["users"].get(flags["user"] or chosen.get("user"), {})
        self.namespace: str = chosen.get("namespace") or "default"
        self.server: str = flags["server"] or self._cluster.get("server") or _FALLBACK_SERVER

    def require_cluster(self) -> None:
        if self._obstacle:
            raise self._obstacle

    @cached_property
    def _obstacle(self) -> KubectlError | None:
        if not _is_timeout(self._flags["request-timeout"]):
            return KubectlError(
                "Invalid timeout value. Timeout must be a single integer in seconds, or an integer followed by a "
                "corresponding time unit (e.g. 1s | 2m | 3h)"
            )
        return self._connection_obstacle() or self._login_obstacle()

    def _connection_obstacle(self) -> KubectlError | None:
        address = _LOOPBACK.fullmatch(self.server)
        if not address:
            return Unsimulated(f"a cluster at {self.server}")
        if address[1].rpartition(":")[2] != kubeconfig.SERVER.rpartition(":")[2]:
            return Fatal(
                f"The connection to the server {address[1]} was refused - did you specify the right host or port?"
            )
        if self.server.startswith("http://"):
            return Fatal("Error from server (BadRequest): the server rejected our request for an unknown reason")
        if not (self._cluster.get("insecure-skip-tls-verify") or self._flags["insecure-skip-tls-verify"]):
            return Unsimulated("checking the server's certificate")
        return None

    def _login_obstacle(self) -> KubectlError | None:
        token = self._flags["token"] or self._user.get("token")
        if not token:
            return Unsimulated("signing in without a token")
        if token != kubeconfig.TOKEN:
            return KubectlError("You must be logged in to the server (Unauthorized)")
        if self._user.get("as") or self._user.get("as-groups"):
            return Unsimulated("acting as another user")
        return None


def _is_timeout(text: str) -> bool:
    try:
        parse_duration(f"{text}s" if text.isdigit() else text)
    except ValueError:
        return False
    return True
