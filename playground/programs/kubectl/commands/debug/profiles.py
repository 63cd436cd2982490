"""What each `--profile` makes of the debugging container and its pod."""

from playground.machinery.objects import Json

PROFILES = ("legacy", "general", "baseline", "netadmin", "restricted", "sysadmin")
_RESTRICTED = {
    "runAsNonRoot": True,
    "capabilities": {"drop": ["ALL"]},
    "allowPrivilegeEscalation": False,
    "seccompProfile": {"type": "RuntimeDefault"},
}
_CAPABILITIES = {"general": ["SYS_PTRACE"], "netadmin": ["NET_ADMIN", "NET_RAW"]}


def secure(profile: str, container: Json) -> None:
    if profile in ("baseline", "restricted"):
        container.pop("securityContext", None)
    if profile == "restricted":
        container["securityContext"] = dict(_RESTRICTED)
    elif profile == "sysadmin":
        container.setdefault("securityContext", {})["privileged"] = True
    elif profile in _CAPABILITIES:
        capabilities = container.setdefault("securityContext", {}).setdefault("capabilities", {})
        capabilities["add"] = [*capabilities.get("add", ()), *_CAPABILITIES[profile]]


def open_node(profile: str, spec: Json, container: Json) -> None:
    """For a pod that debugs its node."""
    if profile != "general":
        secure(profile, container)
    if profile not in ("baseline", "restricted"):
        spec |= {"hostNetwork": True, "hostPID": True, "hostIPC": True}
    if profile in ("legacy", "general", "sysadmin"):
        spec["volumes"] = [{"name": "host-root", "hostPath": {"path": "/"}}]
        container["volumeMounts"] = [{"name": "host-root", "mountPath": "/host"}]
