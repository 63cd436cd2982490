"""A trace in words."""

from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.network.addresses import DNS_ADDRESS
from playground.cluster.network.ingress.hosts import is_routed_host
from playground.cluster.network.routing import is_loopback
from playground.cluster.network.steps import Step
from playground.insight.routes.faults import NO_SERVICE_PORT
from playground.insight.trace import suspects
from playground.insight.trace.following import Trace
from playground.insight.trace.proxy_sentences import STAGES, remarks_on, sentence_for
from playground.insight.wording import say
from playground.machinery.core.pod_spec import port_number
from playground.machinery.objects import Json, has_condition, name_of, namespace_of, uid_of
from playground.messages import N_, Message
from playground.sandbox.machines.network import NO_DNS_RECORD

IN_HOSTS = N_("`%(name)s` is `%(address)s` in `/etc/hosts`.")
RESOLVED = N_("`%(name)s` resolves to `%(address)s`.")
UNKNOWN = N_("None of these names exists: `%(names)s`")
DEAD_ALIAS = N_("`%(name)s` is an alias of `%(target)s`, which has no address.")
ON_A_NODE = N_("A node does not use cluster DNS, so it knows no Service by name.")
OTHER_SERVER = N_("The pod asks `%(server)s`, which is not cluster DNS. Check its `dnsPolicy` and `hostNetwork`.")
SIMILAR = N_("There is a Service `%(service)s` in the namespace `%(namespace)s`.")
HEADLESS = N_("The headless Service `%(service)s` has a name only while it has ready endpoints.")
DNS_FAILS = N_("The name server answers with an error. Check the log of CoreDNS and its Corefile.")
DNS_SILENT = N_("The name server `%(server)s` does not answer. This is the way to it:")
CLUSTER_IP = N_("`%(place)s` belongs to the Service `%(service)s`.")
NODE_PORT = N_("Port %(port)s of the node `%(node)s` is a node port of the Service `%(service)s`.")
HOST_PORT = N_("Port %(port)s of the node `%(node)s` is a host port of the pod `%(pod)s`.")
NO_RULES = N_("kube-proxy does not run on `%(node)s`, so that node knows nothing of the Service `%(service)s`.")
STALE_RULES = N_("kube-proxy does not run on `%(node)s`, so that node has old rules for the Service `%(service)s`.")
NOBODY = N_("No Service, pod or node has the address `%(address)s`.")
ENDPOINT = N_("Ready endpoints: %(count)s. This request goes to `%(target)s`, port %(port)s.")
NO_SELECTOR = N_("The Service `%(service)s` has no selector, and no EndpointSlice gives it an endpoint for this port.")
SELECTS_NOTHING = N_("The selector `%(selector)s` matches no pod.")
NEAREST = N_("The pod `%(pod)s` has `%(labels)s`.")
NO_NAMED_PORT = N_("The `targetPort` is `%(port)s`, but the pod `%(pod)s` has no port of that name.")
NONE_READY = N_("None of the selected pods is ready: `%(pods)s`")
NO_ENDPOINTS = N_("%(object)s has no ready endpoints")
NONE_LOCAL = N_("The traffic policy is `Local`, and the node `%(node)s` has no ready endpoint.")
NO_ROUTE = N_("The pod network of the node `%(node)s` is unavailable.")
UNISOLATED = N_("No NetworkPolicy applies.")
ALLOWED = N_("%(direction)s of `%(pod)s` is allowed by `%(policies)s`.")
DENIED = N_(
    "%(direction)s of `%(pod)s` is restricted by `%(policies)s`, and no rule allows this peer on port %(port)s."
)
OPEN = N_("`%(target)s` listens on port %(port)s.")
CLOSED = N_("Nothing listens on port %(port)s of `%(target)s`.")
OTHER_PORTS = N_("Open ports there: `%(ports)s`")
ONLY_LOOPBACK = N_("`%(target)s` listens on port %(port)s only at `127.0.0.1`, which nobody else can reach.")
ANSWERED = N_("The answer is `%(status)s`.")
OTHER_PROTOCOL = N_("The server speaks `%(protocol)s`, not `%(scheme)s`.")
_NAMES_SHOWN = 5


