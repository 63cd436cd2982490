"""The containers of a pod or of a pod template."""

from urllib.parse import quote

from playground.machinery.go import golang
from playground.machinery.objects import Json, dig
from playground.programs.kubectl.describe.environment import describe_environment
from playground.programs.kubectl.describe.text import NONE, Lines, heading, indent, long_time, optional

_PROBES = {"Liveness": "livenessProbe", "Readiness": "readinessProbe", "Startup": "startupProbe"}


def describe_container(container: Json, status: Json | None = None, pod: Json | None = None) -> Lines:
    if status:
        yield f"Container ID:\t{status.get('containerID', '')}"
    yield f"Image:\t{container.get('image', '')}"
    if status:
        yield f"Image ID:\t{status.get('imageID', '')}"
    yield _ports("Port", container, "containerPort")
    yield _ports("Host Port", container, "hostPort")
    yield from describe_seccomp(container, levels=1)
    for title, field in (("Command", "command"), ("Args", "args")):
        if words := container.get(field):
            yield f"{title}:"
            yield from indent(line for word in words for line in word.split("\n"))
    if status:
        yield from _status(status)
    yield from describe_resources(container.get("resources", {}))
    for title, field in _PROBES.items():
        if field in container:
            yield f"{title}:\t{_probe(container[field])}"
    yield from describe_environment(container, pod)
    yield from _mounts(container)


def describe_seccomp(owner: Json, *, levels: int) -> Lines:
    if profile := dig(owner, "securityContext", "seccompProfile"):
        yield f"SeccompProfile:\t{profile['type']}"
        yield from indent(optional("LocalhostProfile", profile.get("localhostProfile")), levels)


def describe_resources(resources: Json) -> Lines:
    for side in ("limits", "requests"):
        if amounts := resources.get(side):
            yield f"{side.capitalize()}:"
            yield from indent(f"{name}:\t{amounts[name]}" for name in sorted(amounts))


def _ports(title: str, container: Json, field: str) -> str:
    ports = [
        f"{port.get(field, 0)}/{port.get('protocol', '')}" + (f" ({port['name']})" if port.get("name") else "")
        for port in container.get("ports", ())
    ]
    return f"{title}{'s' if len(ports) > 1 else ''}:\t{', '.join(ports) or NONE}"


def _status(status: Json) -> Lines:
    yield from _state("State", status.get("state", {}))
    if dig(status, "lastState", "terminated") is not None:
        yield from _state("Last State", status["lastState"])
    yield f"Ready:\t{bool(status.get('ready'))}"
    yield f"Restart Count:\t{status.get('restartCount', 0)}"


def _state(title: str, state: Json) -> Lines:
    match state:
        case {"running": running}:
            yield f"{title}:\tRunning"
            yield f"  Started:\t{long_time(running.get('startedAt'))}"
        case {"terminated": ended}:
            yield f"{title}:\tTerminated"
            yield from optional("  Reason", ended.get("reason"))
            yield from optional("  Message", ended.get("message"))
            yield f"  Exit Code:\t{ended.get('exitCode', 0)}"
            yield from optional("  Signal", ended.get("signal"))
            yield f"  Started:\t{long_time(ended.get('startedAt'))}"
            yield f"  Finished:\t{long_time(ended.get('finishedAt'))}"
        case _:
            yield f"{title}:\tWaiting"
            yield from optional("  Reason", dig(state, "waiting", "reason"))


def _probe(probe: Json) -> str:
    match probe:
        case {"exec": action}:
            handler = f"exec {golang.format_value(action.get('command', []))}"
        case {"httpGet": action}:
            path = quote(action.get("path", ""), safe="/$&+,:;=@")
            address = f"{action.get('scheme', '').lower()}://{action.get('host', '')}:{action['port']}"
            handler = f"http-get {address}{'/' if path and not path.startswith('/') else ''}{path}"
        case {"tcpSocket": action}:
            handler = f"tcp-socket {action.get('host', '')}:{action['port']}"
        case {"grpc": action}:
            handler = f"grpc <pod>:{action['port']} {action.get('service') or ''}"
        case _:
            handler = "unknown"
    return (
        f"{handler} delay={probe.get('initialDelaySeconds', 0)}s timeout={probe.get('timeoutSeconds', 0)}s"
        f" period={probe.get('periodSeconds', 0)}s"
        f" #success={probe.get('successThreshold', 0)} #failure={probe.get('failureThreshold', 0)}"
    )


def _mounts(container: Json) -> Lines:
    mounts = container.get("volumeMounts", ())
    yield heading("Mounts", mounts)
    for mount in sorted(mounts, key=lambda mount: mount["mountPath"]):
        sub_path = f",path={golang.quote(mount['subPath'])}" if mount.get("subPath") else ""
        yield f"  {mount['mountPath']} from {mount['name']} ({'ro' if mount.get('readOnly') else 'rw'}{sub_path})"
    if devices := container.get("volumeDevices"):
        yield "Devices:"
        for device in sorted(devices, key=lambda device: device["devicePath"]):
            yield f"  {device['devicePath']} from {device['name']}"
