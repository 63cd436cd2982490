"""The backends of an Ingress or a route."""

from playground.cluster.network.ingress import ingress_rules
from playground.cluster.network.ingress.references import Target, route_targets
from playground.machinery.objects import Json


def targets_of(obj: Json) -> list[Target]:
    if obj["kind"] == "Ingress":
        return [rule.target for rule in ingress_rules.rules_of(obj)]
    return [it for number in range(len(obj["spec"].get("rules", ()))) for it in route_targets(obj, number)]


def target_at(obj: Json, pointer: str) -> Target:
    return next(it for it in targets_of(obj) if it.pointer == pointer)
