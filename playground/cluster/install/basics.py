"""What an API server puts into an empty etcd."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.endpoints.api_service import API_SERVICE, api_endpoints
from playground.cluster.kinds import shared
from playground.cluster.kinds.priority_class import SYSTEM_PRIORITIES

NAMESPACES = ("default", "kube-node-lease", "kube-public", "kube-system")
PRIORITY_DESCRIPTIONS = {
    "system-cluster-critical": (
        "Used for system critical pods that must run in the cluster, but can be moved to another node if necessary."
    ),
    "system-node-critical": "Used for system critical pods that must not be moved from their current node.",
}


def install(api: InternalClient) -> None:
    for name in NAMESPACES:
        api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})
    for name, value in SYSTEM_PRIORITIES.items():
        header = {"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}}
        api.create(header | {"value": value, "description": PRIORITY_DESCRIPTIONS[name]})
    api.create(API_SERVICE)
    tracking = {"name": "kube-apiserver-legacy-service-account-token-tracking", "namespace": "kube-system"}
    api.create({"kind": "ConfigMap", "metadata": tracking, "data": {"since": api.clock.timestamp()[:10]}})


def start_empty(api: InternalClient, address: str) -> None:
    """In a cluster with machines, where an API server at this address has found etcd empty."""
    install(api)
    for obj in api_endpoints(address):
        api.create(obj)
    shared.withdraw_kubeadms(api.store)
