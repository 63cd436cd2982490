"""What an Ingress, a Gateway or a route refers to: Services, certificates, and the grants that permit it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.proxies import GROUP, REFERENCE_GRANT, understood
from playground.machinery.core.secrets import contents_of
from playground.machinery.objects import Json, namespace_of
from playground.machinery.pki import trust

Flaw = Literal["", "no-service", "no-port", "not-granted", "other-kind", "no-certificate"]


class Target(NamedTuple):
    """A backend, as a rule names it."""

    owner: Json
    """The Ingress or the route."""
    pointer: str
    """Its place there, as a JSON pointer."""
    namespace: str
    name: str
    port: int | str
    weight: int = 1
    is_service: bool = True
    filters: Sequence[Json] = ()

    def service(self, api: Reader) -> Json | None:
        return api.find("Service", self.namespace, self.name) if self.is_service else None

    def service_port(self, service: Json) -> Json | None:
        ports = (it for it in service["spec"].get("ports", ()) if it["protocol"] == "TCP")
        return next((it for it in ports if self.port in (it["port"], it.get("name"))), None)

    def flaw(self, api: Reader) -> Flaw:
        if not self.is_service:
            return "other-kind"
        if not is_granted(api, self.owner, "Service", self.namespace, self.name):
            return "not-granted"
        if not (service := self.service(api)):
            return "no-service"
        return "" if self.service_port(service) or service["spec"]["type"] == "ExternalName" else "no-port"


def ingress_target(ingress: Json, backend: Json, pointer: str) -> Target:
    named = backend.get("service") or backend["resource"]
    port = next(iter(named.get("port", {}).values()), 0)
    return Target(ingress, pointer, namespace_of(ingress), named["name"], port, is_service="service" in backend)


def route_targets(route: Json, number: int) -> Iterator[Target]:
    """Those of one rule."""
    for index, it in enumerate(route["spec"]["rules"][number].get("backendRefs", ())):
        pointer, namespace = f"/spec/rules/{number}/backendRefs/{index}", it.get("namespace", namespace_of(route))
        is_service, filters = (it["group"], it["kind"]) == ("", "Service"), it.get("filters", ())
        yield Target(route, pointer, namespace, it["name"], it.get("port", 0), it["weight"], is_service, filters)


def is_granted(api: Reader, referrer: Json, kind: str, namespace: str, name: str) -> bool:
    """Whether an object may refer to one of the core group."""
    source = {"group": GROUP, "kind": referrer["kind"], "namespace": namespace_of(referrer)}
    return namespace == namespace_of(referrer) or any(
        source in grant["spec"]["from"]
        and any((it["group"], it["kind"], it.get("name", name)) == ("", kind, name) for it in grant["spec"]["to"])
        for grant in understood(api, REFERENCE_GRANT)
        if namespace_of(grant) == namespace and "spec" in grant
    )


def certificate_of(api: Reader, namespace: str, secret_name: str) -> bytes:
    """The PEM text. Empty unless the Secret holds a certificate and its key."""
    secret = api.find("Secret", namespace, secret_name)
    contents = contents_of(secret) if secret else {}
    certificate, key = contents.get("tls.crt", b""), contents.get("tls.key", b"")
    return certificate if certificate and not trust.pair_error(certificate, key) else b""
