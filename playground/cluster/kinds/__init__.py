"""The built-in kinds. To simulate one more, write its strategy in a module here and add a line to `STRATEGIES`."""

from pkgutil import resolve_name

from playground.cluster.apiserver.registry import Kind, Registry
from playground.cluster.kinds.resources import RESOURCES

STRATEGIES = (
    "component_status:ComponentStatus",
    "config_map:ConfigMap",
    "controller_revision:ControllerRevision",
    "cron_job:CronJob",
    "daemon_set:DaemonSet",
    "deployment:Deployment",
    "event:Event",
    "job.job:Job",
    "lease:Lease",
    "limit_range:LimitRange",
    "namespace:Namespace",
    "networking.endpoints:EndpointSlice",
    "networking.endpoints:Endpoints",
    "networking.ingress:Ingress",
    "networking.ingress:IngressClass",
    "networking.network_policy:NetworkPolicy",
    "networking.service:Service",
    "node:Node",
    "persistent_volume:PersistentVolume",
    "persistent_volume_claim:PersistentVolumeClaim",
    "pod:Pod",
    "pod_disruption_budget:PodDisruptionBudget",
    "priority_class:PriorityClass",
    "rbac:ClusterRole",
    "rbac:ClusterRoleBinding",
    "rbac:Role",
    "rbac:RoleBinding",
    "replica_set:ReplicaSet",
    "resource_quota:ResourceQuota",
    "secret:Secret",
    "service_account:ServiceAccount",
    "stateful_set:StatefulSet",
    "storage_class:StorageClass",
)


def _built_in() -> Registry:
    unused = {path.partition(":")[2]: resolve_name(f"{__name__}.{path}") for path in STRATEGIES}
    # Of the two resources named Event, the first gets the strategy.
    registry = Registry(Kind.of(resource, unused.pop(resource.kind, None)) for resource in RESOURCES)
    if unused:
        raise LookupError(f"kinds/resources.py lists no resource for {', '.join(unused)}")
    return registry


BUILT_IN = _built_in()
"""Each cluster starts with a copy, which shares the entries."""
