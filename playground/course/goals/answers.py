"""A Service answers a pod that calls it by name."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Annotated, ClassVar, Self

from pydantic import Field, model_validator

from playground.cluster.cluster import Cluster
from playground.cluster.network import routing
from playground.cluster.network.addresses import DNS_ADDRESS, DOMAIN, pod_address
from playground.cluster.network.backends import backends_of, slices_of, usable
from playground.cluster.network.pod_files import resolver_file
from playground.course.goals.base import (
    NO_PODS,
    NONE_MATCH,
    NOT_FOUND,
    WORKLOADS,
    GoalType,
    Kinds,
    pods_of,
    select,
    selector_of,
)
from playground.course.goals.pods import why_not_ready
from playground.course.goals.verdict import Verdict, stand_in, unmet
from playground.course.values import Filled, Model, Name, Selector, shaped
from playground.host.network import HttpRequest
from playground.host.resolver import SETTINGS_FILE, Resolver
from playground.machinery.objects import Json, is_terminating, kind_id, labels_of, name_of, namespace_of, uid_of
from playground.machinery.selectors import matches
from playground.messages import N_

NO_PORT = N_("%(object)s does not offer the port that is called")
NO_ENDPOINTS = N_("%(object)s has no ready endpoints")
NO_DNS = N_("the calling pod cannot look up the name of %(object)s")
TIMES_OUT = N_("a call to %(object)s times out")
REFUSED = N_("a call to %(object)s is refused")
CLOSED_PORT = N_("%(object)s leads to port %(port)s of %(pod)s, where nothing listens")
OTHER_POD = N_("%(object)s leads to %(pod)s, which is not meant to answer")
FOREIGN_POD = N_("%(object)s leads to %(pod)s, which does not belong to %(owner)s")
ERROR_STATUS = N_("%(object)s leads to %(pod)s, which answers with status %(status)s")
OTHER_ANSWER = N_("%(object)s leads to %(pod)s, which gives the wrong answer")
GETS_THROUGH = N_("a call to %(object)s gets through")

_HTTP_PORT = 80
_UNUSED_POD_ADDRESS = "10.244.255.254"
Workload = Annotated[str, shaped(rf"({'|'.join(WORKLOADS)})/\S+", "Write it like Deployment/web.")]


class ServiceCall(Model):
    port: int | None = Field(default=None, ge=1, le=65535, description="By default a Service's first, or else 80.")
    path: Annotated[str, shaped(r"/\S*", "Write it like /healthz")] = Field(default="/", description="The path to get.")
    holds: Filled | None = Field(default=None, description="A text that each answer must hold.")
    by: Selector | None = Field(default=None, description="Each pod that answers must match this selector.")
    owner: Workload | None = Field(default=None, description="The workload whose pods must answer: Deployment/web")
    from_pod: Filled | None = Field(default=None, description="The calling pod. By default a new one, without labels.")
    from_selector: Selector | None = Field(default=None, description="Each pod that matches this selector calls.")
    from_namespace: Name | None = Field(default=None, description="The caller's namespace. By default the Service's.")
    blocked: bool = Field(default=False, description="true if no call may get through, though there are endpoints.")

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.from_pod and self.from_selector:
            raise ValueError('Give "from_pod" or "from_selector", not both.')
        if self.blocked and (self.holds or self.by or self.owner):
            raise ValueError('A blocked call gets no answer. Remove "holds", "by" and "owner", or "blocked".')
        return self


class Answers(GoalType):
    kinds: ClassVar[Kinds] = ("Service", "Pod", *WORKLOADS)
    rank = 2

    answers: ServiceCall | None = Field(
        default=None, description="Each pod of a Service or workload answers a pod's call: {port: 80, holds: nginx}"
    )

    def check_object(self, obj: Json, cluster: Cluster) -> Iterator[Verdict]:
        call = self.answers
        assert call
        namespace = call.from_namespace or namespace_of(obj)
        callers = _callers(call, namespace, cluster)
        if not callers and call.from_pod:
            yield unmet(NOT_FOUND, stand_in("Pod", namespace, call.from_pod))
        elif not callers:
            yield unmet(NONE_MATCH, kinds="Pods", selector=call.from_selector)
        calling = _call if kind_id(obj) == "Service" else _call_pods
        for caller in callers:
            yield from calling(call, caller, obj, cluster) if pod_address(caller) else [why_not_ready(caller)]


def _callers(call: ServiceCall, namespace: str, cluster: Cluster) -> list[Json]:
    if call.from_selector:
        return select(cluster, "Pod", namespace, call.from_selector)
    if call.from_pod:
        pod = cluster.api.find("Pod", namespace, call.from_pod)
        return [pod] if pod and not is_terminating(pod) else []
    spec = {"dnsPolicy": "ClusterFirst", "containers": []}
    return [stand_in("Pod", namespace, "") | {"spec": spec, "status": {"podIP": _UNUSED_POD_ADDRESS}}]


def _call(call: ServiceCall, caller: Json, service: Json, cluster: Cluster) -> Iterator[Verdict]:
    api, ports = cluster.api, service["spec"].get("ports", ())
    offered = next((it for it in ports if it["protocol"] == "TCP" and call.port in (None, it["port"])), None)
    # Only a cluster IP translates ports. A headless Service, or an alias, leaves that to the caller.
    has_cluster_ip = service["spec"].get("clusterIP", "None") != "None"
    port = offered["port"] if offered else None if has_cluster_ip else call.port
    if port is None:
        yield unmet(NO_PORT, service)
        return
    resolver = _resolver(cluster, caller)
    if not (call.blocked or resolver.look_up(f"kubernetes.default.svc.{DOMAIN}.").addresses):
        yield unmet(NO_DNS, service)
        return
    if call.blocked:
        resolver = _resolver(cluster, None)
    addresses = resolver.look_up(f"{name_of(service)}.{namespace_of(service)}.svc.{DOMAIN}.").addresses
    turns = len(usable(backends_of(slices_of(api, service), offered))) if offered and has_cluster_ip else 1
    network = cluster.network.of_pod(caller)
    outcomes = [network.route(address, port, turn) for address in addresses for turn in range(turns)]
    if not outcomes:
        yield unmet(NO_ENDPOINTS, service)
    else:
        yield from _judged(call, caller, service, outcomes, cluster)


def _resolver(cluster: Cluster, caller: Json | None) -> Resolver:
    """It asks on a copy, since CoreDNS may log the question. Without a caller, no NetworkPolicy is in its way."""
    network = cluster.copy(keeps_events=False).network
    if caller:
        return Resolver(network.of_pod(caller), {SETTINGS_FILE: resolver_file(caller).encode()}.get, lambda: 0)
    unhindered = network.of_node(name_of(cluster.api.list("Node")[0]))
    return Resolver(unhindered, {SETTINGS_FILE: f"nameserver {DNS_ADDRESS}".encode()}.get, lambda: 0)


def _call_pods(call: ServiceCall, caller: Json, workload: Json, cluster: Cluster) -> Iterator[Verdict]:
    if not (pods := pods_of(workload, cluster)):
        yield unmet(NO_PODS, workload)
    yield from (why_not_ready(pod) for pod in pods if not pod_address(pod))
    outcomes = [cluster.network.of_pod(caller).route(pod_address(pod), call.port or _HTTP_PORT) for pod in pods]
    if not call.blocked and any(isinstance(it, routing.Reached) and not cluster.network.accept(it) for it in outcomes):
        yield unmet(REFUSED, workload)
    yield from _judged(call, caller, workload, outcomes, cluster)


def _judged(
    call: ServiceCall, caller: Json, called: Json, outcomes: list[routing.Outcome], cluster: Cluster
) -> Iterator[Verdict]:
    if not call.blocked:
        yield from _answered(call, caller, called, outcomes, cluster)
    elif any(isinstance(outcome, routing.Reached) for outcome in outcomes):
        yield unmet(GETS_THROUGH, called)


def _answered(
    call: ServiceCall, caller: Json, service: Json, outcomes: list[routing.Outcome], cluster: Cluster
) -> Iterator[Verdict]:
    kind, _, name = (call.owner or "").partition("/")
    owner = cluster.api.find(kind, namespace_of(service), name) if kind else None
    owned = {uid_of(pod) for pod in pods_of(owner, cluster)} if owner else set()
    reached: dict[str, tuple[Json, routing.Reached]] = {}
    for outcome in outcomes:
        if not isinstance(outcome, routing.Reached):
            yield unmet(TIMES_OUT if isinstance(outcome, routing.TimedOut) else REFUSED, service)
        elif outcome.pod is None:
            yield unmet(REFUSED, service)
        elif not matches(selector_of(call.by or ""), labels_of(outcome.pod)):
            yield unmet(OTHER_POD, service, pod=outcome.pod)
        elif call.owner and uid_of(outcome.pod) not in owned:
            yield unmet(FOREIGN_POD, service, pod=outcome.pod, owner=stand_in(kind, namespace_of(service), name))
        elif not cluster.network.accept(outcome):
            yield unmet(CLOSED_PORT, service, pod=outcome.pod, port=outcome.port)
        else:
            reached[uid_of(outcome.pod)] = outcome.pod, outcome
    # A request leaves a line in the server's log.
    network = cluster.copy().network
    request = HttpRequest.of("GET", call.path, [("Host", name_of(service))], client=pod_address(caller))
    for pod, each in reached.values():
        response = connection.http(request) if (connection := network.accept(each)) else None
        if response and response.status >= HTTPStatus.BAD_REQUEST:
            yield unmet(ERROR_STATUS, service, pod=pod, status=response.status)
        elif call.holds and not (response and call.holds in response.body):
            yield unmet(OTHER_ANSWER, service, pod=pod)
