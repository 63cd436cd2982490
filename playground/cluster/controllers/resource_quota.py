"""The quota controller: it counts again when a quota changes or usage may have. Admission counts new objects."""

from collections.abc import Iterator

from playground.cluster.admission.usage import in_scope, kind_using, total, usage_of
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.core.conditions import has_ended
from playground.machinery.objects import key_of, namespace_of


class ResourceQuotaController(Controller):
    name = "resourcequota-controller"
    watches = ("*",)

    def keys(self, change: Change) -> Iterator[str]:
        old, new = change.old, change.new
        if not self.api.store.of_kind("ResourceQuota") or not (namespace := namespace_of(change.obj)):
            return
        if old and new:
            has_finished = change.kind == "Pod" and has_ended(old) != has_ended(new)
            is_stale = has_finished or old.get("spec") != new.get("spec")
        else:
            is_stale = not new or change.kind == "ResourceQuota"
        if is_stale:
            yield from map(key_of, self.api.list("ResourceQuota", namespace))

    def reconcile(self, key: str) -> None:
        if not (quota := self.api.store.of_kind("ResourceQuota").get(key)):
            return
        hard = quota["spec"].get("hard", {})
        registry = self.api.registry
        resources = [strategy.resource for strategy in registry.strategies.values()]
        kinds = {name: kind for name in hard if (kind := kind_using(name, resources))}
        usages = (
            usage_of(registry.resource_of(kind), obj)
            for kind in sorted(set(kinds.values()))
            for obj in self.api.list(kind, namespace_of(quota))
            if in_scope(quota, obj)
        )
        used = total(usages, dict.fromkeys(kinds, "0"))
        self.api.update_status(quota, {"hard": hard, "used": used})
