"""Services need kube-proxy: where it stops, the rules that it wrote stay as they are, and a new node has none."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.network.addresses import has_system_pods
from playground.cluster.network.backends import ServiceRules
from playground.machinery.objects import Json, dig, name_of


class ServiceRulesController(Controller):
    """Its keys are nodes. Its memory holds the rules of those that have no kube-proxy running."""

    name = "kube-proxy"
    is_in_controller_manager = False
    watches = ("Pod", "Node")

    def stale_rules(self, node: str) -> ServiceRules | None:
        return ServiceRules(*self.memory[node]) if node in self.memory else None

    def keys(self, change: Change) -> Iterator[str]:
        if change.kind == "Pod":
            if change.obj["spec"].get("hostNetwork") and _is_proxying(change.old) != _is_proxying(change.new):
                yield change.obj["spec"]["nodeName"]
        elif not change.old and has_system_pods(self.api.store):
            self.memory[name_of(change.obj)] = [[], []]
            yield name_of(change.obj)
        elif not change.new:
            yield name_of(change.obj)

    def reconcile(self, key: str) -> None:
        if not self.api.find("Node", "", key) or any(map(_is_proxying, self.api.store.pods_on(key))):
            self.memory.pop(key, None)
        elif key not in self.memory and has_system_pods(self.api.store):
            self.memory[key] = list(map(list, ServiceRules.current(self.api)))


def _is_proxying(pod: Json | None) -> bool:
    statuses = dig(pod, "status", "containerStatuses", default=())
    is_running = any("running" in status["state"] and "/kube-proxy:" in status["image"] for status in statuses)
    return is_running and bool(dig(pod, "spec", "hostNetwork"))
