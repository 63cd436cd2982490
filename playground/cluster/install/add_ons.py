"""CoreDNS and kube-proxy as kubeadm installs them, and the network plugin."""

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.deployment.revisions import new_replica_set
from playground.cluster.controllers.ownership import controlled_by
from playground.cluster.controllers.pods import create_pods
from playground.cluster.controllers.replica_set import ReplicaSetController
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.node.machines.standard_files import VERSION
from playground.machinery.core.well_known import CONTROL_PLANE, HOSTNAME
from playground.machinery.objects import Json

_REGISTRY = "registry.k8s.io"
_LINUX = {"kubernetes.io/os": "linux"}
_ON_EVERY_NODE = {
    "hostNetwork": True,
    "nodeSelector": _LINUX,
    "priorityClassName": "system-node-critical",
    "tolerations": [{"operator": "Exists"}],
}


def install_add_ons(api: InternalClient, control_plane: str) -> None:
    """Their ConfigMaps and roles are in `kinds/kubeadm_objects.yaml`."""
    for name in ("coredns", "kube-proxy"):
        api.create({"kind": "ServiceAccount", "metadata": {"name": name, "namespace": "kube-system"}})
    _install_coredns(api, control_plane)
    for obj in (KUBE_DNS, KUBE_PROXY, KINDNET):
        api.create(obj)


def _install_coredns(api: InternalClient, control_plane: str) -> None:
    """With kubeadm, CoreDNS starts before any worker has joined, so its first pods are not left to the scheduler."""
    deployment = api.create(COREDNS)
    replicas = deployment["spec"]["replicas"]
    replica_set = api.create(new_replica_set(deployment, 1, replicas))
    create_pods(api, replica_set, [replica_set["spec"]["template"]] * replicas, ReplicaSetController.name)
    for pod in controlled_by(api, replica_set, "Pod"):
        api.bind(pod, control_plane)


def _add_on(kind: str, name: str, app: str, spec: Json, container: Json, pod_spec: Json) -> Json:
    labels = {"k8s-app": app}
    template = {"metadata": {"labels": labels}, "spec": pod_spec | {"containers": [container]}}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "namespace": "kube-system", "labels": labels},
        "spec": spec | {"selector": {"matchLabels": labels}, "template": template},
    }


_APART = {
    "labelSelector": {"matchExpressions": [{"key": "k8s-app", "operator": "In", "values": ["kube-dns"]}]},
    "topologyKey": HOSTNAME,
}
COREDNS = _add_on(
    "Deployment",
    "coredns",
    "kube-dns",
    {"replicas": 2, "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": 1}}},
    {
        "name": "coredns",
        "image": f"{_REGISTRY}/coredns/coredns:v1.12.1",
        "args": ["-conf", "/etc/coredns/Corefile"],
        "ports": [
            {"name": "dns", "containerPort": 53, "protocol": "UDP"},
            {"name": "dns-tcp", "containerPort": 53},
            {"name": "metrics", "containerPort": 9153},
            {"name": "liveness-probe", "containerPort": 8080},
            {"name": "readiness-probe", "containerPort": 8181},
        ],
        "livenessProbe": {
            "httpGet": {"path": "/health", "port": "liveness-probe"},
            "initialDelaySeconds": 60,
            "timeoutSeconds": 5,
            "failureThreshold": 5,
        },
        "readinessProbe": {"httpGet": {"path": "/ready", "port": "readiness-probe"}},
        "resources": {"limits": {"memory": "170Mi"}, "requests": {"cpu": "100m", "memory": "70Mi"}},
        "securityContext": {
            "allowPrivilegeEscalation": False,
            "capabilities": {"add": ["NET_BIND_SERVICE"], "drop": ["ALL"]},
            "readOnlyRootFilesystem": True,
        },
        "volumeMounts": [{"name": "config-volume", "mountPath": "/etc/coredns", "readOnly": True}],
    },
    {
        "affinity": {
            "podAntiAffinity": {
                "preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 100, "podAffinityTerm": _APART}]
            }
        },
        "dnsPolicy": "Default",
        "nodeSelector": _LINUX,
        "priorityClassName": "system-cluster-critical",
        "serviceAccountName": "coredns",
        "tolerations": [
            {"key": "CriticalAddonsOnly", "operator": "Exists"},
            {"key": CONTROL_PLANE, "effect": "NoSchedule"},
        ],
        "volumes": [
            {
                "name": "config-volume",
                "configMap": {"name": "coredns", "items": [{"key": "Corefile", "path": "Corefile"}]},
            }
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
        "name": "kube-proxy",
        "image": f"{_REGISTRY}/kube-proxy:{VERSION}",
        "command": [
            "/usr/local/bin/kube-proxy",
            "--config=/var/lib/kube-proxy/config.conf",
            "--hostname-override=$(NODE_NAME)",
        ],
        "env": [{"name": "NODE_NAME", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}],
        "securityContext": {"privileged": True},
        "volumeMounts": [
            {"name": "kube-proxy", "mountPath": "/var/lib/kube-proxy"},
            {"name": "xtables-lock", "mountPath": "/run/xtables.lock"},
            {"name": "lib-modules", "mountPath": "/lib/modules", "readOnly": True},
        ],
    },
    _ON_EVERY_NODE
    | {
        "serviceAccountName": "kube-proxy",
        "volumes": [
            {"name": "kube-proxy", "configMap": {"name": "kube-proxy"}},
            {"name": "xtables-lock", "hostPath": {"path": "/run/xtables.lock", "type": "FileOrCreate"}},
            {"name": "lib-modules", "hostPath": {"path": "/lib/modules"}},
        ],
    },
)
KINDNET = _add_on(
    "DaemonSet",
    "kindnet",
    "kindnet",
    {},
    {
        "name": "kindnet-cni",
        "image": "docker.io/kindest/kindnetd:v20250512-df8de77b",
        "volumeMounts": [{"name": "cni-cfg", "mountPath": "/etc/cni/net.d"}],
    },
    _ON_EVERY_NODE
    | {
        "automountServiceAccountToken": False,
        "volumes": [{"name": "cni-cfg", "hostPath": {"path": "/etc/cni/net.d", "type": "DirectoryOrCreate"}}],
    },
)
