"""When probes run, and what their results add up to. One that passes rests until something in its pod changes."""

from playground.cluster.node.runtime import actions, probe_log, servers
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.state import Probe
from playground.machinery.clock import SECOND_MS, parse_timestamp

KINDS = ("startup", "liveness", "readiness")
PATIENCE = 30
"""How often a probe is repeated while its result may change unannounced, or while it fails."""
SLOW_PERIOD_MS = 300 * SECOND_MS
"""After that, a failure is reported as often as the event recorder would let it be."""
_NOTICED_MS = SECOND_MS // 2
"""How long after its start the kubelet sees a container run."""


def arm(container: Container, now_ms: int) -> None:
    """Give each probe that should be active its next turn."""
    run = container.run
    if run.hook and run.hook.name == "postStart":
        return
    for kind in KINDS[:1] if is_starting(container) else KINDS[1:]:
        if f"{kind}Probe" in container.spec and (kind == "readiness" or not run.is_stopping):
            turn_ms = _next_turn_ms(container, kind, now_ms)
            probe = run.probes.setdefault(kind, Probe(ok=kind == "liveness"))
            probe.turns, probe.due_ms = 0, min(turn_ms, probe.due_ms or turn_ms)


def is_starting(container: Container) -> bool:
    return "startupProbe" in container.spec and not _is_ok(container, "startup")


def is_ready(container: Container) -> bool:
    return not is_starting(container) and ("readinessProbe" not in container.spec or _is_ok(container, "readiness"))


def take_turn(container: Container, kind: str, now_ms: int) -> tuple[actions.Failure | None, bool]:
    """Probe, and return why it failed, if it did, and whether it has now failed often enough."""
    spec, probe = container.spec[f"{kind}Probe"], container.run.probes[kind]
    probe_log.end_rest(container.run, kind, now_ms)
    failure = actions.attempt(container, spec, now_ms)
    passed, settled = failure is None, False
    if not (failure and failure.is_error):
        probe.streak, probe.passed = probe.streak + 1 if probe.passed == passed else 1, passed
        if settled := probe.streak >= spec["successThreshold" if passed else "failureThreshold"]:
            probe.ok = passed
    probe.turns += 1
    probe.due_ms = now_ms + spec["periodSeconds"] * SECOND_MS
    if settled and passed and (kind == "startup" or not _may_change(container, probe, now_ms)):
        probe.due_ms = None
        if kind == "startup":
            arm(container, now_ms)
        elif "httpGet" in spec:
            probe_log.begin_rest(container.run, kind, spec["periodSeconds"] * SECOND_MS, now_ms)
    elif failure and (settled or failure.is_error) and probe.turns >= PATIENCE:
        probe.due_ms = max(probe.due_ms, now_ms + SLOW_PERIOD_MS)
    return failure, settled and not passed


def _next_turn_ms(container: Container, kind: str, now_ms: int) -> int:
    """Turns are a period apart from the pod's start, and those within the initial delay are skipped.

    A container that is not ready is probed as soon as it is seen to have started, and the count begins again there.
    """
    spec, run = container.spec[f"{kind}Probe"], container.run
    period_ms, noticed_ms = spec["periodSeconds"] * SECOND_MS, run.started_ms + _NOTICED_MS
    earliest_ms = max(noticed_ms, run.started_ms + spec.get("initialDelaySeconds", 0) * SECOND_MS)
    if kind == "readiness" and kind not in run.probes and earliest_ms <= now_ms:
        return now_ms
    origin_ms = noticed_ms if kind == "readiness" else parse_timestamp(container.pod["status"]["startTime"])
    earliest_ms = max(earliest_ms, now_ms + 1)
    return int(earliest_ms + (origin_ms - earliest_ms) % period_ms)


def _is_ok(container: Container, kind: str) -> bool:
    return kind in container.run.probes and container.run.probes[kind].ok


def _may_change(container: Container, probe: Probe, now_ms: int) -> bool:
    restless = any(run.process and run.process.restless for _, run in container.state.live_runs())
    return (restless and probe.turns < PATIENCE) or servers.next_turn_ms(container, now_ms) is not None
