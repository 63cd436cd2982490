from playground.cluster.scheduler.plugin import Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo


class VolumeBinding(Plugin):
    """The claim of an ephemeral volume stays unbound, as in a cluster without storage. Facts: `volume`."""

    def pre_filter(self, pod: PodInfo) -> Rejection | None:
        for volume in pod.spec.get("volumes", ()):
            if "ephemeral" in volume:
                return self.reject("pod has unbound immediate PersistentVolumeClaims", volume=volume["name"])
        return None

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return new is not None and (old is None or old.labels != new.labels)
