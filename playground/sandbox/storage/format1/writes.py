"""The cluster's `writes`, each a list of revision, time, actor, verb, kind, key, uid and cause."""

from typing import Any


def migrate(cluster: dict[str, Any]) -> None:
    """Each gains its user. Format 1 kept none, so a command's writes are put down to the administrator."""
    for write in cluster["writes"]:
        write.append("kubernetes-admin" if write[2] in ("kubectl", "node") else "")
