"""The controller for Ingresses and Gateways. A part does not say whether it is a lesson's, so every cluster gets it."""

import uuid
from typing import Any


def migrate(data: dict[str, Any]) -> None:
    objects = data["objects"]
    data["bundles"] = ["gateway-api"]
    data["memory"]["crd-controller"] = {"has_definitions": True}
    data["timers"] += [["nginx-ingress-controller", key, data["now_ms"] + 1, 0] for key in objects.get("Ingress", ())]
    if "/nginx" in objects.get("IngressClass", ()):
        # The learner's own class takes the place of the one that comes with the controller, even once it is deleted.
        uid = str(uuid.uuid5(uuid.NAMESPACE_URL, "IngressClass//nginx"))
        note = {"kind": "TakenBuiltIn", "metadata": {"name": uid, "uid": uid}}
        objects.setdefault("TakenBuiltIn", {})[f"/{uid}"] = note
