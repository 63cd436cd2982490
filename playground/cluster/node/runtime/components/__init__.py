"""The programs of the control plane, in their containers. Each checks its flags and files when it starts.

What a running one does for the cluster is decided in `node/control_plane/`.
"""

import posixpath
from collections.abc import Callable, Sequence

from playground.cluster.node.machines import flags
from playground.cluster.node.machines.journal import klog
from playground.cluster.node.machines.starting import StartFailed
from playground.cluster.node.runtime.components import api_server, controller_manager, etcd, scheduler
from playground.cluster.node.runtime.components.start import ComponentStart
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.state import Probe
from playground.host.processes.state import Output
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json

COMPONENTS: dict[str, Callable[[ComponentStart], None]] = {
    "etcd": etcd.start,
    "kube-apiserver": api_server.start,
    "kube-controller-manager": controller_manager.start,
    "kube-scheduler": scheduler.start,
}
_IMAGES = tuple(f"registry.k8s.io/{program}" for program in COMPONENTS)


def is_in(pod: Json) -> bool:
    return any(container["image"].startswith(_IMAGES) for container in pod["spec"]["containers"])


def program_of(container: Container) -> str:
    """The component in its image, or nothing."""
    name = container.run.image.partition(":")[0].partition("@")[0]
    return posixpath.basename(name) if name in _IMAGES else ""


def launch(container: Container, argv: Sequence[str], now_ms: int) -> bool:
    """Says whether the command was its image's component. That then has its servers, or has exited."""
    program = program_of(container)
    if not program or not argv or posixpath.basename(argv[0]) != program:
        return False
    try:
        start = ComponentStart(container, program, list(argv), _flags(program, argv), now_ms)
        COMPONENTS[program](start)
    except StartFailed as failure:
        container.run.servers, container.run.exit = [], failure.status
        container.log(Output(now_ms, "stderr", "".join(f"{klog(line, now_ms)}\n" for line in failure.lines)))
        return True
    if start.is_booting:
        kinds = [field.removesuffix("Probe") for field in ("startupProbe", "livenessProbe", "readinessProbe")]
        container.run.probes = {kind: Probe(ok=True, passed=True) for kind in kinds[: 2 if "manager" in program else 3]}
    return True


def _flags(program: str, argv: Sequence[str]) -> Json:
    try:
        given, arguments = flags.parse(program, tuple(argv[1:]))
    except flags.FlagError as error:
        if program == "etcd":
            problem = str(error).replace("unknown flag: --", "flag provided but not defined: -")
            raise StartFailed(problem, "Usage:", "", "  etcd [flags]", status=2) from None
        usage = ["Usage:", f"  {program} [flags]", ""] * (program != "kube-apiserver")
        raise StartFailed(*usage, f"Error: {error}") from None
    if arguments and program == "etcd":
        raise etcd.fatal("failed to verify flags", f"'{arguments[0]}' is not a valid flag")
    if arguments:
        raise StartFailed(
            f"Error: {quote(program)} does not take any arguments, got [{' '.join(map(quote, arguments))}]"
        )
    return dict(given)
