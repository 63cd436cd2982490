"""The built-in kinds. To simulate one more, write its strategy in a module here and add a line to `STRATEGIES`."""

from pkgutil import resolve_name

from playground.cluster.apiserver.registry import Kind, Registry
from playground.cluster.kinds.resources import RESOURCES

STRATEGIES = (
    "admission_registration.policies:ValidatingAdmissionPolicy",
    "admission_registration.policies:ValidatingAdmissionPolicyBinding",
    "admission_registration.webhooks:MutatingWebhookConfiguration",
    "admission_registration.webhooks:ValidatingWebhookConfiguration",
    "api_service:APIService",
    "autoscaler.v1:HorizontalPodAutoscalerV1",
    "autoscaler.v2:HorizontalPodAutoscaler",
    "binding:Binding",
    "certificate_signing_request:CertificateSigningRequest",
    "component_status:ComponentStatus",
    "config_map:ConfigMap",
    "controller_revision:ControllerRevision",
    "cron_job:CronJob",
    "csi:CSIDriver",
    "csi:CSINode",
    "csi:CSIStorageCapacity",
    "csi:VolumeAttachment",
    "csi:VolumeAttributesClass",
    "custom.definition:CustomResourceDefinition",
    "daemon_set:DaemonSet",
    "deployment:Deployment",
    "dynamic_resources:DeviceClass",
    "dynamic_resources:ResourceClaim",
    "dynamic_resources:ResourceClaimTemplate",
    "dynamic_resources:ResourceSlice",
    "event:Event",
    "event:EventsApiEvent",
    "flow_control.strategies:FlowSchema",
    "flow_control.strategies:PriorityLevelConfiguration",
    "job.job:Job",
    "lease:Lease",
    "limit_range:LimitRange",
    "namespace:Namespace",
    "networking.address_ranges:IPAddress",
    "networking.address_ranges:ServiceCIDR",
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
    "pod_template:PodTemplate",
    "priority_class:PriorityClass",
    "rbac:ClusterRole",
    "rbac:ClusterRoleBinding",
    "rbac:Role",
    "rbac:RoleBinding",
    "replica_set:ReplicaSet",
    "replication_controller:ReplicationController",
    "resource_quota:ResourceQuota",
    "reviews:LocalSubjectAccessReview",
    "reviews:SelfSubjectAccessReview",
    "reviews:SelfSubjectReview",
    "reviews:SelfSubjectRulesReview",
    "reviews:SubjectAccessReview",
    "reviews:TokenReview",
    "runtime_class:RuntimeClass",
    "secret:Secret",
    "service_account:ServiceAccount",
    "stateful_set:StatefulSet",
    "storage_class:StorageClass",
)
_OF_ALTERNATES = {"Event": "EventsApiEvent", "HorizontalPodAutoscaler": "HorizontalPodAutoscalerV1"}


def _built_in() -> Registry:
    unused = {path.partition(":")[2]: resolve_name(f"{__name__}.{path}") for path in STRATEGIES}
    names = (_OF_ALTERNATES[each.kind] if each.alternate else each.kind for each in RESOURCES)
    registry = Registry(Kind.of(each, unused.pop(name, None)) for each, name in zip(RESOURCES, names, strict=True))
    if unused:
        raise LookupError(f"kinds/resources.py lists no resource for {', '.join(unused)}")
    return registry


BUILT_IN = _built_in()
"""Each cluster starts with a copy, which shares the entries."""
