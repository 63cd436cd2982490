"""What `init`, `join` and `upgrade` all do to a machine and its Node."""

from contextlib import suppress

from playground.cluster.client import Client
from playground.cluster.client.machines import Systemd, UnitError, texts_of
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.well_known import CONTROL_PLANE
from playground.machinery.objects import Json, dig
from playground.machinery.pki import kubeadm
from playground.machinery.pki.kubeadm import KUBELET_PKI
from playground.programs.cobra import unsimulated_flags
from playground.programs.kubeadm import configuration, preflight
from playground.programs.kubeadm.call import KubeadmCall, in_phase, unsimulated
from playground.programs.kubectl.flags import Flag

KUBELET_CONFIG = "/var/lib/kubelet/config.yaml"
PATIENCE_MS = 240 * SECOND_MS
FLAGS = (
    Flag("apiserver-advertise-address", "The address of this machine's API server."),
    Flag("certificate-key", "The key to the certificates in the Secret kubeadm-certs."),
    Flag("cri-socket", "Where the container runtime listens.", default=preflight.SOCKET),
    Flag("node-name", "The name of the Node."),
    Flag("apiserver-bind-port", "", "int32", default=6443, simulated=False),
    configuration.CONFIG,
    preflight.IGNORE,
    *unsimulated_flags("dry-run", "patches"),
)
_NOT_FOR_BALANCERS = "node.kubernetes.io/exclude-from-external-load-balancers"
_SILENT = """
Unfortunately, an error has occurred, likely caused by:
	- The kubelet is not running
	- The kubelet is unhealthy due to a misconfiguration of the node in some way (required cgroups disabled)

If you are on a systemd-powered system, you can try to troubleshoot the error with the following commands:
	- 'systemctl status kubelet'
	- 'journalctl -xeu kubelet'
"""


def check_identity(call: KubeadmCall, document: Json) -> None:
    """A Node here has its machine's name and address."""
    machine = call.machine
    if (call.flags["node-name"] or dig(document, "nodeRegistration", "name")) not in (None, "", machine.name):
        raise unsimulated(f"a node name other than {machine.name}")
    address = call.flags["apiserver-advertise-address"] or dig(document, "localAPIEndpoint", "advertiseAddress")
    if address not in (None, "", "0.0.0.0", machine.address):
        raise unsimulated(f"advertising an address other than {machine.address}")
    for path in "nodeRegistration.kubeletExtraArgs", "nodeRegistration.taints", "patches", "skipPhases":
        if dig(document, *path.split(".")):
            raise unsimulated(path)


def standard_kubelet_config() -> str:
    return texts_of("node")[KUBELET_CONFIG]


def write_kubelet_config(call: KubeadmCall, text: str) -> None:
    call.say("kubelet-start", f'Writing kubelet configuration to file "{KUBELET_CONFIG}"')
    call.write(KUBELET_CONFIG, text.encode(), 0o644)


def upload_kubelet_config(call: KubeadmCall, client: Client, text: str) -> None:
    what = "with the configuration for the kubelets in the cluster"
    call.say("kubelet", f'Creating a ConfigMap "kubelet-config" in namespace kube-system {what}')
    configuration.store_text(client, "kubelet-config", "kubelet", text)


def start_kubelet(call: KubeadmCall, config_text: str) -> None:
    machine, systemd = call.machine, Systemd(call.machine)
    systemd.stop("kubelet")
    for name, what in ("instance-config.yaml", "configuration"), ("kubeadm-flags.env", "environment file with flags"):
        path = f"/var/lib/kubelet/{name}"
        call.say("kubelet-start", f'Writing kubelet {what} to file "{path}"')
        call.write(path, texts_of("node")[path].encode(), 0o644)
    write_kubelet_config(call, config_text)
    certificate, key = kubeadm.kubelet_serving_pair(machine.name, call.now_ms)
    call.write(f"{KUBELET_PKI}/kubelet.crt", certificate, 0o644)
    call.write(f"{KUBELET_PKI}/kubelet.key", key)
    call.say("kubelet-start", "Starting the kubelet")
    systemd.reload()
    with suppress(UnitError):  # The wait for it fails instead, as it really does.
        systemd.start("kubelet")


def wait_for_kubelet(call: KubeadmCall, phase: str) -> None:
    url = "http://127.0.0.1:10248/healthz"
    call.say("kubelet-check", f"Waiting for a healthy kubelet at {url}. This can take up to 4m0s")
    if not call.wait(lambda: call.machine.is_active("kubelet"), PATIENCE_MS, "the kubelet to start"):
        call.out("[kubelet-check] The kubelet is not healthy after 4m0.000512s", _SILENT)
        refusal = f'Get "{url}": dial tcp 127.0.0.1:10248: connect: connection refused'
        raise in_phase(
            phase,
            f"failed while waiting for the kubelet to start: The HTTP call equal to 'curl -sSL {url}' returned "
            f"error: {refusal}",
        )
    call.say("kubelet-check", "The kubelet is healthy after 501.612ms")


def mark_control_plane(call: KubeadmCall, client: Client) -> None:
    name = call.machine.name
    call.say(
        "mark-control-plane",
        f"Marking the node {name} as control-plane by adding the labels: [{CONTROL_PLANE} {_NOT_FOR_BALANCERS}]",
        f"Marking the node {name} as control-plane by adding the taints [{CONTROL_PLANE}:NoSchedule]",
    )
    others = [it for it in client.get("Node", "", name)["spec"].get("taints", ()) if it["key"] != CONTROL_PLANE]
    labels, taints = (
        {CONTROL_PLANE: "", _NOT_FOR_BALANCERS: ""},
        [{"key": CONTROL_PLANE, "effect": "NoSchedule"}, *others],
    )
    client.patch("Node", "", name, {"metadata": {"labels": labels}, "spec": {"taints": taints}}, "merge")
