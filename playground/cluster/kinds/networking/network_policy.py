from collections.abc import Iterator

from playground.cluster.apiserver.strategy import NONE, Strategy, age_of, columns
from playground.cluster.kinds.networking import syntax
from playground.machinery.addresses import parse_cidr
from playground.machinery.field import Errors, each_invalid, forbidden, invalid, items, one_of, required
from playground.machinery.metadata import validate_label_selector
from playground.machinery.names import port_errors
from playground.machinery.objects import Json, dig, name_of
from playground.machinery.selectors import format_selector


class NetworkPolicy(Strategy):
    columns = columns("NAME", "POD-SELECTOR", "AGE")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        return [name_of(obj), format_selector(obj["spec"]["podSelector"]) or NONE, age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        spec = obj["spec"]
        spec.setdefault("podSelector", {})
        spec.setdefault("policyTypes", ["Ingress", "Egress"] if "egress" in spec else ["Ingress"])
        for rule, _, _ in _rules(spec):
            for port in rule.get("ports", ()):
                port.setdefault("protocol", "TCP")

    def validate(self, obj: Json) -> Errors:
        spec = obj["spec"]
        yield from validate_label_selector(spec["podSelector"], "spec.podSelector")
        for rule, path, side in _rules(spec):
            for port, at in items(rule, "ports", path):
                yield from _validate_port(port, at)
            for peer, at in items(rule, side, path):
                yield from _validate_peer(peer, at)
        if len(spec["policyTypes"]) > 2:
            yield invalid("spec.policyTypes", spec["policyTypes"], "may not specify more than two policyTypes")
            return
        for policy_type, path in items(spec, "policyTypes", "spec"):
            yield from one_of(path, policy_type, ("Ingress", "Egress"))

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        for rule, path, side in _rules(obj["spec"]):
            for peer, at in items(rule, side, path):
                yield from syntax.cidr_warnings(dig(peer, "ipBlock", "cidr", default=""), f"{at}.ipBlock.cidr")
                for cidr, except_at in items(peer.get("ipBlock", {}), "except", f"{at}.ipBlock"):
                    yield from syntax.cidr_warnings(cidr, except_at)


def _rules(spec: Json) -> Iterator[tuple[Json, str, str]]:
    """Each rule, its path and the key of its peers."""
    for direction, side in (("ingress", "from"), ("egress", "to")):
        yield from ((rule, path, side) for rule, path in items(spec, direction, "spec"))


def _validate_port(port: Json, path: str) -> Errors:
    yield from one_of(f"{path}.protocol", port["protocol"], ("TCP", "UDP", "SCTP"))
    first, last = port.get("port"), port.get("endPort")
    if isinstance(first, int):
        yield from each_invalid(f"{path}.port", first, port_errors(first))
        if last is not None:
            if last < first:
                yield invalid(f"{path}.endPort", first, "must be greater than or equal to `port`")
            yield from each_invalid(f"{path}.endPort", last, port_errors(last))
        return
    if last is not None:
        why = "is not specified" if first is None else "is non-numeric"
        yield invalid(f"{path}.endPort", last, f"may not be specified when `port` {why}")
    if first is not None:
        yield from each_invalid(f"{path}.port", first, port_errors(first))


def _validate_peer(peer: Json, path: str) -> Errors:
    for key in ("podSelector", "namespaceSelector"):
        yield from validate_label_selector(peer.get(key), f"{path}.{key}")
    if "ipBlock" in peer:
        yield from _validate_block(peer["ipBlock"], f"{path}.ipBlock")
    if not peer:
        yield required(path, "must specify a peer")
    elif "ipBlock" in peer and len(peer) > 1:
        yield forbidden(path, "may not specify both ipBlock and another peer")


def _validate_block(block: Json, path: str) -> Errors:
    if not block["cidr"]:
        yield required(f"{path}.cidr")
        return
    yield from syntax.validate_cidr(block["cidr"], f"{path}.cidr")
    if (whole := parse_cidr(block["cidr"])) is None:
        return
    for cidr, at in items(block, "except", path):
        yield from syntax.validate_cidr(cidr, at)
        part = parse_cidr(cidr)
        if part is not None and (part.network_address not in whole or part.prefixlen <= whole.prefixlen):
            yield invalid(at, cidr, "must be a strict subset of `cidr`")
