"""Which pod and container a command line means, and whether they can be reached."""

from collections.abc import Sequence

from playground.cluster.node.runtime.access import ContainerAccess
from playground.machinery.addresses import node_address
from playground.machinery.clock import parse_timestamp
from playground.machinery.errors import BadRequest, NotFound
from playground.machinery.go.golang import quote
from playground.machinery.objects import Json, annotations_of, condition_of, dig, kind_id, name_of, namespace_of, uid_of
from playground.machinery.selectors import format_selector
from playground.programs.kubectl.command import KubectlCall
from playground.programs.kubectl.errors import Fatal, KubectlError, Unsimulated
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.selecting.selection import select, with_type

DEFAULT_CONTAINER = "kubectl.kubernetes.io/default-container"
KUBELET_PORT = 10250
CONTAINER = Flag("container", "The container; by default the pod's annotated or first one.", short="c")
_LISTS = {"containers": "", "ephemeralContainers": " (ephem)", "initContainers": " (init)"}
_OWNERS = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job")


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
    selector = obj["spec"].get("selector")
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


def containers_of(pod: Json) -> dict[str, Json]:
    lists = ("initContainers", "containers", "ephemeralContainers")
    return {each["name"]: each for key in lists for each in pod["spec"].get(key, ())}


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


def container_status(pod: Json, name: str) -> Json:
    statuses = (each for key in ("containerStatuses", "initContainerStatuses") for each in pod["status"].get(key, ()))
    return next((each for each in statuses if each["name"] == name), {})


def is_running(pod: Json, name: str) -> bool:
    return "running" in container_status(pod, name).get("state", ())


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


def runtime_of(call: KubectlCall) -> ContainerAccess:
    runtime = call.context.kubelet.access
    if runtime is None:
        raise Unsimulated("what goes on inside a container of this cluster")
    return runtime


def silent_kubelet(call: KubectlCall, pod: Json) -> str:
    """The address of the pod's kubelet, if it does not answer."""
    kubelet, name = call.context.kubelet, pod["spec"]["nodeName"]
    node = kubelet.api.get("Node", "", name)
    return f"{node_address(node)}:{KUBELET_PORT}" if "stopped" in kubelet.faults_of(name) else ""


def connect(call: KubectlCall, pod: Json, subresource: str, name: str = "") -> ContainerAccess:
    """What the API server and the kubelet check before they open a stream to a pod, or to its named container."""
    call.client.authorize("create", "Pod", namespace_of(pod), name_of(pod), subresource)
    if name and name not in containers_of(pod):
        raise BadRequest(f"container {name} is not valid for pod {name_of(pod)}")
    if not dig(pod, "spec", "nodeName"):
        raise BadRequest(f"pod {name_of(pod)} does not have a host assigned")
    if address := silent_kubelet(call, pod):
        raise Fatal(f"Error from server: error dialing backend: dial tcp {address}: i/o timeout")
    if name and not is_running(pod, name):
        raise KubectlError(
            f"Internal error occurred: unable to upgrade connection: container not found ({quote(name)})"
        )
    return runtime_of(call)
