"""Whether a goal still holds later, with nobody touching the cluster."""

from collections.abc import Callable, Iterator

from playground.cluster.cluster import Cluster
from playground.course.goals.pods import container_statuses
from playground.course.goals.verdict import Verdict, unmet
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json, dig, uid_of
from playground.messages import N_, Message
from playground.sandbox.sandbox import Sandbox

SOON = N_("true now, but not for the next quarter of an hour")
PUT_OFF = N_("true now, but the failure is only put off")
RESTARTS = N_("%(object)s gets restarted")
PROBE_FAILS = N_("the `%(probe)s` of %(object)s does not pass")

_MINUTE_MS = 60 * SECOND_MS
_MINUTES = 15
_SETTLING_MS = 20 * SECOND_MS
# An idle cluster has no timers, so this many reach a failure however far it was put off. A busy cluster uses them up
# sooner.
_FURTHER_TIMERS = 60


def later_findings(
    copy: Sandbox, check: Callable[[Sandbox], Verdict], pods: Callable[[Cluster], list[Json]]
) -> Iterator[Verdict]:
    """Lets time pass on the copy. The goal must hold at the end, and its pods must not be restarted on the way."""
    cluster, soon, put_off = copy.cluster, Message(SOON), Message(PUT_OFF)
    before = {uid_of(pod): _restarts(pod) for pod in pods(cluster)}
    for _ in range(_MINUTES):
        copy.advance_to(cluster.now_ms + _MINUTE_MS)
        for pod in pods(cluster):
            if _restarts(pod) > before.get(uid_of(pod), 0):
                yield unmet(RESTARTS, pod)._replace(occasion=soon)
    if not (verdict := check(copy)).met:
        yield verdict._replace(occasion=soon, broke_ms=None)
    for pod in pods(cluster):
        yield from (each._replace(occasion=put_off) for each in _failing_probes(pod, cluster))
    if cluster.next_due_ms() is None:
        return
    before = {uid_of(pod): _restarts(pod) for pod in pods(cluster)}
    for _ in range(_FURTHER_TIMERS):
        copy.advance_to(cluster.next_due_ms() or cluster.now_ms)
    copy.advance_to(cluster.now_ms + _SETTLING_MS)
    for pod in pods(cluster):
        # `sleep 3600` is how people keep a container alive, and its end is no failure.
        codes = (dig(each, "lastState", "terminated", "exitCode") for each in container_statuses(pod))
        if _restarts(pod) > before.get(uid_of(pod), 0) and any(codes):
            yield unmet(RESTARTS, pod)._replace(occasion=put_off)
    if not (verdict := check(copy)).met:
        yield verdict._replace(occasion=put_off, broke_ms=None)


def _restarts(pod: Json) -> int:
    return sum(each["restartCount"] for each in container_statuses(pod))


def _failing_probes(pod: Json, cluster: Cluster) -> Iterator[Verdict]:
    return (unmet(PROBE_FAILS, pod, probe=field) for field in cluster.containers.failing_probes(pod))
