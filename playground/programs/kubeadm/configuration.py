"""kubeadm's ClusterConfiguration: from a file, from flags, or from the cluster."""

import re
from dataclasses import dataclass
from typing import Any

from playground.cluster.client import Client
from playground.machinery.errors import StatusError
from playground.machinery.go.durations import parse_duration
from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.manifests.errors import ManifestSyntaxError
from playground.machinery.manifests.yaml import load_value
from playground.machinery.objects import Json, dig
from playground.machinery.pki.kubeadm import PKI
from playground.programs.kubeadm.call import KubeadmCall, KubeadmError, unsimulated
from playground.programs.kubectl.flags import Flag

API_VERSION = "kubeadm.k8s.io/v1beta4"
CONFIG = Flag("config", "A kubeadm configuration file.")
DEFAULTS: Json = {
    **{name: {} for name in ("apiServer", "controllerManager", "dns", "proxy", "scheduler")},
    "apiVersion": API_VERSION,
    "caCertificateValidityPeriod": "87600h0m0s",
    "certificateValidityPeriod": "8760h0m0s",
    "certificatesDir": PKI,
    "clusterName": "kubernetes",
    "encryptionAlgorithm": "RSA-2048",
    "etcd": {"local": {"dataDir": "/var/lib/etcd"}},
    "imageRepository": "registry.k8s.io",
    "kind": "ClusterConfiguration",
    "networking": {"dnsDomain": "cluster.local", "serviceSubnet": "10.96.0.0/12"},
}
_FLAGS = {
    "kubernetes-version": "kubernetesVersion",
    "control-plane-endpoint": "controlPlaneEndpoint",
    "cert-dir": "certificatesDir",
    "image-repository": "imageRepository",
    "pod-network-cidr": "networking.podSubnet",
    "service-cidr": "networking.serviceSubnet",
    "service-dns-domain": "networking.dnsDomain",
    "apiserver-cert-extra-sans": "apiServer.certSANs",
}
_FIXED = (
    "encryptionAlgorithm",
    "imageRepository",
    "networking.dnsDomain",
    "networking.serviceSubnet",
    "etcd.external",
    "dns",
    "proxy",
)
_COMPONENT: Json = {
    "extraArgs": [{"name": str, "value": str}],
    "extraVolumes": [{"name": str, "hostPath": str, "mountPath": str}],
}
_SHAPE: Json = {
    **dict.fromkeys(("kubernetesVersion", "controlPlaneEndpoint", "certificatesDir", "clusterName"), str),
    **dict.fromkeys(("certificateValidityPeriod", "caCertificateValidityPeriod"), str),
    **dict.fromkeys(("controllerManager", "scheduler"), _COMPONENT),
    "apiServer": _COMPONENT | {"certSANs": [str]},
    "etcd": {"local": _COMPONENT | {"dataDir": str}},
    "networking": {"podSubnet": str},
}
_HOST = re.compile(r"[A-Za-z0-9*:][-A-Za-z0-9.:]{0,252}")


@dataclass
class ClusterConfiguration:
    data: Json

    @property
    def version(self) -> str:
        return f"v{self.data['kubernetesVersion'].removeprefix('v')}"

    @property
    def folder(self) -> str:
        return str(self.data["certificatesDir"])

    @property
    def endpoint(self) -> str:
        """With its port. Empty for a cluster that is reached at its one control plane's address."""
        endpoint: str = self.data.get("controlPlaneEndpoint", "")
        return f"{endpoint}:6443" if endpoint and ":" not in endpoint else endpoint

    @property
    def hosts(self) -> list[str]:
        """The API server's further names."""
        return [*filter(None, [self.endpoint.rpartition(":")[0]]), *self.data["apiServer"].get("certSANs", ())]

    def server(self, address: str) -> str:
        return f"https://{self.endpoint or f'{address}:6443'}"

    def validity_ms(self, *, of_authority: bool = False) -> int:
        return parse_duration(self.data["caCertificateValidityPeriod" if of_authority else "certificateValidityPeriod"])


def documents(call: KubeadmCall) -> dict[str, Json]:
    """Those of `--config`, by kind."""
    if not (path := call.flags.get("config")):
        return {}
    text = call.read(path, f"unable to read config from {quote(path)}: ").decode("utf-8-sig", errors="replace")
    found = {}
    for document in filter(None, (loaded(call, part) for part in re.split(r"(?m)^---\s*$", text))):
        kind, version = str(document.get("kind") or ""), str(document.get("apiVersion") or "")
        if not kind or not version:
            raise KubeadmError(
                f"invalid configuration for GroupVersionKind {version}, Kind={kind}: kind and apiVersion is "
                "mandatory information that must be specified"
            )
        if version.startswith("kubeadm.k8s.io/") and version != API_VERSION:
            raise unsimulated(f"a configuration in {version}, unlike {API_VERSION},")
        found[kind] = document
    return found


