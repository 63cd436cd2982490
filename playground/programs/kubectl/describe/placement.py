"""The parts of a pod's spec that steer the scheduler."""

from playground.machinery.objects import Json
from playground.programs.kubectl.describe.text import Lines, listing, pairs, selector


def describe_selectors_and_tolerations(spec: Json) -> Lines:
    yield from pairs("Node-Selectors", spec.get("nodeSelector"))
    tolerations = sorted(spec.get("tolerations", ()), key=lambda toleration: toleration.get("key", ""))
    yield from listing("Tolerations", map(_toleration, tolerations))


def _toleration(toleration: Json) -> str:
    text: str = toleration.get("key", "")
    if toleration.get("value"):
        text += f"={toleration['value']}"
    if toleration.get("effect"):
        text += f":{toleration['effect']}"
    if toleration.get("operator") == "Exists" and not toleration.get("value"):
        text += " op=Exists" if text else "op=Exists"
    if "tolerationSeconds" in toleration:
        text += f" for {toleration['tolerationSeconds']}s"
    return text


def describe_topology_spread(spec: Json) -> Lines:
    if constraints := spec.get("topologySpreadConstraints"):
        ordered = sorted(constraints, key=lambda constraint: constraint["topologyKey"])
        yield from listing("Topology Spread Constraints", map(_constraint, ordered))


def _constraint(constraint: Json) -> str:
    text = f"{constraint['topologyKey']}:{constraint['whenUnsatisfiable']}"
    text += f" when max skew {constraint['maxSkew']} is exceeded"
    return f"{text} for selector {selector(constraint['labelSelector'])}" if "labelSelector" in constraint else text
