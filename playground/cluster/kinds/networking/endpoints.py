"""Endpoints, and the EndpointSlices that succeed them."""

from collections.abc import Iterator, Sequence

from playground.cluster.apiserver.strategy import NONE, UNSET, Strategy, age_of, columns
from playground.cluster.kinds.networking import syntax
from playground.machinery import field
from playground.machinery.core.services import first_few, host_and_port
from playground.machinery.field import Errors, duplicate, each_invalid, invalid, items, required
from playground.machinery.names import dns_label_errors, dns_subdomain_errors, port_errors
from playground.machinery.objects import Json, labels_of, name_of


class Endpoints(Strategy):
    columns = columns("NAME", "ENDPOINTS", "AGE")
    request_warnings = ("v1 Endpoints is deprecated in v1.33+; use discovery.k8s.io/v1 EndpointSlice",)

    def row(self, obj: Json, now_ms: int) -> list[str]:
        targets = [
            host_and_port(address["ip"], port.get("port"))
            for subset in obj.get("subsets", ())
            for port in subset.get("ports", [{}])
            for address in subset.get("addresses", ())
        ]
        return [name_of(obj), first_few(targets) if "subsets" in obj else NONE, age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        for subset in obj.get("subsets", ()):
            for port in subset.get("ports", ()):
                port.setdefault("protocol", "TCP")
                # Decoding keeps an empty name for the sake of a slice's port, whose struct is named alike.
                if port.get("name") == "":
                    del port["name"]

    def validate(self, obj: Json) -> Errors:
        for index, subset in enumerate(obj.get("subsets", ())):
            path = f"subsets[{index}]"
            if "addresses" not in subset and "notReadyAddresses" not in subset:
                yield required(path, "must specify `addresses` or `notReadyAddresses`")
            for address, at in (*items(subset, "addresses", path), *items(subset, "notReadyAddresses", path)):
                yield from syntax.validate_ip(address["ip"], f"{at}.ip")
                yield from _validate_names(address, at, ("hostname", "nodeName"))
                yield from _validate_usable(address["ip"], f"{at}.ip")
            for port, at in items(subset, "ports", path):
                if name := port.get("name"):
                    yield from each_invalid(f"{at}.name", name, dns_label_errors(name))
                elif len(subset["ports"]) > 1:
                    yield required(f"{at}.name")
                yield from each_invalid(f"{at}.port", port["port"], port_errors(port["port"]))
                yield from syntax.validate_protocol(port, at)
                yield from syntax.validate_app_protocol(port, at)


class EndpointSlice(Strategy):
    columns = columns("NAME", "ADDRESSTYPE", "PORTS", "ENDPOINTS", "AGE")
    has_generation = True

    def row(self, obj: Json, now_ms: int) -> list[str]:
        ports = [str(port.get("port", port["name"])) for port in obj["ports"] or ()]
        addresses = [address for endpoint in obj["endpoints"] or () for address in endpoint["addresses"]]
        cells = (first_few(each) if each else UNSET for each in (ports, addresses))
        return [name_of(obj), obj["addressType"], *cells, age_of(obj, now_ms)]

    def set_defaults(self, obj: Json) -> None:
        # Storage does not tell an empty list from none.
        obj |= {key: obj.get(key) or None for key in ("endpoints", "ports")}
        for port in obj["ports"] or ():
            port.setdefault("name", "")
            port.setdefault("protocol", "TCP")
        for endpoint in obj["endpoints"] or ():
            endpoint.setdefault("conditions", {})
            endpoint.pop("deprecatedTopology", None)

    def starts_generation(self, obj: Json, old: Json) -> bool:
        return labels_of(obj) != labels_of(old) or any(obj[key] != old[key] for key in ("endpoints", "ports"))

    def validate(self, obj: Json) -> Errors:
        if address_type := obj["addressType"]:
            yield from field.one_of("addressType", address_type, ("FQDN", "IPv4", "IPv6"))
        else:
            yield required("addressType")
        names = set()
        for index, port in enumerate(obj["ports"] or ()):
            path, name = f"ports[{index}]", port["name"]
            yield from each_invalid(f"{path}.name", name, dns_label_errors(name) if name else ())
            if name in names:
                yield duplicate(f"{path}.name", name)
            names.add(name)
            yield from syntax.validate_protocol(port, path)
            yield from syntax.validate_app_protocol(port, path)
        for index, endpoint in enumerate(obj["endpoints"] or ()):
            path = f"endpoints[{index}]"
            if not endpoint["addresses"]:
                yield required(f"{path}.addresses", "must contain at least 1 address")
            for address, at in items(endpoint, "addresses", path):
                yield from _validate_address(address, address_type, at)
            yield from _validate_names(endpoint, path, ("nodeName", "hostname"))

    def validate_update(self, obj: Json, old: Json) -> Errors:
        yield from self.validate(obj)
        yield from field.immutable("addressType", obj["addressType"], old["addressType"])

    def warnings(self, obj: Json, old: Json | None) -> Iterator[str]:
        if obj["addressType"] == "FQDN" and not old:
            yield "spec.addressType: FQDN endpoints are deprecated"


def _validate_names(endpoint: Json, path: str, keys: Sequence[str]) -> Errors:
    for key in keys:
        if (name := endpoint.get(key)) is not None:
            check = dns_label_errors if key == "hostname" else dns_subdomain_errors
            yield from each_invalid(f"{path}.{key}", name, check(name))


def _validate_usable(address: str, path: str) -> Errors:
    if syntax.family_of(address):
        yield from syntax.validate_endpoint_ip(address, path)
    else:
        yield invalid(path, address, "must be a valid IP address")


def _validate_address(address: str, address_type: str, path: str) -> Errors:
    if address_type == "FQDN":
        name = address.removesuffix(".")
        too_short = [] if "." in name else ["should be a domain with at least two segments separated by dots"]
        yield from each_invalid(path, name, dns_subdomain_errors(name) or too_short)
    elif address_type in ("IPv4", "IPv6"):
        if syntax.family_of(address) not in ("", address_type):
            yield invalid(path.rpartition("[")[0], address, f"must be an {address_type} address")
        yield from syntax.validate_endpoint_ip(address, path)
