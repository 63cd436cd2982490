"""The parts of `minikube` that tutorials use to find a cluster's address."""

from playground.cluster.client import Client
from playground.host.program import ProgramError
from playground.machinery.addresses import node_address
from playground.machinery.errors import StatusError
from playground.machinery.objects import dig
from playground.messages import N_
from playground.programs.absent import NO_TOOLS
from playground.programs.options import parse_options
from playground.programs.terminal.context import TerminalCall, command_line

NOT_MINIKUBE = N_("This is not minikube but kube-playground: a simulated Kubernetes 1.34 cluster, already running.")


def minikube(call: TerminalCall) -> int:
    client = call.context.client("minikube", command_line(call))
    address = next(map(node_address, client.list("Node")), "")
    match call.args:
        case ["version", *_]:
            call.out(f"{call.context.translate(NOT_MINIKUBE)}\n")
        case ["ip"]:
            call.out(f"{address}\n")
        case ["service", _, *_]:
            call.out("".join(f"http://{address}:{port}\n" for port in _node_ports(call, client)))
        case _:
            call.tip(NO_TOOLS)
            raise ProgramError(f"{' '.join(call.args[:1]) or 'this program'} is not simulated here")
    return 0


def _node_ports(call: TerminalCall, client: Client) -> list[int]:
    options, operands = parse_options(call, "n:", {"namespace=": "n", "url": "url"})
    if "url" not in options:
        raise ProgramError("service without --url is not simulated here")
    name, namespace = operands[-1], options.get("n", "default")
    try:
        service = client.get("Service", namespace, name)
    except StatusError:
        raise ProgramError(f"Service '{name}' was not found in '{namespace}' namespace") from None
    ports = [port["nodePort"] for port in dig(service, "spec", "ports", default=()) if "nodePort" in port]
    if not ports:
        raise ProgramError(f"service {namespace}/{name} has no node port")
    return ports
