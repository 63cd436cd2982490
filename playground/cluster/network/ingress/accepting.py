"""Which proxy takes a connection."""

from playground.cluster.network.ingress.gateway_proxy import GatewayProxy
from playground.cluster.network.ingress.ingress_proxy import PORTS, IngressProxy
from playground.cluster.network.ingress.listeners import listeners_of
from playground.cluster.network.ingress.proxy import Arrival, Proxy
from playground.cluster.network.proxies import INGRESS_ADDRESS, gateway_at


def accept_at_proxy(arrival: Arrival) -> Proxy | None:
    """None if none listens on that port."""
    api, address, port = arrival.api, arrival.reached.peer.address, arrival.reached.port
    if address == INGRESS_ADDRESS:
        return IngressProxy(arrival, PORTS[port]) if port in PORTS else None
    gateway = gateway_at(api, address)
    listeners = [it for it in listeners_of(gateway) if it.spec["port"] == port and it.works(api)] if gateway else []
    return GatewayProxy(arrival, listeners[0].spec["protocol"].lower(), listeners) if listeners else None
