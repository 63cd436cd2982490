"""Which earlier entry explains a controller's write.

The log of writes tells what woke the controller, which is often just a status that ticked over. What it acted on is
the last order that its object was given, or the last pod that it lost; the log is asked when neither applies.
"""

from itertools import islice

from playground.cluster.apiserver.reader import Reader
from playground.cluster.apiserver.request import Cause
from playground.cluster.controllers.chronicle.entries import LOSSES, ORDERS, ChronicleEntry, Entries, Fact, newest
from playground.machinery.objects import Json, dig, namespace_of

NODE_CHANGES: tuple[Fact, ...] = ("created", "deleted", "relabelled", "tainted", "untainted")
_LOSSES_SEARCHED = 50


def is_by_owner(entry: ChronicleEntry) -> bool:
    return bool(entry["owner"]) and entry["actor"] == f"{entry['owner'][0].lower()}-controller"


def parent_of(api: Reader, entries: Entries, entry: ChronicleEntry, obj: Json, cause: Cause) -> ChronicleEntry | None:
    fact, uid = entry["fact"], entry["uid"]
    if entry["kind"] == "Node":
        causes: tuple[Fact, ...] = ("not ready",) if fact == "tainted" else ()
        return entries.last(uid, "machine changed", "created", *causes)
    if "autoscaler" in entry["note"]:
        return None  # It goes by the load, whatever woke it.
    if fact == "refused":
        return newest(entries.last(uid, *ORDERS), next(entries.losses_and_gains(uid), None))
    if fact == "emptied":
        waker = _waker(api, entries, cause)
        return waker if waker and waker["fact"] != "created" else entries.last(uid, *ORDERS)
    if fact in ("failed", "succeeded"):
        # Not the pod's own arrival, or a Job's hundredth pod would tell of all those before it.
        return (entries.last(entry["owner"][2], *ORDERS) if entry["owner"] else None) or entries.last(uid, "created")
    if is_by_owner(entry):
        return _owners_reason(api, entries, entry)
    return _outsiders_reason(api, entries, entry, obj) or _waker(api, entries, cause)


def _owners_reason(api: Reader, entries: Entries, entry: ChronicleEntry) -> ChronicleEntry | None:
    fact, uid, (owner_kind, _, owner_uid) = entry["fact"], entry["uid"], entry["owner"]
    order = entries.last(owner_uid, *ORDERS)
    if entry["kind"] != "Pod":
        return order
    if fact == "released":
        return entries.last(uid, "relabelled", "adopted", "created")
    if fact == "adopted":
        return newest(order, entries.last(uid, "relabelled", "released", "created"))
    node = entry["note"].get("node", "")
    on_node = entries.last(_uid(api, "Node", node), *NODE_CHANGES) if owner_kind == "DaemonSet" else None
    news = list(islice(entries.losses_and_gains(owner_uid), _LOSSES_SEARCHED))
    if fact != "created":
        gain = next((each for each in news if each["fact"] == "adopted"), None)
        return newest(order, on_node, gain, entries.last(uid, "failed", "succeeded"))
    losses = [each for each in news if each["fact"] in LOSSES]
    if owner_kind == "DaemonSet":
        losses = [each for each in losses if each["note"].get("node") == node]
    elif owner_kind == "StatefulSet":
        losses = [each for each in losses if each["key"] == entry["key"]]
    return newest(order, on_node, *losses[:1])


def _outsiders_reason(api: Reader, entries: Entries, entry: ChronicleEntry, obj: Json) -> ChronicleEntry | None:
    note = entry["note"]
    if "preemptor_uid" in note:
        return entries.last(note["preemptor_uid"], "created")
    if "taint" in note:
        taintings = entries.about(_uid(api, "Node", note["node"]), "tainted")
        return next((each for each in taintings if note["taint"] in each["note"]["taints"]), None)
    if entry["actor"] == "garbage-collector":
        owners = dig(obj, "metadata", "ownerReferences", default=())
        return newest(*(entries.last(owner["uid"], "deleted") for owner in owners))
    if entry["actor"] == "namespace-controller":
        return entries.last(_uid(api, "Namespace", namespace_of(obj)), "deleted")
    return None


def _waker(api: Reader, entries: Entries, cause: Cause) -> ChronicleEntry | None:
    """The nearest entry among the writes that set this one off."""
    for write in reversed(api.store.writes):
        if isinstance(cause, str) or cause in entries.by_revision:
            break
        if write.revision == cause:
            cause = write.cause
    return None if isinstance(cause, str) else entries.by_revision.get(cause)


def _uid(api: Reader, kind: str, name: str) -> str:
    return str(dig(api.find(kind, "", name), "metadata", "uid", default=""))
