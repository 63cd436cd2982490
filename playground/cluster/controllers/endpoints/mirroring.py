"""The mirroring controller: EndpointSlices for the Endpoints of a Service that has no selector."""

from collections.abc import Iterator

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff
from playground.cluster.controllers.endpoints.members import TRIGGER_TIME, EndpointMember, Port
from playground.cluster.controllers.endpoints.slicing import MANAGED_BY, Slices, by_ports
from playground.cluster.controllers.pods import is_closing
from playground.cluster.kinds.networking.syntax import family_of
from playground.machinery.core.well_known import LAST_APPLIED, SERVICE_NAME
from playground.machinery.errors import StatusError
from playground.machinery.objects import (
    Json,
    annotations_of,
    is_terminating,
    key_of,
    labels_of,
    namespace_of,
    split_key,
)

MANAGER = "endpointslicemirroring-controller.k8s.io"
SKIP_MIRROR = "endpointslice.kubernetes.io/skip-mirror"
SLICE_SIZE = 1000
_NOT_MIRRORED = (TRIGGER_TIME, LAST_APPLIED)


class MirroringController(Controller):
    name = "endpoint-slice-mirroring-controller"
    watches = ("Service", "Endpoints", "EndpointSlice")

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._backoff = Backoff(self)

    def keys(self, change: Change) -> Iterator[str]:
        yield from self._backoff.keys_to_wake(change)
        if change.kind == "Service":
            yield key_of(change.obj)
        elif change.kind == "Endpoints":
            if self._is_mirrored(key_of(change.obj)):
                yield key_of(change.obj)
        elif change.old and (key := _source_key(change.old)):
            yield key

    def reconcile(self, key: str) -> int | None:
        try:
            self._mirror(key)
        except StatusError as error:
            return self._backoff.retry_at_ms(key, error)
        return self._backoff.retry_at_ms(key, None)

    def _is_mirrored(self, key: str) -> bool:
        service = self.api.store.of_kind("Service").get(key)
        return service is not None and "selector" not in service["spec"]

    def _mirror(self, key: str) -> None:
        namespace, name = split_key(key)
        source = self.api.find("Endpoints", namespace, name) or {}
        slices = self.api.store.of_kind("EndpointSlice").values()
        existing = [each for each in slices if _source_key(each) == key and not is_terminating(each)]
        is_gone = not source or is_terminating(source) or is_closing(self.api, namespace)
        is_wanted = self._is_mirrored(key) and not is_gone and labels_of(source).get(SKIP_MIRROR) != "true"
        members = list(_members(source)) if is_wanted else []
        labels = labels_of(source) | {MANAGED_BY: MANAGER, SERVICE_NAME: name}
        annotations = {each: value for each, value in annotations_of(source).items() if each not in _NOT_MIRRORED}
        for family in ("IPv4", "IPv6"):
            Slices(self.api, source, labels, annotations, SLICE_SIZE, family).write(
                [each for each in existing if each["addressType"] == family],
                by_ports([member for member in members if family_of(member.entry["addresses"][0]) == family]),
            )


def _source_key(endpoint_slice: Json) -> str | None:
    labels = labels_of(endpoint_slice)
    is_mirror = labels.get(MANAGED_BY) == MANAGER and SERVICE_NAME in labels
    return f"{namespace_of(endpoint_slice)}/{labels[SERVICE_NAME]}" if is_mirror else None


def _members(endpoints: Json) -> Iterator[EndpointMember]:
    for subset in endpoints.get("subsets", ()):
        ports = tuple(
            sorted(
                Port(port.get("name", ""), port["port"], port["protocol"], port.get("appProtocol"))
                for port in subset.get("ports", ())
            )
        )
        for key, ready in (("addresses", True), ("notReadyAddresses", False)):
            for address in subset.get(key, ()):
                entry = {field: value for field, value in address.items() if field != "ip"}
                yield EndpointMember(
                    ports, entry | {"addresses": [address["ip"]], "conditions": {"ready": ready}}, ready
                )
