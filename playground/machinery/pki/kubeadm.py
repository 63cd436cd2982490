"""The certificates and kubeconfigs of a kubeadm cluster, for `kubeadm` and for the machines that begin with them."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from playground.machinery.pki import certificates, keys
from playground.machinery.pki.certificates import CLIENT_AUTH, DAY_MS, SERVER_AUTH, Authority, Certificate
from playground.machinery.pki.keys import PrivateKey

FOLDER = "/etc/kubernetes"
PKI = f"{FOLDER}/pki"
KUBELET_PKI = "/var/lib/kubelet/pki"
KUBELET_CERTIFICATE = f"{KUBELET_PKI}/kubelet-client-current.pem"
YEAR_MS = 365 * DAY_MS
BACKDATE_MS = 300_000
CLUSTER_ADMINS = "kubeadm:cluster-admins"
NODES, NODE_PREFIX = "system:nodes", "system:node:"
AUTHORITIES = {"ca": "kubernetes", "front-proxy-ca": "front-proxy-ca", "etcd/ca": "etcd-ca"}
"""Common names, by file name."""
_PLAIN = re.compile(r"[A-Za-z][-\w.:@]*\w")
_KUBECONFIG = """\
apiVersion: v1
clusters:
- cluster:
    certificate-authority-data: {authority}
    server: {server}
  name: {cluster}
contexts:
- context:
    cluster: {cluster}
{namespace}    user: {user}
  name: {context}
