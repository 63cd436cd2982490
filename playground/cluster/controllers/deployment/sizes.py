"""The arithmetic of a rollout."""

import re
from collections.abc import Iterable

from playground.cluster.controllers.percentages import scaled
from playground.machinery.core.well_known import DESIRED_REPLICAS, MAX_REPLICAS
from playground.machinery.objects import Json, annotations_of, dig


def replicas_of(obj: Json) -> int:
    return int(obj["spec"]["replicas"])


def total_replicas(replica_sets: Iterable[Json]) -> int:
    return sum(map(replicas_of, replica_sets))


def reported(objects: Iterable[Json], field: str) -> int:
    """The sum of one of the counts in the objects' statuses."""
    return sum(dig(obj, "status", field, default=0) for obj in objects)


def annotated_number(obj: Json, annotation: str) -> int | None:
    text = annotations_of(obj).get(annotation, "")
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


def is_rolling(deployment: Json) -> bool:
    return bool(deployment["spec"]["strategy"]["type"] == "RollingUpdate")


def max_surge(deployment: Json) -> int:
    return _bound(deployment, "maxSurge", round_up=True)


def min_available(deployment: Json) -> int:
    unavailable = _bound(deployment, "maxUnavailable", round_up=False)
    if is_rolling(deployment) and not unavailable and not max_surge(deployment):
        # Rounding must not leave the rollout without room to move.
        unavailable = 1
    return max(replicas_of(deployment) - unavailable, 0)


def size_annotations(deployment: Json) -> dict[str, str]:
    """What a ReplicaSet remembers of its Deployment's size, so that a later change of it can be shared out."""
    replicas = replicas_of(deployment)
    return {DESIRED_REPLICAS: str(replicas), MAX_REPLICAS: str(replicas + max_surge(deployment))}


def next_size(deployment: Json, size: int, total: int) -> int:
    """How large the new ReplicaSet may grow from `size`, while all of them together have `total`."""
    replicas = replicas_of(deployment)
    if not is_rolling(deployment):
        return replicas
    return min(replicas, size + max(replicas + max_surge(deployment) - total, 0))


def proportional_sizes(deployment: Json, active: list[Json]) -> list[tuple[Json, int]]:
    """Share a change of `replicas` among the ReplicaSets of a rollout, given oldest first."""
    allowed = replicas_of(deployment) and replicas_of(deployment) + max_surge(deployment)
    left = allowed - total_replicas(active)
    growing = left > 0
    ordered = sorted(reversed(active) if growing else active, key=replicas_of, reverse=True)
    sizes = []
    for replica_set in ordered:
        size = replicas_of(replica_set)
        allowed_before = annotated_number(replica_set, MAX_REPLICAS) or reported([deployment], "replicas")
        share = (2 * size * allowed + allowed_before) // (2 * allowed_before) - size if allowed_before else 0
        change = left and (min if growing else max)(share, left)
        sizes.append(size + change)
        left -= change
    sizes[0] = max(sizes[0] + left, 0)
    return list(zip(ordered, sizes, strict=True))


def _bound(deployment: Json, field: str, *, round_up: bool) -> int:
    value = dig(deployment, "spec", "strategy", "rollingUpdate", field, default=0)
    return scaled(value, replicas_of(deployment), round_up=round_up)
