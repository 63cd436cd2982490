"""`kubeadm reset`."""

from contextlib import suppress

from playground.cluster.client.machines import MANIFESTS, Systemd
from playground.machinery.etcd_snapshots import USUAL_FOLDER
from playground.machinery.objects import dig
from playground.machinery.pki.kubeadm import FOLDER, PKI
from playground.programs.cobra import Command, unsimulated_flags
from playground.programs.kubeadm import configuration, manifests, preflight
from playground.programs.kubeadm.call import ADMIN_CONF, KubeadmCall, KubeadmError
from playground.programs.kubectl.flags import Flag
from playground.programs.machine.common import is_root

_FOLDERS = (MANIFESTS, "/var/lib/kubelet", PKI)
_FILES = [
    f"{FOLDER}/{name}.conf"
    for name in ("admin", "super-admin", "kubelet", "bootstrap-kubelet", "controller-manager", "scheduler")
]
_LEFT = """
The reset process does not perform cleanup of CNI plugin configuration,
network filtering rules and kubeconfig files.

For information on how to perform this cleanup manually, please see:
    https://k8s.io/docs/reference/setup-tools/kubeadm/kubeadm-reset/
"""


def _reset(call: KubeadmCall) -> None:
    call.refuse_args("kubeadm reset")
    machine, data_folder = call.machine, ""
    with suppress(KubeadmError):
        if call.exists(ADMIN_CONF) and is_root(call.program):
            data_folder = configuration.from_cluster(call, call.client(), "reset").data["etcd"]["local"]["dataDir"]
    if not call.flags["force"]:
        call.warn(
            "preflight.go:55",
            "[reset] WARNING: Changes made to this host by 'kubeadm init' or 'kubeadm join' will be reverted.",
        )
        call.confirms("reset")
    call.say("preflight", "Running pre-flight checks")
    preflight.require_root(call)
    if not data_folder:
        call.warn("removeetcdmember.go:105", "[reset] No kubeadm config, using etcd pod spec to get data directory")
    if data_folder := data_folder or _data_folder_in_manifest(call):
        _empty(call, data_folder)
        call.say("reset", f"Deleted contents of the etcd data directory: {data_folder}")
    call.say("reset", "Stopping the kubelet service", 'Unmounting mounted directories in "/var/lib/kubelet"')
    Systemd(machine).stop("kubelet")
    call.machines.remove_containers(machine.name)
    call.say(
        "reset", f"Deleting contents of directories: [{' '.join(_FOLDERS)}]", f"Deleting files: [{' '.join(_FILES)}]"
    )
    for folder in _FOLDERS:
        _empty(call, folder)
    for path in _FILES:
        call.remove(path)
    call.out(_LEFT)


def _data_folder_in_manifest(call: KubeadmCall) -> str:
    try:
        volumes = dig(
            configuration.loaded(call, call.read(manifests.path_of("etcd")).decode(errors="replace")), "spec", "volumes"
        )
    except KubeadmError:
        return ""
    found = (it for it in volumes or () if isinstance(it, dict) and it.get("name") == "etcd-data")
    return str(dig(next(found, {}), "hostPath", "path", default=USUAL_FOLDER))


def _empty(call: KubeadmCall, folder: str) -> None:
    for name in call.machine.list_dir(folder):
        call.remove(f"{call.machine.real_path(folder)}/{name}")


_FLAGS = (
    Flag("force", "Do not ask.", "bool", "f"),
    Flag("cri-socket", "Where the container runtime listens."),
    preflight.IGNORE,
    *unsimulated_flags("dry-run cleanup-tmp-dir", "cert-dir config kubeconfig skip-phases"),
)
COMMAND: Command[KubeadmCall] = Command("reset", "Undo what init or join did to this machine", _reset, _FLAGS)
