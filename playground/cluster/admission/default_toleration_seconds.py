"""A pod stays five minutes on a node that is not ready or unreachable, unless it says otherwise."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core.taints import NOT_READY, UNREACHABLE


class DefaultTolerationSeconds(AdmissionPlugin):
    on_create = ("Pod",)
    on_update = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        tolerations = write.obj["spec"].setdefault("tolerations", [])
        options = api.store.options
        for key, seconds in (NOT_READY, options.not_ready_seconds), (UNREACHABLE, options.unreachable_seconds):
            if not any(t.get("key", key) == key and t.get("effect", "NoExecute") == "NoExecute" for t in tolerations):
                tolerations.append(
                    {"effect": "NoExecute", "key": key, "operator": "Exists", "tolerationSeconds": seconds}
                )
