"""`kubectl describe service`"""

from playground.machinery.core.services import first_few, host_and_port, is_ready, load_balancer_points
from playground.machinery.core.well_known import SERVICE_NAME
from playground.machinery.errors import Forbidden
from playground.machinery.objects import Json, name_of, namespace_of
from playground.programs.kubectl.describe import text
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import NONE, UNSET, Lines, optional


def describe(service: Json, surroundings: Surroundings) -> Lines:
    spec, slices = service["spec"], slices_of(service, surroundings)
    yield from text.identity(service)
    yield from text.labels_and_annotations(service)
    yield f"Selector:\t{text.selector({'matchLabels': spec.get('selector', {})})}"
    yield f"Type:\t{spec['type']}"
    yield from optional("IP Family Policy", spec.get("ipFamilyPolicy"))
    yield f"IP Families:\t{','.join(spec.get('ipFamilies', ())) or NONE}"
    yield f"IP:\t{spec.get('clusterIP', '')}"
    yield f"IPs:\t{','.join(spec.get('clusterIPs', ())) or NONE}"
    yield from optional("External IPs", ",".join(spec.get("externalIPs", ())))
    yield from optional("Desired LoadBalancer IP", spec.get("loadBalancerIP"))
    yield from optional("External Name", spec.get("externalName"))
    yield from optional("LoadBalancer Ingress", ", ".join(map(_point, load_balancer_points(service))))
    for port in spec.get("ports", ()):
        name, protocol = port.get("name", UNSET), port["protocol"]
        yield f"Port:\t{name}\t{port['port']}/{protocol}"
        yield f"TargetPort:\t{port['targetPort']}/{protocol}"
        if "nodePort" in port:
            yield f"NodePort:\t{name}\t{port['nodePort']}/{protocol}"
        yield f"Endpoints:\t{ready_endpoints(slices, port.get('name', ''))}"
    yield f"Session Affinity:\t{spec['sessionAffinity']}"
    yield from optional("External Traffic Policy", spec.get("externalTrafficPolicy"))
    yield from optional("Internal Traffic Policy", spec.get("internalTrafficPolicy"))
    yield from optional("HealthCheck NodePort", spec.get("healthCheckNodePort"))
    yield from optional("LoadBalancer Source Ranges", ",".join(spec.get("loadBalancerSourceRanges", ())))
    yield from optional("Traffic Distribution", spec.get("trafficDistribution"))


def slices_of(service: Json, surroundings: Surroundings) -> list[Json]:
    selector = f"{SERVICE_NAME}={name_of(service)}"
    try:
        return surroundings.client.list("EndpointSlice", namespace_of(service), label_selector=selector)
    except Forbidden:
        return []


def ready_endpoints(slices: list[Json], port_name: str) -> str:
    """A slice without ports counts for every port."""
    targets = [
        host_and_port(endpoint["addresses"][0], port.get("port"))
        for each in slices
        for port in each["ports"] or [{"name": port_name}]
        if port["name"] == port_name
        for endpoint in each["endpoints"] or ()
        if is_ready(endpoint)
    ]
    return first_few(targets) if slices else NONE


def _point(point: Json) -> str:
    if "ip" not in point:
        return str(point.get("hostname", ""))
    return f"{point['ip']} ({point['ipMode']})" if "ipMode" in point else str(point["ip"])
