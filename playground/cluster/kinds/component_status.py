from collections.abc import Mapping

from playground.cluster.apiserver.store import Store
from playground.cluster.apiserver.strategy import Strategy, columns
from playground.machinery.objects import Json, name_of

_COMPONENTS: dict[str, Json] = {
    f"/{name}": {
        "apiVersion": "v1",
        "kind": "ComponentStatus",
        "metadata": {"name": name},
        "conditions": [{"message": "ok", "status": "True", "type": "Healthy"}],
    }
    for name in ("controller-manager", "etcd-0", "scheduler")
}
"""By key. They are never stored, and `node/control_plane` marks those that are down when they are read."""


class ComponentStatus(Strategy):
    columns = columns("NAME", "STATUS", "MESSAGE", "ERROR")
    request_warnings = ("v1 ComponentStatus is deprecated in v1.19+",)

    def shared_objects(self, store: Store) -> Mapping[str, Json]:
        return _COMPONENTS

    def row(self, obj: Json, now_ms: int) -> list[str]:
        (condition,) = obj["conditions"]
        return [name_of(obj), "Healthy" if condition["status"] == "True" else "Unhealthy", condition["message"], ""]
