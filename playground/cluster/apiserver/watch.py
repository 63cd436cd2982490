"""What a watch is told of a change, given the objects that it selects."""

from collections.abc import Callable, Iterator

from playground.cluster.apiserver import deletion
from playground.cluster.apiserver.change_log import LoggedChange
from playground.machinery.objects import Json
from playground.machinery.responses import WatchEvent


def events_of(change: LoggedChange, selects: Callable[[Json], bool]) -> Iterator[WatchEvent]:
    """An object that comes to match the selectors is ADDED, and one that ceases to is DELETED as it last matched."""
    old = change.old if change.old and selects(change.old) else None
    if change.new and selects(change.new):
        yield WatchEvent("MODIFIED" if old else "ADDED", change.new)
    elif old:
        last = old | {"metadata": old["metadata"] | {"resourceVersion": str(change.revision)}}
        if change.kind == "Pod" and not change.new and old["metadata"].get("deletionGracePeriodSeconds") != 0:
            # Kubernetes ends a pod's grace period and removes the pod in two writes, which our store makes as one.
            last = deletion.mark_deleted(last, change.time_ms, 0, None)
            yield WatchEvent("MODIFIED", last)
        yield WatchEvent("DELETED", last)
