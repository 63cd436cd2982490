"""kubectl expose"""

from playground.machinery.objects import Json, dig, labels_of
from playground.programs.kubectl import shared_flags
from playground.programs.kubectl.command import KubectlCall, KubectlCommand
from playground.programs.kubectl.errors import KubectlError
from playground.programs.kubectl.flags import Flag
from playground.programs.kubectl.printers.output import OUTPUT_FLAGS, Printer
from playground.programs.kubectl.selecting.selection import Target, select
from playground.programs.kubectl.writing.generating import (
    OVERRIDE_FLAGS,
    overridden,
    parse_labels,
    parse_port,
    port_or_name,
)
from playground.programs.kubectl.writing.last_applied import SAVE_CONFIG, with_typed_last_applied
from playground.programs.kubectl.writing.typed import as_typed

_EXPOSABLE = ("Deployment", "Pod", "ReplicaSet", "ReplicationController", "Service")
_NO_SELECTOR = "couldn't retrieve selectors via --selector flag or introspection"
_LONGEST_NAME = 63


def run(call: KubectlCall) -> None:
    printer = Printer(call)
    # What the first object supplies holds for all that follow, as if it had been given by flags.
    shared: Json = {}

    def expose(target: Target) -> None:
        service = overridden(call, as_typed(call.discovery, _service(call, target, shared)))
        call.record(service)
        printer.print(_create(call, service), "exposed", typed=True)

    select(call, call.args, fetch=not call.names_files, use_selector=False).visit(expose)


def expose_new_pod(call: KubectlCall, printer: Printer, service: Json) -> None:
    """Create and print the Service of `run --expose`."""
    service = _create(call, service)
    printer.print(service, "created", typed=True)
    call.out("---\n" if printer.format == "yaml" and call.dry_run == "client" else "")


def _create(call: KubectlCall, service: Json) -> Json:
    if call.dry_run != "client":
        service = with_typed_last_applied(call, service) if call.flags["save-config"] else service
        service = call.client.create("Service", call.namespace, service, dry_run=bool(call.dry_run), validation="Warn")
    return as_typed(call.discovery, service)


def _service(call: KubectlCall, target: Target, shared: Json) -> Json:
    flags, group = call.flags, target.resource.group
    if target.kind not in _EXPOSABLE:
        raise KubectlError(f"cannot expose a {target.resource.kind}{f'.{group}' if group else ''}")
    obj = as_typed(call.discovery, target.obj)
    selector = shared.get("selector") or parse_labels(flags["selector"]) or _selector_of(obj)
    if not selector:
        raise KubectlError("selector must be specified")
    protocols = _declared_ports(obj)
    numbers = flags["port"].split(",") if flags["port"] else list(protocols)
    if not numbers and flags["cluster-ip"] != "None":
        raise KubectlError("couldn't find port via --port flag or introspection")
    if flags["session-affinity"] not in ("", "None", "ClientIP"):
        raise KubectlError(f"unknown session affinity: {flags['session-affinity']}")
    shared |= {"selector": selector, "labels": shared.get("labels") or parse_labels(flags["labels"]) or labels_of(obj)}
    name = flags["name"] or target.name[:_LONGEST_NAME]
    spec = {
        "selector": selector,
        "ports": _ports(call, numbers, protocols),
        "type": flags["type"],
        "clusterIP": flags["cluster-ip"],
        "externalIPs": [flags["external-ip"]] if flags["external-ip"] else [],
        "loadBalancerIP": flags["load-balancer-ip"] if flags["type"] == "LoadBalancer" else "",
        "sessionAffinity": flags["session-affinity"],
    }
    namespace = flags["namespace"] if call.dry_run == "client" else ""
    metadata = {"name": name, "namespace": namespace, "labels": shared["labels"]}
    return {"kind": "Service", "apiVersion": "v1", "metadata": metadata, "spec": spec}


