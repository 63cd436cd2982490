"""Probes. One that passes rests until something in its pod changes."""

from playground.cluster.node.runtime import servers
from playground.cluster.node.runtime.container import Box, StartError
from playground.machinery.clock import SECOND_MS
from playground.machinery.objects import Json

KINDS = ("startup", "liveness", "readiness")
PATIENCE = 30
"""How often a probe is repeated while its result may change unannounced, or while it fails."""
SLOW_PERIOD_MS = 300 * SECOND_MS
"""After that, a failure is reported as often as the event recorder would let it be."""


def arm(box: Box, now_ms: int) -> None:
    """Give each probe that should be active its next turn."""
    probes = box.run.get("probes", {})
    for kind in KINDS[:1] if is_starting(box) else KINDS[1:]:
        if spec := box.spec.get(f"{kind}Probe"):
            first_ms = box.run["started_ms"] + max(spec.get("initialDelaySeconds", 0), 1) * SECOND_MS
            if kind not in probes:
                probes[kind] = {"ok": kind == "liveness", "passed": None, "streak": 0, "due_ms": max(first_ms, now_ms)}
            probe, period_ms = probes[kind], spec["periodSeconds"] * SECOND_MS
            turn_ms = (
                max(first_ms, now_ms + period_ms - (now_ms - first_ms) % period_ms) if now_ms >= first_ms else first_ms
            )
            probe |= {"turns": 0, "due_ms": min(turn_ms, probe["due_ms"] or turn_ms)}
    if probes:
        box.run["probes"] = probes


def is_starting(box: Box) -> bool:
    return "startupProbe" in box.spec and not _is_ok(box, "startup")


def is_ready(box: Box) -> bool:
    return not is_starting(box) and ("readinessProbe" not in box.spec or _is_ok(box, "readiness"))


def take_turn(box: Box, kind: str, now_ms: int) -> tuple[str | None, bool]:
    """Probe, and return why it failed, if it did, and whether it has now failed often enough."""
    spec, probe = box.spec[f"{kind}Probe"], box.run["probes"][kind]
    failure = attempt(box, spec, now_ms)
    passed = failure is None
    probe |= {"streak": probe["streak"] + 1 if probe["passed"] == passed else 1, "passed": passed}
    probe["turns"] += 1
    settled = probe["streak"] >= spec["successThreshold" if passed else "failureThreshold"]
    if settled:
        probe["ok"] = passed
    probe["due_ms"] = now_ms + spec["periodSeconds"] * SECOND_MS
    if settled and passed and (kind == "startup" or not _may_change(box, probe, now_ms)):
        probe["due_ms"] = None
        if kind == "startup":
            arm(box, now_ms)
    elif settled and not passed and probe["turns"] >= PATIENCE:
        probe["due_ms"] = max(probe["due_ms"], now_ms + SLOW_PERIOD_MS)
    return failure, settled and not passed


def attempt(box: Box, action: Json, now_ms: int) -> str | None:
    """Carry out a probe's or a hook's action, and return why it failed."""
    if "exec" in action:
        return _execute(box, action["exec"].get("command", []), action.get("timeoutSeconds"), now_ms)
    target = action.get("httpGet") or action.get("tcpSocket") or action.get("grpc")
    if not target:
        return None
    named = {port.get("name"): port["containerPort"] for port in box.spec.get("ports", ())}
    port, address = named.get(target["port"], target["port"]), box.pod["status"]["podIP"]
    if isinstance(port, str):
        return f'strconv.Atoi: parsing "{port}": invalid syntax'
    found = box.runtime.server_on(box.pod, port)
    refused = f"dial tcp {address}:{port}: connect: connection refused"
    if "httpGet" not in action:
        return None if found else refused
    path = "/" + target.get("path", "").removeprefix("/")
    get = f'Get "{target.get("scheme", "HTTP").lower()}://{address}:{port}{path}": '
    if not found or servers.protocol_of(*found) != "http":
        return get + ("EOF" if found else refused)
    request = servers.Request(
        path, host=f"{address}:{port}", client=box.pod["status"]["hostIP"], agent="kube-probe/1.34"
    )
    status = servers.answer(*found, request, now_ms).status
    return None if 200 <= status < 400 else f"HTTP probe failed with statuscode: {status}"


def _execute(box: Box, argv: list[str], timeout_seconds: int | None, now_ms: int) -> str | None:
    """A hook has no timeout, and is taken to succeed if it still runs after a minute."""
    try:
        process = box.runtime.shell.spawn(box, argv, "", interactive=False)
    except StartError as error:
        return f"OCI runtime exec failed: exec failed: unable to start container process: {error}: unknown"
    time_ms, deadline_ms, text = now_ms, now_ms + (timeout_seconds or 60) * SECOND_MS, ""
    while time_ms < deadline_ms:
        text += "".join(output.text for output in box.runtime.execute(box, process, time_ms))
        if process["exit"] is not None:
            return text[:1024] if process["exit"] else None
        time_ms = process["wake_ms"] or deadline_ms
    return f'command timed out: "{" ".join(argv)}" timed out after {timeout_seconds}s' if timeout_seconds else None


def _is_ok(box: Box, kind: str) -> bool:
    return bool(box.run.get("probes", {}).get(kind, {}).get("ok"))


def _may_change(box: Box, probe: Json, now_ms: int) -> bool:
    runs = [container.get("run", {}) for container in box.state["containers"].values()]
    restless = any(run.get("process", {}).get("restless") for run in runs)
    return (restless and probe["turns"] < PATIENCE) or servers.next_turn_ms(box, now_ms) is not None
