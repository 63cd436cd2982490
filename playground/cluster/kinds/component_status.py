from playground.cluster.apiserver.strategy import Kind, columns
from playground.machinery.objects import Json, name_of

COMPONENTS: dict[str, Json] = {
    f"/{name}": {
        "apiVersion": "v1",
        "kind": "ComponentStatus",
        "metadata": {"name": name},
        "conditions": [{"message": "ok", "status": "True", "type": "Healthy"}],
    }
    for name in ("controller-manager", "etcd-0", "scheduler")
}
"""By key. They are never stored, and always healthy: nothing stops the simulated control plane."""


class ComponentStatus(Kind):
    columns = columns("NAME", "STATUS", "MESSAGE", "ERROR")
    request_warnings = ("v1 ComponentStatus is deprecated in v1.19+",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        (condition,) = obj["conditions"]
        return [name_of(obj), condition["type"], condition["message"], ""]
