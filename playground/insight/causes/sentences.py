"""The chronicle's entries in plain words."""

from collections.abc import Iterator

from playground.cluster.apiserver.request import SETUP
from playground.cluster.controllers.chronicle.entries import ChronicleEntry
from playground.cluster.controllers.chronicle.parents import is_by_owner
from playground.insight.wording import say
from playground.machinery.objects import split_key
from playground.messages import N_, Message

YOU_RAN = N_("You ran `%(command)s`.")
SET_UP = N_("The lesson set this up before you began.")
TOO_OLD = N_("What led to this is too old to tell.")

CREATED = N_("%(kind)s `%(name)s` was created.")
DELETED = N_("%(kind)s `%(name)s` was deleted.")
SCALED = N_("The `replicas` of %(kind)s `%(name)s` changed from %(before)s to %(after)s.")
AUTOSCALED = N_(
    "The autoscaler `%(autoscaler)s` scaled %(kind)s `%(name)s` from %(before)s to %(after)s: `%(reason)s`."
)
NEW_IMAGE = N_("The pod template of %(kind)s `%(name)s` got the image `%(image)s`.")
NEW_TEMPLATE = N_("The pod template of %(kind)s `%(name)s` changed.")
NEW_SPEC = N_("The `spec` of %(kind)s `%(name)s` changed.")
LABEL_CHANGED = N_("The label `%(key)s` of %(kind)s `%(name)s` changed from `%(before)s` to `%(after)s`.")
LABEL_ADDED = N_("%(kind)s `%(name)s` got the label `%(key)s=%(after)s`.")
LABEL_REMOVED = N_("%(kind)s `%(name)s` lost the label `%(key)s`.")

RELEASED = N_("The pod no longer matched the selector `%(selector)s`, so %(owner_kind)s `%(owner)s` let it go.")
ORPHANED = N_("Pod `%(name)s` lost its owner, %(owner_kind)s `%(owner)s`.")
STAYS = N_("The pod was not deleted: it stays, with no owner.")
ADOPTED = N_(
    "Pod `%(name)s` had no owner and matched the selector `%(selector)s`, so %(owner_kind)s `%(owner)s` adopted it."
)
COUNTED = N_("%(owner_kind)s `%(owner)s` counted its pods: it wanted %(wanted)s and had %(had)s.")
OWNER_CREATED = N_("%(owner_kind)s `%(owner)s` created %(kind)s `%(name)s`.")
OWNER_DELETED = N_("%(owner_kind)s `%(owner)s` deleted %(kind)s `%(name)s`.")
OWNER_SCALED = N_("%(owner_kind)s `%(owner)s` scaled %(kind)s `%(name)s` from %(before)s to %(after)s.")
ROLLING = N_("New pods replace the old ones, so the old ReplicaSet has to shrink.")
NEEDS_DAEMON = N_("A DaemonSet keeps one pod on each node that suits it, and node `%(node)s` needed one.")
SUITS_NO_MORE = N_("Node `%(node)s` no longer suited the DaemonSet.")
MIRRORED = N_("Pod `%(name)s` comes from a file on its node, so the kubelet put it back.")
SCHEDULE = N_("The time came that the CronJob's schedule names.")
REFUSED = N_("%(kind)s `%(name)s` tried to create a pod, and was refused: `%(message)s`.")

SUCCEEDED = N_("Pod `%(name)s` finished its work.")
FAILED = N_("Pod `%(name)s` failed.")
FAILED_BECAUSE = N_("Pod `%(name)s` failed: `%(message)s`")
EVICTED = N_("Pod `%(name)s` was evicted from node `%(node)s`.")
NOT_TOLERATED = N_("Pod `%(name)s` did not tolerate the taint `%(taint)s`, so it was evicted.")
TOLERATED_A_WHILE = N_("Pod `%(name)s` tolerated the taint `%(taint)s` for only %(seconds)s s. Then it was evicted.")
PREEMPTED = N_(
    "No node had room for pod `%(preemptor)s`. Its priority is higher, so the scheduler removed pod `%(name)s`."
)
COLLECTED = N_("%(kind)s `%(name)s` was deleted too, because an object goes with its owner.")
WITH_NAMESPACE = N_("%(kind)s `%(name)s` was deleted too, because it was in that namespace.")
ABANDONED = N_("Pod `%(name)s` was removed, because its node was gone.")
DELETED_BY = N_("`%(actor)s` deleted %(kind)s `%(name)s`.")

