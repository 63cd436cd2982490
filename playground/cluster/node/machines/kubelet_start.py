"""What a kubelet checks when it starts, in its order and its words."""

from collections.abc import Mapping
from typing import Any

from playground.cluster.auth.nodes import is_reserved_label
from playground.cluster.node.machines import containerd, flags, kubelet_config
from playground.cluster.node.machines.eviction_thresholds import settings_error
from playground.cluster.node.machines.kubeconfigs import NOT_THERE, KubeconfigError, read_login
from playground.cluster.node.machines.kubelet_config import ConfigError
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.standard_files import VERSION
from playground.cluster.node.machines.starting import Started, StartFailed
from playground.cluster.node.machines.state import RUNTIME_SOCKET, KubeletSettings, Login, MachineState
from playground.host.tree import content_of
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig
from playground.machinery.pki import certificates, trust

KUBECONFIG = "/etc/kubernetes/kubelet.conf"


def start(machine: Machine, argv: list[str]) -> Started:
    try:
        settings, warnings = _settings(machine, argv)
    except ConfigError as error:
        raise StartFailed(*error.args[1:], f'E run.go:72] "command failed" err={quote(str(error))}') from None

    def apply(state: MachineState) -> None:
        state.kubelet, state.pressures = settings, {}

    return Started(
        [
            *warnings,
            *started_lines(machine.name, settings.static_pod_path, settings.port, machine.version_of("kubelet")),
        ],
        apply,
    )


def started_lines(
    name: str, static_pod_path: str = "/etc/kubernetes/manifests", port: int = 10250, version: str = VERSION
) -> list[str]:
    return [
        f'I server.go:529] "Kubelet version" kubeletVersion="{version}"',
        *[f'I kubelet.go:387] "Adding static pod path" path={quote(static_pod_path)}'] * bool(static_pod_path),
        'I kuberuntime_manager.go:291] "Container runtime initialized" containerRuntime="containerd" '
        f'version="v{containerd.VERSION}" apiVersion="v1"',
        'I server.go:1262] "Started kubelet"',
        f'I server.go:180] "Starting to listen" address="0.0.0.0" port={port}',
        f'I kubelet_node_status.go:75] "Attempting to register node" node="{name}"',
    ]


def standard_login(machine: Machine, path: str = KUBECONFIG) -> Login | None:
    """What the kubeconfig led to as it was installed."""
    standard = machine.standard_files
    if path not in standard:
        return None
    return read_login(lambda path: content_of(standard.get(path)), path, machine.machines.limits)


def _settings(machine: Machine, argv: list[str]) -> tuple[KubeletSettings, list[str]]:
    try:
        given, arguments = flags.parse("kubelet", tuple(argv[1:]))
    except flags.FlagError as error:
        raise ConfigError(f"failed to parse kubelet flag: {error}") from None
    if arguments:
        raise ConfigError(f"unknown command {arguments[0]}")
    labels = _labels(given)
    config, warnings = kubelet_config.load(machine, given)
    if (path := dig(config, "authentication", "x509", "clientCAFile")) and (problem := _authority_error(machine, path)):
        raise ConfigError(f"failed to construct kubelet dependencies: unable to load client CA file {path}: {problem}")
    login = _login(machine, given, config)
    endpoint = config.get("containerRuntimeEndpoint") or f"unix://{RUNTIME_SOCKET}"
    if problem := containerd.connection_error(machine, endpoint):
        raise ConfigError(
            "failed to run Kubelet: validate service connection: "
            f"validate CRI v1 runtime API for endpoint {quote(endpoint)}: {problem}"
        )
    if problem := settings_error(config):
        raise ConfigError(f"failed to run Kubelet: {problem}")
    if machine.state.swap and config.get("failSwapOn") is not False:
        raise ConfigError(
            "failed to run Kubelet: running with swap on is not supported, "
            "please disable swap or set --fail-swap-on flag to false"
        )
    if config.get("staticPodURL"):
        raise ConfigError("static pods from a URL are not simulated here: use staticPodPath")
    for flag, own in ("hostname-override", machine.name), ("node-ip", machine.address):
        if given.get(flag, own) != own:
            raise ConfigError(f"a --{flag} other than {own} is not simulated here")
    changed, is_usual = kubelet_config.changed_fields(config), login == standard_login(machine)
    return KubeletSettings(
        changed, None if is_usual else login, login is None, labels, machine.state.packages.get("kubelet", "")
    ), warnings


def _labels(given: Mapping[str, Any]) -> dict[str, str]:
    labels = {name: value for name, _, value in (pair.partition("=") for pair in given.get("node-labels", ()))}
    if refused := sorted(name for name in labels if is_reserved_label(name)):
        raise ConfigError(
            "failed to validate kubelet flags: unknown 'kubernetes.io' or 'k8s.io' labels specified with "
            f"--node-labels: [{' '.join(refused)}]\n--node-labels in the 'kubernetes.io' namespace must begin with an "
            "allowed prefix (kubelet.kubernetes.io, node.kubernetes.io) or be in the specifically allowed set"
        )
    return labels


def _authority_error(machine: Machine, path: str) -> str:
    if (content := machine.read(path)) is None:
        return f"open {path}: {NOT_THERE}"
    return "" if trust.holds_certificate(content) else "data does not contain any valid RSA or ECDSA certificates"


def _login(machine: Machine, given: Mapping[str, Any], config: Json) -> Login | None:
    """None for a kubelet that is to do without an API server."""
    if not given.get("kubeconfig"):
        if dig(config, "authentication", "webhook", "enabled", default="config" in given):
            raise ConfigError("failed to run Kubelet: no client provided, cannot use webhook authentication")
        return None
    try:
        return _unless_expired(machine, read_login(machine.read, given["kubeconfig"], machine.machines.limits))
    except KubeconfigError as error:
        if not (bootstrap := given.get("bootstrap-kubeconfig")):
            raise ConfigError(f"failed to run Kubelet: invalid kubeconfig: {error}") from None
        problem = quote(f"unable to read existing bootstrap client config from {given['kubeconfig']}: {error}")
    said = [f'E bootstrap.go:241] "Unhandled Error" err={problem}'] * bool(machine.entry(given["kubeconfig"]))
    if machine.read(bootstrap) is not None:
        raise ConfigError("signing in with a bootstrap kubeconfig is not simulated here: use kubeadm join")
    raise ConfigError(
        f"failed to run Kubelet: unable to load bootstrap kubeconfig: stat {bootstrap}: {NOT_THERE}", *said
    )


def _unless_expired(machine: Machine, login: Login) -> Login:
    """The installed certificate stands for all that rotation has made of it."""
    own = certificates.load(login.certificate.encode("latin-1"))
    if own and login != standard_login(machine) and certificates.end_ms(own) < machine.now_ms:
        raise KubeconfigError("part of the existing bootstrap client certificate is expired")
    return login
