"""The Secret `kubeadm-certs`, which carries the authorities' keys to a further control plane."""

import base64
import hashlib
from contextlib import suppress

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from playground.cluster.client import Client
from playground.machinery.core.bootstrap_tokens import NODE_GROUP, BootstrapToken
from playground.machinery.core.secrets import contents_of
from playground.machinery.core.well_known import RBAC_GROUP
from playground.machinery.errors import AlreadyExists, NotFound
from playground.machinery.objects import name_of, uid_of
from playground.machinery.pki.kubeadm import AUTHORITIES, PKI
from playground.programs.kubeadm import certs, tokens
from playground.programs.kubeadm.call import KubeadmCall, in_phase

FILES = (*(f"{name}.{ending}" for name in AUTHORITIES for ending in ("crt", "key")), "sa.key", "sa.pub")
_NAME, _TTL_MS, _NONCE_BYTES = "kubeadm-certs", 7_200_000, 12


def upload(call: KubeadmCall, client: Client) -> str:
    """Returns the key, or nothing if it was not asked for."""
    if not call.flags["upload-certs"]:
        call.say("upload-certs", "Skipping phase. Please see --upload-certs")
        return ""
    key = call.flags["certificate-key"] or certs.new_certificate_key(call)
    cipher, data = _cipher(key, "upload-certs"), {}
    for name in FILES:
        nonce = hashlib.shake_128(call.seed().encode()).digest(_NONCE_BYTES)
        data[name.replace("/", "-")] = base64.b64encode(
            nonce + cipher.encrypt(nonce, call.read(f"{PKI}/{name}"), None)
        ).decode()
    call.say("upload-certs", f'Storing the certificates in Secret "{_NAME}" in the "kube-system" Namespace')
    description = f"Proxy for managing TTL for the {_NAME} secret"
    token = tokens.store(
        client, BootstrapToken(tokens.generate(call), tokens.expiration(call, _TTL_MS), description=description)
    )
    owner = {"apiVersion": "v1", "kind": "Secret", "name": name_of(token), "uid": uid_of(token), "controller": True}
    secret = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": _NAME, "ownerReferences": [owner]},
        "data": data,
    }
    try:
        client.update("Secret", "kube-system", _NAME, secret)
    except NotFound:
        client.create("Secret", "kube-system", secret)
    _let_new_machines_read(client)
    call.out("[upload-certs] Using certificate key:", key)
    return str(key)


def download(call: KubeadmCall, client: Client, key: str) -> None:
    phase = "control-plane-prepare/download-certs"
    call.say("download-certs", f'Downloading the certificates in Secret "{_NAME}" in the "kube-system" Namespace')
    try:
        contents = contents_of(client.get("Secret", "kube-system", _NAME))
    except NotFound:
        advice = (
            "This Secret might have expired. Please, run `kubeadm init phase upload-certs --upload-certs` on a "
            "control plane to generate a new one"
        )
        raise in_phase(
            phase,
            f'error downloading certs: error downloading the secret: Secret "{_NAME}" was not found in the '
            f'"kube-system" Namespace. {advice}',
        ) from None
    try:
        sealed = {name: contents.get(name.replace("/", "-"), b"") for name in FILES}
        files = {
            name: _cipher(key, phase).decrypt(it[:_NONCE_BYTES], it[_NONCE_BYTES:], None) for name, it in sealed.items()
        }
    except (InvalidTag, ValueError):
        raise in_phase(
            phase,
            "error downloading certs: error decoding secret data with provided key: cipher: message "
            "authentication failed",
        ) from None
    call.say("download-certs", f'Saving the certificates to the folder: "{PKI}"')
    for name, content in files.items():
        call.write(f"{PKI}/{name}", content, 0o644 if name.endswith(".crt") else 0o600)


def _let_new_machines_read(client: Client) -> None:
    name = f"kubeadm:{_NAME}"
    role = {"rules": [{"apiGroups": [""], "resources": ["secrets"], "resourceNames": [_NAME], "verbs": ["get"]}]}
    binding = {
        "roleRef": {"apiGroup": RBAC_GROUP, "kind": "Role", "name": name},
        "subjects": [{"kind": "Group", "name": NODE_GROUP}],
    }
    for kind, body in ("Role", role), ("RoleBinding", binding):
        with suppress(AlreadyExists):
            client.create(
                kind,
                "kube-system",
                {"apiVersion": f"{RBAC_GROUP}/v1", "kind": kind, "metadata": {"name": name}, **body},
            )


def _cipher(key: str, phase: str) -> AESGCM:
    try:
        return AESGCM(bytes.fromhex(key))
    except ValueError:
        raise in_phase(
            phase, "invalid certificate key: it must be a hex encoded string that is an AES key of size 32 bytes"
        ) from None
