"""The checks of the Pod Security Standards, as of 1.34."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple

from playground.cluster.kinds.podspec.defaults import PROBES
from playground.machinery.core.pod_spec import with_ephemeral
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig

LEVELS = ("privileged", "baseline", "restricted")

_DEFAULT_CAPABILITIES = (
    "AUDIT_WRITE", "CHOWN", "DAC_OVERRIDE", "FOWNER", "FSETID", "KILL", "MKNOD", "NET_BIND_SERVICE", "SETFCAP",
    "SETGID", "SETPCAP", "SETUID", "SYS_CHROOT",
)  # fmt: skip
_SAFE_SYSCTLS = (
    "kernel.shm_rmid_forced",
    *(
        f"net.ipv4.{name}"
        for name in (
            "ip_local_port_range", "ip_local_reserved_ports", "ip_unprivileged_port_start", "ping_group_range",
            "tcp_fin_timeout", "tcp_keepalive_intvl", "tcp_keepalive_probes", "tcp_keepalive_time", "tcp_rmem",
            "tcp_syncookies", "tcp_wmem",
        )
    ),
)  # fmt: skip
_SAFE_VOLUMES = (
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "persistentVolumeClaim",
    "projected",
    "secret",
)
_SELINUX_TYPES = (None, "container_t", "container_init_t", "container_kvm_t", "container_engine_t")
_CONFINED = (None, "RuntimeDefault", "Localhost")


class Violation(NamedTuple):
    reason: str
    detail: str


Violations = Iterator[Violation]


def violations(level: str, spec: Json) -> list[Violation]:
    return [violation for check in _CHECKS[level] for violation in check(spec)]


def _quoted(values: Iterable[str]) -> str:
    return ", ".join(map(quote, values))


def _counted(noun: str, names: Collection[str]) -> str:
    return f"{noun}{'s' if len(names) > 1 else ''} {_quoted(names)}"


def _uses(noun: str, names: Collection[str]) -> str:
    return f"{_counted(noun, names)} {'use' if len(names) > 1 else 'uses'}"


def _settings(spec: Json, *path: str) -> dict[str, Any]:
    """A security setting of each container, by the container's name."""
    return {container["name"]: dig(container, "securityContext", *path) for container in with_ephemeral(spec)}


def _offenders(spec: Json, is_bad: Callable[[Any], object], *path: str) -> tuple[str, list[Any]]:
    """Who, of the pod and its containers, has a bad setting, and those settings."""
    own = dig(spec, "securityContext", *path)
    bad = {name: value for name, value in _settings(spec, *path).items() if is_bad(value)}
    values = list(bad.values())
    who = [_counted("container", bad)] if bad else []
    return (" and ".join(["pod", *who]), [own, *values]) if is_bad(own) else ("".join(who), values)


def _app_armor(spec: Json) -> Violations:
    who, types = _offenders(spec, lambda value: value not in _CONFINED, "appArmorProfile", "type")
    if who:
        detail = f"{who} must not set AppArmor profile type to {_quoted(sorted(set(types)))}"
        yield Violation("forbidden AppArmor profile", detail)


def _added_capabilities(spec: Json, allowed: Collection[str]) -> list[str]:
    who, lists = _offenders(spec, lambda added: set(added or ()).difference(allowed), "capabilities", "add")
    names = sorted({name for added in lists for name in added}.difference(allowed))
    return [f"{who} must not include {_quoted(names)} in securityContext.capabilities.add"] if who else []


def _baseline_capabilities(spec: Json) -> Violations:
    return (Violation("non-default capabilities", each) for each in _added_capabilities(spec, _DEFAULT_CAPABILITIES))


def _host_namespaces(spec: Json) -> Violations:
    if shared := [f"{key}=true" for key in ("hostNetwork", "hostPID", "hostIPC") if spec.get(key)]:
        yield Violation("host namespaces", ", ".join(shared))


def _host_paths(spec: Json) -> Violations:
    if names := [volume["name"] for volume in spec.get("volumes", ()) if "hostPath" in volume]:
        yield Violation("hostPath volumes", _counted("volume", names))


def _host_ports(spec: Json) -> Violations:
    used = [(c["name"], p["hostPort"]) for c in with_ephemeral(spec) for p in c.get("ports", ()) if "hostPort" in p]
    if ports := sorted({str(port) for _, port in used}):
        noun = "hostPorts" if len(ports) > 1 else "hostPort"
        yield Violation("hostPort", f"{_uses('container', dict(used))} {noun} {', '.join(ports)}")


def _probe_hosts(spec: Json) -> Violations:
    used = [
        (container["name"], host)
        for container in with_ephemeral(spec)
        for handler in (*map(container.get, PROBES), *container.get("lifecycle", {}).values())
        for action in ("httpGet", "tcpSocket")
        if (host := dig(handler, action, "host"))
    ]
    if hosts := sorted({host for _, host in used}):
        detail = f"{_uses('container', sorted(dict(used)))} {_counted('probe or lifecycle host', hosts)}"
        yield Violation("probe or lifecycle host", detail)


