"""Problems that are shown for as long as they last: a stuck rollout, and a Service without endpoints."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.cluster.controllers.chronicle.entries import ORDERS, ChronicleEntry, Entries
from playground.cluster.controllers.chronicle.facts import has_ready_address
from playground.cluster.controllers.deployment.revisions import has_template_of
from playground.cluster.controllers.deployment.status import FINISHED, TIMED_OUT
from playground.cluster.controllers.ownership import controlled_by
from playground.cluster.kinds.pod import pod_status
from playground.insight.causes.near_miss import near_miss
from playground.insight.causes.sentences import REFUSED, tell
from playground.insight.causes.story import Story
from playground.insight.wording import say
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.core.conditions import is_active
from playground.machinery.core.services import service_selects
from playground.machinery.objects import (
    Json,
    condition_of,
    dig,
    has_condition,
    kind_id,
    name_of,
    namespace_of,
    uid_of,
)
from playground.messages import N_, Message

PATIENCE_MS = 30 * SECOND_MS
"""How long a new pod may take to become ready, when nothing is known to be wrong with it."""
_STARTING = ("Pending", "ContainerCreating", "PodInitializing", "Running")

NO_NODE = N_("Pod `%(name)s` is not ready: no node can take it.")
UNREADY = N_("Pod `%(name)s` is not ready: its status is `%(status)s`.")
RUNS_UNREADY = N_("Pod `%(name)s` has started, but it is not ready.")
STUCK = N_("The rollout of Deployment `%(name)s` is stuck until its new pods are ready.")
OLD_PODS_STAY = N_("Meanwhile it keeps old pods: %(count)s.")
DEADLINE = N_("Its progress deadline has passed. Kubernetes reports that, but does not roll back by itself.")
NO_MATCH = N_("No pod in namespace `%(namespace)s` matches the selector `%(selector)s`.")
NEAR_MISS = N_("Pod `%(name)s` has `%(key)s=%(value)s` instead.")
NONE_READY = N_("The selector `%(selector)s` matches only pods that are not ready.")
NO_PORT = N_("The pods that match have no port with the name that `targetPort` gives.")
NO_ENDPOINTS = N_("So Service `%(name)s` has no endpoints, and requests to it fail.")


def standing_stories(cluster: Cluster, entries: Entries, uid: str | None = None) -> Iterator[Story]:
    """The stories of all objects, or of the one with this uid."""
    for kind, trouble_of in (("Deployment", _stuck_rollout), ("Service", _no_endpoints)):
        for obj in cluster.store.of_kind(kind).values():
            if uid in (None, uid_of(obj)) and (steps := trouble_of(cluster, obj)):
                cause = _cause(entries, obj)
                time_ms = cause["time_ms"] if cause else parse_timestamp(obj["metadata"]["creationTimestamp"])
                told = (*tell(entries.chain(cause)), *steps)
                yield Story(uid_of(obj), time_ms, kind, namespace_of(obj), name_of(obj), True, told)


def _cause(entries: Entries, obj: Json) -> ChronicleEntry | None:
    if kind_id(obj) == "Deployment":
        return entries.last(uid_of(obj), "created", "new template")
    return entries.last(uid_of(obj), "emptied", *ORDERS)


def _stuck_rollout(cluster: Cluster, deployment: Json) -> list[Message]:
    progress = dig(condition_of(deployment, "Progressing"), "reason")
    if progress == FINISHED or deployment["spec"].get("paused"):
        return []
    replica_sets = controlled_by(cluster.api, deployment, "ReplicaSet")
    new = next((each for each in replica_sets if has_template_of(each, deployment)), None)
    if not new:
        return []
    pods = controlled_by(cluster.api, new, "Pod")
    if failure := condition_of(new, "ReplicaFailure"):
        message = failure.get("message", "").rpartition("is forbidden: ")[2]
        steps = [say(REFUSED, kind="ReplicaSet", name=name_of(new), message=message)]
    elif pod := next((pod for pod in pods if _is_stuck(pod, cluster.now_ms)), None):
        steps = [_why_unready(pod)]
    elif progress == TIMED_OUT:
        steps = []
    else:
        return []
    steps.append(say(STUCK, name=name_of(deployment)))
    if old := sum(dig(each, "status", "replicas", default=0) for each in replica_sets if each is not new):
        steps.append(say(OLD_PODS_STAY, count=old))
    return [*steps, Message(DEADLINE)] if progress == TIMED_OUT else steps


def _is_stuck(pod: Json, now_ms: int) -> bool:
    if has_condition(pod, "Ready") or not is_active(pod):
        return False
    status = pod_status(pod)
    is_starting = status in _STARTING or (status.startswith("Init:") and "/" in status)
    is_late = now_ms - parse_timestamp(pod["metadata"]["creationTimestamp"]) > PATIENCE_MS
    return _has_no_node(pod) or not is_starting or is_late


def _has_no_node(pod: Json) -> bool:
    is_refused = dig(condition_of(pod, "PodScheduled"), "reason") == "Unschedulable"
    return is_refused and not dig(pod, "status", "nominatedNodeName")


def _why_unready(pod: Json) -> Message:
    status = pod_status(pod)
    text = NO_NODE if _has_no_node(pod) else RUNS_UNREADY if status == "Running" else UNREADY
    return say(text, name=name_of(pod), status=status)


def _no_endpoints(cluster: Cluster, service: Json) -> list[Message]:
    selector, namespace = service["spec"].get("selector"), namespace_of(service)
    endpoints = cluster.api.find("Endpoints", namespace, name_of(service))
    if not selector or service["spec"].get("type") == "ExternalName" or has_ready_address(endpoints):
        return []
    text = ",".join(f"{key}={value}" for key, value in selector.items())
    pods = [pod for pod in cluster.store.of_kind("Pod").values() if namespace_of(pod) == namespace and is_active(pod)]
    matching = [pod for pod in pods if service_selects(service, pod)]
    if not matching:
        steps = [say(NO_MATCH, namespace=namespace, selector=text), *_near_miss(selector, pods)]
    elif not any(has_condition(pod, "Ready") for pod in matching):
        steps = [say(NONE_READY, selector=text), _why_unready(matching[0])]
    elif any(isinstance(port.get("targetPort"), str) for port in service["spec"].get("ports", ())):
        steps = [Message(NO_PORT)]
    else:
        return []
    return [*steps, say(NO_ENDPOINTS, name=name_of(service))]


def _near_miss(selector: dict[str, str], pods: list[Json]) -> list[Message]:
    if not (found := near_miss(selector, pods)):
        return []
    pod, slips = found
    return [say(NEAR_MISS, name=name_of(pod), key=slip.key, value=slip.value) for slip in slips]
