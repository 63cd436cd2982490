"""The cluster's root certificate, which was one fixed text that had signed nothing."""

import base64
from typing import Any

from playground.machinery.clock import parse_timestamp
from playground.machinery.pki import kubeadm


def migrate(objects: dict[str, Any]) -> None:
    """With the objects by kind."""
    born = objects["Namespace"]["/default"]["metadata"]["creationTimestamp"]
    root = kubeadm.standard_root(kubeadm.installed_ms(parse_timestamp(born)))
    for obj in objects.get("ConfigMap", {}).values():
        if obj["metadata"]["name"] == "kube-root-ca.crt":
            obj["data"] = {"ca.crt": root}
    for obj in objects.get("Secret", {}).values():
        if obj["type"] == "kubernetes.io/service-account-token" and "ca.crt" in obj.get("data", {}):
            obj["data"]["ca.crt"] = base64.b64encode(root.encode()).decode()