current-context: {context}
kind: Config
users:
- name: {user}
  user:
{credentials}"""


class Leaf(NamedTuple):
    authority: str
    user: str
    groups: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    purposes: tuple[x509.ObjectIdentifier, ...] = (CLIENT_AUTH,)


USERS = {
    "admin.conf": Leaf("ca", "kubernetes-admin", (CLUSTER_ADMINS,)),
    "super-admin.conf": Leaf("ca", "kubernetes-super-admin", ("system:masters",)),
    "controller-manager.conf": Leaf("ca", "system:kube-controller-manager"),
    "scheduler.conf": Leaf("ca", "system:kube-scheduler"),
}


def node_user(name: str) -> Leaf:
    return Leaf("ca", NODE_PREFIX + name, (NODES,))


def leaves(name: str, address: str, more_hosts: Sequence[str] = ()) -> dict[str, Leaf]:
    """A control plane's, by file name and in kubeadm's order."""
    services = ("kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local")
    api_hosts = (*sorted({name, *services, *filter(_is_name, more_hosts)}), "10.96.0.1", address, *more_hosts)
    etcd_hosts = (*sorted({name, "localhost"}), address, "127.0.0.1", "::1")
    etcd = Leaf("etcd/ca", name, (), etcd_hosts, (SERVER_AUTH, CLIENT_AUTH))
    return {
        "apiserver": Leaf("ca", "kube-apiserver", (), tuple(dict.fromkeys(api_hosts)), (SERVER_AUTH,)),
        "apiserver-kubelet-client": Leaf("ca", "kube-apiserver-kubelet-client", (CLUSTER_ADMINS,)),
        "front-proxy-client": Leaf("front-proxy-ca", "front-proxy-client"),
        "etcd/server": etcd,
        "etcd/peer": etcd,
        "etcd/healthcheck-client": Leaf("etcd/ca", "kube-etcd-healthcheck-client"),
        "apiserver-etcd-client": Leaf("etcd/ca", "kube-apiserver-etcd-client"),
    }


def new_authority(name: str, seed: str, period_ms: tuple[int, int]) -> Authority:
    key, subject = keys.rsa_key(seed), certificates.name_of_user(name)
    usages, names = ("digital_signature", "key_encipherment", "key_cert_sign"), certificates.host_names([name])
    extensions = certificates.go_extensions(usages, (), names, None, key.public_key())
    return Authority(
        certificates.sign(subject, key.public_key(), subject, key, _serial(seed), period_ms, extensions), key
    )


def issue(leaf: Leaf, key: PrivateKey, authority: Authority, seed: str, period_ms: tuple[int, int]) -> Certificate:
    usages = ("digital_signature", *["key_encipherment"] * isinstance(key, rsa.RSAPrivateKey))
    issuer, subject = authority.certificate, certificates.name_of_user(leaf.user, leaf.groups)
    extensions = certificates.go_extensions(usages, leaf.purposes, certificates.host_names(leaf.hosts), issuer)
    return certificates.sign(
        subject, key.public_key(), issuer.subject, authority.key, _serial(seed), period_ms, extensions
    )


def new_pair(
    leaf: Leaf, authority: Authority, seed: str, now_ms: int, validity_ms: int = YEAR_MS
) -> tuple[bytes, bytes]:
    """A certificate and its key."""
    key = keys.rsa_key(seed)
    certificate = issue(leaf, key, authority, seed, (now_ms - BACKDATE_MS, now_ms + validity_ms))
    return certificates.pem(certificate), keys.private_pem(key)


def kubelet_serving_pair(name: str, now_ms: int) -> tuple[bytes, bytes]:
    """A kubelet makes itself an authority for this one certificate, and throws the authority's key away."""
    period_ms, stamp = (now_ms - DAY_MS // 24, now_ms - DAY_MS // 24 + YEAR_MS), now_ms // 1000
    authority = new_authority(f"{name}-ca@{stamp}", "kubelet-ca", period_ms)
    key, leaf = keys.rsa_key(f"{name}/kubelet"), Leaf("", f"{name}@{stamp}", (), (name,), (SERVER_AUTH,))
    certificate = issue(leaf, key, authority, f"{name}/{stamp}", period_ms)
    return certificates.pem(certificate) + certificates.pem(authority.certificate), keys.private_pem(key)


def kubeconfig(
    server: str, authority: bytes, user: str, pair: tuple[bytes, bytes], cluster: str = "kubernetes"
) -> bytes:
    credentials = f"    client-certificate-data: {_data(pair[0])}\n    client-key-data: {_data(pair[1])}\n"
    return _filled(server, authority, cluster, user, f"{user}@{cluster}", "", credentials)


def kubelet_kubeconfig(server: str, authority: bytes, first_node: str = "") -> bytes:
    """kubeadm writes that of the first node. Any other is written by its kubelet."""
    credentials = f"    client-certificate: {KUBELET_CERTIFICATE}\n    client-key: {KUBELET_CERTIFICATE}\n"
    if user := first_node and NODE_PREFIX + first_node:
        return _filled(server, authority, "kubernetes", user, f"{user}@kubernetes", "", credentials)
    names = "default-cluster", "default-auth", "default-context"
    return _filled(server, authority, *names, "    namespace: default\n", credentials)


def cluster_info(server: str, authority: bytes) -> str:
    """The kubeconfig that anybody may read."""
    cluster = f'- cluster:\n    certificate-authority-data: {_data(authority)}\n    server: {server}\n  name: ""\n'
    return f'apiVersion: v1\nclusters:\n{cluster}contexts: null\ncurrent-context: ""\nkind: Config\nusers: null\n'


def public_key_pin(certificate: Certificate) -> str:
    der = certificate.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    return f"sha256:{hashlib.sha256(der).hexdigest()}"


def installed_ms(started_ms: int) -> int:
    """The date of the certificates that a cluster begins with. The clusters of one day share them."""
    return (started_ms + 60_000) // DAY_MS * DAY_MS - 1000


@lru_cache(maxsize=48)
def standard_authority(file_name: str, issued_ms: int) -> Authority:
    return new_authority(AUTHORITIES[file_name], file_name, (issued_ms - BACKDATE_MS, issued_ms + 10 * YEAR_MS))


@lru_cache(maxsize=16)
def standard_root(issued_ms: int) -> str:
    return certificates.pem(standard_authority("ca", issued_ms).certificate).decode()


def _filled(server: str, authority: bytes, cluster: str, user: str, context: str, namespace: str, rest: str) -> bytes:
    given = {"cluster": cluster, "user": user, "context": context}
    names = {key: it if _PLAIN.fullmatch(it) else json.dumps(it) for key, it in given.items()} | {
        "namespace": namespace
    }
    return _KUBECONFIG.format(authority=_data(authority), server=server, credentials=rest, **names).encode()


def _is_name(host: str) -> bool:
    return isinstance(certificates.host_names([host])[0], x509.DNSName)


def _serial(seed: str) -> int:
    return keys.number_from(f"serial/{seed}", 63) or 1


def _data(content: bytes) -> str:
    return base64.b64encode(content).decode()
