"""The API server's EncryptionConfiguration."""

import base64
import binascii
import hashlib
from collections.abc import Iterator
from typing import Any

from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components.start import ComponentStart, failed
from playground.machinery.go.golang import quote
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json

_KEY_BYTES = {"aescbc": (16, 24, 32), "aesgcm": (16, 24, 32), "secretbox": (32,)}
_KIND = ("apiserver.config.k8s.io/v1", "EncryptionConfiguration")


def providers_by_resource(api: ComponentStart) -> dict[str, list[str]]:
    """As `apiserver.encryption` takes them."""
    if not (path := api.flags.get("encryption-provider-config")):
        return {}
    content = api.read(path, 'error opening encryption provider configuration file "{path}": ')
    try:
        config = load_value(content.decode("utf-8-sig", errors="replace"), api.container.limits)
        if not isinstance(config, dict) or (config.get("apiVersion"), config.get("kind")) != _KIND:
            raise ValueError(f"it is not an {_KIND[1]} of {_KIND[0]}")
        found: dict[str, list[str]] = {}
        for rule, at in _items(config, "resources", ""):
            providers = [it for provider, where in _items(rule, "providers", at) for it in _providers(provider, where)]
            found = {str(name): providers for name, _ in _items(rule, "resources", at)} | found
    except (ManifestSyntaxError, ValueError) as error:
        raise failed(f"error while parsing file: {error}") from None
    return dict(reversed(found.items()))


def _items(parent: Any, key: str, path: str) -> list[tuple[Any, str]]:
    path, listed = f"{path}.{key}".removeprefix("."), parent.get(key) if isinstance(parent, dict) else None
    if not listed or not isinstance(listed, list):
        raise ValueError(f"{path}: Required value: at least one {key} is required")
    return [(item, f"{path}[{index}]") for index, item in enumerate(listed)]


def _providers(provider: Json, path: str) -> Iterator[str]:
    kinds = list(provider) if isinstance(provider, dict) else []
    if kinds == ["kms"]:
        raise StartFailed("Error: a KMS provider is not simulated here")
    if kinds == ["identity"]:
        yield ""
        return
    if len(kinds) != 1 or (kind := kinds[0]) not in _KEY_BYTES:
        raise ValueError(f"{path}: Invalid value: provider must contain one of the expected providers")
    for key, at in _items(provider[kind], "keys", f"{path}.{kind}"):
        if not isinstance(key, dict) or not key.get("name") or not key.get("secret"):
            raise ValueError(f"{at}: Required value: name and secret are mandatory")
        try:
            secret = base64.b64decode(str(key["secret"]), validate=True)
        except (binascii.Error, ValueError):
            raise ValueError(f'{at}.secret: Invalid value: "REDACTED": secrets must be base64 encoded') from None
        if len(secret) not in _KEY_BYTES[kind]:
            expected = f"expected one of [{' '.join(map(str, _KEY_BYTES[kind]))}]"
            why = f"secret is not of the expected length, got {len(secret)}, {expected}"
            raise ValueError(f"{at}.secret: Invalid value: {quote('REDACTED')}: {why}")
        yield f"k8s:enc:{kind}:v1:{key['name']}: {hashlib.sha256(secret).hexdigest()[:8]}"
