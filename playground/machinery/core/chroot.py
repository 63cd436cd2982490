"""`chroot` into a node's files, which is how a pod that debugs its node gets to the node's own programs."""

from collections.abc import Sequence

from playground.machinery.objects import Json, dig

_SHELLS = ("sh", "bash", "/bin/sh", "/bin/bash", "/usr/bin/bash")


def command_on_node(pod: Json, container: Json, image_user: str, argv: Sequence[str]) -> list[str] | None:
    """What a `chroot` would run there, which is empty for a shell. None for any other command, or one that fails."""
    if len(argv) < 2 or argv[0].rpartition("/")[2] != "chroot" or not _may_chroot(pod, container, image_user):
        return None
    roots = {it["name"] for it in pod["spec"].get("volumes", ()) if dig(it, "hostPath", "path") == "/"}
    for mount in container.get("volumeMounts", ()):
        is_whole = mount["name"] in roots and not any(map(mount.get, ("readOnly", "subPath", "subPathExpr")))
        if is_whole and mount["mountPath"].rstrip("/") == argv[1].rstrip("/"):
            command = list(argv[2:])
            return [] if command and command[0] in _SHELLS and {*command[1:]} <= {"-i", "-l", "--login"} else command
    return None


def _may_chroot(pod: Json, container: Json, image_user: str) -> bool:
    context = pod["spec"].get("securityContext", {}) | container.get("securityContext", {})
    added, dropped = (dig(context, "capabilities", key, default=()) for key in ("add", "drop"))
    is_dropped = {"ALL", "SYS_CHROOT"} & {*dropped} and "SYS_CHROOT" not in added and not context.get("privileged")
    return context.get("runAsUser", image_user) in (0, "", "0", "root") and not is_dropped