def _privileged(spec: Json) -> Violations:
    if who := _offenders(spec, bool, "privileged")[0]:
        yield Violation("privileged", f"{who} must not set securityContext.privileged=true")


def _proc_mount(spec: Json) -> Violations:
    if who := _offenders(spec, lambda value: value == "Unmasked", "procMount")[0]:
        yield Violation("procMount", f'{who} must not set securityContext.procMount to "Unmasked"')


def _se_linux(spec: Json) -> Violations:
    def is_bad(options: Json | None) -> object:
        return options and (options.get("type") not in _SELINUX_TYPES or options.keys() & {"user", "role"})

    who, found = _offenders(spec, is_bad, "seLinuxOptions")
    if who:
        types = sorted({each["type"] for each in found if each.get("type") not in _SELINUX_TYPES})
        parts = [_counted("type", types)] if types else []
        parts += [f"{key} may not be set" for key in ("user", "role") if any(key in each for each in found)]
        yield Violation("seLinuxOptions", f"{who} set forbidden securityContext.seLinuxOptions: {'; '.join(parts)}")


def _baseline_seccomp(spec: Json) -> Violations:
    if who := _offenders(spec, lambda value: value not in _CONFINED, "seccompProfile", "type")[0]:
        yield Violation("seccompProfile", f'{who} must not set securityContext.seccompProfile.type to "Unconfined"')


def _sysctls(spec: Json) -> Violations:
    names = [sysctl["name"] for sysctl in spec["securityContext"].get("sysctls", ())]
    if unsafe := [name for name in names if name not in _SAFE_SYSCTLS]:
        yield Violation("forbidden sysctls", ", ".join(unsafe))


def _privilege_escalation(spec: Json) -> Violations:
    if names := [name for name, value in _settings(spec, "allowPrivilegeEscalation").items() if value is not False]:
        detail = f"{_counted('container', names)} must set securityContext.allowPrivilegeEscalation=false"
        yield Violation("allowPrivilegeEscalation != false", detail)


def _restricted_capabilities(spec: Json) -> Violations:
    names = [name for name, dropped in _settings(spec, "capabilities", "drop").items() if "ALL" not in (dropped or ())]
    details = [f'{_counted("container", names)} must set securityContext.capabilities.drop=["ALL"]'] if names else []
    if details := details + _added_capabilities(spec, ("NET_BIND_SERVICE",)):
        yield Violation("unrestricted capabilities", "; ".join(details))


def _restricted_volumes(spec: Json) -> Violations:
    used = {v["name"]: key for v in spec.get("volumes", ()) for key in v if key not in ("name", *_SAFE_VOLUMES)}
    if used:
        types = _counted("restricted volume type", sorted(set(used.values())))
        yield Violation("restricted volume types", f"{_uses('volume', used)} {types}")


def _unset(spec: Json, *path: str) -> str:
    """The containers that get a setting neither from themselves nor from the pod."""
    names = [name for name, value in _settings(spec, *path).items() if value is None]
    return f"pod or {_counted('container', names)}" if names and dig(spec, "securityContext", *path) is None else ""


def _run_as_non_root(spec: Json) -> Violations:
    if who := _offenders(spec, lambda value: value is False, "runAsNonRoot")[0]:
        yield Violation("runAsNonRoot != true", f"{who} must not set securityContext.runAsNonRoot=false")
    elif who := _unset(spec, "runAsNonRoot"):
        yield Violation("runAsNonRoot != true", f"{who} must set securityContext.runAsNonRoot=true")


def _run_as_user(spec: Json) -> Violations:
    if who := _offenders(spec, lambda value: value == 0, "runAsUser")[0]:
        yield Violation("runAsUser=0", f"{who} must not set runAsUser=0")


def _restricted_seccomp(spec: Json) -> Violations:
    if explicit := list(_baseline_seccomp(spec)):
        yield from explicit
    elif who := _unset(spec, "seccompProfile", "type"):
        detail = f'{who} must set securityContext.seccompProfile.type to "RuntimeDefault" or "Localhost"'
        yield Violation("seccompProfile", detail)


_CHECKS: dict[str, tuple[Callable[[Json], Violations], ...]] = {
    "privileged": (),
    "baseline": (
        _app_armor, _baseline_capabilities, _host_namespaces, _host_paths, _host_ports, _probe_hosts, _privileged,
        _proc_mount, _se_linux, _baseline_seccomp, _sysctls,
    ),
    "restricted": (
        _app_armor, _host_namespaces, _host_ports, _probe_hosts, _privileged, _proc_mount, _se_linux, _sysctls,
        _privilege_escalation, _restricted_capabilities, _restricted_volumes, _run_as_non_root, _run_as_user,
        _restricted_seccomp,
    ),
}  # fmt: skip
