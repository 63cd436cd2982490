"""kubectl port-forward"""

from playground.machinery.core.pod_spec import container_ports, port_number
from playground.machinery.objects import Json, kind_id, name_of, namespace_of, uid_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.containers import choice
from playground.programs.kubectl.context import Suspend
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag

MAX_PORT = 65535
FIRST_FREE_PORT = 41000


def run(call: KubectlCall) -> None:
    if len(call.args) < 2:
        raise call.usage_error("TYPE/NAME and list of ports are required for port-forward")
    obj = choice.named(call, call.args[:1])
    pod = choice.pods_behind(call, obj)[0]
    wanted = [_ports(obj, pod, text) for text in call.args[1:]]
    if (phase := pod["status"]["phase"]) != "Running":
        raise KubectlError(f"unable to forward port because pod is not running. Current status={phase}")
    choice.connect(call, pod, "portforward")
    taken, ports = set(call.context.local_ports), []
    for local, remote in wanted:
        local = local or next(port for port in range(FIRST_FREE_PORT, MAX_PORT) if port not in taken)
        if local in taken:
            _report_taken(call, local)
            continue
        taken.add(local)
        ports.append([local, remote])
        for address in _addresses(call):
            call.out(f"Forwarding from {address}:{local} -> {remote}\n")
    if not ports:
        listed = " ".join(f"{{{local} {remote}}}" for local, remote in wanted)
        raise KubectlError(f"unable to listen on any of the requested ports: [{listed}]")
    raise Suspend("forward", {"namespace": namespace_of(pod), "pod": name_of(pod), "uid": uid_of(pod), "ports": ports})


def resume(call: KubectlCall, state: Json, text: str | None) -> None:
    """Only a connection would make it notice that its pod has gone."""
    raise Suspend("forward", state)


def _ports(obj: Json, pod: Json, text: str) -> tuple[int, int]:
    """The local port, 0 for any, and the pod's."""
    local, colon, remote = text.partition(":")
    remote = remote if colon else local
    if kind_id(obj) == "Service":
        service_port = _service_port(obj, remote)
        is_headless = obj["spec"].get("clusterIP") == "None"
        asked = service_port["port"]
        target = _pod_port(pod, str(asked if is_headless else service_port["targetPort"]))
    else:
        asked = target = _pod_port(pod, remote)
    if not target:
        raise KubectlError("remote port must be > 0")
    return (_number(local or "0", "local") if colon else asked), target


def _service_port(service: Json, text: str) -> Json:
    for port in service["spec"].get("ports", ()):
        if text in (str(port["port"]), port.get("name")):
            return dict(port)
    if text.isdecimal():
        raise KubectlError(f"Service {name_of(service)} does not have a service port {text}")
    raise KubectlError(f"Service '{name_of(service)}' does not have a named port '{text}'")


def _pod_port(pod: Json, text: str) -> int:
    if text.isdecimal():
        return _number(text, "remote")
    if number := port_number(pod, text, "TCP"):
        return number
    if any(port.get("name") == text for port in container_ports(pod)):
        raise KubectlError("UDP protocol is not supported for " + text)
    raise KubectlError(f"Pod '{name_of(pod)}' does not have a named port '{text}'")


def _number(text: str, side: str) -> int:
    if text.isdecimal() and len(text) < 10 and int(text) <= MAX_PORT:
        return int(text)
    problem = "value out of range" if text.isdecimal() else "invalid syntax"
    raise KubectlError(f"""error parsing {side} port '{text}': strconv.ParseUint: parsing "{text}": {problem}""")


def _addresses(call: KubectlCall) -> list[str]:
    given = call.flags["address"]
    return [each for address in given for each in (("127.0.0.1", "[::1]") if address == "localhost" else (address,))]


def _report_taken(call: KubectlCall, port: int) -> None:
    failures = " ".join(
        f"unable to create listener: Error listen tcp{6 if '[' in address else 4} {address}:{port}: "
        "bind: address already in use"
        for address in _addresses(call)
    )
    call.err(f"Unable to listen on port {port}: Listeners failed to create with the following errors: [{failures}]\n")


COMMAND = KubectlCommand(
    "port-forward",
    "Lead a local port to a pod",
    run,
    usage="TYPE/NAME [options] [LOCAL_PORT:]REMOTE_PORT [...[LOCAL_PORT_N:]REMOTE_PORT_N]",
    description="It runs until Ctrl-C. For a Service or Deployment, one pod is chosen and gets every connection.",
    examples=[
        ("Forward in the background, for curl localhost:8080", "kubectl port-forward svc/web 8080:80 &"),
        ("Let kubectl pick the local port", "kubectl port-forward web :80 &"),
    ],
    flags=[
        choice.running_timeout(60_000),
        Flag("address", "The local addresses to listen on.", "slice", default=["localhost"]),
    ],
    resume=resume,
    completes="pods",
)
