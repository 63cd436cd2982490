"""All that lies outside the cluster: the files that a lesson declares under an address, and the registry's API."""

import base64
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus

from playground.cluster.network import name_servers
from playground.cluster.network.addresses import GATEWAY, LOCAL_RESOLVER, WEB_ADDRESS
from playground.cluster.network.policies import Peer
from playground.cluster.network.routing import Reached
from playground.cluster.node.images.registry import ACCOUNT, REGISTRY, is_private
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.host.dns import DNS_PORT, DnsRecord, DnsReply
from playground.host.network import Connection, HttpRequest, HttpResponse, Socket, Transport, plain_response
from playground.host.tls import Certificate
from playground.machinery.objects import Json, to_json

_PROTOCOLS = {80: "http", 443: "https"}
_NOT_DECLARED = "The playground has no internet, and the lesson declares no file at this address.\n"


def file_at(urls: Mapping[str, str], url: str) -> str | None:
    """Under either scheme, and whatever the query."""
    return next((text for declared, text in urls.items() if _place_of(declared) == _place_of(url)), None)


def _place_of(url: str) -> tuple[str, str]:
    host, _, path = re.split("[?#]", url)[0].partition("://")[2].partition("/")
    return re.sub(":(80|443)$", "", host.lower()), path


@dataclass
class Websites:
    pods: RunningPods

    def has_host(self, name: str) -> bool:
        return name.lower() in (REGISTRY, *(_place_of(url)[0] for url in self.pods.state.urls))

    def sockets(self, peer: Peer) -> Iterable[Socket]:
        return ()

    def accept(self, reached: Reached, transport: Transport) -> Connection | None:
        address, port = reached.peer.address, reached.port
        if port == DNS_PORT and address in (GATEWAY, LOCAL_RESOLVER):
            server = name_servers.accept(self.pods.api, reached, runs_containers=True)
            return server and _NameServer(self, server)
        if address == WEB_ADDRESS and transport == "TCP" and port in _PROTOCOLS:
            return _Website(self, _PROTOCOLS[port])
        return None


@dataclass
class _NameServer(Connection):
    sites: Websites
    otherwise: Connection
    protocol = "dns"

    def dns(self, name: str, record_type: str) -> DnsReply | None:
        if not self.sites.has_host(name):
            return self.otherwise.dns(name, record_type)
        return DnsReply("NOERROR", [DnsRecord(name, "A", WEB_ADDRESS, 30)] * (record_type == "A"), recurses=True)


class _PublicCertificate(Certificate):
    def is_trusted_by(self, bundle: str) -> bool:
        return True


@dataclass
class _Website(Connection):
    sites: Websites
    protocol: str

    def certificate(self, server_name: str) -> Certificate | None:
        name = server_name if self.sites.has_host(server_name) else REGISTRY
        return _PublicCertificate(f"CN={name}", "CN=Playground CA", [name]) if self.protocol == "https" else None

    def http(self, request: HttpRequest) -> HttpResponse:
        if request.method not in ("GET", "HEAD"):
            return plain_response(HTTPStatus.METHOD_NOT_ALLOWED, f"{request.method} is not simulated here\n")
        url = f"{self.protocol}://{request.host}{request.path}"
        if (text := file_at(self.sites.pods.state.urls, url)) is not None:
            return plain_response(HTTPStatus.OK, text)
        host, path = _place_of(url)
        return self._registry(request, path) if host == REGISTRY else plain_response(404, _NOT_DECLARED)

    def _registry(self, request: HttpRequest, path: str) -> HttpResponse:
        is_known = request.header("Authorization") == f"Basic {base64.b64encode(ACCOUNT.encode()).decode()}"
        tags: dict[str, list[str]] = {}
        for reference in sorted(self.sites.pods.library.store(REGISTRY).tags):
            name, _, tag = reference.removeprefix(f"{REGISTRY}/").rpartition(":")
            tags.setdefault(name, []).append(tag)
        if path == "v2/":
            return _json(200, {})
        if path == "v2/_catalog":
            return _json(200, {"repositories": [it for it in tags if is_known or not is_private(f"{REGISTRY}/{it}")]})
        if not (found := re.fullmatch("v2/(.+)/tags/list", path)):
            return plain_response(
                404, "Of the registry's API, only /v2/_catalog and /v2/NAME/tags/list are simulated.\n"
            )
        if is_private(f"{REGISTRY}/{found[1]}") and not is_known:
            return _json(401, {"errors": [{"code": "UNAUTHORIZED", "message": "authentication required"}]})
        if found[1] not in tags:
            return _json(
                404, {"errors": [{"code": "NAME_UNKNOWN", "message": "repository name not known to registry"}]}
            )
        return _json(200, {"name": found[1], "tags": tags[found[1]]})


def _json(status: int, data: Json) -> HttpResponse:
    response = plain_response(status, f"{to_json(data).decode()}\n")
    return response._replace(headers=response.headers | {"Content-Type": "application/json"})
