"""What several controllers need to know about pods, and do to them."""

from collections.abc import Iterable

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.controllers.ownership import controller_reference, require_selected
from playground.machinery.clock import SECOND_MS, parse_timestamp
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, condition_of, is_terminating, name_of, namespace_of

LONGEST_NAME = 253


def ready_since_ms(pod: Json) -> int | None:
    ready = condition_of(pod, "Ready")
    if not ready or ready.get("status") != "True":
        return None
    return parse_timestamp(ready.get("lastTransitionTime") or pod["metadata"]["creationTimestamp"])


def available_at_ms(pod: Json, owner: Json) -> int | None:
    """When a ready pod has been so for its owner's `minReadySeconds`."""
    since_ms = ready_since_ms(pod)
    return None if since_ms is None else since_ms + int(owner["spec"].get("minReadySeconds", 0)) * SECOND_MS


def is_available(pod: Json, owner: Json, now_ms: int) -> bool:
    at_ms = available_at_ms(pod, owner)
    return at_ms is not None and at_ms <= now_ms


def next_available_ms(pods: Iterable[Json], owner: Json, now_ms: int) -> int | None:
    times_ms = (available_at_ms(pod, owner) for pod in pods)
    return min((at_ms for at_ms in times_ms if at_ms is not None and at_ms > now_ms), default=None)


def create_pods(
    api: InternalClient, owner: Json, templates: Iterable[Json], component: str, *, prefix: str = ""
) -> StatusError | None:
    """Make a pod of each template, up to the first that is refused, and return the refusal."""
    if is_closing(api, namespace_of(owner)):
        return None
    name = name_of(owner)
    identity = {
        "generateName": prefix or (f"{name}-" if len(name) < LONGEST_NAME else name),
        "namespace": namespace_of(owner),
        "ownerReferences": [controller_reference(owner)],
    }
    previous = None
    for template in templates:
        is_replica, previous = template is previous, template
        metadata = template.get("metadata", {})
        copied = {field: metadata[field] for field in ("labels", "annotations", "finalizers") if field in metadata}
        try:
            if not is_replica:
                require_selected(owner, template)
            pod = {"apiVersion": "v1", "kind": "Pod", "metadata": copied | identity, "spec": template["spec"]}
            pod = api.create(pod, is_replica=is_replica)
        except StatusError as error:
            api.record_event(owner, "Warning", "FailedCreate", f"Error creating: {error.message}", component)
            return error
        api.record_event(owner, "Normal", "SuccessfulCreate", f"Created pod: {name_of(pod)}", component)
    return None


def delete_pods(api: InternalClient, owner: Json, pods: Iterable[Json], component: str) -> None:
    for pod in pods:
        api.delete("Pod", namespace_of(pod), name_of(pod))
        api.record_event(owner, "Normal", "SuccessfulDelete", f"Deleted pod: {name_of(pod)}", component)


def is_closing(api: InternalClient, namespace: str) -> bool:
    """Nothing can be created in a namespace that is being deleted, and controllers do not complain of it."""
    found = api.find("Namespace", "", namespace)
    return not found or is_terminating(found)
