"""The EndpointSlice controller: slices of the pods that each Service selects."""

from collections.abc import Iterator

from playground.cluster.apiserver.store import Change
from playground.cluster.controllers.endpoints.members import (
    EndpointMember,
    MembersController,
    identity_of,
    inherited_labels,
    ports_of,
)
from playground.cluster.controllers.endpoints.slicing import MANAGED_BY, Slices, by_ports
from playground.cluster.network.addresses import pod_address
from playground.cluster.network.backends import slices_of
from playground.machinery.core.well_known import SERVICE_NAME, ZONE
from playground.machinery.objects import (
    Json,
    controller_uid,
    has_condition,
    is_terminating,
    labels_of,
    name_of,
    namespace_of,
    uid_of,
)

MANAGER = "endpointslice-controller.k8s.io"
SLICE_SIZE = 100


class EndpointSliceController(MembersController):
    name = "endpoint-slice-controller"
    watches = ("Service", "Pod", "EndpointSlice", "Node")

    def keys(self, change: Change) -> Iterator[str]:
        yield from super().keys(change)
        if change.kind == "EndpointSlice" and change.request.field_manager != self.name:
            labels = labels_of(change.old or {})
            if labels.get(MANAGED_BY) == MANAGER and SERVICE_NAME in labels:
                yield f"{namespace_of(change.obj)}/{labels[SERVICE_NAME]}"
        elif change.kind == "Node" and _zone(change.old) != _zone(change.new):
            self.forget_members()
            yield from self.api.store.of_kind("Service")

    def member(self, service: Json, pod: Json) -> EndpointMember | None:
        spec, node_name = service["spec"], pod["spec"].get("nodeName", "")
        zone, publishes_all = _zone(self.api.find("Node", "", node_name)), spec.get("publishNotReadyAddresses", False)
        if zone is None and not publishes_all:
            return None
        serving, terminating = has_condition(pod, "Ready"), is_terminating(pod)
        ready = publishes_all or (serving and not terminating)
        entry = identity_of(service, pod) | ({"zone": zone} if zone else {})
        entry["addresses"] = [pod_address(pod)]
        entry["conditions"] = {"ready": ready, "serving": serving, "terminating": terminating}
        if ready and (distribution := spec.get("trafficDistribution")):
            near = {"forNodes": node_name if distribution == "PreferSameNode" else "", "forZones": zone}
            if hints := {key: [{"name": name}] for key, name in near.items() if name}:
                entry["hints"] = hints
        return EndpointMember(ports_of(service, pod), entry, ready)

    def publish(self, service: Json, members: list[EndpointMember], annotations: Json) -> None:
        labels = inherited_labels(service) | {MANAGED_BY: MANAGER, SERVICE_NAME: name_of(service)}
        if is_terminating(service):
            return
        own = []
        for each in slices_of(self.api, service):
            if labels_of(each).get(MANAGED_BY) != MANAGER or is_terminating(each):
                continue
            if controller_uid(each) == uid_of(service):
                own.append(each)
            else:
                self.api.delete("EndpointSlice", namespace_of(each), name_of(each))
        Slices(self.api, service, labels, annotations, SLICE_SIZE).write(own, by_ports(members) or {(): []})


def _zone(node: Json | None) -> str | None:
    """Empty for a node without a zone."""
    return labels_of(node).get(ZONE, "") if node else None
