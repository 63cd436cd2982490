"""A Dockerfile's `RUN`: one command in a container that is then thrown away, but for its files."""

from typing import NamedTuple

from playground.cluster.node.engines.pods import RunOptions, pod_for
from playground.cluster.node.images.stores import Image
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.running_pods import RunningPods
from playground.cluster.node.runtime.state import ContainerRun, PodRecord
from playground.host.processes import running
from playground.host.processes.state import Output
from playground.host.tree import Changes
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json

LONGEST_MS = 150 * SECOND_MS
_MOST_WAITS = 200
_NOT_KEPT = ("/dev/", "/proc/", "/sys/", "/etc/hosts/", "/etc/hostname/", "/etc/resolv.conf/")


class StepResult(NamedTuple):
    outputs: list[Output]
    exit: int | None
    """None if it does not end."""
    files: Changes
    took_ms: int


class _BuildContainer(Container):
    described: Json

    @property
    def image(self) -> Json:
        return self.described


def run_step(pods: RunningPods, machine: str, image: Image, options: RunOptions) -> StepResult:
    """The clock stays where it is. Raises `StartError`."""
    pod, start_ms = pod_for("build", machine, "172.17.0.254", options), pods.now_ms
    run = ContainerRun(image.base, start_ms, dict(options.env))
    container = _BuildContainer(pods, pod, pod["spec"]["containers"][0], PodRecord("build"), run, pods.state.disks)
    container.described = pods.library.describe(image)
    process = running.spawn(container, options.argv, start_ms, pid=1)
    # As a guest, it gets no stand-in for a program that is not simulated.
    process.guest_of = "build"
    outputs, now_ms = [], start_ms
    for _ in range(_MOST_WAITS):
        outputs += pods.execute(container, process, now_ms)
        if process.exit is not None or process.wake_ms is None or process.wake_ms > start_ms + LONGEST_MS:
            break
        now_ms = max(now_ms, process.wake_ms)
    files = {path: entry for path, entry in run.disk.files.items() if not f"{path}/".startswith(_NOT_KEPT)}
    return StepResult(outputs, process.exit, files, now_ms - start_ms)
