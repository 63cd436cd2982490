"""kubectl create service"""

import re
from functools import partial

from playground.machinery.go.golang import quote
from playground.machinery.names import dns_subdomain_errors, port_errors
from playground.machinery.objects import Json, name_of
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.commands.create.generator import GENERATOR_FLAGS, new_object, submit
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.writing.generating import port_or_name

_HIGHEST_PORT = 65535


def run(service_type: str, call: KubectlCall) -> None:
    flags = call.flags
    if service_type == "ExternalName":
        call.require_flags("external-name")
    service = new_object(call, "Service")
    if service_type == "ExternalName":
        if dns_subdomain_errors(flags["external-name"]):
            raise KubectlError(f"invalid service external name {flags['external-name']}")
    elif not flags["tcp"] and flags.get("clusterip") != "None":
        raise KubectlError("at least one tcp port specifier must be provided")
    labels = service["metadata"]["labels"] = {"app": name_of(service)}
    service["spec"] = {
        "type": service_type,
        "selector": labels,
        "ports": [_port(text) | {"nodePort": flags.get("node-port")} for text in flags["tcp"]],
        "clusterIP": flags.get("clusterip"),
        "externalName": flags.get("external-name"),
    }
    # kubectl accepts --save-config here, and does nothing with it.
    submit(call, service, failure=f"failed to create {service_type} service", may_save_config=False)


def _port(text: str) -> Json:
    first, *others = text.split(":")
    if not re.fullmatch("0*[0-9]{1,5}", first) or int(first[-5:]) > _HIGHEST_PORT:
        why = "value out of range" if re.fullmatch("[0-9]+", first) else "invalid syntax"
        raise KubectlError(f"strconv.ParseUint: parsing {quote(first)}: {why}")
    port = int(first[-5:])
    target = port_or_name(others[0]) if others else port
    if others and (errors := port_errors(target)):
        raise KubectlError(",".join(errors))
    return {"name": text.replace(":", "-"), "protocol": "TCP", "port": port, "targetPort": target}


def _command(service_type: str, summary: str, example: tuple[str, str], *flags: Flag) -> KubectlCommand:
    name = service_type.lower()
    return KubectlCommand(
        name,
        summary,
        partial(run, service_type),
        usage="NAME --external-name external.name"
        if service_type == "ExternalName"
        else "NAME [--tcp=port:targetPort]",
        description="The Service selects the pods with the label app=NAME.",
        examples=[(example[0], f"kubectl create service {name} {example[1]}")],
        flags=[*GENERATOR_FLAGS, Flag("tcp", "A port of the Service and the pods' port, as 80:8080.", "slice"), *flags],
    )


COMMAND = KubectlCommand(
    "service",
    "Create a Service of some type",
    subcommands=[
        _command(
            "ClusterIP",
            "Create a Service with an address inside the cluster",
            ("Lead port 80 to the pods' port 8080", "web --tcp=80:8080"),
            Flag("clusterip", "The address to ask for, or None for a headless Service."),
        ),
        _command(
            "ExternalName",
            "Create a Service that is another name for a host",
            ("Let pods say db for a database elsewhere", "db --external-name=db.example.com"),
            Flag("external-name", "The host that the Service stands for."),
        ),
        _command(
            "LoadBalancer",
            "Create a Service that asks for a load balancer",
            ("Ask for an outside address for port 80", "web --tcp=80:8080"),
        ),
        _command(
            "NodePort",
            "Create a Service with a port on every node",
            ("Open port 30080 on the nodes", "web --tcp=80:8080 --node-port=30080"),
            Flag("node-port", "The port to open on the nodes; without it, a free one is chosen.", "int"),
        ),
    ],
    aliases=["svc"],
)
