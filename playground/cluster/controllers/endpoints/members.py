"""Following the pods that each Service selects, at a cost for each change that does not grow with their number."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.store import Change
from playground.cluster.control_loop.controller import Controller
from playground.cluster.controllers.backoff import Backoff
from playground.cluster.controllers.pods import is_closing
from playground.cluster.network.addresses import pod_address
from playground.machinery.core.pod_spec import port_number
from playground.machinery.core.services import service_selects
from playground.machinery.errors import StatusError
from playground.machinery.objects import (
    Json,
    condition_of,
    dig,
    key_of,
    labels_of,
    name_of,
    namespace_of,
    split_key,
    uid_of,
)

TRIGGER_TIME = "endpoints.kubernetes.io/last-change-trigger-time"
_BATCHED_ABOVE = 100
"""A Service with more pods is written once an instant, so that deleting them one by one is not quadratic."""


class Port(NamedTuple):
    name: str
    number: int | None
    protocol: str
    app_protocol: str | None

    def as_json(self) -> Json:
        fields = {"appProtocol": self.app_protocol, "name": self.name, "port": self.number, "protocol": self.protocol}
        return {key: value for key, value in fields.items() if value is not None}


class EndpointMember(NamedTuple):
    ports: tuple[Port, ...]
    entry: Json
    """The pod as it is listed."""
    is_ready: bool


class MembersController(Controller):
    """Its keys are those of Services.

    Its memory holds for each the time of the earliest change not yet published, and when a large one was last written.
    """

    def __init__(self, api: InternalClient) -> None:
        super().__init__(api)
        self._backoff = Backoff(self)
        self._members: dict[str, dict[str, EndpointMember]] = {}

    @abstractmethod
    def member(self, service: Json, pod: Json) -> EndpointMember | None:
        """How a selected pod that has an address is listed, if at all."""

    @abstractmethod
    def publish(self, service: Json, members: list[EndpointMember], annotations: Json) -> None: ...

    def keys(self, change: Change) -> Iterator[str]:
        yield from self._backoff.keys_to_wake(change)
        if change.kind == "Service":
            self._note_service(change)
            yield key_of(change.obj)
        elif change.kind == "Pod" and any(pod and pod_address(pod) for pod in (change.old, change.new)):
            labels = labels_of(change.old or {}).items() | labels_of(change.new or {}).items()
            for key, service in self.api.store.of_kind("Service").items():
                selector = _selector(service)
                if selector and selector.items() <= labels and self._note_pod(key, service, change):
                    yield key

    def reconcile(self, key: str) -> int | None:
        state, now_ms = self.memory.get(key, {}), self.api.clock.now_ms
        if state.get("written_ms") == now_ms:
            return now_ms + 1
        self.memory.pop(key, None)
        service, trigger, failure = self.api.store.of_kind("Service").get(key), state.get("trigger"), None
        if service and _selector(service) and not is_closing(self.api, split_key(key)[0]):
            if key not in self._members:
                pods = self.api.store.of_kind("Pod").items()
                self._members[key] = {name: member for name, pod in pods if (member := self._listed(service, pod))}
            members = [member for _, member in sorted(self._members[key].items())]
            if len(members) > _BATCHED_ABOVE:
                self.memory[key] = {"written_ms": now_ms}
            try:
                self.publish(service, members, {TRIGGER_TIME: trigger} if trigger else {})
            except StatusError as error:
                failure = error
        return self._backoff.retry_at_ms(key, failure)

    def forget_members(self) -> None:
        self._members.clear()

    def _listed(self, service: Json, pod: Json | None) -> EndpointMember | None:
        return self.member(service, pod) if pod and pod_address(pod) and _leads_to(service, pod) else None

    def _note_service(self, change: Change) -> None:
        key = key_of(change.obj)
        self._members.pop(key, None)
        if not change.old:
            self._trigger(key, change.obj["metadata"]["creationTimestamp"])
        elif change.new and _selector(change.new) != _selector(change.old):
            for pod in self.api.store.of_kind("Pod").values():
                if _leads_to(change.new, pod) and not _leads_to(change.old, pod):
                    self._trigger(key, _readiness_time(pod))

    def _note_pod(self, key: str, service: Json, change: Change) -> bool:
        """Whether the change alters what the Service lists."""
        before, after = self._listed(service, change.old), self._listed(service, change.new)
        if before == after:
            return False
        if after:
            self._members.get(key, {})[key_of(change.obj)] = after
            if not before or _readiness_time(change.old) != _readiness_time(change.new):
                self._trigger(key, _readiness_time(change.new))
        else:
            self._members.get(key, {}).pop(key_of(change.obj), None)
        return True

    def _trigger(self, key: str, time: str | None) -> None:
        if time:
            state = self.memory.setdefault(key, {})
            state["trigger"] = min(time, state.get("trigger", time))


def ports_of(service: Json, pod: Json) -> tuple[Port, ...]:
    """A target port with a name that the pod does not have is left out."""
    return tuple(
        Port(port.get("name", ""), number, port["protocol"], port.get("appProtocol"))
        for port in service["spec"].get("ports", ())
        if (number := port_number(pod, port["targetPort"], port["protocol"]))
    )


def identity_of(service: Json, pod: Json) -> Json:
    spec = pod["spec"]
    target = {"kind": "Pod", "name": name_of(pod), "namespace": namespace_of(pod), "uid": uid_of(pod)}
    hostname = spec.get("hostname") if spec.get("subdomain") == name_of(service) else None
    fields = {"hostname": hostname, "nodeName": spec.get("nodeName"), "targetRef": target}
    return {key: value for key, value in fields.items() if value}


def inherited_labels(service: Json) -> dict[str, str]:
    headless = {"service.kubernetes.io/headless": ""} if service["spec"]["clusterIP"] == "None" else {}
    return labels_of(service) | headless


def with_metadata(obj: Json, labels: Json, annotations: Json) -> Json:
    metadata = {key: value for key, value in obj["metadata"].items() if key not in ("annotations", "labels")}
    given = {"annotations": dict(sorted(annotations.items())), "labels": dict(sorted(labels.items()))}
    return obj | {"metadata": metadata | {key: value for key, value in given.items() if value}}


def _selector(service: Json) -> Json:
    return {} if service["spec"]["type"] == "ExternalName" else service["spec"].get("selector", {})


def _leads_to(service: Json, pod: Json) -> bool:
    return service_selects(service, pod) and service["spec"]["type"] != "ExternalName"


def _readiness_time(pod: Json | None) -> str | None:
    time: str | None = dig(condition_of(pod or {}, "Ready"), "lastTransitionTime")
    return time
