"""A DaemonSet waits longer and longer before it replaces a pod that keeps failing on a node."""

from playground.cluster.controllers.backoff import earliest
from playground.cluster.controllers.daemon_set.placement import Plan
from playground.cluster.controllers.daemon_set.template import target_node
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, dig, uid_of

LONGEST_DELAY_MS = 15 * 60 * SECOND_MS


def hold_back(memory: Json, daemon_set: Json, plan: Plan, now_ms: int) -> int | None:
    """Take from the plan the failed pods whose time has not come, and return when the first one's will."""
    failed = [pod for pod in plan.delete if dig(pod, "status", "phase") == "Failed"]
    if not failed:
        return None
    delays = {key: it for key, it in memory.get("delays", {}).items() if now_ms - it[0] < 2 * LONGEST_DELAY_MS}
    due_ms = None
    for pod in failed:
        key = f"{uid_of(daemon_set)}/{daemon_set['metadata']['generation']}/{target_node(pod)}"
        since_ms, delay_ms = delays.get(key, (0, 0))
        if now_ms < since_ms + delay_ms:
            plan.delete.remove(pod)
            due_ms = earliest(due_ms, since_ms + delay_ms)
        else:
            delays[key] = [now_ms, min(2 * delay_ms or SECOND_MS, LONGEST_DELAY_MS)]
    memory["delays"] = delays
    return due_ms
