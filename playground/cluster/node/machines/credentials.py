"""The certificates and kubeconfigs that a machine begins with.

They depend on its name, its address and the day, and not on the seed. So the sandboxes of one day share them.
"""

from functools import lru_cache

from playground.cluster.node.machines.state import Role
from playground.host.tree import Entry, file_entry
from playground.host.users import HOME, LEARNER
from playground.machinery.pki import certificates, keys, kubeadm
from playground.machinery.pki.kubeadm import AUTHORITIES, FOLDER, KUBELET_CERTIFICATE, KUBELET_PKI, PKI, USERS, Leaf


@lru_cache(maxsize=1024)
def standard_credentials(name: str, address: str, role: Role, api_address: str, issued_ms: int) -> dict[str, Entry]:
    """By path."""
    if role == "bare":
        return {}
    root, server = kubeadm.standard_root(issued_ms).encode(), f"https://{api_address}:6443"
    key, period_ms = keys.ec_key(f"{name}/client"), (issued_ms - kubeadm.BACKDATE_MS, issued_ms + kubeadm.YEAR_MS)
    own = kubeadm.issue(kubeadm.node_user(name), key, kubeadm.standard_authority("ca", issued_ms), name, period_ms)
    contents = {
        f"{PKI}/ca.crt": root,
        f"{FOLDER}/kubelet.conf": kubeadm.kubelet_kubeconfig(server, root, name if role == "control-plane" else ""),
        KUBELET_CERTIFICATE: certificates.pem(own) + keys.private_pem(key),
        **_pair(f"{KUBELET_PKI}/kubelet", kubeadm.kubelet_serving_pair(name, issued_ms)),
    }
    if role == "control-plane":
        contents |= _of_control_plane(name, address, server, issued_ms)
    files = {path: file_entry(content, 0o644 if path.endswith(".crt") else 0o600) for path, content in contents.items()}
    for home, uid in ((HOME, LEARNER.uid), ("/root", 0)) if role == "control-plane" else ():
        files[f"{home}/.kube"] = Entry("directory", 0o755, b"", uid, uid)
        files[f"{home}/.kube/config"] = file_entry(contents[f"{FOLDER}/admin.conf"], 0o600, uid, uid)
    return files


def _of_control_plane(name: str, address: str, server: str, issued_ms: int) -> dict[str, bytes]:
    def issued(file_name: str, leaf: Leaf) -> tuple[bytes, bytes]:
        return kubeadm.new_pair(leaf, kubeadm.standard_authority(leaf.authority, issued_ms), file_name, issued_ms)

    account_key, root = keys.rsa_key("sa"), kubeadm.standard_root(issued_ms).encode()
    contents = {
        f"{PKI}/sa.key": keys.private_pem(account_key),
        f"{PKI}/sa.pub": keys.public_pem(account_key.public_key()),
    }
    for file_name in AUTHORITIES:
        certificate, key = kubeadm.standard_authority(file_name, issued_ms)
        contents |= _pair(f"{PKI}/{file_name}", (certificates.pem(certificate), keys.private_pem(key)))
    for file_name, leaf in kubeadm.leaves(name, address).items():
        contents |= _pair(f"{PKI}/{file_name}", issued(file_name, leaf))
    return contents | {
        f"{FOLDER}/{it}": kubeadm.kubeconfig(server, root, leaf.user, issued(it, leaf)) for it, leaf in USERS.items()
    }


def _pair(path: str, pair: tuple[bytes, bytes]) -> dict[str, bytes]:
    return {f"{path}.crt": pair[0], f"{path}.key": pair[1]}
