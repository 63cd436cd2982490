from playground.cluster.scheduler.plugin import Filter, Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo, Snapshot
from playground.machinery.core import storage
from playground.machinery.objects import dig

IN_USE = (
    "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
)


class VolumeRestrictions(Plugin):
    """The claims that a pod names must exist, and one with ReadWriteOncePod serves a single pod.

    Facts: `claim`, and `problem`: missing, or in-use with `rivals`, the keys of the pods that use it.
    """

    minds_other_pods = True
    minds_storage = True

    def pre_filter(self, pod: PodInfo, snapshot: Snapshot) -> Rejection | None:
        for name in _named_claims(pod):
            if not storage.find_claim(snapshot.store, pod.namespace, name):
                return self.reject(f'persistentvolumeclaim "{name}" not found', problem="missing", claim=name)
        return None

    def filter(self, pod: PodInfo, snapshot: Snapshot) -> Filter | None:
        for name in _named_claims(pod):
            claim = storage.find_claim(snapshot.store, pod.namespace, name)
            if "ReadWriteOncePod" not in dig(claim, "spec", "accessModes", default=()):
                continue
            placed = (other for node in snapshot.nodes.values() for other in node.pods.values())
            rivals = sorted(
                each.key for each in placed if each.namespace == pod.namespace and name in _named_claims(each)
            )
            if rivals:
                rejections = [self.reject(IN_USE, resolvable=True, problem="in-use", claim=name, rivals=rivals)]
                return lambda node: rejections
        return None

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return old is None

    def retries_after_pod(self, pod: PodInfo, old: PodInfo | None, new: PodInfo | None) -> bool:
        return old is not None and new is None and not set(_named_claims(old)).isdisjoint(_named_claims(pod))


def _named_claims(pod: PodInfo) -> list[str]:
    volumes = pod.spec.get("volumes", ())
    return [volume["persistentVolumeClaim"]["claimName"] for volume in volumes if "persistentVolumeClaim" in volume]
