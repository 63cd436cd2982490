"""Whether a cluster has the controller for Ingresses and Gateways, what it serves, and at which addresses.

Like a cloud's load balancer, it stands outside the cluster and has no pods.
"""

from ipaddress import IPv4Network

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.store import Store
from playground.machinery.objects import Json, annotations_of, dig, key_of

BUNDLE = "gateway-api"
"""A cluster that has these definitions has the controller too."""
GROUP = "gateway.networking.k8s.io"
GATEWAY_CLASS, GATEWAY, HTTP_ROUTE, REFERENCE_GRANT = (
    f"{kind}.{GROUP}" for kind in ("GatewayClass", "Gateway", "HTTPRoute", "ReferenceGrant")
)
CLASS_NAME = "nginx"
CLASS_ANNOTATION = "kubernetes.io/ingress.class"
CLASS_ACCEPTED = "The GatewayClass is accepted"
INGRESS_CONTROLLER = "k8s.io/ingress-nginx"
GATEWAY_CONTROLLER = "gateway.nginx.org/nginx-gateway-controller"
INGRESS_ADDRESS = "10.0.100.1"
GATEWAY_RANGE = IPv4Network("10.0.101.0/24")
LOAD_BALANCER_RANGE = IPv4Network("10.0.102.0/24")


def has_controller(store: Store) -> bool:
    return BUNDLE in store.bundles


def is_proxy_address(api: Reader, address: str) -> bool:
    return has_controller(api.store) and (address == INGRESS_ADDRESS or gateway_at(api, address) is not None)


def serves_ingress(api: Reader, ingress: Json) -> bool:
    if not has_controller(api.store):
        return False
    if name := ingress["spec"].get("ingressClassName"):
        return bool(dig(api.find("IngressClass", "", name), "spec", "controller") == INGRESS_CONTROLLER)
    return annotations_of(ingress).get(CLASS_ANNOTATION) == CLASS_NAME


def served_ingresses(api: Reader) -> list[Json]:
    """Oldest first, which settles their conflicts."""
    return [it for it in api.store.of_kind("Ingress").values() if serves_ingress(api, it)]


def is_understood(api: Reader, kind: str) -> bool:
    """Whether the controller reads a kind of Gateway API. Under a changed schema, its objects may have any shape."""
    if not has_controller(api.store) or not (strategy := api.registry.strategies.get(kind)):
        return False
    changed = api.store.of_kind("CustomResourceDefinition").get(f"/{strategy.resource.qualified_plural}")
    return not changed or (
        changed["metadata"]["generation"] == 1 and f"{GROUP}/bundle-version" in annotations_of(changed)
    )


def understood(api: Reader, kind: str) -> list[Json]:
    """Oldest first, and then by name."""
    objects = api.list(kind) if is_understood(api, kind) else []
    return sorted(objects, key=lambda it: (it["metadata"]["creationTimestamp"], key_of(it)))


def serves_gateway(api: Reader, gateway: Json) -> bool:
    gateway_class = api.find(GATEWAY_CLASS, "", gateway["spec"]["gatewayClassName"])
    return bool(dig(gateway_class, "spec", "controllerName") == GATEWAY_CONTROLLER)


def gateway_address(gateway: Json) -> str:
    return next((it["value"] for it in dig(gateway, "status", "addresses", default=())), "")


def gateway_at(api: Reader, address: str) -> Json | None:
    gateways = understood(api, GATEWAY) if address and api.store.of_kind(GATEWAY) else ()
    return next((it for it in gateways if gateway_address(it) == address and serves_gateway(api, it)), None)
