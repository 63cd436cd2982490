"""The describer of each kind."""

from collections.abc import Callable

from playground.machinery.objects import Json, kind_id
from playground.programs.kubectl.describe import (
    address_ranges,
    autoscaler,
    config,
    csi,
    daemon_set,
    deployment,
    endpoints,
    generic,
    ingress,
    job,
    namespace,
    network_policy,
    node,
    pod,
    pod_disruption_budget,
    priority_class,
    quotas,
    rbac,
    replica_set,
    service,
    signing_request,
    stateful_set,
    storage,
)
from playground.programs.kubectl.describe.events import describe_events
from playground.programs.kubectl.describe.surroundings import Surroundings
from playground.programs.kubectl.describe.text import Lines
from playground.programs.kubectl.printers.tabwriter import align, escape_terminal

DESCRIBERS: dict[str, Callable[[Json, Surroundings], Lines]] = {
    "CSINode": csi.describe_node,
    "CertificateSigningRequest": signing_request.describe,
    "ClusterRole": rbac.role,
    "ClusterRoleBinding": rbac.binding,
    "ConfigMap": config.config_map,
    "CronJob": job.describe_cron_job,
    "DaemonSet": daemon_set.describe,
    "Deployment": deployment.describe,
    "EndpointSlice": endpoints.describe_slice,
    "Endpoints": endpoints.describe,
    "HorizontalPodAutoscaler": autoscaler.describe,
    "IPAddress": address_ranges.describe_address,
    "Ingress": ingress.describe,
    "IngressClass": ingress.describe_class,
    "LimitRange": quotas.limit_range,
    "Job": job.describe,
    "Namespace": namespace.describe,
    "NetworkPolicy": network_policy.describe,
    "Node": node.describe,
    "PersistentVolume": storage.describe_volume,
    "PersistentVolumeClaim": storage.describe_claim,
    "Pod": pod.describe,
    "PodDisruptionBudget": pod_disruption_budget.describe,
    "PriorityClass": priority_class.describe,
    "ReplicaSet": replica_set.describe,
    "ReplicationController": replica_set.describe,
    "ResourceQuota": quotas.resource_quota,
    "Role": rbac.role,
    "RoleBinding": rbac.binding,
    "Secret": config.secret,
    "Service": service.describe,
    "ServiceAccount": config.service_account,
    "ServiceCIDR": address_ranges.describe_range,
    "StatefulSet": stateful_set.describe,
    "StorageClass": storage.describe_class,
    "VolumeAttributesClass": csi.describe_attributes_class,
}
_WITHOUT_EVENTS = (
    "ClusterRole", "ClusterRoleBinding", "LimitRange", "ResourceQuota", "Role", "RoleBinding", "Secret",
    "Namespace", "NetworkPolicy",
)  # fmt: skip


def describe(obj: Json, surroundings: Surroundings, *, show_events: bool = True) -> str:
    lines = list(DESCRIBERS.get(kind_id(obj), generic.describe)(obj, surroundings))
    if show_events and kind_id(obj) not in _WITHOUT_EVENTS:
        lines += describe_events(surroundings.events_about(obj), surroundings.now_ms)
    return align(escape_terminal("\n".join(lines)) + "\n")
