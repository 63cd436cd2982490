"""A new node is tainted until it is known to be ready."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core.taints import NOT_READY


class TaintNodesByCondition(AdmissionPlugin):
    on_create = ("Node",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        taints = write.obj["spec"].setdefault("taints", [])
        if not any((taint["key"], taint["effect"]) == (NOT_READY, "NoSchedule") for taint in taints):
            taints.append({"effect": "NoSchedule", "key": NOT_READY})
