"""Probes. One that passes rests until something in its pod changes."""

from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.container import Container
from playground.cluster.node.runtime.state import Probe
from playground.host.network import HttpRequest
from playground.host.processes.state import StartError
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json

KINDS = ("startup", "liveness", "readiness")
PATIENCE = 30
"""How often a probe is repeated while its result may change unannounced, or while it fails."""
SLOW_PERIOD_MS = 300 * SECOND_MS
"""After that, a failure is reported as often as the event recorder would let it be."""


def arm(container: Container, now_ms: int) -> None:
    """Give each probe that should be active its next turn."""
    probes = container.run.probes
    for kind in KINDS[:1] if is_starting(container) else KINDS[1:]:
        if spec := container.spec.get(f"{kind}Probe"):
            first_ms = container.run.started_ms + max(spec.get("initialDelaySeconds", 0), 1) * SECOND_MS
            if kind not in probes:
                probes[kind] = Probe(ok=kind == "liveness", due_ms=max(first_ms, now_ms))
            probe, period_ms = probes[kind], spec["periodSeconds"] * SECOND_MS
            turn_ms = (
                max(first_ms, now_ms + period_ms - (now_ms - first_ms) % period_ms) if now_ms >= first_ms else first_ms
            )
            probe.turns, probe.due_ms = 0, min(turn_ms, probe.due_ms or turn_ms)


def is_starting(container: Container) -> bool:
    return "startupProbe" in container.spec and not _is_ok(container, "startup")


def is_ready(container: Container) -> bool:
    return not is_starting(container) and ("readinessProbe" not in container.spec or _is_ok(container, "readiness"))


def take_turn(container: Container, kind: str, now_ms: int) -> tuple[str | None, bool]:
    """Probe, and return why it failed, if it did, and whether it has now failed often enough."""
    spec, probe = container.spec[f"{kind}Probe"], container.run.probes[kind]
    failure = attempt(container, spec, now_ms)
    passed = failure is None
    probe.streak, probe.passed = probe.streak + 1 if probe.passed == passed else 1, passed
    probe.turns += 1
    settled = probe.streak >= spec["successThreshold" if passed else "failureThreshold"]
    if settled:
        probe.ok = passed
    probe.due_ms = now_ms + spec["periodSeconds"] * SECOND_MS
    if settled and passed and (kind == "startup" or not _may_change(container, probe, now_ms)):
        probe.due_ms = None
        if kind == "startup":
            arm(container, now_ms)
    elif settled and not passed and probe.turns >= PATIENCE:
        probe.due_ms = max(probe.due_ms, now_ms + SLOW_PERIOD_MS)
    return failure, settled and not passed


def attempt(container: Container, action: Json, now_ms: int) -> str | None:
    """Carry out a probe's or a hook's action, and return why it failed."""
    if "exec" in action:
        return _execute(container, action["exec"].get("command", []), action.get("timeoutSeconds"), now_ms)
    target = action.get("httpGet") or action.get("tcpSocket") or action.get("grpc")
    if not target:
        return None
    named = {port.get("name"): port["containerPort"] for port in container.spec.get("ports", ())}
    port, address = named.get(target["port"], target["port"]), container.pod["status"]["podIP"]
    if isinstance(port, str):
        return f'strconv.Atoi: parsing "{port}": invalid syntax'
    found = servers.on_port(container.in_same_pod(), port)
    refused = f"dial tcp {address}:{port}: connect: connection refused"
    if "httpGet" not in action:
        return None if found else refused
    path = "/" + target.get("path", "").removeprefix("/")
    get = f'Get "{target.get("scheme", "HTTP").lower()}://{address}:{port}{path}": '
    if not found or servers.protocol_of(*found) != "http":
        return get + ("EOF" if found else refused)
    request = HttpRequest(
        path, host=f"{address}:{port}", client=container.pod["status"]["hostIP"], agent="kube-probe/1.34"
    )
    status = servers.answer(*found, request, now_ms).status
    return None if 200 <= status < 400 else f"HTTP probe failed with statuscode: {status}"


def _execute(container: Container, argv: list[str], timeout_seconds: int | None, now_ms: int) -> str | None:
    """A hook has no timeout, and is taken to succeed if it still runs after a minute."""
    try:
        process = container.spawn(argv)
    except StartError as error:
        return f"OCI runtime exec failed: exec failed: unable to start container process: {error}: unknown"
    time_ms, deadline_ms, text = now_ms, now_ms + (timeout_seconds or 60) * SECOND_MS, ""
    while time_ms < deadline_ms:
        text += "".join(output.text for output in container.around.execute(container, process, time_ms))
        if process.exit is not None:
            return text[:1024] if process.exit else None
        time_ms = process.wake_ms or deadline_ms
    return f'command timed out: "{" ".join(argv)}" timed out after {timeout_seconds}s' if timeout_seconds else None


def _is_ok(container: Container, kind: str) -> bool:
    return kind in container.run.probes and container.run.probes[kind].ok


def _may_change(container: Container, probe: Probe, now_ms: int) -> bool:
    restless = any(run.process and run.process.restless for _, run in container.state.live_runs())
    return (restless and probe.turns < PATIENCE) or servers.next_turn_ms(container, now_ms) is not None
