"""NoExecute taints for unhealthy nodes, added slowly, and not at all when the fault seems to lie elsewhere."""

from collections import defaultdict
from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import earliest
from playground.cluster.controllers.node_lifecycle.node_taints import managed_keys, no_execute_key, set_managed
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.well_known import ZONE
from playground.machinery.objects import Json, has_condition, labels_of

INTERVAL_MS = 10 * SECOND_MS
UNHEALTHY_SHARE = 0.55
ZONE_LABELS = ("topology.kubernetes.io/region", ZONE)


class ZoneHealthController(Controller):
    """It has one key. Its memory holds, by zone, when the next node may be tainted."""

    name = "node-lifecycle-controller"
    watches = ("Node",)

    def keys(self, change: Change) -> Iterator[str]:
        yield ""

    def reconcile(self, key: str) -> int | None:
        nodes, now_ms = self.api.list("Node"), self.api.clock.now_ms
        self.memory = {zone: time_ms for zone, time_ms in self.memory.items() if time_ms > now_ms}
        if not any(has_condition(node, "Ready") for node in nodes):
            # With every node down, evicting pods would help none of them.
            for node in nodes:
                set_managed(self.api, node, "NoExecute", [])
            return None
        zones: dict[str, list[Json]] = defaultdict(list)
        for node in nodes:
            zones[":".join(labels_of(node).get(label, "") for label in ZONE_LABELS)].append(node)
        return earliest(*(self._taint_zone(zone, members) for zone, members in zones.items()))

    def _taint_zone(self, zone: str, nodes: list[Json]) -> int | None:
        unhealthy = sum(not has_condition(node, "Ready") for node in nodes)
        halted = 2 < unhealthy < len(nodes) and unhealthy / len(nodes) >= UNHEALTHY_SHARE
        due_ms = None
        for node in nodes:
            key = no_execute_key(node)
            if not key or managed_keys(node, "NoExecute"):
                set_managed(self.api, node, "NoExecute", [key] if key else [])
            elif zone in self.memory:
                due_ms = self.memory[zone]
            elif not halted:
                set_managed(self.api, node, "NoExecute", [key])
                self.memory[zone] = self.api.clock.now_ms + INTERVAL_MS
        return due_ms
