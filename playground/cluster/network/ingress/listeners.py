"""A Gateway's listeners, and the routes that attach to them."""

from typing import Literal, NamedTuple

from playground.cluster.apiserver.reader import Reader
from playground.cluster.network.ingress.references import Flaw, certificate_of, is_granted
from playground.cluster.network.proxies import GATEWAY, GROUP, is_understood
from playground.machinery.objects import Json, dig, labels_of, namespace_of
from playground.machinery.selectors import matches

PROTOCOLS = ("HTTP", "HTTPS")
ROUTE_KIND = {"group": GROUP, "kind": "HTTPRoute"}


class Listener(NamedTuple):
    gateway: Json
    spec: Json

    @property
    def hostname(self) -> str:
        """Empty for any."""
        return str(self.spec.get("hostname", ""))

    @property
    def is_supported(self) -> bool:
        return self.spec["protocol"] in PROTOCOLS

    @property
    def is_conflicted(self) -> bool:
        """HTTP and HTTPS cannot share a port."""
        others = (it for it in listeners_of(self.gateway) if it.is_supported and it.spec["port"] == self.spec["port"])
        return self.is_supported and any(it.spec["protocol"] != self.spec["protocol"] for it in others)

    @property
    def route_kinds(self) -> list[Json]:
        kinds: list[Json] = dig(self.spec, "allowedRoutes", "kinds") or [ROUTE_KIND]
        return kinds

    @property
    def secrets(self) -> list[tuple[str, str]]:
        """The namespace and name of each of its certificates."""
        references = dig(self.spec, "tls", "certificateRefs", default=())
        return [(it.get("namespace", namespace_of(self.gateway)), it["name"]) for it in references]

    def certificate_flaw(self, api: Reader) -> tuple[Flaw, str, str]:
        """With the namespace and name of the Secret that has it."""
        if self.spec["protocol"] != "HTTPS":
            return "", "", ""
        references = dig(self.spec, "tls", "certificateRefs", default=())
        for reference, secret in zip(references, self.secrets, strict=True):
            if not is_granted(api, self.gateway, "Secret", *secret):
                return "not-granted", *secret
            if (reference["group"], reference["kind"]) != ("", "Secret") or not certificate_of(api, *secret):
                return "no-certificate", *secret
        return "" if references else "no-certificate", namespace_of(self.gateway), ""

    def works(self, api: Reader) -> bool:
        return self.is_supported and not self.is_conflicted and not self.certificate_flaw(api)[0]

    def allows(self, api: Reader, route: Json) -> bool:
        if not self.is_supported or ROUTE_KIND not in self.route_kinds:
            return False
        namespaces = dig(self.spec, "allowedRoutes", "namespaces", default={})
        if namespaces.get("from") != "Selector":
            return namespaces.get("from") == "All" or namespace_of(route) == namespace_of(self.gateway)
        labels = labels_of(api.find("Namespace", "", namespace_of(route)) or {})
        return _is_valid(namespaces.get("selector")) and matches(namespaces["selector"], labels)

    def shares_a_host_with(self, route: Json) -> bool:
        names = route["spec"].get("hostnames") or [""]
        return any(covers(self.hostname, name) or covers(name, self.hostname) for name in names)


class Attachment(NamedTuple):
    """What comes of one of a route's `parentRefs`."""

    reference: Json
    gateway: Json | None
    listeners: list[Listener]
    reason: Literal["Accepted", "NoMatchingParent", "NotAllowedByListeners", "NoMatchingListenerHostname"]


def listeners_of(gateway: Json) -> list[Listener]:
    return [Listener(gateway, it) for it in gateway["spec"]["listeners"]]


def attachments_of(api: Reader, route: Json) -> list[Attachment]:
    references = route["spec"].get("parentRefs", ()) if is_understood(api, GATEWAY) else ()
    return [_attachment(api, route, it) for it in references if (it["group"], it["kind"]) == (GROUP, "Gateway")]


def is_attached(api: Reader, route: Json, listener: Listener) -> bool:
    return any(listener in attachment.listeners for attachment in attachments_of(api, route))


def covers(name: str, host: str) -> bool:
    """An empty name covers every host, and a wildcard any number of labels."""
    return name in ("", host) or (name.startswith("*") and host.endswith(name[1:]))


def precision(name: str) -> tuple[bool, int]:
    """Higher for the name that wins, of those that cover a host."""
    return bool(name) and not name.startswith("*"), len(name)


def _attachment(api: Reader, route: Json, reference: Json) -> Attachment:
    gateway = api.find(GATEWAY, reference.get("namespace", namespace_of(route)), reference["name"])
    named = [
        it
        for it in (listeners_of(gateway) if gateway else ())
        if reference.get("sectionName") in (None, it.spec["name"]) and reference.get("port") in (None, it.spec["port"])
    ]
    if not (allowing := [it for it in named if it.allows(api, route)]):
        return Attachment(reference, gateway, [], "NotAllowedByListeners" if named else "NoMatchingParent")
    sharing = [it for it in allowing if it.shares_a_host_with(route)]
    return Attachment(reference, gateway, sharing, "Accepted" if sharing else "NoMatchingListenerHostname")


def _is_valid(selector: Json | None) -> bool:
    """The schema lets any operator through."""
    return selector is not None and all(
        it["operator"] in (("In", "NotIn") if it.get("values") else ("Exists", "DoesNotExist"))
        for it in selector.get("matchExpressions", ())
    )
