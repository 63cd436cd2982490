from playground.cluster.scheduler.plugin import Plugin, Rejection
from playground.cluster.scheduler.pod_info import PodInfo


class SchedulingGates(Plugin):
    """Holds a pod back until its gates are removed. Facts: `gates`."""

    def pre_enqueue(self, pod: PodInfo) -> Rejection | None:
        gates = [gate["name"] for gate in pod.spec.get("schedulingGates", ())]
        return self.reject(f"waiting for scheduling gates: [{' '.join(gates)}]", gates=gates) if gates else None
