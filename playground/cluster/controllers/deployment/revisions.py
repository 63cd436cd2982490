"""A Deployment's ReplicaSets as numbered revisions of its template."""

from playground.cluster.controllers.deployment.sizes import annotated_number, size_annotations
from playground.cluster.controllers.ownership import controller_reference
from playground.cluster.controllers.pods import LONGEST_NAME
from playground.cluster.controllers.template_hash import template_hash, with_labels
from playground.machinery.core.well_known import (
    DESIRED_REPLICAS,
    LAST_APPLIED,
    MAX_REPLICAS,
    POD_TEMPLATE_HASH,
    REVISION,
    REVISION_HISTORY,
)
from playground.machinery.objects import Json, annotations_of, dig, labels_of, name_of, namespace_of

LONGEST_REVISION_HISTORY = 2000
NOT_COPIED = (
    LAST_APPLIED,
    "deprecated.deployment.rollback.to",
    REVISION,
    REVISION_HISTORY,
    DESIRED_REPLICAS,
    MAX_REPLICAS,
)


def revision_of(replica_set: Json) -> int:
    return annotated_number(replica_set, REVISION) or 0


def age_order(replica_set: Json) -> tuple[str, int, str]:
    return replica_set["metadata"]["creationTimestamp"], revision_of(replica_set), name_of(replica_set)


def has_template_of(replica_set: Json, deployment: Json) -> bool:
    ours, theirs = (with_labels(obj["spec"]["template"], {POD_TEMPLATE_HASH: ""}) for obj in (replica_set, deployment))
    return ours == theirs


def new_replica_set(deployment: Json, revision: int, replicas: int) -> Json:
    spec = deployment["spec"]
    digest = template_hash(spec["template"], dig(deployment, "status", "collisionCount", default=0))
    template, selector = with_labels(spec["template"], {POD_TEMPLATE_HASH: digest}), spec["selector"]
    replica_set = {
        "apiVersion": "apps/v1",
        "kind": "ReplicaSet",
        "metadata": {
            "name": f"{name_of(deployment)[: LONGEST_NAME - len(digest) - 1]}-{digest}",
            "namespace": namespace_of(deployment),
            "labels": labels_of(template),
            "annotations": size_annotations(deployment),
            "ownerReferences": [controller_reference(deployment)],
        },
        "spec": {
            "replicas": replicas,
            "selector": selector | {"matchLabels": selector.get("matchLabels", {}) | {POD_TEMPLATE_HASH: digest}},
            "template": template,
        },
    }
    return as_latest(replica_set, deployment, revision)


def as_latest(replica_set: Json, deployment: Json, revision: int) -> Json:
    """The ReplicaSet with at least this revision, and with what it takes over from its Deployment."""
    copied = {key: value for key, value in annotations_of(deployment).items() if key not in NOT_COPIED}
    annotations = annotations_of(replica_set) | copied
    if revision_of(replica_set) < revision:
        if REVISION in annotations:
            history = [*filter(None, annotations.get(REVISION_HISTORY, "").split(",")), annotations[REVISION]]
            while len(history) > 1 and len(",".join(history)) > LONGEST_REVISION_HISTORY:
                del history[0]
            annotations[REVISION_HISTORY] = ",".join(history)
        annotations[REVISION] = str(revision)
    spec = {field: value for field, value in replica_set["spec"].items() if field != "minReadySeconds"}
    if seconds := deployment["spec"].get("minReadySeconds"):
        spec["minReadySeconds"] = seconds
    return replica_set | {"metadata": replica_set["metadata"] | {"annotations": annotations}, "spec": spec}
