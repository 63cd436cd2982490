"""kube-scheduler."""

from collections.abc import Iterable

from playground.cluster.api.store import Change
from playground.cluster.manager import Controller
from playground.cluster.node_affinity import matches_node
from playground.cluster.objects import key_of, name_of
from playground.cluster.taints import HARD_EFFECTS, untolerated


class Scheduler(Controller):
    name = "default-scheduler"
    watches = ("Pod", "Node")

    def keys(self, change: Change) -> Iterable[str]:
        pods = self.api.store.pods_on("") if change.kind == "Node" else [change.obj]
        return [key_of(pod) for pod in pods if "nodeName" not in pod["spec"]]

    def reconcile(self, key: str) -> int | None:
        pod = self.api.store.of_kind("Pod").get(key)
        if pod is None or "nodeName" in pod["spec"]:
            return None
        names = [
            name_of(node)
            for node in self.api.list("Node")
            if matches_node(pod["spec"], node)
            and not untolerated(node["spec"].get("taints", ()), pod["spec"].get("tolerations", ()), HARD_EFFECTS)
        ]
        if names:
            self.api.bind(pod, min(names, key=lambda name: len(self.api.store.pods_on(name))))
        return None
