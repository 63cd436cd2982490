"""Validation of a pod's and a container's security context."""

import re

from playground.cluster.kinds.podspec.internal import as_internal
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, items, required
from playground.machinery.names import range_errors
from playground.machinery.objects import Json, dig

_SYSCTL = r"([a-z0-9]([-_a-z0-9]*[a-z0-9])?[\./])*[a-z0-9]([-_a-z0-9]*[a-z0-9])?"
_NAMESPACED_SYSCTLS = {"hostNetwork": ("net.",), "hostIPC": ("kernel.sem", "kernel.shm", "kernel.msg", "fs.mqueue.")}
_PROFILE_TYPES = ("Localhost", "RuntimeDefault", "Unconfined")


def validate_pod_security(spec: Json, spec_path: str) -> Errors:
    context, path = spec["securityContext"], f"{spec_path}.securityContext"
    yield from _validate_ids(context, path, "fsGroup", "runAsUser", "runAsGroup")
    for group, at in items(context, "supplementalGroups", path):
        yield from _validate_id(group, at)
    if spec.get("shareProcessNamespace") and spec.get("hostPID"):
        yield invalid(f"{path}.shareProcessNamespace", True, "ShareProcessNamespace and HostPID cannot both be enabled")
    yield from _validate_sysctls(spec, path)
    yield from field.one_of(
        f"{path}.fsGroupChangePolicy", context.get("fsGroupChangePolicy"), ("Always", "OnRootMismatch")
    )
    yield from _validate_profiles(context, path)
    for key, options in (
        ("supplementalGroupsPolicy", ("Merge", "Strict")),
        ("seLinuxChangePolicy", ("Recursive",)),
    ):
        yield from field.one_of(f"{path}.{key}", context.get(key), options)


def validate_host_namespaces(spec: Json, path: str) -> Errors:
    if spec.get("hostUsers") is False:
        for key, shown in (("hostNetwork", "hostNetwork"), ("hostPID", "HostPID"), ("hostIPC", "HostIPC")):
            if spec.get(key):
                yield forbidden(f"{path}.{shown}", "when `hostUsers` is false")


def validate_container_security(context: Json, spec: Json, path: str) -> Errors:
    yield from _validate_ids(context, path, "runAsUser", "runAsGroup")
    yield from field.one_of(f"{path}.procMount", context.get("procMount"), ("Default", "Unmasked"))
    if context.get("procMount") == "Unmasked" and spec.get("hostUsers", True):
        yield invalid(f"{path}.procMount", "Unmasked", "`hostUsers` must be false to use `Unmasked`")
    if context.get("allowPrivilegeEscalation") is False:
        shown, conflict = as_internal("SecurityContext", context), "cannot set `allowPrivilegeEscalation` to false and"
        if context.get("privileged"):
            yield invalid(path, shown, f"{conflict} `privileged` to true")
        if "CAP_SYS_ADMIN" in dig(context, "capabilities", "add", default=()):
            yield invalid(path, shown, f"{conflict} `capabilities.Add` CAP_SYS_ADMIN")
    yield from _validate_profiles(context, path)


def _validate_ids(context: Json, path: str, *keys: str) -> Errors:
    for key in keys:
        yield from _validate_id(context.get(key, 0), f"{path}.{key}")


def _validate_id(number: int, path: str) -> Errors:
    return each_invalid(path, number, range_errors(number, 0, 2**31 - 1))


def _validate_sysctls(spec: Json, path: str) -> Errors:
    seen = set()
    for sysctl, at in items(spec["securityContext"], "sysctls", path):
        if not (name := sysctl["name"]):
            yield required(f"{at}.name")
        elif len(name) > 253 or not re.fullmatch(_SYSCTL, name):
            yield invalid(f"{at}.name", name, f"must have at most 253 characters and match regex ^{_SYSCTL}$")
        elif name in seen:
            yield field.duplicate(f"{at}.name", name)
        seen.add(name)
        for key, prefixes in _NAMESPACED_SYSCTLS.items():
            if spec.get(key) and name.startswith(prefixes):
                yield invalid(f"{at}.name", name, f"may not be specified when '{key}' is true")


def _validate_profiles(context: Json, path: str) -> Errors:
    for key, name in (("seccompProfile", "seccomp"), ("appArmorProfile", "AppArmor")):
        if (profile := context.get(key)) is None:
            continue
        kind, at = profile["type"], f"{path}.{key}"
        if kind:
            yield from field.one_of(f"{at}.type", kind, _PROFILE_TYPES)
        else:
            yield required(f"{at}.type", f"type is required when {key} is set")
        if kind == "Localhost" and "localhostProfile" not in profile:
            yield required(f"{at}.localhostProfile", f"must be set when {name} type is Localhost")
        elif kind != "Localhost" and "localhostProfile" in profile:
            shown = as_internal("SeccompProfile", profile) if name == "seccomp" else profile["localhostProfile"]
            yield invalid(f"{at}.localhostProfile", shown, f"can only be set when {name} type is Localhost")
