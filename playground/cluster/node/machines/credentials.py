"""A machine's certificates and kubeconfigs, and whether the API server accepts them."""

import base64
import hashlib
import textwrap

from playground.cluster.node.machines.state import Login, Role
from playground.host.tree import Entry, file_entry
from playground.machinery.key_pairs import key_pair_error

PKI = "/etc/kubernetes/pki"
KUBELET_CERTIFICATE = "/var/lib/kubelet/pki/kubelet-client-current.pem"
_PAIRS = (
    *("ca", "apiserver", "apiserver-kubelet-client", "apiserver-etcd-client", "front-proxy-ca", "front-proxy-client"),
    *("etcd/ca", "etcd/server", "etcd/peer", "etcd/healthcheck-client"),
)
_USERS = {
    "admin": "kubernetes-admin",
    "super-admin": "kubernetes-super-admin",
    "scheduler": "system:kube-scheduler",
    "controller-manager": "system:kube-controller-manager",
}
_KUBECONFIG = """\
apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: {authority}
    server: https://{api_address}:6443
  name: kubernetes
contexts:
- context:
    cluster: kubernetes
    user: {user}
  name: {user}@kubernetes
current-context: {user}@kubernetes
kind: Config
users:
- name: {user}
  user:
    client-certificate{form}: {certificate}
    client-key{form}: {key}
"""


def standard_credentials(name: str, address: str, role: Role, api_address: str) -> dict[str, Entry]:
    """By path. They are part of the machine's standard files."""
    if role == "bare":
        return {}
    authority = _pem("CERTIFICATE", "ca")
    shared = {"authority": _data(authority), "api_address": api_address}
    paths = {"form": "", "certificate": KUBELET_CERTIFICATE, "key": KUBELET_CERTIFICATE}
    texts = {
        f"{PKI}/ca.crt": authority,
        KUBELET_CERTIFICATE: _pem("CERTIFICATE", name) + _pem("PRIVATE KEY", name),
        "/etc/kubernetes/kubelet.conf": _KUBECONFIG.format(user=f"system:node:{name}", **shared, **paths),
    }
    if role == "control-plane":
        for pair in _PAIRS:
            texts |= {f"{PKI}/{pair}.crt": _pem("CERTIFICATE", pair), f"{PKI}/{pair}.key": _pem("PRIVATE KEY", pair)}
        texts |= {f"{PKI}/sa.key": _pem("PRIVATE KEY", "sa"), f"{PKI}/sa.pub": _pem("PUBLIC KEY", "sa")}
        for file_name, user in _USERS.items():
            data = {"certificate": _data(_pem("CERTIFICATE", user)), "key": _data(_pem("PRIVATE KEY", user))}
            texts[f"/etc/kubernetes/{file_name}.conf"] = _KUBECONFIG.format(user=user, form="-data", **shared, **data)
    return {path: file_entry(text.encode(), 0o644 if path.endswith(".crt") else 0o600) for path, text in texts.items()}


def pair_error(certificate: bytes, key: bytes) -> str:
    """What Go's TLS library says against them, or nothing."""
    return key_pair_error(certificate, key)


def is_authority(content: bytes) -> bool:
    return b"-----BEGIN CERTIFICATE-----" in content


def handshake_error(login: Login, serving: bytes, client_authority: bytes, now_ms: int) -> str:
    """Why a client gets nowhere with a server that has this certificate and trusts that authority, or nothing."""
    if login.authority and login.authority.encode() != client_authority:
        return "tls: failed to verify certificate: x509: certificate signed by unknown authority"
    return "" if login.certificate or login.token else "Unauthorized"


def _pem(kind: str, subject: str) -> str:
    body = "M" + base64.b64encode(hashlib.shake_128(f"{kind}/{subject}".encode()).digest(192)).decode()[1:]
    return f"-----BEGIN {kind}-----\n{textwrap.fill(body, 64)}\n-----END {kind}-----\n"


def _data(text: str) -> str:
    return base64.b64encode(text.encode()).decode()
