"""The API server's AdmissionConfiguration."""

import posixpath
import re

from playground.cluster.admission.pod_security_checks import LEVELS
from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components.start import ComponentStart, failed
from playground.machinery.go.golang import quote
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json

_FAILED = 'failed to apply admission: couldn\'t init admission plugin "PodSecurity": '
_EXEMPTIONS = ("usernames", "runtimeClasses", "namespaces")


def pod_security_of(api: ComponentStart) -> Json:
    """Its `defaults` and `exemptions`. No other plugin's configuration is simulated."""
    if not (path := api.flags.get("admission-control-config-file")):
        return {}
    before = "failed to apply admission: failed to read plugin config: "
    before += 'unable to read admission control configuration from "{path}": '
    config, found = _document(api, path, before), {}
    if config.get("kind") != "AdmissionConfiguration" or not isinstance(plugins := config.get("plugins") or [], list):
        raise failed(before.replace("{path}", path) + "it is not an AdmissionConfiguration")
    for plugin in plugins:
        if (name := plugin.get("name") if isinstance(plugin, dict) else plugin) != "PodSecurity":
            raise StartFailed(f"Error: a configuration of the admission plugin {name} is not simulated here")
        own = posixpath.join(posixpath.dirname(path), str(plugin.get("path")))
        found = _checked(plugin.get("configuration") or (_document(api, own, _FAILED) if plugin.get("path") else {}))
    return found


def _document(api: ComponentStart, path: str, before: str) -> Json:
    try:
        value = load_value(api.read(path, before).decode("utf-8-sig", errors="replace"), api.container.limits)
    except ManifestSyntaxError as error:
        raise failed(before.replace("{path}", path) + str(error)) from None
    return value if isinstance(value, dict) else {}


def _checked(config: object) -> Json:
    if not config:
        return {}
    if not isinstance(config, dict) or config.get("kind") != "PodSecurityConfiguration":
        raise failed(f"{_FAILED}expected PodSecurityConfiguration")
    defaults, exemptions = config.get("defaults") or {}, config.get("exemptions") or {}
    if not (isinstance(defaults, dict) and isinstance(exemptions, dict)) or not all(
        isinstance(exemptions.get(key) or [], list) for key in _EXEMPTIONS
    ):
        raise failed(f"{_FAILED}json: cannot unmarshal into Go struct PodSecurityConfiguration")
    for key, value in defaults.items():
        if key.endswith("-version"):
            why = "" if re.fullmatch(r"latest|v1\.(0|[1-9]\d*)", str(value)) else 'must be "latest" or "v1.x"'
        else:
            why = "" if value in LEVELS else f"must be one of {', '.join(LEVELS)}"
        if value and why:
            raise failed(f"{_FAILED}defaults.{key}: Invalid value: {quote(str(value))}: {why}")
    return {
        "defaults": {key: value for key, value in defaults.items() if value},
        "exemptions": {key: exemptions.get(key) or [] for key in _EXEMPTIONS},
    }
