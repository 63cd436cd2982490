"""Picking the stories to show, and merging those that look alike."""

from playground.cluster.cluster import Cluster
from playground.cluster.controllers.chronicle.chronicler import Chronicler
from playground.cluster.controllers.chronicle.entries import LOSSES, ChronicleEntry, Entries, Fact
from playground.insight.causes.sentences import tell
from playground.insight.causes.standing import standing_stories
from playground.insight.causes.story import Story
from playground.machinery.objects import split_key, uid_of
from playground.messages import N_, Message

TURNS: tuple[Fact, ...] = ("created", "adopted", *LOSSES)
"""The facts about a pod with which a story ends."""
FROM_THE_START = N_("This pod has been here since the cluster started.")
FOLDED = N_("Other pods with the same story: %(count)s.")
_EVICTORS = ("taint-eviction-controller", "pod-garbage-collector")


def story_of(cluster: Cluster, uid: str) -> Story | None:
    """The story of the last thing that happened to a pod, or of what is wrong with a Service or a Deployment."""
    entries = _entries(cluster)
    if (entry := entries.last(uid, *TURNS)) and entry["kind"] == "Pod":
        return _story(entries, [entry])
    for key, pod in cluster.store.of_kind("Pod").items():
        if uid_of(pod) == uid:
            return Story(uid, cluster.now_ms, "Pod", *split_key(key), False, (Message(FROM_THE_START),))
    return next(standing_stories(cluster, entries, uid), None)


def recent_stories(cluster: Cluster, limit: int) -> tuple[Story, ...]:
    """Newest first. If there are too many, problems that still last are kept."""
    entries = _entries(cluster)
    origins: dict[int, object] = {}
    groups: dict[object, list[ChronicleEntry]] = {}
    continued = {entry["parent"] for entry in entries.by_revision.values() if entry["fact"] != "emptied"}
    for revision, entry in entries.by_revision.items():
        note = entry["note"]
        own = (note["command_id"], note["command"]) if "command" in note else revision
        origin = origins[revision] = origins.get(entry["parent"], own)
        if entry["fact"] in ("adopted", "released") and revision in continued:
            continue
        if entry["fact"] == "refused" or (entry["kind"] == "Pod" and entry["fact"] in TURNS):
            # A CronJob's pods each have a Job of their own, but still share one story.
            owner = entry["owner"][:1] if entry["owner"][:1] == ["Job"] else entry["owner"]
            likeness = origin, entry["fact"], entry["actor"], *owner
            groups[likeness] = groups.pop(likeness, [])
            groups[likeness].append(entry)
    standing = list(standing_stories(cluster, entries))[:limit]
    past = [_story(entries, group) for group in list(groups.values())[::-1][: limit - len(standing)]]
    return tuple(sorted([*standing, *past], key=lambda story: -story.time_ms))


def _entries(cluster: Cluster) -> Entries:
    chronicler = cluster.manager.controllers[Chronicler.name]
    assert isinstance(chronicler, Chronicler)
    return chronicler.entries


def _story(entries: Entries, group: list[ChronicleEntry]) -> Story:
    first = group[0]
    steps = tell(entries.chain(first))
    if len(group) > 1 and first["kind"] == "Pod":
        steps.append(Message(FOLDED, {"count": str(len(group) - 1)}))
    is_trouble = first["fact"] in ("refused", "failed") or first["actor"] in _EVICTORS or "preemptor" in first["note"]
    namespace, name = split_key(first["key"])
    return Story(str(first["revision"]), group[-1]["time_ms"], first["kind"], namespace, name, is_trouble, tuple(steps))
