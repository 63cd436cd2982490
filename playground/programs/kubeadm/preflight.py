"""What kubeadm checks before it changes a machine."""

from collections.abc import Iterable, Iterator

from playground.cluster.client.machines import Systemd, containerd, kernel
from playground.programs.kubeadm.call import KubeadmCall, in_phase
from playground.programs.kubectl.flags import Flag
from playground.programs.machine.common import NEEDS_ROOT, is_root

Findings = Iterator[tuple[str, str]]
"""The name of each check that fails, and why."""
IGNORE = Flag("ignore-preflight-errors", "Checks whose errors are only warnings, or all.", "slice")
SOCKET = "unix:///var/run/containerd/containerd.sock"
PULLING = (
    "Pulling images required for setting up a Kubernetes cluster",
    "This might take a minute or two, depending on the speed of your internet connection",
    "You can also perform this action beforehand using 'kubeadm config images pull'",
)


def require_root(call: KubeadmCall) -> None:
    if not is_root(call.program):
        call.program.tip(NEEDS_ROOT)
        enforce(call, [("IsPrivilegedUser", "user is not running as root")])


def enforce(call: KubeadmCall, findings: Iterable[tuple[str, str]]) -> None:
    ignored, errors = {name.lower() for name in call.flags["ignore-preflight-errors"]}, ""
    for name, why in findings:
        if ignored & {"all", name.lower()} or name in ("Swap", "Service-Kubelet"):
            call.program.err(f"\t[WARNING {name}]: {why}\n")
        else:
            errors += f"\t[ERROR {name}]: {why}\n"
    if errors:
        advice = "If you know what you are doing, you can make a check non-fatal with `--ignore-preflight-errors=...`"
        call.program.err(f"[preflight] Some fatal errors occurred:\n{errors}[preflight] {advice}\n")
        raise in_phase("preflight", "preflight checks failed")


def of_any_node(call: KubeadmCall) -> Findings:
    machine = call.machine
    if problem := containerd.connection_error(machine, call.flags["cri-socket"]):
        yield "CRI", f"could not connect to the container runtime: {problem}"
    if kernel.sysctls(machine).get("net.ipv4.ip_forward") != "1":
        yield "FileContent--proc-sys-net-ipv4-ip_forward", "/proc/sys/net/ipv4/ip_forward contents are not set to 1"
    if machine.state.swap:
        yield (
            "Swap",
            "swap is supported for cgroup v2 only. The kubelet must be properly configured to use swap, or "
            "swap disabled",
        )
    if not Systemd(machine).is_enabled("kubelet"):
        yield "Service-Kubelet", "kubelet service is not enabled, please run 'systemctl enable kubelet.service'"
    yield from ports(call, [10250])


def ports(call: KubeadmCall, wanted: Iterable[int]) -> Findings:
    machine = call.machine
    running = (it for it in call.machines.runtime(machine.name).containers() if it.ended_ms is None)
    taken = {port for it in running if it.pod["spec"].get("hostNetwork") for _, port in it.listening}
    taken |= {machine.kubelet_settings.port} if machine.is_active("kubelet") else set()
    return ((f"Port-{port}", f"Port {port} is in use") for port in wanted if port in taken)


def files(call: KubeadmCall, paths: Iterable[str]) -> Findings:
    return (
        (f"FileAvailable-{path.replace('/', '-')}", f"{path} already exists") for path in paths if call.exists(path)
    )


def empty_folder(call: KubeadmCall, path: str) -> Findings:
    if call.machine.list_dir(path):
        yield f"DirAvailable-{path.replace('/', '-')}", f"{path} is not empty"
