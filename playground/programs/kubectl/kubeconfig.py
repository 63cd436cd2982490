"""Reading, merging and writing kubeconfig files."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from playground.cluster.client import ADMINS_TOKEN
from playground.limits import Limits
from playground.machinery.go.golang import json_type, quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json, clone
from playground.programs.kubectl.context import Context
from playground.programs.kubectl.errors import KubectlError, file_error
from playground.programs.kubectl.flags import Flags

SERVER = "https://127.0.0.1:6443"
DEFAULT_KUBECONFIG = f"""\
apiVersion: v1
clusters:
- cluster:
    insecure-skip-tls-verify: true
    server: {SERVER}
  name: kubernetes
contexts:
- context:
    cluster: kubernetes
    user: kubernetes-admin
  name: kubernetes-admin@kubernetes
current-context: kubernetes-admin@kubernetes
kind: Config
users:
- name: kubernetes-admin
  user:
    token: {ADMINS_TOKEN}
"""

# The fields of each section's entries, in the order in which JSON shows them.
FIELDS: dict[str, dict[str, type]] = {
    "clusters": {
        "server": str,
        "tls-server-name": str,
        "insecure-skip-tls-verify": bool,
        "certificate-authority": str,
        "certificate-authority-data": str,
        "proxy-url": str,
        "disable-compression": bool,
        "extensions": list,
    },
    "users": {
        **dict.fromkeys(("client-certificate", "client-certificate-data", "client-key", "client-key-data"), str),
        "token": str,
        "tokenFile": str,
        "as": str,
        "as-uid": str,
        "as-groups": list,
        "as-user-extra": dict,
        "username": str,
        "password": str,
        "auth-provider": dict,
        "exec": dict,
        "extensions": list,
    },
    "contexts": {"cluster": str, "user": str, "namespace": str, "extensions": list},
}
_ALWAYS_SHOWN = ("server", "cluster", "user")
_GO_STRUCTS = {"clusters": "Cluster", "users": "AuthInfo", "contexts": "Context"}
_GO_TYPES = {str: "string", bool: "bool", list: "[]interface {}", dict: "map[string]interface {}"}


@dataclass
class Kubeconfig:
    """A config is a dict with `current-context`, `preferences`, and for each section its entries by name."""

    context: Context
    files: dict[str, Json]
    """The config in each file that exists, the one that counts most first. These are shared, and must not change."""
    default_path: str
    """Where new entries go."""
    merged: Json

    def origin(self, section: str, name: str) -> str:
        return next((path for path, config in self.files.items() if name in config[section]), self.default_path)

    def save(self) -> None:
        """Write what was changed in `merged`, each entry to the file that it came from."""
        before = _merge(list(self.files.values()))
        changed: dict[str, Json] = {}

        def config_at(path: str) -> Json:
            return changed.setdefault(path, clone(self.files.get(path) or _merge([])))

        for key in ("current-context", "preferences"):
            if self.merged[key] != before[key]:
                holder = next((path for path, config in self.files.items() if config[key]), self.default_path)
                config_at(self.default_path if self.merged[key] else holder)[key] = self.merged[key]
        for section in FIELDS:
            for name in before[section] | self.merged[section]:
                entry = self.merged[section].get(name)
                if entry is None:
                    del config_at(self.origin(section, name))[section][name]
                elif entry != before[section].get(name):
                    config_at(self.origin(section, name))[section][name] = entry
        for path, config in changed.items():
            try:
                self.context.files.write(path, to_yaml(as_document(config)).encode())
            except OSError as error:
                raise file_error("open", path, error) from None


def load(context: Context, flags: Flags) -> Kubeconfig:
    listed = [path for path in context.env.get("KUBECONFIG", "").split(":") if path]
    home = posixpath.join(context.env.get("HOME", "/home/learner"), ".kube/config")
    paths = [flags["kubeconfig"]] if flags["kubeconfig"] else listed or [home]
    files = {path: config for path in paths if (config := _read(context, path)) is not None}
    return Kubeconfig(context, files, next(iter(files), paths[-1]), _merge(list(files.values())))


def as_document(config: Json) -> Json:
    """A config as a file holds it."""
    document: Json = {"kind": "Config", "apiVersion": "v1"}
    if any(config["preferences"].values()):
        document["preferences"] = config["preferences"]
    for section, fields in FIELDS.items():
        document[section] = [
            {
                "name": name,
                section[:-1]: {key: entry.get(key, "") for key in fields if entry.get(key) or key in _ALWAYS_SHOWN},
            }
            for name, entry in sorted(config[section].items())
        ] or None
    return document | {"current-context": config["current-context"]}


def _merge(configs: list[Json]) -> Json:
    merged: Json = {section: {} for section in FIELDS} | {"current-context": "", "preferences": {}}
    for config in reversed(configs):
        for key, value in clone(config).items():
            merged[key] = merged[key] | value if key in FIELDS else value or merged[key]
    return merged


def _read(context: Context, path: str) -> Json | None:
    try:
        return _parse(context.files.read(path), context.limits)
    except OSError as error:
        if not context.files.exists(path):
            return None
        reason = str(file_error("read", path, error))
    except ManifestSyntaxError as error:
        reason = str(error).removeprefix("error converting YAML to JSON: ")
    raise KubectlError(f"error loading config file {quote(path)}: {reason}")


@lru_cache(maxsize=4)
def _parse(content: bytes, limits: Limits) -> Json:
    """Every command reads the same text, so the result is kept."""
    document = load_value(content.decode(errors="replace"), limits) or {}
    if not isinstance(document, dict):
        raise ManifestSyntaxError(
            f"couldn't get version/kind; json parse error: json: cannot unmarshal {json_type(document)} into Go value "
            r'of type struct { APIVersion string "json:\"apiVersion,omitempty\""; '
            r'Kind string "json:\"kind,omitempty\"" }'
        )
    kind, version = document.get("kind") or "Config", document.get("apiVersion") or "v1"
    if (kind, version) != ("Config", "v1"):
        raise ManifestSyntaxError(
            f'no kind "{kind}" is registered for version "{version}" in scheme "pkg/runtime/scheme.go:110"'
        )
    return {section: dict(_entries(document, section)) for section in FIELDS} | {
        "current-context": _typed(document.get("current-context"), str, "Config.current-context"),
        "preferences": _typed(document.get("preferences"), dict, "Config.preferences", "v1.Preferences"),
    }


def _entries(document: Json, section: str) -> Iterator[tuple[str, Json]]:
    struct, key = _GO_STRUCTS[section], section[:-1]
    for item in _typed(document.get(section), list, f"Config.{section}", f"[]v1.Named{struct}"):
        named = _typed(item, dict, f"Config.{section}", f"v1.Named{struct}")
        entry = _typed(named.get(key), dict, f"Named{struct}.{section}.{key}", f"v1.{struct}")
        yield (
            _typed(named.get("name"), str, f"Named{struct}.{section}.name"),
            {
                field: _typed(entry[field], expected, f"{struct}.{section}.{key}.{field}")
                for field, expected in FIELDS[section].items()
                if field in entry
            },
        )


def _typed(value: Any, expected: type, place: str, go_type: str = "") -> Any:
    if value is None or isinstance(value, expected):
        return value or expected()
    wanted = go_type or _GO_TYPES[expected]
    raise ManifestSyntaxError(
        f"json: cannot unmarshal {json_type(value)} into Go struct field {place} of type {wanted}"
    )
