"""The IngressClass and the GatewayClass that come with the controller. They are shared objects."""

from collections.abc import Mapping
from functools import lru_cache

from playground.cluster.apiserver.store import Store
from playground.cluster.kinds.shared import birth_of, stamped
from playground.cluster.network import proxies
from playground.machinery.objects import Json, key_of, kind_id


def first_classes(store: Store, kind: str) -> Mapping[str, Json]:
    return _classes(birth_of(store)).get(kind, {}) if proxies.has_controller(store) else {}


@lru_cache(maxsize=64)
def _classes(born: str) -> dict[str, dict[str, Json]]:
    accepted = {"type": "Accepted", "status": "True", "reason": "Accepted", "message": proxies.CLASS_ACCEPTED}
    ingress_class: Json = {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "IngressClass",
        "spec": {"controller": proxies.INGRESS_CONTROLLER},
    }
    gateway_class: Json = {
        "apiVersion": f"{proxies.GROUP}/v1",
        "kind": "GatewayClass",
        "spec": {"controllerName": proxies.GATEWAY_CONTROLLER},
        "status": {"conditions": [accepted | {"observedGeneration": 1, "lastTransitionTime": born}]},
    }
    named = {"metadata": {"name": proxies.CLASS_NAME, "generation": 1}}
    return {kind_id(it): {key_of(named): stamped(it | named, born)} for it in (ingress_class, gateway_class)}
