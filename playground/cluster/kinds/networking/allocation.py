"""Giving a Service its IP family, cluster IP and node ports. What is taken is read from the stored Services."""

from collections.abc import Iterable
from ipaddress import IPv4Network

from playground.cluster.apiserver.store import Store
from playground.cluster.kinds.networking.address_ranges import service_ranges
from playground.cluster.kinds.networking.service_types import (
    is_headless,
    needs_cluster_ip,
    needs_health_check,
    needs_node_ports,
    node_ports,
)
from playground.cluster.kinds.networking.service_validation import validate_cluster_ips
from playground.cluster.kinds.networking.syntax import family_of
from playground.machinery.addresses import is_within
from playground.machinery.dice import Dice
from playground.machinery.errors import InternalError, Invalid
from playground.machinery.field import Errors, FieldError, invalid, items
from playground.machinery.objects import Json


def allocate(store: Store, dice: Dice, service: Json, old: Json | None, *, dry_run: bool) -> None:
    spec, before = service["spec"], old["spec"] if old else {}
    others = [each["spec"] for each in store.of_kind("Service").values()]
    if "clusterIP" in spec:
        spec.setdefault("clusterIPs", [spec["clusterIP"]])
    if needs_cluster_ip(spec):
        _choose_families(service, before)
        if "clusterIP" not in before and not is_headless(spec):
            taken = set() if dry_run else {each.get("clusterIP", "") for each in others}
            network = _choose_range(dice, service_ranges(store), spec.get("clusterIP", ""), taken)
            _refuse(service, _check_address(spec, network, taken, dry_run))
            address = spec.get("clusterIP") or (str(network[0]) if dry_run else _free_address(dice, network, taken))
            spec |= {"clusterIP": address, "clusterIPs": [address]}
    if needs_node_ports(spec):
        ports = _NodePorts(dice, store.options.node_ports, others, dry_run)
        _refuse(service, ports.assign(spec, node_ports(before)))
        if needs_health_check(spec) and "healthCheckNodePort" not in before:
            ports.assign_health_check(spec)


def _refuse(service: Json, errors: Iterable[FieldError]) -> None:
    if errors := list(errors):
        raise Invalid.of("Service", "", service["metadata"].get("name", ""), errors)


def _choose_families(service: Json, before: Json) -> None:
    spec = service["spec"]
    # Nothing is allocated or selected for such a Service, so it may name families that the cluster lacks.
    is_free = is_headless(spec) and "selector" not in spec
    usual = before.get("ipFamilyPolicy", "RequireDualStack" if is_free else "SingleStack")
    policy = spec.setdefault("ipFamilyPolicy", usual)
    _refuse(service, validate_cluster_ips(spec))
    families = spec.get("ipFamilies", [])
    if policy == "SingleStack" != usual and families == before.get("ipFamilies"):
        families = spec["ipFamilies"] = families[:1]
    _refuse(service, _check_stack(spec))
    spec["ipFamilies"] = families = families or ["IPv4"]
    if not is_free:
        _refuse(service, _check_families(spec))
    elif policy != "SingleStack" and len(families) == 1:
        families.append("IPv6" if families[0] == "IPv4" else "IPv4")


def _check_stack(spec: Json) -> Errors:
    for key, what in (("clusterIPs", "cluster IPs"), ("ipFamilies", "IP families")):
        if spec["ipFamilyPolicy"] == "SingleStack" and len(spec.get(key, ())) > 1:
            why = f"must be 'RequireDualStack' or 'PreferDualStack' when multiple {what} are specified"
            yield invalid("spec.ipFamilyPolicy", "SingleStack", why)
    for index, address in enumerate(spec.get("clusterIPs", ())):
        if index >= len(spec.get("ipFamilies", ())) and family_of(address) == "IPv6":
            yield invalid(f"spec.clusterIPs[{index}]", spec["clusterIPs"], "IPv6 is not configured on this cluster")


def _check_families(spec: Json) -> Errors:
    if spec["ipFamilyPolicy"] == "RequireDualStack":
        yield invalid(
            "spec.ipFamilyPolicy", "RequireDualStack", "this cluster is not configured for dual-stack services"
        )
    for family, path in items(spec, "ipFamilies", "spec"):
        if family != "IPv4":
            yield invalid(path, family, "not configured on this cluster")


