"""A KubeletConfiguration: its file, the flags that override it, and its validation."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, cast

from playground.cluster.node.machines.kubeconfigs import NOT_THERE
from playground.cluster.node.machines.machine import Machine
from playground.cluster.node.machines.standard_files import texts_of
from playground.cluster.node.machines.state import KubeletSettings
from playground.limits import DEFAULT_LIMITS
from playground.machinery.go.durations import parse_duration
from playground.machinery.go.golang import json_type, quote
from playground.machinery.manifests.yaml import ManifestSyntaxError, load_value
from playground.machinery.objects import Json, dig
from playground.machinery.quantity import milli

PATH = "/var/lib/kubelet/config.yaml"
API_VERSION = "kubelet.config.k8s.io/v1beta1"
_DURATION = "v1.Duration"
_GO_TYPES = {
    **dict.fromkeys(("port", "healthzPort", "readOnlyPort", "maxPods", "podsPerCore", "containerLogMaxFiles"), "int32"),
    **dict.fromkeys(("imageGCHighThresholdPercent", "imageGCLowThresholdPercent"), "int32"),
    **dict.fromkeys(("failSwapOn", "rotateCertificates", "serverTLSBootstrap", "registerNode"), "bool"),
    **dict.fromkeys(("staticPodPath", "clusterDomain", "cgroupDriver", "containerRuntimeEndpoint"), "string"),
    **dict.fromkeys(("address", "healthzBindAddress", "resolvConf", "containerLogMaxSize"), "string"),
    **dict.fromkeys(("clusterDNS", "allowedUnsafeSysctls"), "[]string"),
    **dict.fromkeys(("evictionHard", "evictionSoft", "kubeReserved", "systemReserved"), "map[string]string"),
    **dict.fromkeys(("evictionSoftGracePeriod", "evictionMinimumReclaim"), "map[string]string"),
    "authentication": "v1beta1.KubeletAuthentication",
    "authorization": "v1beta1.KubeletAuthorization",
    "registerWithTaints": "[]v1.Taint",
}
_IS_DURATION = re.compile(
    r"(?!evictionSoftGrace|evictionMaxPodGrace).*(Frequency|Period|PeriodCriticalPods|Timeout|GCAge)"
)
_FIELDS_OF_FLAGS = {
    "pod-manifest-path": "staticPodPath",
    "manifest-url": "staticPodURL",
    "cluster-dns": "clusterDNS",
    "cluster-domain": "clusterDomain",
    "max-pods": "maxPods",
    "container-runtime-endpoint": "containerRuntimeEndpoint",
    "fail-swap-on": "failSwapOn",
    "port": "port",
    "healthz-port": "healthzPort",
    "cgroup-driver": "cgroupDriver",
    "register-node": "registerNode",
    "allowed-unsafe-sysctls": "allowedUnsafeSysctls",
}
_MAPS_OF_FLAGS = {
    "kube-reserved": "kubeReserved",
    "system-reserved": "systemReserved",
    "eviction-hard": "evictionHard",
    "eviction-soft": "evictionSoft",
    "eviction-soft-grace-period": "evictionSoftGracePeriod",
    "eviction-minimum-reclaim": "evictionMinimumReclaim",
}


class ConfigError(Exception):
    """Its arguments after the first are lines that are logged before it."""

    def __str__(self) -> str:
        return str(self.args[0])


def load(machine: Machine, flags: Mapping[str, Any]) -> tuple[Json, list[str]]:
    """The configuration, and the warnings to log. Raises `ConfigError`."""
    config: Json = {}
    if path := flags.get("config"):
        try:
            config = _read(machine, path)
        except ConfigError as error:
            raise ConfigError(
                f"failed to load kubelet config file, path: {path}, "
                f"error: failed to load Kubelet config file {path}, error {error}"
            ) from None
    if flags.get("config-dir"):
        raise ConfigError("the flag --config-dir is not simulated here")
    if config.get("serverTLSBootstrap") or flags.get("rotate-server-certificates"):
        raise ConfigError("asking the cluster for a serving certificate is not simulated here")
    config |= _from_flags(flags, config)
    if problems := [f"invalid configuration: {problem}" for problem in _problems(config)]:
        listed = f"[{', '.join(problems)}]" if len(problems) > 1 else problems[0]
        raise ConfigError(
            f"failed to validate kubelet configuration, error: {listed}, path: &TypeMeta{{Kind:,APIVersion:,}}"
        )
    advice = "This parameter should be set via the config file specified by the Kubelet's --config flag."
    return config, [f"Flag --{flag} has been deprecated, {advice}" for flag in flags if flag in _FIELDS_OF_FLAGS]


def changed_fields(config: Json) -> Json:
    """With None for one that is missing."""
    standard = _standard()
    return {name: config.get(name) for name in {**standard, **config} if config.get(name) != standard.get(name)}


def in_effect(settings: KubeletSettings) -> Json:
    """With the defaults."""
    return _over(_defaults(), _standard() | settings.config)


def _over(defaults: Json, given: Json) -> Json:
    merged = dict(defaults)
    for name, value in given.items():
        if isinstance(value, dict) and name in ("authentication", "authorization", "webhook", "logging"):
            merged[name] = _over(defaults.get(name, {}), value)
        elif value is not None and not (name in defaults and (value == "0s" or (value == 0 and value is not False))):
            merged[name] = value
    return {name: value for name, value in merged.items() if name not in ("apiVersion", "kind")}


@cache
def _defaults() -> Json:
    return dict(load_value((files(__package__) / "kubelet_defaults.yaml").read_text("utf-8"), DEFAULT_LIMITS))


def standard_text() -> str:
    return texts_of("node")[PATH]


@cache
def _standard() -> Json:
    return dict(load_value(standard_text(), DEFAULT_LIMITS))


def _read(machine: Machine, path: str) -> Json:
    if (content := machine.read(path)) is None:
        raise ConfigError(f"failed to read kubelet config file {quote(path)}, error: open {path}: {NOT_THERE}")
    if not content:
        raise ConfigError(f"kubelet config file {quote(path)} was empty")
    text = content.decode("utf-8-sig", errors="replace")
    try:
        config = load_value(text, machine.machines.limits) or {}
    except ManifestSyntaxError as error:
        raise ConfigError(f"failed to decode: {error}") from None
    for field in "kind", "apiVersion":
        if not isinstance(config, dict) or not config.get(field):
            raise ConfigError(
                f"failed to decode: Object '{'Kind' if field == 'kind' else field}' is missing in '{text}'"
            )
    if (config["kind"], config["apiVersion"]) != ("KubeletConfiguration", API_VERSION):
        raise ConfigError(
            f"failed to decode: no kind {quote(str(config['kind']))} is registered for version "
            f'{quote(str(config["apiVersion"]))} in scheme "pkg/kubelet/apis/config/scheme/scheme.go:33"'
        )
    for name, value in config.items():
        if value is not None and (problem := _type_error(name, value)):
            raise ConfigError(f"failed to decode: {problem}")
    return dict(config)


def _type_error(name: str, value: Any) -> str:
    wanted = _DURATION if _IS_DURATION.fullmatch(name) else _GO_TYPES.get(name)
    if wanted == _DURATION and isinstance(value, str):
        try:
            parse_duration(value)
        except ValueError as error:
            return str(error)
        return ""
    if wanted is None:
        return ""
    python_type: type = {"int32": int, "bool": bool, "string": str, _DURATION: str}.get(
        wanted, list if "[]" in wanted else dict
    )
    if type(value) is python_type and wanted.endswith("]string"):
        items = value.values() if isinstance(value, dict) else cast(list[Any], value)
        value, wanted, python_type = next((it for it in items if not isinstance(it, str)), ""), "string", str
    if type(value) is python_type:
        return ""
    wanted = "string" if wanted == _DURATION else wanted
    return (
        f"json: cannot unmarshal {json_type(value)} into Go struct field KubeletConfiguration.{name} of type {wanted}"
    )


def _from_flags(flags: Mapping[str, Any], config: Json) -> Json:
    fields = {
        field: list(value) if isinstance(value := flags[flag], tuple) else value
        for flag, field in _FIELDS_OF_FLAGS.items()
        if flag in flags
    }
    for flag in _MAPS_OF_FLAGS.keys() & flags.keys():
        pairs = (pair.replace("<", "=").partition("=") for pair in flags[flag])
        fields[_MAPS_OF_FLAGS[flag]] = {name: value for name, _, value in pairs}
    if (period_ms := flags.get("eviction-pressure-transition-period")) is not None:
        fields["evictionPressureTransitionPeriod"] = f"{int(period_ms)}ms"
    if "client-ca-file" in flags:
        fields["authentication"] = (config.get("authentication") or {}) | {
            "x509": {"clientCAFile": flags["client-ca-file"]}
        }
    if "register-with-taints" in flags:
        taints = (re.split("[=:]", taint) for taint in flags["register-with-taints"])
        fields["registerWithTaints"] = [{"key": it[0], "value": "".join(it[1:-1]), "effect": it[-1]} for it in taints]
    return dict(sorted(fields.items()))


def _problems(config: Json) -> Iterator[str]:
    for field, flag in ("healthzPort", "healthz-port"), ("port", "port"), ("readOnlyPort", "read-only-port"):
        if not 0 <= (port := config.get(field) or 0) <= 65535:
            yield f"{field} (--{flag}) {port} must be between 1 and 65535, inclusive"
    if (most := config.get("maxPods") or 0) < 0:
        yield f"maxPods (--max-pods) {most} must not be a negative number"
    if (mode := dig(config, "authorization", "mode", default="Webhook")) not in ("Webhook", "AlwaysAllow"):
        raise ConfigError(f"failed to run Kubelet: unknown authorization mode {mode}")
    for field in "kubeReserved", "systemReserved":
        for resource, amount in (config.get(field) or {}).items():
            if resource not in ("cpu", "memory", "ephemeral-storage", "pid"):
                raise ConfigError(f"failed to run Kubelet: cannot reserve {quote(resource)} resource")
            try:
                milli(amount)
            except ValueError as error:
                raise ConfigError(
                    f"failed to run Kubelet: failed to parse quantity {quote(amount)} "
                    f"for {quote(resource)} resource: {error}"
                ) from None
