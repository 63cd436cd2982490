"""Who a container's processes are, by its image and the security contexts."""

from playground.host.accounts import Accounts
from playground.host.tree import Entry, Tree
from playground.host.users import ROOT_UID, UnixUser
from playground.machinery.objects import Json, dig

CAPABILITIES = (
    "CHOWN", "DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER", "FSETID", "KILL", "SETGID", "SETUID", "SETPCAP",
    "LINUX_IMMUTABLE", "NET_BIND_SERVICE", "NET_BROADCAST", "NET_ADMIN", "NET_RAW", "IPC_LOCK", "IPC_OWNER",
    "SYS_MODULE", "SYS_RAWIO", "SYS_CHROOT", "SYS_PTRACE", "SYS_PACCT", "SYS_ADMIN", "SYS_BOOT", "SYS_NICE",
    "SYS_RESOURCE", "SYS_TIME", "SYS_TTY_CONFIG", "MKNOD", "LEASE", "AUDIT_WRITE", "AUDIT_CONTROL", "SETFCAP",
    "MAC_OVERRIDE", "MAC_ADMIN", "SYSLOG", "WAKE_ALARM", "BLOCK_SUSPEND", "AUDIT_READ", "PERFMON", "BPF",
    "CHECKPOINT_RESTORE",
)  # fmt: skip
"""In the order of their bits."""
_USUAL = frozenset(name for bit, name in enumerate(CAPABILITIES) if 0xA80425FB >> bit & 1)
_NAMED_USERS_UID = 100


def setting(pod: Json, container: Json, field: str) -> int | None:
    """The container's, or else the pod's."""
    value: int | None = dig(container, "securityContext", field, default=dig(pod, "spec", "securityContext", field))
    return value


def user_of(pod: Json, container: Json, image_user: str, accounts: Accounts) -> UnixUser:
    """Only root's capabilities are effective: Kubernetes sets no ambient ones."""
    named, _, named_group = (image_user or "0").partition(":")
    if (uid := setting(pod, container, "runAsUser")) is None:
        uid = _NAMED_USERS_UID if (found := accounts.uid_of(named)) is None else found
    else:
        named_group = ""
    account = accounts.user(uid)
    if (gid := setting(pod, container, "runAsGroup")) is None:
        gid = accounts.gid_of(named_group) or (account.gid if account else 0)
    shared = pod["spec"].get("securityContext", {})
    groups = {gid, shared.get("fsGroup", gid), *shared.get("supplementalGroups", ())}
    if account and shared.get("supplementalGroupsPolicy") != "Strict":
        groups.update(accounts.groups_with(account.name))
    return UnixUser(uid, gid, tuple(sorted(groups)), bounding_set(container) if uid == ROOT_UID else frozenset())


def bounding_set(container: Json) -> frozenset[str]:
    """As containerd works it out. It ignores a name that begins with `CAP_`."""
    context = container.get("securityContext", {})
    if context.get("privileged"):
        return frozenset(CAPABILITIES)
    added, dropped = ({it.upper() for it in dig(context, "capabilities", verb, default=())} for verb in ("add", "drop"))
    start = frozenset() if "ALL" in dropped else frozenset(CAPABILITIES) if "ALL" in added else _USUAL
    return (start | added.intersection(CAPABILITIES)) - dropped


def privileges_of(pod: Json, container: Json, user: UnixUser) -> dict[str, object]:
    """As /proc/PID/status shows them."""
    context, effective = container.get("securityContext", {}), _mask_of(user.capabilities or frozenset())
    profile = context.get("seccompProfile") or dig(pod, "spec", "securityContext", "seccompProfile", default={})
    is_filtered = profile.get("type", "Unconfined") != "Unconfined" and not context.get("privileged")
    return {
        "CapInh": _mask_of(frozenset()),
        "CapPrm": effective,
        "CapEff": effective,
        "CapBnd": _mask_of(bounding_set(container)),
        "CapAmb": _mask_of(frozenset()),
        "NoNewPrivs": int(context.get("allowPrivilegeEscalation") is False),
        "Seccomp": 2 * is_filtered,
    }


def _mask_of(capabilities: frozenset[str]) -> str:
    return f"{sum(1 << bit for bit, name in enumerate(CAPABILITIES) if name in capabilities):016x}"


def with_group(entry: Entry, fs_group: int | None, *, read_only: bool) -> Entry:
    """What `fsGroup` makes of an entry in a volume."""
    if fs_group is None or entry.file_type == "symlink":
        return entry
    mask = (0o440 if read_only else 0o660) | (0o2110 if entry.file_type == "directory" else 0)
    return entry._replace(mode=entry.mode | mask, group=fs_group)


def projected_with_group(files: Tree, fs_group: int | None) -> Tree:
    if fs_group is None:
        return files
    return {path: with_group(entry, fs_group, read_only=True) for path, entry in files.items()}
