"""A kubeconfig, as a kubelet or a control plane component reads its own."""

import base64
import binascii
import posixpath
from collections.abc import Callable
from typing import Any

from playground.cluster.node.machines.state import Login
from playground.limits import Limits
from playground.machinery.go.golang import quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.objects import Json
from playground.machinery.pki import trust

Read = Callable[[str], bytes | None]
NOT_THERE = "no such file or directory"
_EMPTY = "invalid configuration: no configuration has been provided, try setting KUBERNETES_MASTER environment variable"


class KubeconfigError(Exception):
    pass


def read_login(read: Read, path: str, limits: Limits) -> Login:
    """Raises `KubeconfigError` in client-go's words."""
    if (content := read(path)) is None:
        raise KubeconfigError(f"stat {path}: {NOT_THERE}")
    try:
        config = load_value(content.decode("utf-8-sig", errors="replace"), limits) or {}
    except ManifestSyntaxError as error:
        raise KubeconfigError(f"error loading config file {quote(path)}: {error}") from None
    if not isinstance(config, dict):
        problem = "couldn't get version/kind; json parse error: json: cannot unmarshal string into Go value"
        raise KubeconfigError(f"error loading config file {quote(path)}: {problem}")
    name = config.get("current-context")
    if (context := _named(config, "context", name)) is None and name:
        problem = f"context was not found for specified context: {name}, cluster has no server defined"
        raise KubeconfigError(f"invalid configuration: [{problem}]")
    if not name or not context or not (cluster := _named(config, "cluster", context.get("cluster"))):
        raise KubeconfigError(_EMPTY)
    if not cluster.get("server"):
        raise KubeconfigError(f"invalid configuration: no server found for cluster {quote(str(context['cluster']))}")
    user = _named(config, "user", context.get("user")) or {}
    problems: list[str] = []

    def pem(entry: Json, field: str, word: str, owner: object) -> bytes:
        if data := entry.get(f"{field}-data"):
            return _decoded(str(data), path)
        if not entry.get(field):
            return b""
        file_path = posixpath.join(posixpath.dirname(path), str(entry[field]))
        if (found := read(file_path)) is None:
            problems.append(f"unable to read {word} {file_path} for {owner} due to open {file_path}: {NOT_THERE}")
        return found or b""

    certificate = pem(user, "client-certificate", "client-cert", context.get("user"))
    key = pem(user, "client-key", "client-key", context.get("user"))
    authority = pem(cluster, "certificate-authority", "certificate-authority", context["cluster"])
    if problems:
        listed = f"[{', '.join(problems)}]" if len(problems) > 1 else problems[0]
        raise KubeconfigError(f"invalid configuration: {listed}")
    if authority and not trust.holds_certificate(authority):
        raise KubeconfigError("unable to load root certificates: unable to parse bytes as PEM block")
    if certificate and (problem := trust.pair_error(certificate, key)):
        raise KubeconfigError(problem)
    token = str(user.get("token") or "")
    return Login(str(cluster["server"]), authority.decode("latin-1"), certificate.decode("latin-1"), token)


def _named(config: Json, kind: str, name: Any) -> Json | None:
    listed = config.get(f"{kind}s")
    for item in listed if isinstance(listed, list) else ():
        if isinstance(item, dict) and item.get("name") == name and isinstance(item.get(kind), dict):
            return dict(item[kind])
    return None


def _decoded(data: str, path: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except (binascii.Error, ValueError):
        raise KubeconfigError(f"error loading config file {quote(path)}: illegal base64 data at input byte 0") from None
