"""Whether a client gets through to an API server, and an API server to etcd. Errors are in Go's words."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from playground.cluster.network.addresses import API_ADDRESS
from playground.cluster.node.machines import credentials
from playground.cluster.node.machines.health import Endpoint, Health
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.state import Login
from playground.cluster.node.runtime.components import etcd
from playground.cluster.node.runtime.container import Container
from playground.host.tree import content_of
from playground.machinery.objects import Json

NO_STORAGE = "the server was unable to return a response in the time allotted, but may still be processing the request"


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


def api_error(health: Health, login: Login, source: Machine) -> str:
    target = target_of(login.server, source)
    if isinstance(endpoint := dial(health, target, source), str):
        return endpoint
    if not target.is_secure:
        return "the server rejected our request for an unknown reason"
    server = source.machines.at(endpoint.address) or source
    serving = certificate(server, endpoint.serving, "apiserver.crt")
    authority = certificate(server, endpoint.client_authority, "ca.crt")
    return credentials.handshake_error(login, serving, authority, source.now_ms) or NO_STORAGE * (
        not endpoint.has_storage
    )


def storage_error(urls: Sequence[str], settings: Json, source: Machine, members: Sequence[Container]) -> str:
    """Of an API server with these `--etcd-servers` and settings. One member that answers is enough."""
    errors = [_member_error(target_of(url, source), settings, source, members) for url in urls]
    return errors[0] if all(errors) else ""


def certificate(machine: Machine, changed: str | None, name: str) -> bytes:
    """What a component has read, which it has noted only if that was not the installed file of this name."""
    if changed is not None:
        return changed.encode("latin-1")
    return content_of(machine.standard_files.get(f"{credentials.PKI}/{name}")) or b""


def _member_error(target: Target, settings: Json, source: Machine, members: Sequence[Container]) -> str:
    reached = ("", "127.0.0.1" if target.is_loopback else target.address)
    for member in (it for it in members if it.pod["status"].get("podIP") == target.address):
        for server in (it for it in member.run.servers if it.address in reached and target.port in (it.ports or ())):
            if server.index == etcd.PEER:
                return "error reading server preface: EOF"
            if (server.index == etcd.SECURE) != target.is_secure:
                if target.is_secure:
                    return (
                        "transport: authentication handshake failed: "
                        "tls: first record does not look like a TLS handshake"
                    )
                return "error reading server preface: EOF"
            own, machine = member.run.servers[0].settings, source.machines[member.pod["spec"]["nodeName"]]
            login = Login(
                f"https://{target.host}:{target.port}",
                certificate(source, settings.get("etcd_authority"), "etcd/ca.crt").decode("latin-1"),
                certificate(source, settings.get("etcd_certificate"), "apiserver-etcd-client.crt").decode("latin-1"),
            )
            serving = certificate(machine, own.get("serving"), "etcd/server.crt")
            authority = certificate(machine, own.get("client_authority"), "etcd/ca.crt")
            problem = target.is_secure and credentials.handshake_error(login, serving, authority, source.now_ms)
            return f"transport: authentication handshake failed: {problem}" if problem else ""
    return f"transport: Error while dialing: dial tcp {target.dialled}: connect: connection refused"
