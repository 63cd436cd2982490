"""Where the kubeconfig and the global flags lead: to a namespace, and to the simulated cluster or nowhere."""

from functools import cached_property

from playground.cluster.client.machines import Login
from playground.machinery.errors import StatusError
from playground.machinery.go.durations import parse_duration
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.messages import N_
from playground.programs.kubectl import kubeconfig
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import Fatal, KubectlError, Unsimulated
from playground.programs.kubectl.flags import Flags, parse
from playground.programs.kubectl.login import Entry, LoginReader
from playground.programs.kubectl.shared_flags import GLOBAL_FLAGS

NO_CREDENTIALS = N_("This user has neither a certificate nor a token. Look at it with `kubectl config view --minify`.")
RENEW = N_("Renew the certificates with `sudo kubeadm certs renew all`, and restart the control plane's pods.")
CERTIFICATE_WINS = N_(
    "The server looks at your certificate first, and then ignores `--token`. "
    "Make a user with `kubectl config set-credentials NAME --token=…`, and choose it with `--user NAME`."
)
_FALLBACK_SERVER = "http://localhost:8080"


class ClientConfig:
    def __init__(self, context: Context, flags: Flags) -> None:
        self._flags, self._context = flags, context
        self._client, self._host_name = context.client, context.files.fs.host.name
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
        # The verbs that name a binding's subjects have a --user of their own.
        user = flags["user"] if flags.declared["user"].type == "string" else ""
        if user and user not in config["users"]:
            raise KubectlError(f"auth info {quote(user)} does not exist")
        self._user_name: str = user or chosen.get("user", "")
        self._loaded, self._cluster_name = loaded, flags["cluster"] or chosen.get("cluster", "")
        self._cluster: Json = config["clusters"].get(self._cluster_name, {})
        self._user: Json = config["users"].get(self._user_name, {})
        self.namespace: str = chosen.get("namespace") or "default"
        self.server: str = flags["server"] or self._cluster.get("server") or _FALLBACK_SERVER

    def require_cluster(self) -> None:
        if self._obstacle:
            raise self._obstacle

    @cached_property
    def _obstacle(self) -> Exception | None:
        try:
            request_timeout_ms(self._flags)
        except ValueError:
            return KubectlError(
                "Invalid timeout value. Timeout must be a single integer in seconds, or an integer followed by a "
                "corresponding time unit (e.g. 1s | 2m | 3h)"
            )
        cluster = Entry(self._cluster_name, self._cluster, self._loaded.origin("clusters", self._cluster_name))
        user = Entry(self._user_name, self._user, self._loaded.origin("users", self._user_name))
        try:
            login = LoginReader(self._context.files, self._flags, self._context.client.now_ms).read(
                self.server, cluster, user
            )
        except KubectlError as problem:
            return problem
        if self.server.startswith("https://") and not (login.certificate or login.token):
            return self._without_credentials()
        if login.certificate and self._flags["token"]:
            self._context.tip(CERTIFICATE_WINS)
        server_name = self._flags["tls-server-name"] or self._cluster.get("tls-server-name", "")
        return self._login_obstacle(login, server_name) or self._impersonation_obstacle()

    def _without_credentials(self) -> KubectlError:
        user = self._user
        if way := next((way for way in ("exec", "auth-provider", "tokenFile", "username") if user.get(way)), None):
            return Unsimulated(f"signing in by {way}")
        self._context.out("Please enter Username: ")
        self._context.tip(NO_CREDENTIALS)
        return KubectlError("EOF")

    def _login_obstacle(self, login: Login, server_name: str) -> KubectlError | None:
        """Makes the client the user that the login stands for."""
        if not (error := self._client.log_in(login, self._host_name, server_name)):
            return None
        if "lookup" in error or "no route" in error:
            return Unsimulated(f"a cluster at {self.server}")
        if "refused" in error:
            address = self.server.rpartition("://")[2].rstrip("/")
            return Fatal(
                f"The connection to the server {address} was refused - did you specify the right host or port?"
            )
        if self.server.startswith("http://"):
            return Fatal("Error from server (BadRequest): the server rejected our request for an unknown reason")
        if error == "Unauthorized":
            return KubectlError("You must be logged in to the server (Unauthorized)")
        if "expired" in error:
            self._context.tip(RENEW)
        return Fatal(
            f"Unable to connect to the server: {error}"
            if error.startswith("tls")
            else f"Error from server (Timeout): {error}"
        )

    def _impersonation_obstacle(self) -> Exception | None:
        flags, user = self._flags, self._user
        name = flags["as"] or user.get("as")
        groups, uid = flags["as-group"] or user.get("as-groups") or [], flags["as-uid"] or user.get("as-uid", "")
        if not name and (groups or uid):
            return KubectlError(
                f"requesting uid, groups or user-extra for {self._user_name} without impersonating a user"
            )
        try:
            if name:
                self._client.impersonate(name, groups, uid)
        except StatusError as error:
            return error
        return None


def request_timeout_ms(flags: Flags) -> int:
    """A bare number is seconds. Raises ValueError."""
    text = flags["request-timeout"]
    return parse_duration(f"{text}s" if text.isdigit() else text)


def current_namespace(context: Context) -> str:
    """`default` if the kubeconfig is broken."""
    try:
        return ClientConfig(context, parse([], GLOBAL_FLAGS)[0]).namespace
    except KubectlError:
        return "default"
