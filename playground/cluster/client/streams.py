"""A pod's `log`, `exec`, `attach` and `portforward`, which the API server passes on to the pod's kubelet."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from playground.cluster.apiserver.request import Request
from playground.cluster.node.kubelet.controller import Kubelet
from playground.host.processes.state import Output, Process
from playground.machinery.addresses import node_address
from playground.machinery.core.pod_spec import container_status, containers_of, is_running
from playground.machinery.errors import BadRequest, InternalError, NotSimulated, StatusError
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, dig, name_of, namespace_of
from playground.machinery.responses import LogLine

Subresource = Literal["log", "exec", "attach", "portforward"]

KUBELET_PORT = 10250
_WAITING = {"ErrImagePull": "image can't be pulled", "ImagePullBackOff": "trying and failing to pull image"}


class KubeletRefused(StatusError):
    def __init__(self, address: str, why: str) -> None:
        super().__init__(f"error dialing backend: {why}")
        self.address, self.why = address, why


class ContainerStream:
    """An open connection to one container."""

    def __init__(self, kubelet: Kubelet, settle: Callable[[], None], request: Request, pod: Json, name: str) -> None:
        if kubelet.access is None:
            raise NotSimulated("what goes on inside a container of this cluster is not simulated here")
        self._access = kubelet.access
        self._kubelet, self._settle, self._request = kubelet, settle, request
        self._pod, self._name = pod, name

    @property
    def image_tools(self) -> Sequence[str]:
        """The programs in its image that not every image has."""
        return tuple(self._access.image(self._pod, self._name)["tools"])

    @property
    def image_command(self) -> Sequence[str]:
        return tuple(self._access.image(self._pod, self._name)["command"])

    @property
    def image_user(self) -> str:
        return str(self._access.image(self._pod, self._name)["user"])

    def log(self, *, previous: bool = False) -> list[LogLine]:
        return self._access.log(self._pod, self._name, previous=previous) or []

    def follow_log(self, *, previous: bool) -> list[LogLine]:
        """The log, for a reader that will come back. The container keeps what was worked out for it."""
        with self._kubelet.api.using(self._request):
            self._access.catch_up(self._pod)
        return self.log(previous=previous)

    def next_line_ms(self) -> int | None:
        """When it may print more, even if the cluster does nothing."""
        return self._access.next_line_ms(self._pod, self._name)

    def spawn(self, argv: Sequence[str], stdin: str = "", *, interactive: bool = False) -> Process:
        """The caller keeps the process, and has it `resume`d. Raises `StartError`."""
        with self._kubelet.api.using(self._request):
            return self._access.spawn(self._pod, self._name, argv, stdin, interactive=interactive)

    def resume(self, process: Process, *, logged: bool = False) -> list[Output]:
        """Run the process up to now. If `logged`, its output also goes into the container's log."""
        with self._changing():
            outputs = self._access.resume(self._pod, self._name, process)
            for output in outputs if logged else ():
                self._access.write_log(self._pod, self._name, output.text)
        return outputs

    def give_input(self, text: str) -> list[Output]:
        """To the container's main process. Returns what that prints at once."""
        with self._changing():
            return self._access.give_input(self._pod, self._name, text)

    def end(self, exit_code: int) -> None:
        """End the container's main process."""
        with self._changing():
            self._access.end(self._pod, self._name, exit_code)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """What the block sets off in the pod has this request as its cause, and takes effect at its end."""
        with self._kubelet.api.using(self._request):
            yield
        self._settle()


def check_log(kubelet: Kubelet, pod: Json, name: str, *, previous: bool) -> None:
    """What the kubelet of a pod that has a node checks before it sends a log."""
    if refusal := _refusal(kubelet, pod):
        url = f"https://{refusal.address}/containerLogs/{namespace_of(pod)}/{name_of(pod)}/{name}"
        raise StatusError(f'Get "{url}": {refusal.why}')
    status, subject = container_status(pod, name), f"container {quote(name)} in pod {quote(name_of(pod))}"
    has_run_before = dig(status, "lastState", "terminated")
    if not status:
        raise BadRequest(f"{subject} is not available")
    if previous and not has_run_before:
        raise BadRequest(f"previous terminated {subject} not found")
    if (reason := dig(status, "state", "waiting", "reason")) and not has_run_before:
        raise BadRequest(f"{subject} is waiting to start: {_WAITING.get(reason, reason)}")


def check_connection(kubelet: Kubelet, pod: Json, name: str) -> None:
    """What the API server and the kubelet check before they connect to a pod, or to its named container."""
    if name and name not in containers_of(pod):
        raise BadRequest(f"container {name} is not valid for pod {name_of(pod)}")
    if not dig(pod, "spec", "nodeName"):
        raise BadRequest(f"pod {name_of(pod)} does not have a host assigned")
    if refusal := _refusal(kubelet, pod):
        raise refusal
    if name and not is_running(pod, name):
        raise InternalError(
            f"Internal error occurred: unable to upgrade connection: container not found ({quote(name)})"
        )


def _refusal(kubelet: Kubelet, pod: Json) -> KubeletRefused | None:
    """Why the API server cannot talk to the pod's kubelet."""
    node = kubelet.api.get("Node", "", pod["spec"]["nodeName"])
    machine = kubelet.machines.get(name_of(node))
    address = f"{node_address(node)}:{KUBELET_PORT}"
    if machine and not machine.is_active("kubelet"):
        return KubeletRefused(address, f"dial tcp {address}: connect: connection refused")
    if kubelet.api.options.verifies_kubelets:
        # A kubelet signs its own certificate, for its node's name alone.
        why = f"cannot validate certificate for {node_address(node)} because it doesn't contain any IP SANs"
        return KubeletRefused(address, f"tls: failed to verify certificate: x509: {why}")
    return None