def _selector_of(obj: Json) -> Json:
    selector: Json = labels_of(obj) if obj["kind"] == "Pod" else dig(obj, "spec", "selector", default={})
    if selector and obj["kind"] in ("Pod", "ReplicationController", "Service"):
        return selector
    labels = selector.get("matchLabels")
    if labels and (expressions := selector.get("matchExpressions")):
        shown = " ".join(
            f"{{Key:{each['key']} Operator:{each['operator']} Values:[{' '.join(each.get('values', ()))}]}}"
            for each in expressions
        )
        raise KubectlError(f'{_NO_SELECTOR}: couldn\'t convert expressions - "[{shown}]" to map-based selector format')
    if labels:
        return dict(labels)
    why = {
        "Pod": "the pod has no labels and cannot be exposed",
        "Service": "the service has no pod selector set",
        "Deployment": "invalid deployment: no selectors, therefore cannot be exposed",
        "ReplicaSet": "invalid replicaset: no selectors, therefore cannot be exposed",
    }
    raise KubectlError(f"{_NO_SELECTOR}: {why[obj['kind']]}")


def _declared_ports(obj: Json) -> dict[str, list[str]]:
    """The protocols of each port."""
    spec = dig(obj, "spec", "template", "spec", default=obj["spec"])
    protocols: dict[str, list[str]] = {}
    for holder in spec.get("containers") or [spec]:
        for port in holder.get("ports", ()):
            number = port.get("containerPort", port.get("port"))
            protocols.setdefault(str(number), []).append(port.get("protocol", "TCP"))
    return protocols


def _ports(call: KubectlCall, numbers: list[str], declared: dict[str, list[str]]) -> list[Json]:
    ports = []
    for index, text in enumerate(numbers, 1):
        number = parse_port(text)
        target = port_or_name(call.flags["target-port"]) if call.flags["target-port"] else number
        protocols = [call.flags["protocol"]] if call.flags["protocol"] else declared.get(text, ["TCP"])
        for protocol in protocols:
            name = f"port-{index}-{protocol.lower()}" if protocols[1:] else f"port-{index}" if numbers[1:] else ""
            ports.append({"name": name, "port": number, "protocol": protocol, "targetPort": target})
    return ports


COMMAND = KubectlCommand(
    "expose",
    "Put a Service in front of some pods",
    run,
    usage="(-f FILENAME | TYPE NAME) [--port=port] [--protocol=TCP|UDP|SCTP] [--target-port=number-or-name] "
    "[--name=name] [--external-ip=external-ip-of-service] [--type=type]",
    description="The Service takes its name, labels, selector and ports from a Deployment, ReplicaSet, pod or other "
    "Service, unless flags say otherwise.",
    examples=[
        ("Lead port 80 to the pods' port 8080", "kubectl expose deployment web --port=80 --target-port=8080"),
        ("Also open a port on every node", "kubectl expose deployment web --name=public --port=80 --type=NodePort"),
        ("Write the manifest to a file", "kubectl expose pod db --port=5432 --dry-run=client -o yaml > db.yaml"),
    ],
    flags=[
        *shared_flags.FILE_FLAGS,
        *OUTPUT_FLAGS,
        *OVERRIDE_FLAGS,
        shared_flags.DRY_RUN,
        shared_flags.RECORD,
        shared_flags.field_manager("kubectl-expose"),
        SAVE_CONFIG,
        Flag("cluster-ip", "The address to ask for, or None for a headless Service."),
        Flag("external-ip", "A further address, routed to the nodes by someone else, on which the Service answers."),
        Flag("labels", "Labels for the Service, as KEY=VALUE,KEY=VALUE.", short="l"),
        Flag("load-balancer-ip", "The address to ask a load balancer for."),
        Flag("name", "The name of the Service."),
        Flag("port", "The port on which the Service answers."),
        Flag("protocol", "The protocol of the ports; by default TCP.", choices=("SCTP", "TCP", "UDP")),
        Flag("selector", "The labels of the pods to select, as KEY=VALUE,KEY=VALUE."),
        Flag("session-affinity", "With ClientIP, a client stays with one pod.", choices=("ClientIP", "None")),
        Flag("target-port", "The pods' port, by number or name; by default the same as --port."),
        Flag("type", "By default ClusterIP.", choices=("ClusterIP", "ExternalName", "LoadBalancer", "NodePort")),
    ],
    completes="objects",
    types=[kind.lower() for kind in _EXPOSABLE],
)