class Line(NamedTuple):
    stage: str
    """Kubernetes' own word, in every language."""
    is_fine: bool | None
    """None for a remark on the line before."""
    message: Message


def lines_of(cluster: Cluster, trace: Trace) -> list[Line]:
    lines = list(_dns(cluster, trace))
    for step in trace.steps:
        lines += _step(cluster, step)
    lines += (Line("", None, remark) for remark in remarks_on(cluster, trace))
    if response := trace.response:
        lines.append(Line("HTTP", trace.gets_through, say(ANSWERED, status=f"{response.status} {response.reason}")))
    elif trace.protocol and not trace.gets_through and not trace.stop:
        lines.append(Line("HTTP", False, say(OTHER_PROTOCOL, protocol=trace.protocol, scheme=trace.url.scheme)))
    return lines


def way_of(cluster: Cluster, trace: Trace) -> list[str]:
    """The uids of what the request passes, in order. It stops at the last."""
    passed = [trace.pod or cluster.api.find("Node", "", trace.source.node)]
    for step in trace.steps:
        if step.finding in ("node-port", "host-port"):
            passed.append(cluster.api.find("Node", "", step.node))
        if step.finding == "denied" and step.ruling and step.ruling.direction == "Egress":
            return [uid_of(obj) for obj in passed[:1] if obj]
        machine = step.peer and step.finding in ("open", "closed") and cluster.api.find("Node", "", step.peer.node)
        passed += [step.via, step.service, step.pod or machine or None]
    return list(dict.fromkeys(uid_of(obj) for obj in passed if obj))


def _dns(cluster: Cluster, trace: Trace) -> Iterator[Line]:
    lookup, name, server = trace.lookup, trace.url.host, trace.settings.servers[0]
    addresses = ", ".join(lookup.addresses[:_NAMES_SHOWN])
    match lookup.source:
        case "hosts":
            yield Line("DNS", True, say(IN_HOSTS, name=name, address=addresses))
        case "dns":
            yield Line("DNS", True, say(RESOLVED, name=" → ".join([lookup.name, *lookup.aliases]), address=addresses))
        case "silence":
            yield Line("DNS", False, say(DNS_SILENT, server=server))
        case "failure":
            yield Line("DNS", False, say(DNS_FAILS))
        case "unknown" if lookup.aliases:
            yield Line("DNS", False, say(DEAD_ALIAS, name=lookup.name, target=lookup.aliases[-1]))
        case "unknown":
            yield Line("DNS", False, say(UNKNOWN, names=", ".join(trace.settings.candidates(name))))
            yield from _why_unknown(cluster, trace)


def _why_unknown(cluster: Cluster, trace: Trace) -> Iterator[Line]:
    name, servers = trace.url.host, trace.settings.servers
    if is_routed_host(cluster.api, name):
        yield Line("", None, say(NO_DNS_RECORD))
        return
    if not (service := suspects.meant_service(cluster, name, namespace_of(trace.pod) if trace.pod else "")):
        return
    if DNS_ADDRESS not in servers:
        yield Line("", None, say(OTHER_SERVER if trace.pod else ON_A_NODE, server=servers[0]))
    own_name = f"{name_of(service)}.{namespace_of(service)}.svc."
    is_named = any(candidate.startswith(own_name) for candidate in trace.settings.candidates(name))
    if DNS_ADDRESS in servers and is_named and service["spec"].get("clusterIP") == "None":
        yield Line("", None, say(HEADLESS, service=name_of(service)))
        yield from _why_no_endpoints(cluster, service, {})
    else:
        yield Line("", None, say(SIMILAR, service=name_of(service), namespace=namespace_of(service)))


