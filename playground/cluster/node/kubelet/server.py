"""The ports of a node's kubelet."""

from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus

from playground.cluster.apiserver.reader import Reader
from playground.cluster.auth import rbac, tokens
from playground.cluster.auth.users import ANONYMOUS, MASTERS, User, groups_of
from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached
from playground.cluster.node.machines import kubelet_config
from playground.cluster.node.machines.machine import Machine, Machines
from playground.host.network import (
    LOOPBACK,
    PLAIN_HTTP_TO_TLS,
    Connection,
    HttpRequest,
    HttpResponse,
    Socket,
    Transport,
    plain_response,
)
from playground.host.raw import as_bytes
from playground.host.tls import Certificate
from playground.machinery.go.golang import marshal
from playground.machinery.objects import Json, dig
from playground.machinery.pki import trust
from playground.machinery.policy_rules import Permission

KUBELET_PORT = 10250
_API_SERVER = User("kube-apiserver-kubelet-client", (MASTERS,))
_SUBRESOURCES = {"stats": "stats", "metrics": "metrics", "logs": "log", "checkpoint": "checkpoint"}
_FINE_GRAINED = {"pods": "pods", "runningpods": "pods", "healthz": "healthz", "configz": "configz"}
_UNSIMULATED = (*_SUBRESOURCES, "runningpods", "containerLogs", "exec", "run", "attach", "portForward", "debug")
_NOT_FOUND = plain_response(HTTPStatus.NOT_FOUND, "404 page not found\n")


@dataclass
class KubeletServer:
    api: Reader
    machines: Machines
    pods_on: Callable[[str], list[Json]]

    def sockets(self, peer: Peer) -> tuple[Socket, ...]:
        machine = None if peer.pod else self.machines.get(peer.node)
        if not (machine and machine.is_active("kubelet")):
            return ()
        settings = machine.kubelet_settings
        return (
            *[Socket(settings.healthz_port, LOOPBACK, program="kubelet")] * bool(settings.healthz_port),
            *(Socket(port, program="kubelet") for port in (settings.port, settings.get("readOnlyPort")) if port),
        )

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        if not any(it.takes(reached.peer.address, reached.port, transport) for it in self.sockets(reached.peer)):
            return None
        machine = self.machines[reached.peer.node]
        protocol = "https" if reached.port == machine.kubelet_settings.port else "http"
        return _KubeletConnection(self, machine, reached.port, protocol)


@dataclass
class _KubeletConnection(Connection):
    server: KubeletServer
    machine: Machine
    port: int
    protocol: str

    def certificate(self, server_name: str) -> Certificate | None:
        node = self.machine.name
        return Certificate(f"CN={node}", f"CN={node}-ca", [node]) if self.protocol == "https" else None

    def http(self, request: HttpRequest) -> HttpResponse:
        path, settings = request.path.partition("?")[0], self.machine.kubelet_settings
        first, config = path.strip("/").partition("/")[0], kubelet_config.in_effect(settings)
        if self.protocol == "https" and (refusal := self._refusal(request, first, config)):
            return refusal
        if path == "/healthz":
            return plain_response(HTTPStatus.OK, "ok")
        if self.port == settings.healthz_port:
            return _NOT_FOUND
        if path == "/configz" and self.protocol == "https":
            return _json(marshal({"kubeletconfig": config}, sort_keys=False))
        if path.rstrip("/") == "/pods":
            pods = self.server.pods_on(self.machine.name)
            items = [{part: pod[part] for part in ("metadata", "spec", "status")} for pod in pods]
            listed: Json = {"kind": "PodList", "apiVersion": "v1", "metadata": {}, "items": items or None}
            return _json(marshal(listed, sort_keys=False) + "\n")
        if first in _UNSIMULATED:
            return plain_response(HTTPStatus.NOT_IMPLEMENTED, f"the kubelet's {path} is not simulated here\n")
        return _NOT_FOUND

    def _refusal(self, request: HttpRequest, first: str, config: Json) -> HttpResponse | None:
        if not request.tls:
            return PLAIN_HTTP_TO_TLS
        if not (user := _API_SERVER if request.tls.is_api_server else self._user(request, config)):
            return plain_response(HTTPStatus.UNAUTHORIZED, "Unauthorized")
        verb = {"GET": "get", "HEAD": "get", "POST": "create", "PUT": "update"}.get(
            request.method, request.method.lower()
        )
        ways = [*filter(None, [_FINE_GRAINED.get(first)]), _SUBRESOURCES.get(first, "proxy")]
        rights = (Permission(verb, "", f"nodes/{way}", self.machine.name) for way in ways)
        if dig(config, "authorization", "mode") == "AlwaysAllow" or any(
            rbac.decide(self.server.api, user, "", right).allowed for right in rights
        ):
            return None
        return plain_response(
            HTTPStatus.FORBIDDEN,
            f"Forbidden (user={user.name}, verb={verb}, resource=nodes, subresource(s)=[{' '.join(ways)}])\n",
        )

    def _user(self, request: HttpRequest, config: Json) -> User | None:
        ways, machine = config["authentication"], self.machine
        if shown := as_bytes(request.tls.certificate if request.tls else ""):
            authority = machine.read(dig(ways, "x509", "clientCAFile", default="")) or b""
            if trust.client_error(shown, authority, machine.now_ms):
                return None
            holder = trust.holder_of(shown)
            return User(holder.name, groups_of("", holder.groups))
        scheme, _, token = request.header("Authorization").partition(" ")
        if scheme.lower() == "bearer" and dig(ways, "webhook", "enabled"):
            return tokens.authenticate(self.server.api, token)
        return ANONYMOUS if dig(ways, "anonymous", "enabled") else None


def _json(text: str) -> HttpResponse:
    return HttpResponse(HTTPStatus.OK, "OK", {"Content-Type": "application/json"}, text)