TAINTED = N_("Node `%(name)s` got the taint `%(taint)s`.")
UNTAINTED = N_("Node `%(name)s` lost the taint `%(taint)s`.")
SILENT = N_("Node `%(name)s` stopped reporting, so it was marked NotReady.")
NOT_READY = N_("Node `%(name)s` reported that it is not ready.")

_DELETIONS = {
    "garbage-collector": COLLECTED,
    "namespace-controller": WITH_NAMESPACE,
    "pod-garbage-collector": ABANDONED,
}


def tell(chain: list[ChronicleEntry]) -> list[Message]:
    if not chain:
        return []
    note = chain[0]["note"]
    steps = [_steps(entry, parent) for entry, parent in zip(chain, [None, *chain], strict=False)]
    if "autoscaler" in note:
        return [step for each in steps for step in each]
    if note.get("command_id") == SETUP:
        # A set-up command, or what it changed, would often give the task away. So only its consequences are shown.
        opening, steps = Message(SET_UP), steps if chain[0]["fact"] == "created" else steps[1:]
    else:
        opening = say(YOU_RAN, **note) if "command" in note else Message(TOO_OLD)
    return [opening, *(step for each in steps for step in each)]


def _steps(entry: ChronicleEntry, parent: ChronicleEntry | None) -> Iterator[Message]:
    note = entry["note"]
    values = {"kind": entry["kind"], "name": split_key(entry["key"])[1], "actor": entry["actor"]} | note
    values |= dict(zip(("owner_kind", "owner"), entry["owner"], strict=False))
    if entry["fact"] == "relabelled":
        for key, before, after in note["labels"]:
            text = LABEL_ADDED if before is None else LABEL_REMOVED if after is None else LABEL_CHANGED
            yield say(text, **values, key=key, before=before, after=after)
    elif "taints" in note:
        for taint in note["taints"]:
            yield say(TAINTED if entry["fact"] == "tainted" else UNTAINTED, **values, taint=taint)
    else:
        for text in _owners_deed(entry, parent) if is_by_owner(entry) else _deed(entry):
            yield say(text, **values)


def _owners_deed(entry: ChronicleEntry, parent: ChronicleEntry | None) -> list[str]:
    note, owner_kind = entry["note"], entry["owner"][0]
    match entry["fact"]:
        case "created" if owner_kind == "DaemonSet" and "node" in note:
            return [NEEDS_DAEMON, OWNER_CREATED]
        case "created" if owner_kind == "CronJob":
            return [SCHEDULE, OWNER_CREATED]
        case "created":
            return [COUNTED, OWNER_CREATED] if "had" in note else [OWNER_CREATED]
        case "deleted" if parent and parent["kind"] == "Node":
            return [SUITS_NO_MORE, OWNER_DELETED]
        case "deleted":
            return [COUNTED, OWNER_DELETED] if "had" in note else [OWNER_DELETED]
        case "scaled" if parent and parent["fact"] == "new template" and int(note["after"]) < int(note["before"]):
            return [ROLLING, OWNER_SCALED]
        case "scaled":
            return [OWNER_SCALED]
        case "released":
            return [RELEASED, STAYS]
        case "adopted":
            return [ADOPTED]
    return _deed(entry)


def _deed(entry: ChronicleEntry) -> list[str]:
    note = entry["note"]
    match entry["fact"]:
        case "created":
            return [MIRRORED if entry["actor"] == "kubelet" and entry["kind"] == "Pod" else CREATED]
        case "deleted":
            return [_deletion(entry)]
        case "scaled":
            return [AUTOSCALED if "autoscaler" in note else SCALED]
        case "new template":
            return [NEW_IMAGE if "image" in note else NEW_TEMPLATE]
        case "new spec":
            return [NEW_SPEC]
        case "refused":
            return [REFUSED]
        case "released":
            return [ORPHANED, STAYS]
        case "failed":
            return [FAILED_BECAUSE if "message" in note else FAILED]
        case "succeeded":
            return [SUCCEEDED]
        case "not ready":
            return [SILENT if note["status"] == "Unknown" else NOT_READY]
    return []


def _deletion(entry: ChronicleEntry) -> str:
    note = entry["note"]
    if "preemptor" in note:
        return PREEMPTED
    if "taint" in note:
        return TOLERATED_A_WHILE if note["seconds"] != "0" else NOT_TOLERATED
    if "command" in note:
        return EVICTED if "evicted" in note and "node" in note else DELETED
    return _DELETIONS.get(entry["actor"], DELETED_BY)
