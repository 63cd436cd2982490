"""What people wrote into a cluster, apart from what Kubernetes made of it."""

from playground.cluster.cluster import Cluster
from playground.machinery.core.taints import NOT_READY, UNREACHABLE
from playground.machinery.objects import (
    Json,
    annotations_of,
    controller_of,
    dig,
    is_terminating,
    kind_id,
    labels_of,
    name_of,
    namespace_of,
)

Identity = tuple[str, str, str]
"""Kind, namespace and name."""

GENERATED_LABELS = (
    "pod-template-hash",
    "controller-revision-hash",
    "pod-template-generation",
    "controller-uid",
    "job-name",
    "batch.kubernetes.io/job-name",
    "kubernetes.io/metadata.name",
    "batch.kubernetes.io/controller-uid",
)
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
_BOOKKEEPING = (
    LAST_APPLIED,
    "kubernetes.io/limit-ranger",
    "kubernetes.io/service-account.uid",
    "node.alpha.kubernetes.io/",
    "deployment.kubernetes.io/",
    "deprecated.daemonset.",
    "pv.kubernetes.io/",
    "volume.kubernetes.io/",
    "volume.beta.kubernetes.io/",
)
_CONTROLLERS_KINDS = ("ComponentStatus", "ControllerRevision", "EndpointSlice", "Endpoints", "Lease")
_IN_EVERY_NAMESPACE = (("ServiceAccount", "default"), ("ConfigMap", "kube-root-ca.crt"))


def authored_objects(cluster: Cluster) -> dict[Identity, Json]:
    """The objects that no controller made. One that is being deleted counts as gone, as it does for a goal."""
    return {
        (kind_id(obj), namespace_of(obj), name_of(obj)): obj
        for obj in cluster.store.everything()
        if not (is_terminating(obj) or _is_generated(obj))
    }


def own_labels(obj: Json) -> dict[str, str]:
    return {key: value for key, value in labels_of(obj).items() if key not in GENERATED_LABELS}


def own_annotations(obj: Json) -> dict[str, str]:
    return {key: value for key, value in annotations_of(obj).items() if not key.startswith(_BOOKKEEPING)}


def content_of(obj: Json) -> Json:
    """Its `spec`, or what stands in that place, such as `data` or `rules`."""
    return {key: value for key, value in obj.items() if key not in ("apiVersion", "kind", "metadata", "status")}


def is_injected(item: Json) -> bool:
    """A volume, a mount or a toleration that admission adds to every pod."""
    is_usual_toleration = item.get("key") in (NOT_READY, UNREACHABLE) and item.get("tolerationSeconds") == 300
    return is_usual_toleration or str(item.get("name")).startswith("kube-api-access-")


def _is_generated(obj: Json) -> bool:
    # A pod that somebody created by name still counts as authored after a ReplicaSet adopts it.
    is_adopted = kind_id(obj) == "Pod" and not dig(obj, "metadata", "generateName") and _owner_kind(obj) == "ReplicaSet"
    return bool(
        kind_id(obj) in _CONTROLLERS_KINDS
        or (kind_id(obj), name_of(obj)) in _IN_EVERY_NAMESPACE
        or (controller_of(obj) and not is_adopted)
        or dig(obj, "metadata", "generateName")
        or obj.get("type") == "bootstrap.kubernetes.io/token"
        or str(dig(obj, "spec", "username")).startswith(("system:bootstrap:", "system:node:"))
        or (namespace_of(obj), name_of(obj)) == ("kube-public", "cluster-info")
        or "pv.kubernetes.io/provisioned-by" in annotations_of(obj)
    )


def _owner_kind(obj: Json) -> str:
    return str(dig(controller_of(obj), "kind", default=""))
