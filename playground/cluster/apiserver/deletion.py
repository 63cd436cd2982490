"""What a delete request does to an object's metadata, and when the object really goes."""

from playground.machinery.clock import SECOND_MS, format_timestamp, parse_timestamp
from playground.machinery.core.conditions import has_ended
from playground.machinery.objects import Json, is_terminating, kind_id

PROPAGATION_FINALIZERS = {"Foreground": "foregroundDeletion", "Background": "", "Orphan": "orphan"}
# Keeps a deletion time within the years that a timestamp can hold.
_LONGEST_GRACE_SECONDS = 2**33


def mark_deleted(obj: Json, now_ms: int, grace_seconds: int | None, propagation: str | None) -> Json:
    metadata = dict(obj["metadata"])
    if propagation:
        wanted = PROPAGATION_FINALIZERS[propagation]
        unwanted = set(PROPAGATION_FINALIZERS.values()) - {wanted}
        finalizers = [name for name in metadata.pop("finalizers", ()) if name not in unwanted]
        if wanted and wanted not in finalizers:
            finalizers.append(wanted)
        if finalizers:
            metadata["finalizers"] = finalizers
    if grace_seconds is not None and grace_seconds < 0:
        grace_seconds = 1
    if not is_terminating(obj):
        period = _grace_period(obj, grace_seconds)
        metadata["deletionTimestamp"] = format_timestamp(now_ms + period * SECOND_MS)
        if kind_id(obj) == "Namespace":
            return obj | {"metadata": metadata, "status": obj["status"] | {"phase": "Terminating"}}
        metadata["deletionGracePeriodSeconds"] = period
        if "generation" in metadata:
            metadata["generation"] += 1
    elif grace_seconds is not None and (saved := metadata.get("deletionGracePeriodSeconds", 0) - grace_seconds) > 0:
        due_ms = parse_timestamp(metadata["deletionTimestamp"]) - saved * SECOND_MS
        metadata["deletionTimestamp"] = format_timestamp(max(due_ms, now_ms))
        metadata["deletionGracePeriodSeconds"] = grace_seconds
    return obj | {"metadata": metadata}


def without_finalizer(obj: Json, name: str) -> Json:
    metadata = dict(obj["metadata"])
    if others := [each for each in metadata.pop("finalizers", ()) if each != name]:
        metadata["finalizers"] = others
    return obj | {"metadata": metadata}


def is_due_for_removal(obj: Json) -> bool:
    metadata = obj["metadata"]
    return is_terminating(obj) and not (
        metadata.get("finalizers")
        or metadata.get("deletionGracePeriodSeconds")
        or (kind_id(obj) == "Namespace" and obj["spec"].get("finalizers"))
    )


def _grace_period(obj: Json, asked: int | None) -> int:
    """Only a pod that a kubelet may be running gets one."""
    if kind_id(obj) != "Pod" or "nodeName" not in obj["spec"] or has_ended(obj):
        return 0
    period: int = obj["spec"]["terminationGracePeriodSeconds"] if asked is None else asked
    return min(period, _LONGEST_GRACE_SECONDS)
