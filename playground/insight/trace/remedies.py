"""What might get a request past the step that stops it. Each is only a guess until it is tried."""

import shlex
from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.network.ingress.references import Target
from playground.cluster.network.policies import Peer, Ruling
from playground.cluster.network.proxies import GROUP
from playground.cluster.network.routing import is_loopback
from playground.cluster.network.steps import Step
from playground.insight.fixes.edits import compact
from playground.insight.routes.targets import target_at
from playground.insight.trace import suspects
from playground.insight.trace.following import Trace
from playground.insight.wording import say
from playground.machinery.objects import Json, dig, labels_of, name_of, namespace_of
from playground.messages import N_, Message
from playground.programs.network.urls import Url, parse_url

CALL_OTHER = N_("Call `%(url)s` instead.")
SET_FIELD = N_("Set `%(field)s` of the Service `%(service)s` to `%(value)s`.")
SET_BACKEND = N_("In `%(name)s`, set the backend's `%(field)s` to `%(value)s`.")
GRANT = N_("Add a ReferenceGrant in the namespace `%(namespace)s`.")
SCALE_UP = N_("Give `%(workload)s` a replica.")
ALLOW = N_("Add a NetworkPolicy that allows this %(direction)s of `%(pod)s`.")
ROLL_BACK = N_("Roll `%(workload)s` back.")
MEND_NODE = N_("Let the node `%(node)s` recover.")
_OF_ONE_POD = (
    *("pod-template-hash", "controller-revision-hash", "pod-template-generation", "apps.kubernetes.io/pod-index"),
    *("statefulset.kubernetes.io/pod-name", "controller-uid", "batch.kubernetes.io/controller-uid"),
)
_LONGEST_NAME = 63


class Remedy(NamedTuple):
    summary: Message
    command: str = ""
    url: Url | None = None
    """To call in the place of the one that fails."""


def remedies(cluster: Cluster, trace: Trace) -> Iterator[Remedy]:
    if any(step.finding in ("no-rules", "stale-rules") for step in trace.steps):
        command = "kubectl rollout undo daemonset kube-proxy -n kube-system"
        yield Remedy(say(ROLL_BACK, workload="daemonset/kube-proxy"), command)
    elif stop := trace.stop:
        yield from _for_step(cluster, trace, stop)
    elif trace.protocol in ("http", "https"):
        if trace.protocol != trace.url.scheme:
            yield _call(trace.url, scheme=trace.protocol)
    elif service := suspects.meant_service(cluster, trace.url.host, namespace_of(trace.pod) if trace.pod else ""):
        if trace.pod:
            yield _call(trace.url, host=f"{name_of(service)}.{namespace_of(service)}")
        if service["spec"].get("clusterIP", "None") != "None":
            yield _call(trace.url, host=service["spec"]["clusterIP"])
        yield from _for_endpoints(cluster, service, None)


def _for_step(cluster: Cluster, trace: Trace, stop: Step) -> Iterator[Remedy]:
    is_for_dns = not trace.lookup.addresses
    through = next((step for step in trace.steps if step.service and step.service_port), None)
    match stop.finding:
        case "no-service-port" if stop.service and not is_for_dns:
            ports = stop.service["spec"]["ports"]
            yield from (_call(trace.url, port=port["port"]) for port in ports[:2] if port["protocol"] == "TCP")
            if len(ports) == 1:
                yield _set_port(
                    stop.service,
                    ports[0],
                    *(("protocol", "TCP") if ports[0]["port"] == stop.port else ("port", stop.port)),
                )
        case "no-endpoints" if stop.service:
            yield from _for_endpoints(cluster, stop.service, stop.service_port)
        case "no-local-endpoints" if stop.service and through:
            field = f"{'external' if through.finding == 'node-port' else 'internal'}TrafficPolicy"
            yield _set(stop.service, field, f"/spec/{field}", "Cluster")
        case "no-route":
            yield Remedy(say(MEND_NODE, node=stop.node), f"node start {shlex.quote(stop.node)}")
        case "denied" if stop.ruling and stop.peer:
            other = stop.peer if stop.ruling.direction == "Egress" else _caller(trace)
            yield _allow(stop.ruling, other, stop.port, ["UDP", "TCP"] if is_for_dns else ["TCP"])
        case "flawed-backend" if stop.via:
            yield from _for_backend(cluster, target_at(stop.via, stop.texts[0]))
        case "closed" if stop.peer and stop.peer.pod:
            for port in _reachable_ports(cluster, stop.peer):
                if through and through.service and through.service_port:
                    yield _set_port(through.service, through.service_port, "targetPort", port)
                else:
                    yield _call(trace.url, port=port)


def _caller(trace: Trace) -> Peer:
    """Whom the last server sees: a proxy, if the request has passed one."""
    return next((step.peer for step in trace.steps if step.finding == "open" and step.peer), trace.source)