def local(call: KubeadmCall) -> ClusterConfiguration:
    """From `--config` and the flags."""
    data = dict(documents(call).get("ClusterConfiguration", {}))
    given = [flag for flag in _FLAGS if call.flags.given(flag)]
    if given and call.flags.get("config"):
        raise KubeadmError(f"can not mix '--config' with arguments [{' '.join(sorted(given))}]")
    for flag in given:
        outer, _, inner = _FLAGS[flag].partition(".")
        data[outer] = data.get(outer, {}) | {inner: call.flags[flag]} if inner else call.flags[flag]
    return _checked(call, data)


def from_cluster(call: KubeadmCall, client: Client, phase: str) -> ClusterConfiguration:
    call.say(
        phase,
        'Reading configuration from the "kubeadm-config" ConfigMap in namespace "kube-system"...',
        "Use 'kubeadm init phase upload-config kubeadm --config your-config-file' to re-upload it.",
    )
    return _checked(call, loaded(call, stored_text(client, "kubeadm-config", "ClusterConfiguration")))


def stored_text(client: Client, name: str, key: str) -> str:
    try:
        return str(dig(client.get("ConfigMap", "kube-system", name), "data", key, default=""))
    except StatusError as error:
        raise KubeadmError(f"unable to fetch the {name} ConfigMap: failed to get config map: {error.message}") from None


def store_text(client: Client, name: str, key: str, text: str, namespace: str = "kube-system") -> None:
    metadata = {"name": name, "namespace": namespace}
    if client.list("ConfigMap", namespace, field_selector=f"metadata.name={name}"):
        client.patch("ConfigMap", namespace, name, {"data": {key: text}}, "merge")
    else:
        client.create(
            "ConfigMap", namespace, {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {key: text}}
        )


def upload(call: KubeadmCall, client: Client, config: ClusterConfiguration) -> None:
    call.say(
        "upload-config", 'Storing the configuration used in ConfigMap "kubeadm-config" in the "kube-system" Namespace'
    )
    store_text(
        client, "kubeadm-config", "ClusterConfiguration", to_yaml(config.data | {"kubernetesVersion": config.version})
    )


def loaded(call: KubeadmCall, text: str) -> Json:
    try:
        document = load_value(text, call.program.host.limits) or {}
    except ManifestSyntaxError as error:
        raise KubeadmError(f"could not interpret GroupVersionKind; unmarshal error: {error}") from None
    if not isinstance(document, dict):
        raise KubeadmError("could not interpret GroupVersionKind; unmarshal error: the document is not an object")
    return document


def _checked(call: KubeadmCall, given: Json) -> ClusterConfiguration:
    check_shape(given, _SHAPE, "ClusterConfiguration")
    data = _merged(DEFAULTS | {"kubernetesVersion": call.version}, given)
    if data["kubernetesVersion"].startswith(("stable", "latest")):
        data["kubernetesVersion"] = call.version
    for path in _FIXED:
        if dig(data, *path.split(".")) != dig(DEFAULTS, *path.split(".")):
            raise unsimulated(f"another {path}")
    config = ClusterConfiguration(data)
    if host := next((host for host in config.hosts if not _HOST.fullmatch(host)), None):
        raise KubeadmError(
            f"apiServer.certSANs: Invalid value: {quote(host)}: altname is not a valid IP address, DNS label or "
            "a DNS label with subdomain wildcards"
        )
    try:
        config.validity_ms(), config.validity_ms(of_authority=True)
    except ValueError as error:
        raise KubeadmError(str(error)) from None
    return config


def check_shape(value: Any, shape: Any, path: str) -> None:
    """A shape is a type, a list of one shape, or shapes by key. All keys of a list's items are required."""
    is_right = type(value) is (shape if isinstance(shape, type) else type(shape))
    if not is_right:
        raise KubeadmError(
            f"error unmarshaling configuration: json: cannot unmarshal the value of {path}: it has the wrong type"
        )
    for item in value if isinstance(shape, list) else ():
        check_shape(item, shape[0], path)
        if isinstance(item, dict) and (missing := next((key for key in shape[0] if item.get(key) is None), None)):
            raise KubeadmError(f"{path}.{missing}: Required value")
    for key in shape if isinstance(shape, dict) else ():
        if value.get(key) is not None:
            check_shape(value[key], shape[key], f"{path}.{key}")


def _merged(usual: Json, given: Json) -> Json:
    return usual | {
        key: _merged(usual[key], value) if isinstance(usual.get(key), dict) and isinstance(value, dict) else value
        for key, value in given.items()
        if value not in (None, "")
    }
