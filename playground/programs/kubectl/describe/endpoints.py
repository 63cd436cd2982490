"""`kubectl describe endpoints` and `kubectl describe endpointslice`"""

from playground.machinery.go.golang import format_value
from playground.machinery.objects import Json
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, UNSET, Lines, indent


def describe(endpoints: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(endpoints)
    yield from text.labels_and_annotations(endpoints)
    yield "Subsets:"
    for subset in endpoints.get("subsets", ()):
        for title, key in (("Addresses", "addresses"), ("NotReadyAddresses", "notReadyAddresses")):
            yield f"  {title}:\t{','.join(address['ip'] for address in subset.get(key, ())) or NONE}"
        if "ports" in subset:
            yield from indent(_ports(subset["ports"]))
        yield ""


def describe_slice(endpoint_slice: Json, surroundings: Surroundings) -> Lines:
    yield from text.identity(endpoint_slice)
    yield from text.labels_and_annotations(endpoint_slice)
    yield f"AddressType:\t{endpoint_slice['addressType']}"
    yield from _ports(endpoint_slice["ports"]) if endpoint_slice["ports"] else [f"Ports: {UNSET}"]
    yield "Endpoints:" if endpoint_slice["endpoints"] else f"Endpoints: {NONE}"
    for endpoint in endpoint_slice["endpoints"] or ():
        yield f"  - Addresses:\t{', '.join(endpoint['addresses'])}"
        yield "    Conditions:"
        yield f"      Ready:\t{format_value(endpoint['conditions'].get('ready', UNSET))}"
        yield f"    Hostname:\t{endpoint.get('hostname', UNSET)}"
        if (target := endpoint.get("targetRef")) is not None:
            yield f"    TargetRef:\t{target.get('kind', '')}/{target.get('name', '')}"
        yield f"    NodeName:\t{endpoint.get('nodeName', UNSET)}"
        yield f"    Zone:\t{endpoint.get('zone', UNSET)}"


def _ports(ports: list[Json]) -> Lines:
    yield "Ports:"
    rows = [(port.get("name") or UNSET, port.get("port", UNSET), port["protocol"]) for port in ports]
    yield from text.table("Name", "Port", "Protocol", rows=rows)
