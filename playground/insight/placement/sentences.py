"""The facts of the scheduler's rejections, in plain words."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from playground.cluster.scheduler.plugin import Rejection
from playground.cluster.scheduler.plugins.inter_pod_affinity import NO_COMPANY, OWN_AVERSION
from playground.cluster.scheduler.plugins.node_unschedulable import CORDON
from playground.insight.wording import format_amount
from playground.limits import MIB
from playground.machinery.core.host_ports import HostPort
from playground.machinery.core.taints import format_taint
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.objects import Json, split_key
from playground.machinery.selectors import format_selector
from playground.messages import N_, Message

NAMES_SHOWN = 3

GATED = N_("The scheduler leaves the pod alone until its gate `%(gates)s` is removed.")
CORDONED = N_("The node is cordoned, so it takes no new pods.")
TAINTED = N_("The pod does not tolerate the taint `%(taint)s`.")
NO_LABEL = N_("The node lacks the label `%(label)s`, which the pod's `nodeSelector` asks for.")
OTHER_LABEL = N_("The node has `%(found)s`, and the pod's `nodeSelector` asks for `%(label)s`.")
NO_AFFINITY = N_("The node does not match `%(rule)s`, which the pod's node affinity asks for.")
NO_ALTERNATIVE = N_("The node matches none of the choices in the pod's node affinity: `%(rules)s`.")
PORT_TAKEN = N_("The host port `%(port)s` is taken by `%(pods)s`.")
FULL = N_("The node is full: it has room for %(count)s pods.")
NOT_OFFERED = N_("The pod requests `%(resource)s`, and the node has none.")
SHORT = N_("The pod requests `%(resource)s: %(requested)s`, and the node has only `%(free)s` of `%(total)s` left.")
NO_DOMAIN = N_("The node has no `%(key)s` label, which the pod's `%(field)s` needs.")
SKEWED = N_("With this pod, `%(domain)s` would be ahead by %(skew)s in `%(selector)s` pods, and `maxSkew` is %(max)s.")
LONELY = N_("The pod must be near a pod with `%(selector)s`, and `%(domain)s` has none that meets its pod affinity.")
SHUNS = N_("The pod's anti-affinity keeps it away from `%(pods)s` in `%(domain)s`.")
SHUNNED = N_("The anti-affinity of `%(pods)s` keeps this pod out of `%(domain)s`.")
LONELY_HERE = N_("The pod must be beside a pod with `%(selector)s`, and no pod here meets its pod affinity.")
SHUNS_HERE = N_("The pod's anti-affinity keeps it away from `%(pods)s` on this node.")
SHUNNED_HERE = N_("The anti-affinity of `%(pods)s` keeps this pod off this node.")
NO_CLAIM = N_("The pod needs the claim `%(claim)s`, which does not exist.")
UNBOUND = N_("The pod waits until its claim `%(claim)s` is bound to a volume.")
CLAIM_TAKEN = N_("Only one pod may use the claim `%(claim)s`, and `%(pods)s` has it.")
FAR_VOLUME = N_("The volume `%(volume)s` of the claim `%(claim)s` cannot be reached from this node.")
NO_VOLUME = N_("No volume for the claim `%(claim)s` can be found or made for this node.")
QUOTED = N_("The scheduler says: `%(message)s`.")


def sentences(rejections: Iterable[Rejection]) -> tuple[Message, ...]:
    return tuple(message for each in rejections for message in _WORDINGS.get(each.plugin, _quoted)(each))


def listed(names: Sequence[str]) -> str:
    return ", ".join([*names[:NAMES_SHOWN], "…"] if len(names) > NAMES_SHOWN else names)


def format_requirements(requirements: Iterable[Json]) -> str:
    """As a manifest has them, on one line."""
    return ", ".join(
        f"{each['key']} {each['operator']}" + (f" [{', '.join(each['values'])}]" if each.get("values") else "")
        for each in requirements
    )


def format_term_selector(term: Json) -> str:
    return format_selector(term["labelSelector"]) or "{}" if "labelSelector" in term else "<none>"


def _quoted(rejection: Rejection) -> Iterator[Message]:
    yield Message(QUOTED, {"message": rejection.message})


def _gates(rejection: Rejection) -> Iterator[Message]:
    yield Message(GATED, {"gates": listed(rejection.facts["gates"])})


def _cordon(rejection: Rejection) -> Iterator[Message]:
    yield Message(CORDONED)


def _taints(rejection: Rejection) -> Iterator[Message]:
    for taint in rejection.facts["taints"]:
        # A cordon has a sentence of its own, and brings this taint with it.
        if (taint["key"], taint["effect"]) != (CORDON["key"], CORDON["effect"]):
            yield Message(TAINTED, {"taint": format_taint(taint)})


def _node_affinity(rejection: Rejection) -> Iterator[Message]:
    labels, terms = rejection.facts["labels"], rejection.facts["terms"]
    for key, value in labels.items():
        if (found := rejection.facts["found"].get(key)) is None:
            yield Message(NO_LABEL, {"label": f"{key}={value}"})
        else:
            yield Message(OTHER_LABEL, {"label": f"{key}={value}", "found": f"{key}={found}"})
    rules = [format_requirements(term) or "{}" for term in terms]
    if len(rules) > 1:
        yield Message(NO_ALTERNATIVE, {"rules": " | ".join(rules)})
    elif rules:
        yield Message(NO_AFFINITY, {"rule": rules[0]})
    elif not labels:
        yield from _quoted(rejection)


def _port(rejection: Rejection) -> Iterator[Message]:
    port = HostPort(*rejection.facts["port"])
    yield Message(PORT_TAKEN, {"port": f"{port.port}/{port.protocol}", "pods": _rivals(rejection)})


def _shortage(rejection: Rejection) -> Iterator[Message]:
    facts = rejection.facts
    resource, total = facts["resource"], facts["allocatable"]
    if resource == "pods":
        yield Message(FULL, {"count": str(total)})
    elif not total:
        yield Message(NOT_OFFERED, {"resource": resource})
    else:
        # Odd numbers of bytes are hard to compare with a request.
        left = {"free": max(0, total - facts["used"]), "total": total}
        amounts = {name: n - n % MIB if resource != "cpu" and n > MIB else n for name, n in left.items()}
        amounts["requested"] = facts["requested"]
        yield Message(SHORT, {"resource": resource} | {name: format_amount(resource, n) for name, n in amounts.items()})


def _spread(rejection: Rejection) -> Iterator[Message]:
    facts = rejection.facts
    constraint = facts["constraint"]
    key = constraint["topologyKey"]
    if "domain" not in facts:
        yield Message(NO_DOMAIN, {"key": key, "field": "topologySpreadConstraints"})
        return
    domain = facts["domain"] if key == HOSTNAME else f"{key}={facts['domain']}"
    numbers = {"skew": str(facts["skew"]), "max": str(constraint["maxSkew"])}
    yield Message(SKEWED, {"domain": domain, "selector": format_term_selector(constraint), **numbers})


def _pod_affinity(rejection: Rejection) -> Iterator[Message]:
    term, domain = rejection.facts["term"], rejection.facts["domain"]
    key = term["topologyKey"]
    if domain is None:
        yield Message(NO_DOMAIN, {"key": key, "field": "podAffinity"})
        return
    if rejection.message == NO_COMPANY:
        here, there, values = LONELY_HERE, LONELY, {"selector": format_term_selector(term)}
    else:
        here, there = (SHUNS_HERE, SHUNS) if rejection.message == OWN_AVERSION else (SHUNNED_HERE, SHUNNED)
        values = {"pods": _rivals(rejection)}
    yield Message(here, values) if key == HOSTNAME else Message(there, values | {"domain": f"{key}={domain}"})


def _claim(rejection: Rejection) -> Iterator[Message]:
    facts = rejection.facts
    match facts.get("problem"):
        case "missing":
            yield Message(NO_CLAIM, {"claim": facts["claim"]})
        case "unbound" | "provisioning":
            yield Message(UNBOUND, {"claim": facts["claim"]})
        case "in-use":
            yield Message(CLAIM_TAKEN, {"claim": facts["claim"], "pods": _rivals(rejection)})
        case "node-affinity":
            yield Message(FAR_VOLUME, {"claim": facts["claim"], "volume": facts["volume"]})
        case "no-volume":
            yield Message(NO_VOLUME, {"claim": facts["claim"]})
        case _:
            yield from _quoted(rejection)


def _rivals(rejection: Rejection) -> str:
    return listed([split_key(key)[1] for key in rejection.facts["rivals"]])


_WORDINGS: dict[str, Callable[[Rejection], Iterator[Message]]] = {
    "SchedulingGates": _gates,
    "NodeUnschedulable": _cordon,
    "TaintToleration": _taints,
    "NodeAffinity": _node_affinity,
    "NodePorts": _port,
    "NodeResourcesFit": _shortage,
    "VolumeRestrictions": _claim,
    "VolumeBinding": _claim,
    "PodTopologySpread": _spread,
    "InterPodAffinity": _pod_affinity,
}
