"""Which pod and container a command line means, and whether they can be reached."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from playground.cluster.client.streams import ContainerStream, Subresource
from playground.machinery.clock import parse_timestamp
from playground.machinery.core.pod_spec import container_status, containers_of, is_running
from playground.machinery.errors import InternalError, NotFound, NotSimulated
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of, condition_of, kind_id, name_of, namespace_of, uid_of
from playground.machinery.selectors import format_selector, selector_of
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import select, with_type

DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
CONTAINER = Flag("container", "The container; by default the pod's annotated or first one.", short="c")
_LISTS = {"containers": "", "ephemeralContainers": " (ephem)", "initContainers": " (init)"}
_OWNERS = ("Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job")


def running_timeout(default_ms: int) -> Flag:
    return Flag("pod-running-timeout", "How long to wait for a pod to appear.", "duration", default=default_ms)


def running_timeout_ms(call: KubectlCall) -> int:
    timeout_ms: int = call.flags["pod-running-timeout"]
    if timeout_ms <= 0:
        raise KubectlError("--pod-running-timeout must be higher than zero")
    return timeout_ms


def named(call: KubectlCall, words: Sequence[str]) -> Json:
    """The object of POD, TYPE/NAME or TYPE NAME; without words, that of `-f`."""
    targets = select(call, with_type("pods", words) if len(words) == 1 else words).found
    if len(targets) != 1:
        raise KubectlError("expected a single resource")
    if isinstance(targets[0], Exception):
        raise targets[0]
    return targets[0].obj


def pods_behind(call: KubectlCall, obj: Json, doing: str = "attach to") -> list[Json]:
    """A pod itself, or those that the object selects, the healthiest and oldest first."""
    kind = kind_id(obj)
    if kind == "Pod":
        return [obj]
    failure = f"cannot {doing} *v1.{kind}"
    if kind not in (*_OWNERS, "Service"):
        raise KubectlError(f"{failure}: selector for *v1.{kind} not implemented")
    selector = selector_of(obj)
    if not selector:
        raise KubectlError(f"{failure}: invalid service '{name_of(obj)}': Service is defined without a selector")
    text = format_selector({"matchLabels": selector} if kind == "Service" else selector)

    def pods() -> list[Json]:
        return call.client.list("Pod", namespace_of(obj), label_selector=text)

    if not call.context.wait(lambda: bool(pods()), timeout_ms=running_timeout_ms(call), what="a pod"):
        raise KubectlError("timed out waiting for the condition")
    return sorted(pods(), key=_preference)


def _preference(pod: Json) -> tuple[bool, int, bool, int, int, str]:
    ready = condition_of(pod, "Ready") or {}
    is_ready = ready.get("status") == "True"
    return (
        not pod["spec"].get("nodeName"),
        {"Running": 0, "Unknown": 1}.get(pod["status"]["phase"], 2),
        not is_ready,
        parse_timestamp(ready["lastTransitionTime"]) if is_ready and ready.get("lastTransitionTime") else 0,
        -max((each["restartCount"] for each in pod["status"].get("containerStatuses", ())), default=0),
        pod["metadata"]["creationTimestamp"],
    )


def container_name(call: KubectlCall, pod: Json) -> str:
    """That of `-c`, unchecked, or else the default one."""
    if name := call.flags.get("container"):
        return str(name)
    say = (lambda text: None) if call.flags.get("quiet") else call.err
    if name := annotations_of(pod).get(DEFAULT_CONTAINER):
        if name in containers_of(pod):
            return name
        say(f"Default container name {quote(name)} not found in pod {name_of(pod)}\n")
    names = [each["name"] + mark for key, mark in _LISTS.items() for each in pod["spec"].get(key, ())]
    if len(names) > 1:
        say(f"Defaulted container {quote(names[0])} out of: {', '.join(names)}\n")
    return str(names[0])


def mark_of(pod: Json, name: str) -> Json:
    """Names one run of a container, for a command that goes on later."""
    restarts = container_status(pod, name).get("restartCount", 0)
    return {"namespace": namespace_of(pod), "pod": name_of(pod), "uid": uid_of(pod), "name": name, "run": restarts}


def marked_pod(call: KubectlCall, mark: Json) -> Json | None:
    try:
        pod = call.client.get("Pod", mark["namespace"], mark["pod"])
    except NotFound:
        return None
    return pod if uid_of(pod) == mark["uid"] else None


def still_runs(pod: Json | None, mark: Json) -> bool:
    return pod is not None and is_running(pod, mark["name"]) and mark_of(pod, mark["name"])["run"] == mark["run"]


def connect(call: KubectlCall, pod: Json, subresource: Subresource, name: str = "") -> ContainerStream:
    with connection_errors():
        return call.client.connect(subresource, namespace_of(pod), name_of(pod), name)


def reconnect(call: KubectlCall, mark: Json, subresource: Subresource) -> ContainerStream:
    with connection_errors():
        return call.client.reconnect(subresource, mark["namespace"], mark["pod"], mark["name"])


@contextmanager
def connection_errors() -> Iterator[None]:
    """kubectl prints these without `Error from server`."""
    try:
        yield
    except (InternalError, NotSimulated) as error:
        raise KubectlError(error.message) from None
