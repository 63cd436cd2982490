"""What kubeadm runs in kube-system."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.endpoints.api_service import api_endpoints
from playground.cluster.install.add_ons import install_add_ons
from playground.cluster.node.kubelet.controller import Kubelet


def install_system_pods(api: InternalClient, kubelet: Kubelet, control_plane: str) -> None:
    address = api.get("Node", "", control_plane)["status"]["addresses"][0]["address"]
    kubelet.sync_node(control_plane)
    for obj in api_endpoints(address):
        api.create(obj)
    install_add_ons(api, control_plane)
