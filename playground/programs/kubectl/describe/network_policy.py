"""`kubectl describe networkpolicy`"""

from playground.machinery.objects import Json
from playground.machinery.selectors import format_selector
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, Lines, indent

_ALL_PODS = f"{NONE} (Allowing the specific traffic to all pods in this namespace)"


def describe(policy: Json, surroundings: Surroundings) -> Lines:
    spec, created = policy["spec"], policy["metadata"]["creationTimestamp"]
    yield from text.identity(policy)
    yield f"Created on:\t{created.replace('T', ' ').replace('Z', ' +0000 UTC')}"
    yield from text.labels_and_annotations(policy)
    yield "Spec:"
    yield f"  PodSelector:     {format_selector(spec['podSelector']) or _ALL_PODS}"
    for direction, side, end in (("ingress", "from", "source"), ("egress", "to", "destination")):
        if direction.title() not in spec["policyTypes"]:
            yield f"  Not affecting {direction} traffic"
            continue
        yield f"  Allowing {direction} traffic:"
        if direction not in spec:
            yield f"    {NONE} (Selected pods are isolated for {direction} connectivity)"
        for index, rule in enumerate(spec.get(direction, ())):
            if index:
                yield "    ----------"
            yield from indent(_rule(rule, side, end), 2)
    yield f"  Policy Types: {', '.join(spec['policyTypes'])}"


def _rule(rule: Json, side: str, end: str) -> Lines:
    if "ports" not in rule:
        yield "To Port: <any> (traffic allowed to all ports)"
    for port in rule.get("ports", ()):
        if "endPort" in port:
            yield f"To Port Range: {port['port']}-{port['endPort']}/{port['protocol']}"
        else:
            yield f"To Port: {port.get('port', '<nil>')}/{port['protocol']}"
    if side not in rule:
        yield f"{side.title()}: <any> (traffic not restricted by {end})"
    for peer in rule.get(side, ()):
        yield f"{side.title()}:"
        for title, key in (("NamespaceSelector", "namespaceSelector"), ("PodSelector", "podSelector")):
            if key in peer:
                yield f"  {title}: {text.selector(peer[key])}"
        if block := peer.get("ipBlock"):
            yield "  IPBlock:"
            yield f"    CIDR: {block['cidr']}"
            yield f"    Except: {', '.join(block.get('except', ()))}"
