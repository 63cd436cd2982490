"""The parts of `minikube` that tutorials use to find a cluster's address."""

from playground.cluster.network.addresses import node_address
from playground.machinery.objects import dig
from playground.messages import N_
from playground.sandbox.call import Call, CommandError
from playground.sandbox.commands.absent import NO_TOOLS
from playground.sandbox.commands.options import parse_options

NOT_MINIKUBE = N_("This is not minikube but kube-playground: a simulated Kubernetes 1.34 cluster, already running.")


def minikube(call: Call) -> int:
    address = next(map(node_address, call.run.cluster.api.list("Node")), "")
    match call.args:
        case ["version", *_]:
            call.out(f"{call.run.translate(NOT_MINIKUBE)}\n")
        case ["ip"]:
            call.out(f"{address}\n")
        case ["service", _, *_]:
            call.out("".join(f"http://{address}:{port}\n" for port in _node_ports(call)))
        case _:
            call.tip(NO_TOOLS)
            raise CommandError(f"{' '.join(call.args[:1]) or 'this program'} is not simulated here")
    return 0


def _node_ports(call: Call) -> list[int]:
    options, operands = parse_options(call, "n:", {"namespace=": "n", "url": "url"})
    if "url" not in options:
        raise CommandError("service without --url is not simulated here")
    name, namespace = operands[-1], options.get("n", "default")
    service = call.run.cluster.api.find("Service", namespace, name)
    if not service:
        raise CommandError(f"Service '{name}' was not found in '{namespace}' namespace")
    ports = [port["nodePort"] for port in dig(service, "spec", "ports", default=()) if "nodePort" in port]
    if not ports:
        raise CommandError(f"service {namespace}/{name} has no node port")
    return ports
