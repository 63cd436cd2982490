"""The pods that fitted nowhere, and when each is tried again."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from playground.cluster.scheduler.plugin import Plugin
from playground.cluster.scheduler.plugins import PLUGINS
from playground.cluster.scheduler.pod_info import PodInfo
from playground.cluster.scheduler.snapshot import NodeInfo
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.storage import claim_names
from playground.machinery.objects import Json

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


class NamespaceChange(NamedTuple):
    """A namespaceSelector may now select other pods, but no plugin listens for that."""

    revision: int

    def may_help(self, pod: PodInfo, plugins: list[Plugin]) -> bool:
        return False


class StorageChange(NamedTuple):
    """A claim came or changed; or, if none is named, a volume or a class that any claim may take."""

    revision: int
    claim_key: str

    def may_help(self, pod: PodInfo, plugins: list[Plugin]) -> bool:
        if not any(plugin.minds_storage for plugin in plugins):
            return False
        return not self.claim_key or any(f"{pod.namespace}/{name}" == self.claim_key for name in claim_names(pod.pod))


ClusterChange = NodeChange | PodChange | NamespaceChange | StorageChange


class FailedAttempt(TypedDict):
    """A pod's last failed attempt."""

    time_ms: int
    revision: int
    plugins: list[str]
    event: str
    flush_ms: NotRequired[int]
    stale_since: NotRequired[int]
    """The revision of the change for which the flush is planned."""


class Waiting:
    """A view of the scheduler's memory.

    A change brings a pod back at once only if a plugin that rejected it expects the change to help. After any other,
    its message goes stale until the flush, which comes five minutes after an attempt. While nothing changes, a flush
    would find what the last attempt found, so none is planned.
    """

    def __init__(self, memory: Json) -> None:
        self._memory = memory
        self.attempts: dict[str, FailedAttempt] = memory["attempts"]

    def forget(self, key: str) -> None:
        self.attempts.pop(key, None)
        if not self.attempts:
            self._memory.pop("next_flush_ms", None)

    @property
    def next_flush_ms(self) -> int | None:
        """No flush is due earlier."""
        return self._memory.get("next_flush_ms")

    def retries(self, pods: Mapping[str, PodInfo], changes: Sequence[ClusterChange], now_ms: int) -> dict[str, int]:
        """The pods to try again now, each with the revision of the change that is the cause."""
        if not changes and (self.next_flush_ms is None or now_ms < self.next_flush_ms):
            return {}
        causes = {key: self._cause(each, pods[key], changes, now_ms) for key, each in self.attempts.items()}
        flushes = (self.attempts[key].get("flush_ms") for key, cause in causes.items() if not cause)
        self._memory["next_flush_ms"] = min(filter(None, flushes), default=None)
        return {key: cause for key, cause in causes.items() if cause}

    def retries_after_edit(self, old: PodInfo, new: PodInfo, revision: int, now_ms: int) -> bool:
        attempt = self.attempts[new.key]
        if any(plugin.retries_after_edit(old, new) for plugin in _plugins(attempt)):
            return True
        self._plan_flush(attempt, revision, now_ms)
        return False

    def retry_next_instant(self, key: str, revision: int, now_ms: int) -> None:
        """For a pod whose turn has come, tried before or not, when there is no time left to compute it."""
        attempt = self.attempts.setdefault(key, FailedAttempt(time_ms=now_ms, revision=revision, plugins=[], event=""))
        attempt["flush_ms"], attempt["stale_since"] = now_ms + 1, revision
        self._memory["next_flush_ms"] = now_ms + 1

    def _cause(self, attempt: FailedAttempt, pod: PodInfo, changes: Sequence[ClusterChange], now_ms: int) -> int | None:
        plugins = _plugins(attempt)
        for change in changes:
            if change.revision > attempt["revision"]:
                if change.may_help(pod, plugins):
                    return change.revision
                self._plan_flush(attempt, change.revision, now_ms)
        return attempt["stale_since"] if "flush_ms" in attempt and attempt["flush_ms"] <= now_ms else None

    def _plan_flush(self, attempt: FailedAttempt, revision: int, now_ms: int) -> None:
        if "flush_ms" not in attempt:
            first_ms = _round_up(attempt["time_ms"] + FLUSH_AFTER_MS, FLUSH_TICK_MS)
            flush_ms = first_ms + _round_up(max(0, now_ms + 1 - first_ms), FLUSH_AFTER_MS)
            attempt["flush_ms"], attempt["stale_since"] = flush_ms, revision
            self._memory["next_flush_ms"] = min(self.next_flush_ms or flush_ms, flush_ms)


def _plugins(attempt: FailedAttempt) -> list[Plugin]:
    return [_PLUGINS_BY_NAME[name] for name in attempt["plugins"]]


def _round_up(value: int, step: int) -> int:
    return -(-value // step) * step
