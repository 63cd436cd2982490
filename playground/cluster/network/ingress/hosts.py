"""The host names that Ingresses, Gateways and routes expect."""

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.ingress.ingress_rules import hosts_of
from playground.cluster.network.ingress.listeners import covers, listeners_of
from playground.cluster.network.proxies import GATEWAY, HTTP_ROUTE, served_ingresses, understood


def is_routed_host(api: Reader, host: str) -> bool:
    names = (
        *(name for ingress in served_ingresses(api) for name in hosts_of(ingress)),
        *(name for route in understood(api, HTTP_ROUTE) for name in route["spec"].get("hostnames", ())),
        *(listener.hostname for gateway in understood(api, GATEWAY) for listener in listeners_of(gateway)),
    )
    return any(name and covers(name, host.lower()) for name in names)