def _for_backend(cluster: Cluster, target: Target) -> Iterator[Remedy]:
    owner, flaw, service = target.owner, target.flaw(cluster.api), target.service(cluster.api)
    is_ingress = owner["kind"] == "Ingress"
    changes: list[tuple[str, object]] = []
    if flaw == "no-service" and (meant := suspects.meant_service(cluster, target.name, target.namespace)):
        changes = [("name", name_of(meant))]
    elif flaw == "no-port" and service:
        numbers = [it["port"] for it in service["spec"].get("ports", ())[:2]]
        changes = [("port", {"number": number} if is_ingress else number) for number in numbers]
    elif flaw == "not-granted":
        source = {"group": GROUP, "kind": owner["kind"], "namespace": namespace_of(owner)}
        grant = {
            "apiVersion": f"{GROUP}/v1beta1",
            "kind": "ReferenceGrant",
            "metadata": {"name": f"{namespace_of(owner)}-to-{target.name}", "namespace": target.namespace},
            "spec": {"from": [source], "to": [{"group": "", "kind": "Service", "name": target.name}]},
        }
        yield Remedy(say(GRANT, namespace=target.namespace), f"echo {shlex.quote(compact(grant))} | kubectl apply -f -")
    for field, value in changes:
        path = f"{target.pointer}{'/service' * is_ingress}/{field}"
        patch = shlex.quote(compact([{"op": "replace", "path": path, "value": value}]))
        name = f"{owner['kind'].lower()}/{name_of(owner)}"
        summary = say(SET_BACKEND, field=field, name=name, value=compact(value).strip('"'))
        yield Remedy(summary, f"kubectl patch {name} -n {namespace_of(owner)} --type=json -p {patch}")


def _for_endpoints(cluster: Cluster, service: Json, service_port: Json | None) -> Iterator[Remedy]:
    if not (selector := service["spec"].get("selector")):
        return
    if pods := suspects.selected_pods(cluster, service):
        if service_port and isinstance(service_port["targetPort"], str):
            yield from (_set_port(service, service_port, "targetPort", it) for it in _reachable_ports(cluster, pods[0]))
        return
    for kind in ("Deployment", "StatefulSet"):
        for workload in cluster.api.list(kind, namespace_of(service)):
            if (
                not dig(workload, "spec", "replicas")
                and selector.items() <= labels_of(workload["spec"]["template"]).items()
            ):
                name = f"{kind.lower()}/{name_of(workload)}"
                yield Remedy(
                    say(SCALE_UP, workload=name), f"kubectl scale {name} -n {namespace_of(service)} --replicas=1"
                )
    if meant := suspects.meant_pod(cluster, service):
        yield _set(service, "selector", "/spec/selector", meant[1])


def _reachable_ports(cluster: Cluster, end: Json | Peer) -> list[int]:
    return [socket.port for socket in suspects.open_ports(cluster, end) if not is_loopback(socket.address)][:2]


def _call(url: Url, *, scheme: str = "", host: str = "", port: int = 0) -> Remedy:
    other = parse_url(f"{scheme or url.scheme}://{host or url.host}:{port or url.port}{url.path}")
    other = other._replace(authority=other.host_header)
    return Remedy(say(CALL_OTHER, url=other), url=other)


def _set_port(service: Json, service_port: Json, field: str, value: object) -> Remedy:
    return _set(service, field, f"/spec/ports/{service['spec']['ports'].index(service_port)}/{field}", value)


def _set(service: Json, field: str, path: str, value: object) -> Remedy:
    patch = shlex.quote(compact([{"op": "replace", "path": path, "value": value}]))
    summary = say(SET_FIELD, field=field, service=name_of(service), value=compact(value).strip('"'))
    return Remedy(
        summary, f"kubectl patch service {name_of(service)} -n {namespace_of(service)} --type=json -p {patch}"
    )


def _allow(ruling: Ruling, other: Peer, port: int, protocols: list[str]) -> Remedy:
    """It opens one port between these two and their replicas, and nothing else."""
    own, is_egress = ruling.pod, ruling.direction == "Egress"
    peer: Json = {"ipBlock": {"cidr": f"{other.address}/32"}}
    if other.pod:
        peer = {"podSelector": _selector(other.pod)}
        if namespace_of(other.pod) != namespace_of(own):
            peer["namespaceSelector"] = {"matchLabels": {"kubernetes.io/metadata.name": namespace_of(other.pod)}}
    rule = {"to" if is_egress else "from": [peer], "ports": [{"port": port, "protocol": each} for each in protocols]}
    source, target = (_app(own), _app(other.pod)) if is_egress else (_app(other.pod), _app(own))
    name = f"{ruling.direction.lower()}-{port}-{source}-to-{target}"[:_LONGEST_NAME].rstrip("-.")
    policy = {
        "apiVersion": "networking.k8s.io/v1",
        "kind": "NetworkPolicy",
        "metadata": {"name": name, "namespace": namespace_of(own)},
        "spec": {"podSelector": _selector(own), "policyTypes": [ruling.direction], ruling.direction.lower(): [rule]},
    }
    summary = say(ALLOW, direction=ruling.direction, pod=name_of(own))
    return Remedy(summary, f"echo {shlex.quote(compact(policy))} | kubectl apply -f -")


def _selector(pod: Json) -> Json:
    return {"matchLabels": {key: value for key, value in labels_of(pod).items() if key not in _OF_ONE_POD}}


def _app(pod: Json | None) -> str:
    if pod is None:
        return "node"
    return name_of(pod).partition(f"-{labels_of(pod).get('pod-template-hash', ' ')}")[0]
