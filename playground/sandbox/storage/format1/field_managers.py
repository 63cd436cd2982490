"""Format 1 kept no field managers. What a command made is put down to kubectl, as its creator."""

from typing import Any

_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def of_creators(cluster: dict[str, Any]) -> dict[str, list[list[str]]]:
    by_command = {write[6] for write in cluster["writes"] if write[2:4] == ["kubectl", "create"]}
    records = {}
    for obj in cluster["objects"]:
        metadata = obj["metadata"]
        was_applied = _LAST_APPLIED in metadata.get("annotations", {})
        if was_applied or metadata["uid"] in by_command:
            name = "kubectl-client-side-apply" if was_applied else "kubectl-create"
            records[metadata["uid"]] = [[name, "Update", obj["apiVersion"], "", metadata["creationTimestamp"], ""]]
    return records
