from playground.cluster.scheduler.plugin import Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo


class DynamicResources(Plugin):
    """Holds back a pod that needs a ResourceClaim, since none can exist here. Facts: `claim`."""

    def pre_enqueue(self, pod: PodInfo) -> Rejection | None:
        for claim in pod.spec.get("resourceClaims", ()):
            if name := claim.get("resourceClaimName"):
                return self.reject(f'could not find ResourceClaim "{pod.namespace}/{name}"', claim=claim)
            return self.reject(f'pod "{pod.key}": ResourceClaim not created yet', claim=claim)
        return None
