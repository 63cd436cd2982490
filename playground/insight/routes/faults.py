"""The usual mistakes in an Ingress, a Gateway or a route. Tips, the inspector and the trace all tell of them."""

from collections.abc import Iterator

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network import proxies
from playground.cluster.network.ingress import ingress_rules
from playground.cluster.network.ingress.listeners import attachments_of, listeners_of
from playground.cluster.network.ingress.references import Target, certificate_of
from playground.insight.routes.summaries import is_routing
from playground.insight.routes.targets import targets_of
from playground.insight.wording import say
from playground.machinery.go.regexp import PatternError, compile_pattern
from playground.machinery.objects import Json, annotations_of, name_of, namespace_of
from playground.messages import N_, Message

NO_CONTROLLER = N_("This lesson's cluster has no Ingress controller. The free sandbox has one.")
NO_CLASS = N_("No controller serves `%(name)s`, because its class is missing or another's. Set `%(field)s: nginx`.")
NO_SERVICE = N_("There is no Service `%(name)s` in the namespace `%(namespace)s`.")
NO_SERVICE_PORT = N_("The Service `%(service)s` has no port %(port)s. Its ports: `%(ports)s`")
NO_BACKEND = N_("The rule has no backend that can take a request.")
NOT_GRANTED = N_("`%(name)s` is in the namespace `%(namespace)s`, and no ReferenceGrant there permits this reference.")
NO_CERTIFICATE = N_("The namespace `%(namespace)s` has no Secret `%(name)s` with a valid `tls.crt` and `tls.key`.")
NO_GATEWAY = N_("There is no Gateway `%(name)s` in the namespace `%(namespace)s`.")
NOT_ALLOWED = N_(
    "The Gateway `%(name)s` takes no such route from the namespace `%(namespace)s`. See its `allowedRoutes`."
)
NO_LISTENER = N_("No listener of the Gateway `%(name)s` fits this route's `%(field)s`.")
SHARED_PORT = N_("HTTP and HTTPS cannot share port %(port)s of a Gateway.")
NO_PATTERN = N_(
    "`%(path)s` is taken literally. For a pattern, set `nginx.ingress.kubernetes.io/use-regex`. "
    "For everything below a path, use `pathType: Prefix`."
)
UNSIMULATED = N_("`%(field)s` is stored, but the controller here does not simulate it.")


def faults_of(api: Reader, obj: Json) -> list[Message]:
    """None for an object of another kind."""
    if not is_routing(api, obj):
        return []
    find = {"Ingress": _of_ingress, "Gateway": _of_gateway, "HTTPRoute": _of_route}[obj["kind"]]
    return list({message.worded(): message for message in find(api, obj)}.values())


def fault_of(api: Reader, target: Target) -> Message:
    """Of a backend that cannot be used."""
    flaw, service = target.flaw(api), target.service(api)
    if flaw == "no-port" and service:
        ports = ", ".join(f"{it['port']}/{it['protocol']}" for it in service["spec"].get("ports", ()))
        return say(NO_SERVICE_PORT, service=target.name, port=target.port, ports=ports)
    text = {"no-service": NO_SERVICE, "not-granted": NOT_GRANTED}.get(flaw, NO_BACKEND)
    return say(text, name=target.name, namespace=target.namespace)


def unsimulated_in(api: Reader, obj: Json) -> Iterator[Message]:
    if is_routing(api, obj) and proxies.has_controller(api.store):
        yield from (say(UNSIMULATED, field=field) for field in dict.fromkeys(_unsimulated_fields(obj)))


def _unsimulated_fields(obj: Json) -> Iterator[str]:
    if obj["kind"] == "Ingress":
        own = (key for key in annotations_of(obj) if key.startswith(ingress_rules.PREFIX))
        yield from (key for key in own if key.removeprefix(ingress_rules.PREFIX) not in ingress_rules.SIMULATED)
        yield from (it.path for it in ingress_rules.rules_of(obj) if it.wants_patterns and not _is_pattern(it.path))
    elif obj["kind"] == "Gateway":
        yield from (f"protocol: {it.spec['protocol']}" for it in listeners_of(obj) if not it.is_supported)
    else:
        yield from ("timeouts" for rule in obj["spec"]["rules"] if "timeouts" in rule)


def _is_pattern(text: str) -> bool:
    """nginx's patterns can also look ahead and back, which these cannot."""
    try:
        compile_pattern(text)
    except PatternError:
        return False
    return True


def _of_ingress(api: Reader, ingress: Json) -> Iterator[Message]:
    if not proxies.has_controller(api.store):
        yield Message(NO_CONTROLLER)
        return
    if not proxies.serves_ingress(api, ingress):
        yield say(NO_CLASS, name=name_of(ingress), field="ingressClassName")
    yield from _of_targets(api, ingress)
    for entry in ingress["spec"].get("tls", ()):
        if (name := entry.get("secretName")) and not certificate_of(api, namespace_of(ingress), name):
            yield say(NO_CERTIFICATE, name=name, namespace=namespace_of(ingress))
    for rule in ingress_rules.rules_of(ingress):
        if "*" in rule.path and not rule.wants_patterns:
            yield say(NO_PATTERN, path=rule.path)


def _of_gateway(api: Reader, gateway: Json) -> Iterator[Message]:
    if not proxies.serves_gateway(api, gateway):
        yield say(NO_CLASS, name=name_of(gateway), field="gatewayClassName")
    for listener in listeners_of(gateway):
        flaw, namespace, name = listener.certificate_flaw(api)
        if flaw:
            yield say(NOT_GRANTED if flaw == "not-granted" else NO_CERTIFICATE, name=name, namespace=namespace)
        if listener.is_conflicted:
            yield say(SHARED_PORT, port=listener.spec["port"])


def _of_route(api: Reader, route: Json) -> Iterator[Message]:
    for reference, gateway, _, reason in attachments_of(api, route):
        name = reference["name"]
        if not gateway:
            yield say(NO_GATEWAY, name=name, namespace=reference.get("namespace", namespace_of(route)))
        elif reason == "NotAllowedByListeners":
            yield say(NOT_ALLOWED, name=name, namespace=namespace_of(route))
        elif reason == "NoMatchingParent":
            yield say(NO_LISTENER, name=name, field=", ".join(it for it in ("sectionName", "port") if it in reference))
        elif reason != "Accepted":
            yield say(NO_LISTENER, name=name, field="hostnames")
    yield from _of_targets(api, route)


def _of_targets(api: Reader, obj: Json) -> Iterator[Message]:
    return (fault_of(api, target) for target in targets_of(obj) if target.flaw(api))
