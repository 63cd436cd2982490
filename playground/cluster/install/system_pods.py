"""What kubeadm runs in kube-system."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.deployment.revisions import new_replica_set
from playground.cluster.controllers.endpoints.api_service import api_endpoints
from playground.cluster.controllers.ownership import controlled_by
from playground.cluster.controllers.pods import create_pods
from playground.cluster.controllers.replica_set import ReplicaSetController
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.node.kubelet.controller import Kubelet
from playground.cluster.node.machines.standard_files import VERSION
from playground.machinery.core.well_known import CONTROL_PLANE
from playground.machinery.objects import Json

REGISTRY = "registry.k8s.io"
LINUX = {"kubernetes.io/os": "linux"}


def install_system_pods(api: InternalClient, kubelet: Kubelet, control_plane: str) -> None:
    address = api.get("Node", "", control_plane)["status"]["addresses"][0]["address"]
    kubelet.sync_node(control_plane)
    for name in ("coredns", "kube-proxy"):
        api.create({"kind": "ServiceAccount", "metadata": {"name": name, "namespace": "kube-system"}})
    _install_coredns(api, control_plane)
    api.create(KUBE_PROXY)
    for obj in (*api_endpoints(address), KUBE_DNS):
        api.create(obj)


def _install_coredns(api: InternalClient, control_plane: str) -> None:
    """With kubeadm, CoreDNS starts before any worker has joined, so its first pods are not left to the scheduler."""
    deployment = api.create(COREDNS)
    replicas = deployment["spec"]["replicas"]
    replica_set = api.create(new_replica_set(deployment, 1, replicas))
    create_pods(api, replica_set, [replica_set["spec"]["template"]] * replicas, ReplicaSetController.name)
    for pod in controlled_by(api, replica_set, "Pod"):
        api.bind(pod, control_plane)


def _add_on(kind: str, name: str, app: str, spec: Json, pod_spec: Json) -> Json:
    labels = {"k8s-app": app}
    template = {"metadata": {"labels": labels}, "spec": pod_spec}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "kube-system", "labels": labels},
        "spec": spec | {"selector": {"matchLabels": labels}, "template": template},
    }


COREDNS = _add_on(
    "Deployment",
    "coredns",
    "kube-dns",
    {"replicas": 2, "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": 1}}},
    {
        "containers": [
            {
                "name": "coredns",
                "image": f"{REGISTRY}/coredns/coredns:v1.12.1",
                "args": ["-conf", "/etc/coredns/Corefile"],
                "ports": [
                    {"name": "dns", "containerPort": 53, "protocol": "UDP"},
                    {"name": "dns-tcp", "containerPort": 53, "protocol": "TCP"},
                    {"name": "metrics", "containerPort": 9153, "protocol": "TCP"},
                ],
                "resources": {"limits": {"memory": "170Mi"}, "requests": {"cpu": "100m", "memory": "70Mi"}},
            }
        ],
        "dnsPolicy": "Default",
        "nodeSelector": LINUX,
        "priorityClassName": "system-cluster-critical",
        "serviceAccountName": "coredns",
        "tolerations": [
            {"key": "CriticalAddonsOnly", "operator": "Exists"},
            {"key": CONTROL_PLANE, "effect": "NoSchedule"},
        ],
    },
)
KUBE_DNS = {
    "kind": "Service",
    "metadata": {
        "name": "kube-dns",
        "namespace": "kube-system",
        "labels": {"k8s-app": "kube-dns", "kubernetes.io/cluster-service": "true", "kubernetes.io/name": "CoreDNS"},
        "annotations": {"prometheus.io/port": "9153", "prometheus.io/scrape": "true"},
    },
    "spec": {
        "clusterIP": DNS_ADDRESS,
        "selector": {"k8s-app": "kube-dns"},
        "ports": [
            {"name": "dns", "port": 53, "protocol": "UDP"},
            {"name": "dns-tcp", "port": 53},
            {"name": "metrics", "port": 9153},
        ],
    },
}
KUBE_PROXY = _add_on(
    "DaemonSet",
    "kube-proxy",
    "kube-proxy",
    {},
    {
        "containers": [
            {
                "name": "kube-proxy",
                "image": f"{REGISTRY}/kube-proxy:{VERSION}",
                "command": ["/usr/local/bin/kube-proxy", "--config=/var/lib/kube-proxy/config.conf"],
                "securityContext": {"privileged": True},
            }
        ],
        "hostNetwork": True,
        "nodeSelector": LINUX,
        "priorityClassName": "system-node-critical",
        "serviceAccountName": "kube-proxy",
        "tolerations": [{"operator": "Exists"}],
    },
)
