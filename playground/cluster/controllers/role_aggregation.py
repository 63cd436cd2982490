"""The controller that fills a ClusterRole with the rules of those that its `aggregationRule` selects."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.machinery.go.golang import marshal
from playground.machinery.objects import labels_of, name_of
from playground.machinery.selectors import matches


class RoleAggregationController(Controller):
    name = "clusterrole-aggregation-controller"
    watches = ("ClusterRole",)

    def keys(self, change: Change) -> Iterator[str]:
        if change.request.field_manager != self.name:
            yield ""

    def reconcile(self, key: str) -> None:
        names = [name_of(role) for role in self.api.list("ClusterRole") if "aggregationRule" in role]
        # One round for each link of the longest possible chain; roles that select each other might never rest.
        for _ in names:
            if not sum(map(self._aggregate, names)):
                return

    def _aggregate(self, name: str) -> bool:
        role, everyone = self.api.get("ClusterRole", "", name), self.api.list("ClusterRole")
        rules = {
            marshal(rule): rule
            for selector in role["aggregationRule"]["clusterRoleSelectors"]
            for other in everyone
            if name_of(other) != name and matches(selector, labels_of(other))
            for rule in other["rules"] or ()
        }
        wanted = list(rules.values()) or None
        if wanted == role["rules"]:
            return False
        self.api.update(role | {"rules": wanted})
        return True
