"""The pods that fitted nowhere, and when each is tried again."""

from collections.abc import Sequence
from typing import NamedTuple

from playground.cluster.clock import SECOND_MS
from playground.cluster.objects import Json
from playground.cluster.scheduler.plugin import Plugin
from playground.cluster.scheduler.plugins import PLUGINS
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo

FLUSH_AFTER_MS = 300 * SECOND_MS
FLUSH_TICK_MS = 30 * SECOND_MS
_PLUGINS_BY_NAME = {plugin.name: plugin for plugin in PLUGINS}


class NodeChange(NamedTuple):
    revision: int
    old: NodeInfo | None
    new: NodeInfo | None

    def may_help(self, pod: PodInfo, plugins: list[Plugin]) -> bool:
        old, new = self.old, self.new
        taints_changed = old and new and (old.taints != new.taints or (old.unschedulable and not new.unschedulable))
        if taints_changed and not all(plugin.minds_taints for plugin in plugins):
            return True
        # Where there was no node, or an error, no plugin is there to ask.
        return not plugins or any(plugin.retries_after_node(pod, old, new) for plugin in plugins)


class PodChange(NamedTuple):
    """A pod took a place on a node, changed there, or gave up its place or its nomination."""

    revision: int
    old: PodInfo | None
    new: PodInfo | None

    def may_help(self, pod: PodInfo, plugins: list[Plugin]) -> bool:
        # A nomination never stood in the way of a pod with a higher priority.
        if self.old and not self.old.node_name and pod.priority > self.old.priority:
            return False
        return any(plugin.retries_after_pod(pod, self.old, self.new) for plugin in plugins)


class OwnChange(NamedTuple):
    """A waiting pod was edited."""

    revision: int
    old: PodInfo
    new: PodInfo

    def may_help(self, pod: PodInfo, plugins: list[Plugin]) -> bool:
        return pod.key == self.new.key and any(plugin.retries_after_edit(self.old, self.new) for plugin in plugins)


class NamespaceChange(NamedTuple):
    """A namespaceSelector may now select other pods, but no plugin listens for that."""

    revision: int

    def may_help(self, pod: PodInfo, plugins: list[Plugin]) -> bool:
        return False


ClusterChange = NodeChange | PodChange | OwnChange | NamespaceChange


class Waiting:
    """A view of one saved record of a failed attempt.

    A change brings the pod back at once only if a plugin that rejected it expects the change to help. After any other,
    its message goes stale until the flush, which comes five minutes after an attempt. While nothing changes, a flush
    would find what the last attempt found, so none is planned.
    """

    def __init__(self, record: Json) -> None:
        self._record = record

    @staticmethod
    def record(now_ms: int, revision: int, plugins: list[str], event: str) -> Json:
        return {"tried_ms": now_ms, "revision": revision, "plugins": plugins, "event": event}

    @property
    def revision(self) -> int:
        """The store's revision at the attempt."""
        revision: int = self._record["revision"]
        return revision

    @property
    def event(self) -> str:
        name: str = self._record["event"]
        return name

    @property
    def flush_ms(self) -> int | None:
        return self._record.get("flush_ms")

    def retry_cause(self, pod: PodInfo, changes: Sequence[ClusterChange], now_ms: int) -> int | None:
        """The revision of the change for which the pod is to be tried again now."""
        plugins = [_PLUGINS_BY_NAME[name] for name in self._record["plugins"]]
        for change in changes:
            if change.revision > self.revision:
                if change.may_help(pod, plugins):
                    return change.revision
                self._plan_flush(change.revision, now_ms)
        return self._record["stale_since"] if self.flush_ms is not None and self.flush_ms <= now_ms else None

    def _plan_flush(self, revision: int, now_ms: int) -> None:
        if self.flush_ms is None:
            first_ms = _round_up(self._record["tried_ms"] + FLUSH_AFTER_MS, FLUSH_TICK_MS)
            flush_ms = first_ms + _round_up(max(0, now_ms + 1 - first_ms), FLUSH_AFTER_MS)
            self._record |= {"flush_ms": flush_ms, "stale_since": revision}


def _round_up(value: int, step: int) -> int:
    return -(-value // step) * step
