"""etcd's start. Its first server is that for clients."""

import json
from urllib.parse import urlsplit

from playground.cluster.node.machines.kubeconfigs import NOT_THERE
from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components.start import ComponentStart
from playground.machinery.etcd_snapshots import DATABASE, IN_USE, unpack
from playground.machinery.pki import trust
from playground.machinery.pki.kubeadm import PKI

SECURE, METRICS, PLAIN, PEER = range(4)
"""Its image's servers."""
_PKI = f"{PKI}/etcd"


def start(etcd: ComponentStart) -> None:
    flags, settings = etcd.flags, {}
    if not etcd.is_booting:
        etcd.refuse(("config-file", "discovery", "discovery-srv"))
        if flags.get("listen-client-urls") and not flags.get("advertise-client-urls"):
            problem = "--advertise-client-urls is required when --listen-client-urls is set explicitly"
            raise fatal("failed to verify flags", problem)
        _certificates(etcd, "peer-")
        serving, authority = _certificates(etcd, "")
        settings = etcd.unless_standard("serving", serving, f"{_PKI}/server.crt")
        settings |= etcd.unless_standard("client_authority", authority, f"{_PKI}/ca.crt")
        settings["opens"] = _data_folder(etcd)
    for flag, usual in ("client", "http://localhost:2379"), ("peer", "http://localhost:2380"), ("metrics", ""):
        for url in filter(None, flags.get(f"listen-{flag}-urls", usual).split(",")):
            is_secure, address, port = _listener(flag, url)
            if is_secure and flag == "client" and not flags.get("cert-file"):
                problem = (
                    f"TLS key/cert (--cert-file, --key-file) must be provided for client url {url} with HTTPS scheme"
                )
                raise fatal("discovery failed", problem)
            if problem := etcd.bind_error(address, port):
                raise fatal("discovery failed", problem)
            etcd.listen(address, port, {"peer": PEER, "metrics": METRICS}.get(flag, SECURE if is_secure else PLAIN))
    if not etcd.container.run.servers:
        raise fatal("discovery failed", "no URLs to listen on")
    etcd.container.run.servers[0].settings = settings


def fatal(message: str, error: str) -> StartFailed:
    line = {"level": "fatal", "caller": "etcdmain/etcd.go:183", "msg": message, "error": error}
    return StartFailed(json.dumps(line, separators=(",", ":")))


def _data_folder(etcd: ComponentStart) -> str:
    """On its machine. Empty for one that lies in no hostPath volume."""
    machine = etcd.machine
    if not (folder := etcd.on_machine(etcd.flags.get("data-dir") or f"{etcd.flags.get('name', 'default')}.etcd")):
        return ""
    content = machine.read(f"{folder}/{DATABASE}")
    if content and content.startswith(IN_USE):
        original = content.removeprefix(IN_USE).decode(errors="replace")
        if original != folder and machine.read(f"{original}/{DATABASE}") == content:
            raise fatal("failed to open database", "a copy of a data folder is not simulated here: restore a snapshot")
    elif content and not unpack(content):
        raise fatal("failed to open database", "invalid database")
    return folder


def _certificates(etcd: ComponentStart, prefix: str) -> tuple[bytes, bytes]:
    """Its own, and the authority that it trusts."""
    contents = []
    for path in (etcd.flags.get(prefix + flag) for flag in ("cert-file", "key-file", "trusted-ca-file")):
        if (content := etcd.container.read(path) if path else b"") is None:
            raise fatal("discovery failed", f"open {path}: {NOT_THERE}")
        contents.append(content)
    if contents[0] and (problem := trust.pair_error(contents[0], contents[1])):
        raise fatal("discovery failed", problem)
    return contents[0], contents[2]


def _listener(flag: str, url: str) -> tuple[bool, str, int]:
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port:
            return parts.scheme == "https", parts.hostname.replace("localhost", "127.0.0.1"), parts.port
    except ValueError:
        pass
    problem = (
        f'invalid value "{url}" for flag -listen-{flag}-urls: URL address does not have the form "host:port": {url}'
    )
    raise StartFailed(problem, status=2)
