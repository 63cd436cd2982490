"""kube-apiserver's start. It serves only once `control_plane` has found that it reaches etcd."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from ipaddress import ip_network

from playground.cluster.admission import optional
from playground.cluster.apiserver.options import ServerOptions
from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components import audit_policy
from playground.cluster.node.runtime.components.admission_config import pod_security_of
from playground.cluster.node.runtime.components.encryption_config import providers_by_resource
from playground.cluster.node.runtime.components.start import ComponentStart, failed
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json
from playground.machinery.pki.kubeadm import PKI
from playground.machinery.records import dump

PORT = 6443
_MODES = ("AlwaysAllow", "AlwaysDeny", "ABAC", "Webhook", "RBAC", "Node")
_UNSIMULATED_FILES = {
    "audit-webhook-config-file": "initializing audit webhook: ",
    "authentication-config": 'failed to load authentication configuration from file "{path}": ',
    "authorization-config": "failed to load AuthorizationConfiguration from file: ",
}
_UNSIMULATED = (*_UNSIMULATED_FILES, "oidc-issuer-url", "runtime-config", "feature-gates", "emulated-version")


def start(api: ComponentStart) -> None:
    if api.is_booting:
        api.listen_securely(PORT)
        return
    flags = api.flags
    options = options_of(flags)
    if path := flags.get("service-account-signing-key-file"):
        api.read(path, "failed to parse service-account-issuer-key-file: ")
    if problems := list(_problems(flags)):
        raise failed(f"[{', '.join(problems)}]" if len(problems) > 1 else problems[0])
    server = api.listen_securely(PORT)
    settings = api.unless_standard("serving", api.pair("tls-cert-file", "tls-private-key-file"), f"{PKI}/apiserver.crt")
    settings |= api.unless_standard("client_authority", api.authority("client-ca-file"), f"{PKI}/ca.crt")
    api.authority("requestheader-client-ca-file")
    api.read(flags["service-account-key-file"], 'failed to parse key file "{path}": ')
    for flag, before in _UNSIMULATED_FILES.items():
        if flags.get(flag):
            api.read(flags[flag], before)
    api.refuse((*_UNSIMULATED, "kubernetes-service-node-port"))
    policy, log = audit_policy.policy_and_log(api)
    options = replace(options, encryption=providers_by_resource(api), audit_policy=policy, audit_log=log)
    options = replace(options, static_tokens=_static_tokens(api), pod_security=pod_security_of(api))
    try:
        certificate, authority = api.pair("etcd-certfile", "etcd-keyfile"), api.authority("etcd-cafile")
    except StartFailed as failure:
        raise storage_failure(failure.lines[0].partition("err=")[2].strip('"')) from None
    settings |= api.unless_standard("etcd_certificate", certificate, f"{PKI}/apiserver-etcd-client.crt")
    settings |= api.unless_standard("etcd_authority", authority, f"{PKI}/etcd/ca.crt")
    api.authority("kubelet-certificate-authority")
    api.pair("kubelet-client-certificate", "kubelet-client-key")
    api.pair("proxy-client-cert-file", "proxy-client-key-file")
    server.settings = settings | {"options": dump(options), "waits_with": server.ports}
    server.ports = []


def storage_failure(problem: str) -> StartFailed:
    return StartFailed(
        f"F instance.go:232] Error creating leases: error creating storage factory: {problem}", status=255
    )


def options_of(flags: Json) -> ServerOptions:
    usual = ServerOptions()
    enabled, disabled = (sorted(flags.get(f"{verb}-admission-plugins", ())) for verb in ("enable", "disable"))
    if refused := optional.UNSIMULATED.intersection(enabled):
        raise StartFailed(f"Error: the admission plugin {min(refused)} is not simulated here")
    modes = flags.get("authorization-mode", ("AlwaysAllow",))
    for mode, flag in ("ABAC", "authorization-policy-file"), ("Webhook", "authorization-webhook-config-file"):
        if mode in modes and flags.get(flag):
            raise StartFailed(f"Error: the authorization mode {mode} is not simulated here")
    _check_service_range(flags.get("service-cluster-ip-range", "10.0.0.0/24"))
    return ServerOptions(
        enabled_plugins=enabled,
        disabled_plugins=disabled,
        node_ports=_port_range(flags["service-node-port-range"])
        if "service-node-port-range" in flags
        else usual.node_ports,
        allows_privileged=flags.get("allow-privileged", False),
        allows_anonymous=flags.get("anonymous-auth", True) and "AlwaysAllow" not in modes,
        authorizers=sorted(modes),
        verifies_kubelets=bool(flags.get("kubelet-certificate-authority")),
        takes_bootstrap_tokens=flags.get("enable-bootstrap-token-auth", False),
        not_ready_seconds=flags.get("default-not-ready-toleration-seconds", usual.not_ready_seconds),
        unreachable_seconds=flags.get("default-unreachable-toleration-seconds", usual.unreachable_seconds),
    )


def _static_tokens(api: ComponentStart) -> dict[str, list[str]]:
    if not (path := api.flags.get("token-auth-file")):
        return {}
    try:
        rows = list(filter(None, csv.reader(api.read(path).decode(errors="replace").splitlines(), strict=True)))
    except csv.Error as error:
        raise failed(f"parse error in token file '{path}': {error}") from None
    if short := next((row for row in rows if len(row) < 3), None):
        raise failed(
            f"token file '{path}' must have at least 3 columns (token, user name, user uid), found {len(short)}"
        )
    return {row[0]: [*row[1:3], *(row[3].split(",") if row[3:] else ())] for row in rows if row[0]}


def _port_range(text: str) -> list[int]:
    if found := re.fullmatch(r"(\d{1,5})(?:([-+])(\d{1,5}))?", text.strip()):
        first = int(found[1])
        last = first + int(found[3]) if found[2] == "+" else int(found[3] or first)
        if first <= last <= 65535:
            return [first, last]
        problem = (
            f"end port cannot be less than start port: {text}"
            if last < first
            else f"the port range cannot be greater than 65535: {text}"
        )
    else:
        problem = f"strconv.Atoi: parsing {quote(text)}: invalid syntax"
    raise StartFailed(f'Error: invalid argument {quote(text)} for "--service-node-port-range" flag: {problem}')


def _check_service_range(text: str) -> None:
    """It changes nothing in a cluster that has its ServiceCIDR already."""
    try:
        network = ip_network(text.partition(",")[0] if "/" in text else "", strict=False)
    except ValueError:
        raise failed("service-cluster-ip-range[0] is not a valid cidr") from None
    if network.version != 4 or "," in text:
        raise StartFailed("Error: IPv6 is not simulated here")
    if network.prefixlen > 29:
        raise failed(
            "error determining service IP ranges for primary service cidr: "
            "the service cluster IP range must be at least 8 IP addresses"
        )


def _problems(flags: Json) -> Iterator[str]:
    if not flags.get("etcd-servers"):
        yield "--etcd-servers must be specified"
    if not flags.get("service-account-issuer"):
        yield "service-account-issuer is a required flag"
    if not flags.get("service-account-key-file"):
        yield "service-account-key-file is a required flag"
    yield from (
        f"authorization-mode {quote(it)} is not a valid mode"
        for it in flags.get("authorization-mode", ())
        if it not in _MODES
    )
    for mode, file in ("ABAC", "authorization policy file"), ("Webhook", "authorization config file"):
        if mode in flags.get("authorization-mode", ()):
            yield f"authorization-mode {mode}'s {file} not passed"
    enabled, disabled = (set(flags.get(f"{verb}-admission-plugins", ())) for verb in ("enable", "disable"))
    for verb, names in ("enable", enabled), ("disable", disabled):
        yield from (
            f"{verb}-admission-plugins plugin {quote(name)} is unknown" for name in sorted(names - optional.KNOWN)
        )
    if both := sorted(enabled & disabled):
        yield f"[{' '.join(both)}] in enable-admission-plugins and disable-admission-plugins overlapped"
    if not flags.get("service-account-signing-key-file"):
        yield "--service-account-signing-key-file and --service-account-issuer are required flags"
    elif not flags.get("service-account-issuer"):
        yield (
            "--service-account-signing-key-file, --service-account-issuer, and --api-audiences "
            "should be specified together"
        )
