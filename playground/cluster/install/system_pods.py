"""What kubeadm runs in kube-system."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.deployment.revisions import new_replica_set
from playground.cluster.controllers.endpoints.api_service import api_endpoints
from playground.cluster.controllers.ownership import controlled_by
from playground.cluster.controllers.pods import create_pods
from playground.cluster.controllers.replica_set import ReplicaSetController
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.node.kubelet.controller import Kubelet
from playground.cluster.node.kubelet.node_status import VERSION
from playground.machinery.core.well_known import CONTROL_PLANE
from playground.machinery.objects import Json

REGISTRY = "registry.k8s.io"
LINUX = {"kubernetes.io/os": "linux"}


def install_system_pods(api: InternalClient, kubelet: Kubelet, control_plane: str) -> None:
    address = api.get("Node", "", control_plane)["status"]["addresses"][0]["address"]
    etcd = [
        f"--advertise-client-urls=https://{address}:2379",
        "--cert-file=/etc/kubernetes/pki/etcd/server.crt",
        "--data-dir=/var/lib/etcd",
        "--key-file=/etc/kubernetes/pki/etcd/server.key",
        f"--listen-client-urls=https://127.0.0.1:2379,https://{address}:2379",
        f"--name={control_plane}",
        "--trusted-ca-file=/etc/kubernetes/pki/etcd/ca.crt",
    ]
    api_server = [
        f"--advertise-address={address}",
        "--allow-privileged=true",
        "--authorization-mode=Node,RBAC",
        "--etcd-servers=https://127.0.0.1:2379",
        "--secure-port=6443",
        "--service-cluster-ip-range=10.96.0.0/12",
    ]
    controller_manager = ["--kubeconfig=/etc/kubernetes/controller-manager.conf", "--leader-elect=true"]
    scheduler = ["--kubeconfig=/etc/kubernetes/scheduler.conf", "--leader-elect=true"]
    manifests = [
        _static_pod("etcd", "3.6.5-0", etcd, {"cpu": "100m", "memory": "100Mi"}),
        _static_pod("kube-apiserver", VERSION, api_server, {"cpu": "250m"}),
        _static_pod("kube-controller-manager", VERSION, controller_manager, {"cpu": "200m"}),
        _static_pod("kube-scheduler", VERSION, scheduler, {"cpu": "100m"}),
    ]
    kubelet.add_static_pods(control_plane, manifests)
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


def _static_pod(name: str, tag: str, flags: list[str], requests: dict[str, str]) -> Json:
    container = {"name": name, "image": f"{REGISTRY}/{name}:{tag}", "command": [name, *flags]}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": "kube-system", "labels": {"component": name, "tier": "control-plane"}},
        "spec": {
            "containers": [container | {"resources": {"requests": requests}}],
            "hostNetwork": True,
            "priorityClassName": "system-node-critical",
            "securityContext": {"seccompProfile": {"type": "RuntimeDefault"}},
        },
    }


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
