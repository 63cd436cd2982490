"""The commands that only print: `version`, `config` and `kubeconfig user`."""

import json

from playground.machinery.core.bootstrap_tokens import NODE_GROUP
from playground.machinery.go.golang import quote
from playground.machinery.manifests.dumping import to_yaml
from playground.machinery.objects import Json
from playground.machinery.pki.kubeadm import PKI, Leaf
from playground.machinery.version import CLIENT_VERSION
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm import configuration, credentials, preflight, tokens
from playground.programs.kubeadm.call import KubeadmCall, KubeadmError
from playground.programs.kubeadm.configuration import API_VERSION, CONFIG, DEFAULTS
from playground.programs.kubectl.flags import Flag

_TOKEN = "abcdef.0123456789abcdef"
_TIMEOUTS = {
    "controlPlaneComponentHealthCheck": "4m0s",
    "discovery": "5m0s",
    "etcdAPICall": "2m0s",
    "kubeletHealthCheck": "4m0s",
    "kubernetesAPICall": "1m0s",
    "tlsBootstrap": "5m0s",
    "upgradeManifests": "5m0s",
}
_VERSION_FIELDS = [
    "major",
    "minor",
    "emulationMajor",
    "emulationMinor",
    "minCompatibilityMajor",
    "minCompatibilityMinor",
    "gitVersion",
    "gitCommit",
    "gitTreeState",
    "buildDate",
    "goVersion",
    "compiler",
    "platform",
]


def _version(call: KubeadmCall) -> None:
    info = CLIENT_VERSION | {"gitVersion": call.version, "buildDate": "2025-12-11T01:18:28Z"}
    match call.flags["output"]:
        case "":
            fields = (f"{name[0].upper()}{name[1:]}:{quote(info.get(name, ''))}" for name in _VERSION_FIELDS)
            call.out(f"kubeadm version: &version.Info{{{', '.join(fields)}}}")
        case "short":
            call.out(call.version)
        case "yaml":
            call.out(to_yaml({"clientVersion": info}))
        case "json":
            call.out(json.dumps({"clientVersion": info}, indent=2))
        case other:
            raise KubeadmError(f"invalid output format: {other}")


def _images(call: KubeadmCall) -> list[str]:
    version = configuration.local(call).version
    own = (f"kube-{name}:{version}" for name in ("apiserver", "controller-manager", "scheduler", "proxy"))
    return [f"registry.k8s.io/{name}" for name in (*own, "coredns/coredns:v1.12.1", "pause:3.10.1", "etcd:3.6.5-0")]


def _document(kind: str, name: str, own: Json) -> str:
    node = {
        "criSocket": preflight.SOCKET,
        "imagePullPolicy": "IfNotPresent",
        "imagePullSerial": True,
        "name": name,
        "taints": None,
    }
    return to_yaml({"apiVersion": API_VERSION, "kind": kind, "nodeRegistration": node, "timeouts": _TIMEOUTS} | own)


def _init_defaults(call: KubeadmCall) -> None:
    token = {"groups": [NODE_GROUP], "token": _TOKEN, "ttl": "24h0m0s", "usages": list(tokens.USAGES)}
    own = {"bootstrapTokens": [token], "localAPIEndpoint": {"advertiseAddress": "1.2.3.4", "bindPort": 6443}}
    call.program.out(
        f"{_document('InitConfiguration', 'node', own)}---\n{to_yaml(DEFAULTS | {'kubernetesVersion': '1.34.0'})}"
    )


def _join_defaults(call: KubeadmCall) -> None:
    token = {"apiServerEndpoint": "kube-apiserver:6443", "token": _TOKEN, "unsafeSkipCAVerification": True}
    own = {"caCertPath": f"{PKI}/ca.crt", "discovery": {"bootstrapToken": token, "tlsBootstrapToken": _TOKEN}}
    call.program.out(_document("JoinConfiguration", call.machine.name, own))


def _kubeconfig(call: KubeadmCall) -> None:
    flags = call.flags
    if not flags["client-name"]:
        raise KubeadmError('required flag(s) "client-name" not set')
    config, leaf = configuration.local(call), Leaf("ca", flags["client-name"], tuple(filter(None, flags["org"])))
    server, validity_ms = config.server(call.machine.address), flags["validity-period"] or config.validity_ms()
    call.out(credentials.kubeconfig_for(call, config, leaf, server, validity_ms).decode())


_IMAGES: list[Command[KubeadmCall]] = [
    Command("list", "List them", lambda call: call.out(*_images(call))),
    Command("pull", ""),
]
_PRINT: list[Command[KubeadmCall]] = [
    Command("init-defaults", "For kubeadm init", _init_defaults),
    Command("join-defaults", "For kubeadm join", _join_defaults),
    *(Command(name, "") for name in ("reset-defaults", "upgrade-defaults")),
]
_USER_FLAGS = (
    Flag("client-name", "The user's name."),
    Flag("org", "The user's groups.", "slice"),
    Flag("validity-period", "How long the certificate lasts.", "duration"),
    CONFIG,
    *unsimulated_flags(valued="token"),
)
VERSION: Command[KubeadmCall] = Command(
    "version", "Print kubeadm's version", _version, [Flag("output", "short, yaml or json.", short="o")]
)
CONFIG_COMMAND: Command[KubeadmCall] = Command(
    "config",
    "Show default configurations and images",
    subcommands=[
        Command(
            "images",
            "The control plane's images",
            None,
            [CONFIG, Flag("kubernetes-version", "Their version.")],
            _IMAGES,
        ),
        Command("print", "Print a default configuration", None, unsimulated_flags(valued="component-configs"), _PRINT),
        *(Command(name, "") for name in ("migrate", "validate")),
    ],
)
KUBECONFIG: Command[KubeadmCall] = Command(
    "kubeconfig",
    "Make kubeconfigs",
    subcommands=[Command("user", "Print one for a further user", _kubeconfig, _USER_FLAGS)],
)
