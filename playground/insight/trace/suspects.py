"""What lies behind the step that stops a request."""

from difflib import get_close_matches

from playground.cluster.cluster import Cluster
from playground.cluster.network.addresses import pod_address
from playground.cluster.network.policies import Peer, peer_of
from playground.host.network import Socket
from playground.insight.causes.near_miss import near_miss
from playground.machinery.core.services import service_selects
from playground.machinery.objects import Json, name_of, namespace_of


def meant_service(cluster: Cluster, name: str, namespace: str) -> Json | None:
    """The Service of that name, or else the one whose name is nearest. One in the namespace comes first."""
    label, _, rest = name.partition(".")
    wanted = rest.partition(".")[0] or namespace
    services = sorted(cluster.api.list("Service"), key=lambda service: namespace_of(service) != wanted)
    nearest = get_close_matches(label, [name_of(service) for service in services], n=1, cutoff=0.75)
    return next((service for service in services if name_of(service) in nearest), None)


def selected_pods(cluster: Cluster, service: Json) -> list[Json]:
    return [pod for pod in cluster.api.list("Pod", namespace_of(service)) if service_selects(service, pod)]


def meant_pod(cluster: Cluster, service: Json) -> tuple[Json, dict[str, str]] | None:
    """The pod whose labels are nearest to a selector that matches none, with the selector that would match it."""
    selector: dict[str, str] = service["spec"].get("selector", {})
    found = (
        near_miss(selector, filter(pod_address, cluster.api.list("Pod", namespace_of(service)))) if selector else None
    )
    if found is None:
        return None
    pod, slips = found
    kept = {key: value for key, value in selector.items() if pod["metadata"]["labels"].get(key) == value}
    return pod, kept | {slip.key: slip.value for slip in slips}


def open_ports(cluster: Cluster, end: Json | Peer) -> list[Socket]:
    peer = end if isinstance(end, Peer) else peer_of(end)
    return [socket for socket in cluster.network.sockets(peer) if socket.transport == "TCP"]
