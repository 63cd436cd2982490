"""The `kubernetes` plugin: the records of Services and pods."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import DNS_ADDRESS, pod_address
from playground.cluster.network.backends import slices_of
from playground.cluster.network.coredns.corefile import CorefileError, Directive
from playground.cluster.network.coredns.plugin import Handler, Plugin, Query, zone_name, zone_of
from playground.host.dns import REVERSE_ZONE, DnsRecord, DnsReply, reversed_address
from playground.machinery.addresses import parse_ip
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.services import is_ready
from playground.machinery.objects import Json, dig, name_of, namespace_of

_REVERSE_ZONES = (REVERSE_ZONE, "ip6.arpa")
_SCHEMA_VERSION = '"1.1.0"'
_LONGEST_TTL = 3600
_NOT_SIMULATED = ("endpoint", "tls", "kubeconfig", "labels", "namespace_labels", "ignore", "multicluster")


class _Target(NamedTuple):
    name: str
    address: str
    ports: Sequence[Json]


class Kubernetes(Plugin):
    def __init__(self, directive: Directive, zones: Sequence[str]) -> None:
        self._zones = [zone_name(each) for each in directive.args] or list(zones)
        self._domain = next((zone for zone in self._zones if zone_of(zone, _REVERSE_ZONES) is None), None)
        if self._domain is None:
            raise CorefileError("non-reverse zone name must be used")
        self._pods, self._ttl = "disabled", 5
        self._namespaces: list[str] = []
        self._falls_through: list[str] = []
        self._flags: set[str] = set()
        for option in directive.block:
            match option.name, option.args:
                case "pods", ["disabled" | "insecure" | "verified" as mode]:
                    self._pods = mode
                case "pods", [mode]:
                    raise CorefileError(f"wrong value for pods: {mode},  must be one of: disabled, verified, insecure")
                case "ttl", [seconds]:
                    if not (seconds.isdecimal() and len(seconds) < 9 and int(seconds) <= _LONGEST_TTL):
                        raise option.syntax_error(f"ttl must be in range [0, {_LONGEST_TTL}]: {seconds}")
                    self._ttl = int(seconds)
                case "fallthrough", names:
                    self._falls_through = [zone_name(each) for each in names] or [""]
                case "namespaces", [_, *_]:
                    self._namespaces += option.args
                case "noendpoints" | "endpoint_pod_names", []:
                    self._flags.add(option.name)
                case "pods" | "ttl" | "namespaces" | "noendpoints" | "endpoint_pod_names", _:
                    raise option.count_error()
                case name, _ if name in _NOT_SIMULATED:
                    raise CorefileError(f"the option '{name}' is not simulated here")
                case name, _:
                    raise option.syntax_error(f"unknown property '{name}'")

    def answer(self, query: Query, rest: Handler) -> DnsReply:
        zone, api = zone_of(query.name, self._zones), query.around.api
        if zone is None:
            return rest(query)
        if api is None:
            return DnsReply("SERVFAIL", is_authoritative=True)
        is_reverse = zone_of(zone, _REVERSE_ZONES) is not None
        reply = self._pointers(api, query) if is_reverse else self._records(api, query, zone)
        if reply is None and zone_of(query.name, self._falls_through) is not None:
            return rest(query)
        reply = reply or DnsReply("NXDOMAIN")
        authority = () if reply.answers else (self._start_of(api, zone),)
        return reply._replace(authority=authority, is_authoritative=True)

    def _records(self, api: Reader, query: Query, zone: str) -> DnsReply | None:
        """None if there is no such name."""
        name, wanted = query.name, query.type
        server = self._record(f"ns.dns.{zone}", "A", DNS_ADDRESS)
        match name.removesuffix(zone).split(".")[:-1]:
            case [] if wanted == "NS":
                server = server._replace(name=f"kube-dns.kube-system.svc.{zone}")
                return DnsReply("NOERROR", [self._record(zone, "NS", f"{server.name}.")], additional=[server])
            case []:
                return _only(wanted, [self._start_of(api, zone)])
            case ["ns", "dns"]:
                return _only(wanted, [server])
            case ["dns-version"]:
                return _only(wanted, [DnsRecord(name, "TXT", _SCHEMA_VERSION, 28800)])
            case ["svc" | "pod"]:
                return DnsReply("NOERROR")
            case [*_, namespace, "svc" | "pod"] if not self._shows(api, namespace):
                return None
            case [_, "svc" | "pod"]:
                return DnsReply("NOERROR")
            case [dashed, namespace, "pod"] if self._is_pod(api, namespace, address := dashed.replace("-", ".")):
                return _only(wanted, [self._record(name, "A", address)])
            case [*prefix, service_name, namespace, "svc"] if service := api.find("Service", namespace, service_name):
                return self._of_service(api, query, service, prefix, f"{service_name}.{namespace}.svc.{zone}")
        return None

    def _of_service(self, api: Reader, query: Query, service: Json, prefix: list[str], name: str) -> DnsReply | None:
        spec = service["spec"]
        if spec["type"] == "ExternalName":
            return None if prefix else self._alias(query, spec["externalName"].removesuffix("."))
        if spec["clusterIP"] == "None" or len(prefix) == 1:
            targets = list(self._endpoints(api, service, name))
        else:
            targets = [_Target(name, spec["clusterIP"], spec.get("ports", ()))]
        if len(prefix) == 1:
            targets = [target for target in targets if target.name == query.name]
        elif prefix:
            named = (it._replace(ports=[port for port in it.ports if _labels(port) == prefix]) for it in targets)
            targets = [target for target in named if target.ports]
        if not targets:
            return None
        if query.type != "SRV":
            return _only(query.type, list(dict.fromkeys(self._record(query.name, "A", it.address) for it in targets)))
        places = [f"{port['port']} {target.name}." for target in targets for port in target.ports if "port" in port]
        answers = [self._record(query.name, "SRV", f"0 {max(100 // len(places), 1)} {place}") for place in places]
        return DnsReply("NOERROR", answers, additional=[self._record(it.name, "A", it.address) for it in targets])

    def _alias(self, query: Query, target: str) -> DnsReply:
        if parse_ip(target):
            return _only(query.type, [self._record(query.name, "A", target)])
        followed = query.ask_again(target, query.type).answers if query.type in ("A", "AAAA") else ()
        return DnsReply("NOERROR", [self._record(query.name, "CNAME", f"{target}."), *followed])

    def _endpoints(self, api: Reader, service: Json, service_name: str) -> Iterator[_Target]:
        """The ready ones. One without a hostname goes by its address, written with dashes."""
        for each in () if "noendpoints" in self._flags else slices_of(api, service):
            for endpoint in filter(is_ready, each["endpoints"] or ()) if each["addressType"] == "IPv4" else ():
                pod_name = "endpoint_pod_names" in self._flags and dig(endpoint, "targetRef", "name")
                for address in endpoint["addresses"]:
                    label = endpoint.get("hostname") or pod_name or address.replace(".", "-")
                    yield _Target(f"{label}.{service_name}", address, each["ports"] or ())

    def _pointers(self, api: Reader, query: Query) -> DnsReply | None:
        address = reversed_address(query.name)
        services = {
            f"{name_of(service)}.{namespace_of(service)}.svc.{self._domain}": service
            for service in api.list("Service")
            if self._shows(api, namespace_of(service))
        }
        names = [name for name, service in services.items() if service["spec"].get("clusterIP") == address] or [
            target.name
            for name, service in services.items()
            for target in self._endpoints(api, service, name)
            if target.address == address
        ]
        return _only(query.type, [self._record(query.name, "PTR", f"{name}.") for name in names]) if names else None

    def _shows(self, api: Reader, namespace: str) -> bool:
        return namespace in (self._namespaces or [namespace]) and api.find("Namespace", "", namespace) is not None

    def _is_pod(self, api: Reader, namespace: str, address: str) -> bool:
        if self._pods == "verified":
            return any(pod_address(pod) == address for pod in api.list("Pod", namespace))
        return self._pods == "insecure" and parse_ip(address) is not None

    def _start_of(self, api: Reader, zone: str) -> DnsRecord:
        serial = api.clock.now_ms // SECOND_MS
        return self._record(zone, "SOA", f"ns.dns.{zone}. hostmaster.{zone}. {serial} 7200 1800 86400 {self._ttl}")

    def _record(self, name: str, record_type: str, value: str) -> DnsRecord:
        return DnsRecord(name, record_type, value, self._ttl)


def _only(record_type: str, records: list[DnsRecord]) -> DnsReply:
    return DnsReply("NOERROR", [record for record in records if record.type == record_type])


def _labels(port: Json) -> list[str]:
    return [f"_{port.get('name', '')}", f"_{port['protocol'].lower()}"]
