"""/healthz, /livez and /readyz. A server that answers at all is healthy."""

from playground.cluster.client.routes.encoding import text_answer
from playground.cluster.client.routes.paths import ApiCall
from playground.host.network import HttpResponse
from playground.machinery.go.golang import quote

_HOOKS = """start-apiserver-admission-initializer generic-apiserver-start-informers
    priority-and-fairness-config-consumer priority-and-fairness-filter storage-object-count-tracker-hook
    start-apiextensions-informers start-apiextensions-controllers crd-informer-synced
    start-system-namespaces-controller start-cluster-authentication-info-controller
    start-kube-apiserver-identity-lease-controller start-kube-apiserver-identity-lease-garbage-collector
    start-legacy-token-tracking-controller start-service-ip-repair-controllers rbac/bootstrap-roles
    scheduling/bootstrap-system-priority-classes priority-and-fairness-config-producer bootstrap-controller
    start-kubernetes-service-cidr-controller aggregator-reload-proxy-client-cert start-kube-aggregator-informers
    apiservice-status-local-available-controller apiservice-status-remote-available-controller
    apiservice-registration-controller apiservice-discovery-controller kube-apiserver-autoregistration"""
_STARTED = (
    *(f"poststarthook/{name}" for name in _HOOKS.split()),
    "autoregister-completion",
    "poststarthook/apiservice-openapi-controller",
    "poststarthook/apiservice-openapiv3-controller",
)
_ALIVE = ("ping", "log", "etcd")
CHECKS = {
    "healthz": (*_ALIVE, *_STARTED),
    "livez": (*_ALIVE, *_STARTED),
    "readyz": (*_ALIVE, "etcd-readiness", "informer-sync", *_STARTED, "shutdown"),
}
PATHS = [*(f"/{group}" for group in CHECKS), *(f"/{group}/{it}" for group, names in CHECKS.items() for it in names)]


def health(call: ApiCall) -> HttpResponse | None:
    if call.path not in PATHS:
        return None
    group = call.path.removeprefix("/")
    if group not in CHECKS or "verbose" not in call.query:
        return text_answer("ok")
    excluded = call.query.get("exclude", [])
    lines = [f"[+]{name} {'excluded: ' * (name in excluded)}ok" for name in CHECKS[group]]
    if unknown := sorted(set(excluded) - set(CHECKS[group])):
        lines.append(f"warn: some health checks cannot be excluded: no matches for {','.join(map(quote, unknown))}")
    return text_answer("".join(f"{line}\n" for line in (*lines, f"{group} check passed")))
