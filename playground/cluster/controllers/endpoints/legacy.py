"""The endpoint controller: one Endpoints object for each Service that has a selector."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.controllers.endpoints.members import (
    TRIGGER_TIME,
    EndpointMember,
    MembersController,
    Port,
    identity_of,
    inherited_labels,
    ports_of,
    with_metadata,
)
from playground.cluster.controllers.endpoints.port_order import endpoints_rank
from playground.cluster.network.addresses import pod_address
from playground.machinery.objects import (
    Json,
    annotations_of,
    has_condition,
    is_terminating,
    key_of,
    labels_of,
    name_of,
    namespace_of,
    split_key,
)


class EndpointController(MembersController):
    name = "endpoint-controller"
    watches = ("Service", "Pod", "Endpoints")

    def keys(self, change: Change) -> Iterator[str]:
        yield from super().keys(change)
        if not change.new and change.kind != "Pod":
            if change.kind == "Service":
                self.memory.setdefault(key_of(change.obj), {})["service_deleted"] = True
            yield key_of(change.obj)

    def reconcile(self, key: str) -> int | None:
        # Endpoints go with their Service, also those written by hand; ones that never had a Service stay.
        if self.memory.get(key, {}).pop("service_deleted", False) and self.api.find("Endpoints", *split_key(key)):
            self.api.delete("Endpoints", *split_key(key))
        return super().reconcile(key)

    def member(self, service: Json, pod: Json) -> EndpointMember | None:
        publishes_all, ports = service["spec"].get("publishNotReadyAddresses", False), ports_of(service, pod)
        if (is_terminating(pod) and not publishes_all) or ("ports" in service["spec"] and not ports):
            return None
        entry = identity_of(service, pod) | {"ip": pod_address(pod)}
        return EndpointMember(ports, entry, publishes_all or has_condition(pod, "Ready"))

    def publish(self, service: Json, members: list[EndpointMember], annotations: Json) -> None:
        labels = inherited_labels(service) | {"endpoints.kubernetes.io/managed-by": self.name}
        subsets = _subsets(members)
        old = self.api.find("Endpoints", namespace_of(service), name_of(service))
        if not old:
            metadata = {"name": name_of(service), "namespace": namespace_of(service)}
            endpoints = {"kind": "Endpoints", "metadata": metadata, "subsets": subsets}
            self.api.create(with_metadata(endpoints, labels, annotations))
        elif (old.get("subsets", []), labels_of(old)) != (subsets, labels):
            kept = {key: value for key, value in annotations_of(old).items() if key != TRIGGER_TIME}
            bare = {key: value for key, value in old.items() if key != "subsets"}
            # Decoding and validating every address again would make each pod's change cost as much as all pods.
            self.api.update_prepared(
                with_metadata(bare, labels, kept | annotations) | ({"subsets": subsets} if subsets else {})
            )


def _subsets(members: list[EndpointMember]) -> list[Json]:
    """Ports that lead to the same addresses share a subset."""
    behind: dict[Port | None, list[EndpointMember]] = {}
    for member in sorted(members, key=lambda member: member.entry["ip"]):
        for port in member.ports or (None,):
            behind.setdefault(port, []).append(member)
    groups: list[tuple[list[EndpointMember], list[Port]]] = []
    for port, listed in behind.items():
        ports = next((ports for others, ports in groups if others == listed), None)
        if ports is None:
            groups.append((listed, ports := []))
        ports += [port] if port else []
    return [_subset(*group) for group in groups]


def _subset(members: list[EndpointMember], ports: list[Port]) -> Json:
    shown = [port.as_json() for port in sorted(ports, key=endpoints_rank)]
    fields = {
        "addresses": [member.entry for member in members if member.is_ready],
        "notReadyAddresses": [member.entry for member in members if not member.is_ready],
        "ports": [{key: value for key, value in port.items() if value} for port in shown],
    }
    return {key: value for key, value in fields.items() if value}
