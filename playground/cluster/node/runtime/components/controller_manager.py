"""kube-controller-manager's start."""

from collections.abc import Sequence

from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components.start import ComponentStart, failed
from playground.machinery.go.golang import quote
from playground.machinery.pki.kubeadm import PKI

PORT = 10257
KUBECONFIG = "/etc/kubernetes/controller-manager.conf"
SIMULATED = {
    "clusterrole-aggregation-controller clusterrole-aggregation": "clusterrole-aggregation-controller",
    "cronjob-controller cronjob": "cronjob-controller",
    "daemonset-controller daemonset": "daemonset-controller",
    "deployment-controller deployment": "deployment-controller",
    "disruption-controller disruption": "disruption-controller",
    "endpoints-controller endpoint": "endpoint-controller",
    "endpointslice-controller endpointslice": "endpoint-slice-controller",
    "endpointslice-mirroring-controller endpointslicemirroring": "endpoint-slice-mirroring-controller",
    "ephemeral-volume-controller ephemeral-volume": "ephemeral_volume",
    "garbage-collector-controller garbagecollector": "garbage-collector",
    "horizontal-pod-autoscaler-controller horizontalpodautoscaling": "horizontal-pod-autoscaler",
    "job-controller job": "job-controller",
    "namespace-controller namespace": "namespace-controller",
    "node-lifecycle-controller nodelifecycle": "node-controller node-lifecycle-controller",
    "persistentvolume-binder-controller persistentvolume-binder": "persistentvolume-controller",
    "persistentvolumeclaim-protection-controller pvc-protection": "storage-protection-controller",
    "pod-garbage-collector-controller podgc": "pod-garbage-collector",
    "replicaset-controller replicaset": "replicaset-controller",
    "resourcequota-controller resourcequota": "resourcequota-controller",
    "serviceaccount-controller serviceaccount": "service-account-controller",
    "serviceaccount-token-controller serviceaccount-token": "serviceaccount-token-controller",
    "statefulset-controller statefulset": "statefulset-controller",
    "taint-eviction-controller": "taint-eviction-controller",
    "ttl-after-finished-controller ttl-after-finished": "ttl-after-finished-controller",
    "ttl-controller ttl": "ttl-controller",
    "certificatesigningrequest-approving-controller csrapproving": "certificate-controller",
    "certificatesigningrequest-signing-controller csrsigning": "certificate-controller",
    "bootstrap-signer-controller bootstrapsigner": "bootstrap-signer",
}
"""By the names that `--controllers` takes, the names of ours."""
_OTHERS = """
    token-cleaner-controller tokencleaner node-ipam-controller nodeipam
    certificatesigningrequest-cleaner-controller csrcleaner cloud-node-lifecycle-controller cloud-node-lifecycle
    node-route-controller route service-lb-controller service persistentvolume-attach-detach-controller attachdetach
    persistentvolume-expander-controller persistentvolume-expander persistentvolume-protection-controller pv-protection
    replicationcontroller-controller replicationcontroller
    root-ca-certificate-publisher-controller root-ca-cert-publisher
    device-taint-eviction-controller kube-apiserver-serving-clustertrustbundle-publisher-controller
    legacy-serviceaccount-token-cleaner-controller podcertificaterequest-cleaner-controller resourceclaim-controller
    selinux-warning-controller service-cidr-controller storage-version-migrator-controller
    storageversion-garbage-collector-controller validatingadmissionpolicy-status-controller
    volumeattributesclass-protection-controller
"""
_KNOWN = {"*", *_OTHERS.split(), *" ".join(SIMULATED).split()}


def start(manager: ComponentStart) -> None:
    if manager.is_booting:
        manager.listen_securely(PORT)
        return
    flags = manager.flags
    for name in flags.get("controllers", ()):
        if name.removeprefix("-") not in _KNOWN:
            raise failed(f"{quote(name.removeprefix('-'))} is not in the list of known controllers")
    manager.refuse(("feature-gates", "emulated-version"))
    if flag := next((it for it in flags if it.startswith("horizontal-pod-autoscaler-")), None):
        raise StartFailed(f"Error: the flag --{flag} is not simulated here")
    settings = manager.login(flags.get("kubeconfig", ""), KUBECONFIG)
    server = manager.listen_securely(PORT)
    manager.authority("client-ca-file", "unable to load client CA provider: ")
    manager.authority("requestheader-client-ca-file", "unable to create request header authentication config: ")
    try:
        if path := flags.get("service-account-private-key-file"):
            manager.read(path, "error reading key for service account token controller: ")
        root = manager.authority("root-ca-file", "error parsing root-ca-file at {path}: ")
        signer = "failed to start kubernetes.io/kubelet-serving certificate controller: "
        signer += 'error reading CA cert file "{path}": '
        certificate = manager.pair("cluster-signing-cert-file", "cluster-signing-key-file", signer)
    except StartFailed as failure:
        problem = failure.lines[0].partition("err=")[2]
        raise StartFailed(f'E controllermanager.go:250] "Error starting controllers" err={problem}') from None
    key = manager.read(flags["cluster-signing-key-file"]) if certificate else b""
    if manager.unless_standard("signer", certificate, f"{PKI}/ca.crt"):
        settings["signer"] = (certificate + key).decode("latin-1")
    server.settings = settings | manager.unless_standard("root", root, f"{PKI}/ca.crt")


def switched_off(chosen: Sequence[str]) -> list[str]:
    """Ours, given `--controllers`. The first mention of a controller decides."""
    off = []
    for names, ours in SIMULATED.items():
        mention = next((it for it in chosen if it.removeprefix("-") in names.split()), "*" if "*" in chosen else "-")
        off += ours.split() * mention.startswith("-")
    return off