def _step(cluster: Cluster, step: Step) -> Iterator[Line]:
    service, address = step.service or {}, step.peer.address if step.peer else ""
    target = name_of(step.pod) if step.pod else (step.peer and step.peer.node) or address
    values = {"service": service and name_of(service), "port": step.port, "node": step.node, "target": target}
    if step.finding in STAGES:
        stage = STAGES[step.finding] or (step.via or service or {"kind": "Ingress"})["kind"]
        yield Line(stage, not step.stops, sentence_for(cluster, step))
    match step.finding:
        case "cluster-ip":
            yield Line("Service", True, say(CLUSTER_IP, place=f"{address}:{step.port}", **values))
        case "node-port" | "host-port":
            yield Line(
                "Service" if service else "Node", True, say(NODE_PORT if service else HOST_PORT, pod=target, **values)
            )
        case "no-service-port":
            ports = ", ".join(f"{port['port']}/{port['protocol']}" for port in service["spec"]["ports"])
            yield Line("Service", False, say(NO_SERVICE_PORT, ports=ports, **values))
        case "no-rules" | "stale-rules":
            yield Line("kube-proxy", False, say(NO_RULES if step.finding == "no-rules" else STALE_RULES, **values))
        case "nobody":
            yield Line("IP", False, say(NOBODY, address=address))
        case "endpoint":
            yield Line("Endpoints", True, say(ENDPOINT, count=len(step.candidates), **values))
        case "no-endpoints":
            yield from _why_no_endpoints(cluster, service, step.service_port or {})
        case "no-local-endpoints":
            yield Line("Endpoints", False, say(NONE_LOCAL, **values))
        case "no-route":
            yield Line("Node", False, say(NO_ROUTE, **values))
        case "unisolated":
            yield Line("NetworkPolicy", True, say(UNISOLATED))
        case "allowed" | "denied" if ruling := step.ruling:
            policies = ", ".join(map(name_of, ruling.allowing or ruling.isolating))
            said = say(
                ALLOWED if ruling.allowing else DENIED,
                direction=ruling.direction,
                pod=name_of(ruling.pod),
                policies=policies,
                **values,
            )
            yield Line("NetworkPolicy", bool(ruling.allowing), said)
        case "open":
            yield Line("Port", True, say(OPEN, **values))
        case "closed" if step.peer:
            sockets = suspects.open_ports(cluster, step.peer)
            is_hidden = any(socket.port == step.port and is_loopback(socket.address) for socket in sockets)
            yield Line("Port", False, say(ONLY_LOOPBACK if is_hidden else CLOSED, **values))
            if sockets and not is_hidden and step.peer.pod:
                yield Line("", None, say(OTHER_PORTS, ports=", ".join(str(socket.port) for socket in sockets)))


def _why_no_endpoints(cluster: Cluster, service: Json, service_port: Json) -> Iterator[Line]:
    selector, pods = service["spec"].get("selector"), suspects.selected_pods(cluster, service)
    ready, target = [pod for pod in pods if has_condition(pod, "Ready")], service_port.get("targetPort")
    if not selector:
        yield Line("Endpoints", False, say(NO_SELECTOR, service=name_of(service)))
    elif not pods:
        yield Line("Endpoints", False, say(SELECTS_NOTHING, selector=_pairs(selector)))
        if meant := suspects.meant_pod(cluster, service):
            yield Line("", None, say(NEAREST, pod=name_of(meant[0]), labels=_pairs(meant[1])))
    elif not ready:
        yield Line("Endpoints", False, say(NONE_READY, pods=", ".join(map(name_of, pods[:_NAMES_SHOWN]))))
    elif isinstance(target, str) and not port_number(ready[0], target, service_port["protocol"]):
        yield Line("Endpoints", False, say(NO_NAMED_PORT, port=target, pod=name_of(ready[0])))
    else:
        yield Line("Endpoints", False, say(NO_ENDPOINTS, object=f"Service {name_of(service)}"))


def _pairs(labels: dict[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in sorted(labels.items()))
