"""Validation of a container's probes and lifecycle hooks."""

from playground.cluster.kinds.podspec.defaults import PROBES
from playground.machinery import field
from playground.machinery.field import Errors, each_invalid, invalid, required
from playground.machinery.names import http_header_errors, port_errors
from playground.machinery.objects import Json

_HANDLERS = ("exec", "httpGet", "tcpSocket", "grpc", "sleep")
_COUNTS = ("initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold")


def validate_hooks_and_probes(container: Json, grace_seconds: int, path: str) -> Errors:
    for key, hook in sorted(container.get("lifecycle", {}).items()):
        yield from _validate_handler(hook, grace_seconds, f"{path}.lifecycle.{key}")
    for key in PROBES:
        if key in container:
            yield from _validate_handler(container[key], grace_seconds, f"{path}.{key}")
            yield from _validate_timing(container[key], f"{path}.{key}", readiness=key == "readinessProbe")


def _validate_timing(probe: Json, path: str, *, readiness: bool) -> Errors:
    for key in _COUNTS:
        yield from field.non_negative(f"{path}.{key}", probe.get(key))
    seconds, at = probe.get("terminationGracePeriodSeconds"), f"{path}.terminationGracePeriodSeconds"
    if seconds is not None and seconds <= 0:
        yield invalid(at, seconds, "must be greater than 0")
    if readiness and seconds is not None:
        yield invalid(at, seconds, "must not be set for readinessProbes")
    if not readiness and probe["successThreshold"] != 1:
        yield invalid(f"{path}.successThreshold", probe["successThreshold"], "must be 1")


def _validate_handler(handler: Json, grace_seconds: int, path: str) -> Errors:
    kinds = [kind for kind in _HANDLERS if kind in handler]
    if not kinds:
        yield required(path, "must specify a handler type")
        return
    action, at = handler[kinds[0]], f"{path}.{kinds[0]}"
    if kinds[0] == "exec" and "command" not in action:
        yield required(f"{at}.command")
    if "port" in action:
        yield from each_invalid(f"{at}.port", action["port"], port_errors(action["port"]))
    yield from field.one_of(f"{at}.scheme", action.get("scheme"), ("HTTP", "HTTPS"))
    for header in action.get("httpHeaders", ()):
        yield from each_invalid(f"{at}.httpHeaders", header["name"], http_header_errors(header["name"]))
    if "seconds" in action and not 0 <= action["seconds"] <= grace_seconds:
        why = f"must be non-negative and less than terminationGracePeriodSeconds ({grace_seconds})"
        yield invalid(at, action["seconds"], why)
    for kind in kinds[1:]:
        yield field.forbidden(f"{path}.{kind}", "may not specify more than 1 handler type")
