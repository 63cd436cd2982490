"""Events, folded together as Kubernetes' event recorder folds them."""

from playground.cluster.apiserver.store import Store
from playground.machinery.clock import SECOND_MS, format_timestamp, parse_timestamp
from playground.machinery.dice import Dice
from playground.machinery.objects import Json, name_of, namespace_of

COMBINED = "(combined from similar events): "
_DISTINCT_MESSAGES = 9
_WINDOW_MS = 600 * SECOND_MS
_BURST = 25
_REFILL_MS = 300 * SECOND_MS
_NANOSECONDS_PER_MS = 10**6


def reference_to(obj: Json, field_path: str) -> Json:
    reference = {key: obj["metadata"].get(key) for key in ("name", "namespace", "resourceVersion", "uid")}
    reference |= {"apiVersion": obj["apiVersion"], "kind": obj["kind"], "fieldPath": field_path}
    return {key: value for key, value in reference.items() if value}


def event_name(store: Store, subject: Json) -> str:
    """Real names end in the time in nanoseconds, so listing by name lists an object's events in order."""
    moment = store.clock.now_ms * _NANOSECONDS_PER_MS + store.revision % _NANOSECONDS_PER_MS
    return f"{name_of(subject)}.{moment:x}"


def folded(store: Store, dice: Dice, event: Json) -> Json | None:
    """What to store for one occurrence: a new Event, an earlier one counted once more, or none if there are many."""
    now, message = store.clock.timestamp(), event["message"]
    similar = [each for each in store.similar_events(event) if each["firstTimestamp"] and each["lastTimestamp"]]
    if _is_spam(similar, store.clock.now_ms):
        return None
    similar = [each for each in similar if each.get("reason") == event["reason"]]
    part = event["involvedObject"].get("fieldPath")
    earlier = next(
        (each for each in similar if (each.get("message"), each["involvedObject"].get("fieldPath")) == (message, part)),
        None,
    )
    if earlier is None and _is_burst(similar, store.clock.now_ms):
        message = COMBINED + message
        earlier = next(filter(_is_combined, similar), None)
    if earlier:
        return earlier | {"message": message, "count": earlier.get("count", 1) + 1, "lastTimestamp": now}
    return _new(store, dice, event | {"message": message})


def _new(store: Store, dice: Dice, event: Json) -> Json:
    subject, now = {"metadata": event["involvedObject"]}, store.clock.timestamp()
    metadata = {
        "name": event_name(store, subject),
        "namespace": namespace_of(subject) or "default",
        "uid": dice.uid(),
        "creationTimestamp": now,
        **event.get("metadata", {}),
    }
    times = {"eventTime": None, "firstTimestamp": now, "lastTimestamp": now}
    return event | times | {"apiVersion": "v1", "kind": "Event", "metadata": metadata, "count": 1}


def _is_spam(similar: list[Json], now_ms: int) -> bool:
    """The recorder's token bucket, worked out from the Events themselves so that it needs no state."""
    recorded = sum(event.get("count", 1) for event in similar)
    if recorded < _BURST:
        return False
    first_ms = parse_timestamp(min(event["firstTimestamp"] for event in similar))
    return bool(recorded >= _BURST + (now_ms - first_ms) // _REFILL_MS)


def _is_burst(similar: list[Json], now_ms: int) -> bool:
    if len(similar) < _DISTINCT_MESSAGES:
        return False
    since = format_timestamp(now_ms - _WINDOW_MS)
    recent = [event for event in similar if event["lastTimestamp"] >= since]
    return len(recent) >= _DISTINCT_MESSAGES or any(map(_is_combined, recent))


def _is_combined(event: Json) -> bool:
    return str(event.get("message")).startswith(COMBINED)
