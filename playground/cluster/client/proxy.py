"""The `proxy` subresource: the API server calls a pod, a Service's endpoint or a kubelet for its client."""

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.addresses import pod_address
from playground.cluster.network.backends import backends_of, slices_of
from playground.cluster.network.host_network import ClusterNetwork
from playground.cluster.node.kubelet.server import KUBELET_PORT
from playground.host.network import LOOPBACK, ConnectionTimedOut, HttpRequest, HttpResponse, Unreachable
from playground.host.tls import TlsClient
from playground.machinery.addresses import node_address
from playground.machinery.core.pod_spec import container_ports
from playground.machinery.core.services import is_ready
from playground.machinery.errors import BadRequest, ServiceUnavailable
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig, name_of, namespace_of

_USUAL_PORT = 6443
_UNREACHABLE = "error trying to reach service: "


def server_address(api: Reader) -> tuple[str, int]:
    """As its own Service's endpoints give it."""
    subset: Json = next(iter(dig(api.find("Endpoints", "default", "kubernetes"), "subsets", default=())), {})
    addresses, ports = subset.get("addresses"), subset.get("ports")
    return (addresses[0]["ip"], ports[0]["port"]) if addresses and ports else (LOOPBACK, _USUAL_PORT)


def forward(cluster: ClusterNetwork, kind: str, namespace: str, target: str, request: HttpRequest) -> HttpResponse:
    """The target is `[scheme:]name[:port]`."""
    api, own_address = cluster.api, server_address(cluster.api)[0]
    own_node = next((name_of(node) for node in api.list("Node") if node_address(node) == own_address), "")
    network = cluster.of_node(own_node, own_address)
    match target.split(":"):
        case [name]:
            scheme = port = ""
        case [name, port]:
            scheme = ""
        case ["" | "http" | "https" as scheme, name, port]:
            pass
        case _:
            raise BadRequest(f"invalid {kind.lower()} request {quote(target)}")
    obj = api.get(kind, namespace, name)
    if kind == "Service":
        address, number = _endpoint(api, obj, port, target)
    elif port and not (port.isdecimal() and len(port) < 6):
        raise ServiceUnavailable(f"{_UNREACHABLE}dial tcp: lookup tcp/{port}: unknown port")
    elif kind == "Node":
        address, number = node_address(obj), int(port or KUBELET_PORT)
        scheme = "https" if number == KUBELET_PORT else scheme
    else:
        declared = next((each["containerPort"] for each in container_ports(obj)), 443 if scheme == "https" else 80)
        address, number = pod_address(obj), int(port or declared)
    if not address:
        raise BadRequest("address not allowed")
    try:
        connection = network.connect(address, number, lambda: 0)
    except Unreachable as error:
        reason = "i/o timeout" if isinstance(error, ConnectionTimedOut) else "connect: connection refused"
        raise ServiceUnavailable(f"{_UNREACHABLE}dial tcp {address}:{number}: {reason}") from None
    if scheme == "https" and not connection.certificate(""):
        raise ServiceUnavailable(f"{_UNREACHABLE}tls: first record does not look like a TLS handshake")
    tls = TlsClient(is_api_server=True) if scheme == "https" else None
    if response := connection.http(request._replace(client=connection.client, tls=tls)):
        return response
    raise ServiceUnavailable(f"{_UNREACHABLE}EOF")


def _endpoint(api: Reader, service: Json, port: str, target: str) -> tuple[str, int]:
    ports = service["spec"].get("ports", ())
    service_port = next((it for it in ports if port in (str(it["port"]), it.get("name", ""))), None)
    if service_port is None and port.isdecimal():
        raise ServiceUnavailable(f"no service port {port} found for service {quote(name_of(service))}")
    slices = slices_of(api, service)
    ready = [it for it in backends_of(slices, service_port) if is_ready(it.endpoint)] if service_port else []
    if not ready:
        has_endpoints = dig(api.find("Endpoints", namespace_of(service), name_of(service)), "subsets")
        raise ServiceUnavailable(
            f"no endpoints available for service {quote(target if has_endpoints else name_of(service))}"
        )
    backend = ready[api.clock.now_ms // 100 % len(ready)]
    return backend.address, backend.port
