"""Whether a client gets through to an API server, and an API server to etcd. Errors are in Go's words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from playground.cluster.network.addresses import API_ADDRESS
from playground.cluster.node.machines.health import Endpoint, Health
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.state import Login
from playground.cluster.node.runtime.components import etcd
from playground.cluster.node.runtime.container import Container
from playground.host.tree import content_of
from playground.machinery.objects import Json
from playground.machinery.pki import certificates, trust
from playground.machinery.pki.kubeadm import PKI
from playground.machinery.pki.trust import Holder

NO_STORAGE = "the server was unable to return a response in the time allotted, but may still be processing the request"
UNAUTHORIZED = "Unauthorized"
_HANDSHAKE = "transport: authentication handshake failed: "


class Target(NamedTuple):
    is_secure: bool
    host: str
    port: int
    address: str
    """Of the machine that is meant. Empty if the name is unknown."""

    @property
    def is_loopback(self) -> bool:
        return self.host == "localhost" or self.host.startswith("127.")

    @property
    def dialled(self) -> str:
        return f"{self.host.replace('localhost', '127.0.0.1') if self.is_loopback else self.address}:{self.port}"


def target_of(url: str, source: Machine) -> Target:
    target = _parsed(url)
    if target.is_loopback:
        return target._replace(address=source.address)
    if target.address:
        return target
    lines = (source.read("/etc/hosts") or b"").decode(errors="replace").splitlines()
    rows = (line.partition("#")[0].split() for line in lines)
    return target._replace(address=next((row[0] for row in rows if target.host in row[1:]), ""))


@lru_cache(maxsize=16)
def _parsed(url: str) -> Target:
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return Target(True, url, 0, "")
    return Target(parts.scheme == "https", host, port, host if host.replace(".", "").isdecimal() else "")


def dial(health: Health, target: Target, source: Machine) -> Endpoint | str:
    """The API server there, or the error."""
    if not target.address:
        return f"dial tcp: lookup {target.host} on 127.0.0.53:53: no such host"
    if (target.address, target.port) == (API_ADDRESS, 443):
        found = next(iter(health.endpoints), None)
    elif source.machines.at(target.address):
        found = health.endpoint(target.address, target.port, by_loopback=target.is_loopback)
    else:
        return f"dial tcp {target.dialled}: connect: no route to host"
    return found or f"dial tcp {target.dialled}: connect: connection refused"


def dial_error(health: Health, url: str, source: Machine) -> str:
    """Without a look at certificates."""
    endpoint = dial(health, target_of(url, source), source)
    return endpoint if isinstance(endpoint, str) else NO_STORAGE * (not endpoint.has_storage)


def api_error(health: Health, login: Login, source: Machine, *, rotates: bool = False) -> str:
    """For a kubelet or a component, which must be let in. One that `rotates` its certificate never lets it expire."""
    found = handshake(health, login, source, rotates=rotates)
    return found if isinstance(found, str) else "" if found or login.token else UNAUTHORIZED


def handshake(
    health: Health, login: Login, source: Machine, server_name: str = "", *, rotates: bool = False
) -> Holder | str | None:
    """Whom the server takes the client's certificate for, or the error. None if it has accepted no certificate."""
    target, now_ms = target_of(login.server, source), source.now_ms
    if isinstance(endpoint := dial(health, target, source), str):
        return endpoint
    if not target.is_secure:
        return "the server rejected our request for an unknown reason"
    presented, holder = login.certificate.encode("latin-1"), None
    if login.authority or presented:
        server = source.machines.at(endpoint.address) or source
        serving, trusted = (
            certificate(server, endpoint.serving, "apiserver.crt"),
            login.authority.encode("latin-1") or None,
        )
        if trusted and not serving:
            return f"tls: failed to verify certificate: {trust.UNKNOWN_AUTHORITY}"
        if problem := trust.handshake_error(serving, trusted, server_name or target.host, now_ms):
            return problem
        shown_ms = (
            min(now_ms, certificates.end_ms(own)) if rotates and (own := certificates.load(presented)) else now_ms
        )
        if presented and not trust.client_error(
            presented, certificate(server, endpoint.client_authority, "ca.crt"), shown_ms
        ):
            holder = trust.holder_of(presented)
    return holder if endpoint.has_storage else NO_STORAGE


def storage_error(urls: Sequence[str], settings: Json, source: Machine, members: Sequence[Container]) -> str:
    """Of an API server with these `--etcd-servers` and settings. One member that answers is enough."""
    authority = certificate(source, settings.get("etcd_authority"), "etcd/ca.crt")
    own = certificate(source, settings.get("etcd_certificate"), "apiserver-etcd-client.crt")
    found = [dial_member(url, source, members, authority, own) for url in urls]
    return str(found[0]) if all(isinstance(it, str) for it in found) else ""


def certificate(machine: Machine, changed: str | None, name: str) -> bytes:
    """What a component has read, which it has noted only if that was not the installed file of this name."""
    if changed is not None:
        return changed.encode("latin-1")
    return content_of(machine.standard_files.get(f"{PKI}/{name}")) or b""


def dial_member(
    url: str, source: Machine, members: Sequence[Container], authority: bytes | None, own: bytes
) -> Container | str:
    """The member of etcd there, or the error. Without an authority, its certificate is not checked."""
    target, dialing = target_of(url, source), "transport: Error while dialing: dial tcp"
    if not target.address:
        return f"{dialing}: lookup {target.host} on 127.0.0.53:53: no such host"
    reached = ("", "127.0.0.1" if target.is_loopback else target.address)
    for member in (it for it in members if it.pod["status"].get("podIP") == target.address):
        for server in (it for it in member.run.servers if it.address in reached and target.port in (it.ports or ())):
            if target.is_secure and server.index in (etcd.PLAIN, etcd.METRICS):
                return f"{_HANDSHAKE}tls: first record does not look like a TLS handshake"
            if server.index != (etcd.SECURE if target.is_secure else etcd.PLAIN):
                return "error reading server preface: EOF"
            return (target.is_secure and _member_error(member, target.host, authority, own)) or member
    return f"{dialing} {target.dialled}: connect: connection refused"


def _member_error(member: Container, host: str, authority: bytes | None, own: bytes) -> str:
    settings, machine = member.run.servers[0].settings, member.machine
    serving = certificate(machine, settings.get("serving"), "etcd/server.crt")
    if problem := trust.handshake_error(serving, authority, host, machine.now_ms):
        return _HANDSHAKE + problem
    trusted = certificate(machine, settings.get("client_authority"), "etcd/ca.crt")
    if trusted and (problem := trust.client_error(own, trusted, machine.now_ms)):
        alert = "expired certificate" if "expired" in problem else "certificate required"
        return f"error reading server preface: remote error: tls: {alert}"
    return ""
