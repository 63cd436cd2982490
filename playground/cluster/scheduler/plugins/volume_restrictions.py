from playground.cluster.objects import dig
from playground.cluster.scheduler.plugin import Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo


class VolumeRestrictions(Plugin):
    """A pod waits for the PersistentVolumeClaims that it names, of which none can exist here. Facts: `claim`."""

    def pre_filter(self, pod: PodInfo) -> Rejection | None:
        for volume in pod.spec.get("volumes", ()):
            if claim := dig(volume, "persistentVolumeClaim", "claimName"):
                return self.reject(f'persistentvolumeclaim "{claim}" not found', claim=claim)
        return None

    def retries_after_node(self, pod: PodInfo, old: NodeInfo | None, new: NodeInfo | None) -> bool:
        return old is None
