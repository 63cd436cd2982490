"""Events, folded together as Kubernetes' event recorder folds them."""

from playground.cluster.api.store import Store
from playground.cluster.clock import SECOND_MS, format_timestamp
from playground.cluster.dice import Dice
from playground.cluster.objects import Json, name_of, namespace_of

COMBINED = "(combined from similar events): "
_DISTINCT_MESSAGES = 9
_WINDOW_MS = 600 * SECOND_MS
_NANOSECONDS_PER_MS = 10**6


def reference_to(obj: Json, field_path: str) -> Json:
    reference = {key: obj["metadata"].get(key) for key in ("name", "namespace", "resourceVersion", "uid")}
    reference |= {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "fieldPath": field_path}
    return {key: value for key, value in reference.items() if value}


def fold(store: Store, dice: Dice, event: Json) -> Json:
    """The Event to store for one occurrence: a new one, or an earlier one that is counted once more."""
    now, message = store.clock.timestamp(), event["message"]
    similar = store.similar_events(event)
    earlier = next((each for each in similar if each.get("message") == message), None)
    if earlier is None and len(similar) >= _DISTINCT_MESSAGES and _is_burst(store, similar):
        message = COMBINED + message
        earlier = next((each for each in similar if each.get("message", "").startswith(COMBINED)), None)
    if earlier:
        return earlier | {"message": message, "count": earlier.get("count", 1) + 1, "lastTimestamp": now}
    subject = {"metadata": event["involvedObject"]}
    # Real names end in the time in nanoseconds, so listing by name lists an object's events in order.
    moment = store.clock.now_ms * _NANOSECONDS_PER_MS + store.revision % _NANOSECONDS_PER_MS
    metadata = {
        "name": f"{name_of(subject)}.{moment:x}",
        "namespace": namespace_of(subject) or "default",
        "uid": dice.uid(),
        "creationTimestamp": now,
    }
    times = {"eventTime": None, "firstTimestamp": now, "lastTimestamp": now}
    return event | times | {"apiVersion": "v1", "kind": "Event", "metadata": metadata, "message": message, "count": 1}


def _is_burst(store: Store, similar: list[Json]) -> bool:
    since = format_timestamp(store.clock.now_ms - _WINDOW_MS)
    recent = [event for event in similar if (event["lastTimestamp"] or "") >= since]
    return len(recent) >= _DISTINCT_MESSAGES or any(event.get("message", "").startswith(COMBINED) for event in recent)