def _choose_range(dice: Dice, ranges: list[IPv4Network], wanted: str, taken: set[str]) -> IPv4Network:
    """The one that holds the wanted address, or else any that has room."""
    if wanted or len(ranges) == 1 or not taken:
        return next((it for it in ranges if wanted and is_within(wanted, str(it))), ranges[0])
    return dice.choice([it for it in ranges if sum(is_within(ip, str(it)) for ip in taken) < it.num_addresses - 2])


def _check_address(spec: Json, network: IPv4Network, taken: set[str], dry_run: bool) -> Errors:
    if not (address := spec.get("clusterIP")):
        return
    failure = f"failed to allocate IP {address}"
    if not is_within(address, str(network)) or address in (str(network[0]), str(network[-1])):
        why = f"the provided IP ({address}) is not in the valid range. The range of valid IPs is {network}"
        why = why if dry_run else "the provided network does not match the current range"
        yield invalid("spec.clusterIPs", [address], f"{failure}: {why}")
    elif address in taken:
        yield invalid("spec.clusterIPs", [address], f"{failure}: provided IP is already allocated")


def _free_address(dice: Dice, network: IPv4Network, taken: set[str]) -> str:
    """The start of the range is left to those who choose for themselves, unless the rest may be full."""
    size = network.num_addresses
    if size <= 4 * len(taken) + 32:
        if not (free := [str(address) for address in network.hosts() if str(address) not in taken]):
            raise InternalError("Internal error occurred: failed to allocate a serviceIP: range is full")
        return dice.choice(free)
    static = min(max(size // 16, 16), 256)
    while True:
        if (address := str(network[static + 1 + dice.below(size - static - 2)])) not in taken:
            return address


class _NodePorts:
    def __init__(self, dice: Dice, bounds: list[int], specs: list[Json], dry_run: bool) -> None:
        self._range = range(bounds[0], bounds[1] + 1)
        self._dice = dice
        self._dry_run = dry_run
        self._taken = {number for spec in specs for number in (*node_ports(spec), spec.get("healthCheckNodePort", 0))}

    def assign(self, spec: Json, own: set[int]) -> Errors:
        """In a new Service, ports of one number share a node port: those of TCP and UDP, for example."""
        ports = spec.get("ports", ())
        asked = {port["port"]: port["nodePort"] for port in reversed(ports) if "nodePort" in port}
        shared: dict[int, int] = {}
        for port, path in items(spec, "ports", "spec"):
            if "nodePort" not in port and not spec.get("allocateLoadBalancerNodePorts", True):
                continue
            number = port.get("nodePort") or (None if own else shared.get(port["port"]) or asked.get(port["port"]))
            if number is None:
                number = self._next()
            elif number not in own and number != shared.get(port["port"]) and (why := self._take(number)):
                yield invalid(f"{path}.nodePort", number, why)
                return
            port["nodePort"] = number
            shared.setdefault(port["port"], number)

    def assign_health_check(self, spec: Json) -> None:
        if (number := spec.get("healthCheckNodePort")) is None:
            spec["healthCheckNodePort"] = self._next()
        elif why := self._take(number):
            raise InternalError(
                f"Internal error occurred: failed to allocate requested HealthCheck NodePort {number}: {why}"
            )

    def _take(self, number: int) -> str:
        """Why it cannot be had, if so. A dry run does not check the range."""
        if number in self._taken:
            return "provided port is already allocated"
        if number not in self._range and not self._dry_run:
            valid = f"{self._range[0]}-{self._range[-1]}"
            return f"provided port is not in the valid range. The range of valid ports is {valid}"
        self._taken.add(number)
        return ""

    def _next(self) -> int:
        if self._dry_run:
            number = max({self._range.stop, *self._taken}) + 1
        else:
            free = [each for each in self._range if each not in self._taken]
            if not free:
                raise InternalError("Internal error occurred: failed to allocate a nodePort: range is full")
            # The start of the range is left to those who choose for themselves.
            static = min(max(len(self._range) // 32, 16), 128)
            number = self._dice.choice([each for each in free if each >= self._range.start + static] or free)
        self._taken.add(number)
        return number
