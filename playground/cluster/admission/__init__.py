"""The admission plugins, in Kubernetes' order. To add one, write it in a module here and add a line to `PLUGINS`."""

from pkgutil import resolve_name

from playground.cluster.apiserver.admission import Chain
from playground.cluster.apiserver.options import USUAL_OPTIONS

PLUGINS = (
    "namespace_lifecycle:NamespaceLifecycle",
    "optional:LimitPodHardAntiAffinityTopology",
    "limit_ranger:LimitRanger",
    "service_account:ServiceAccount",
    "node_restriction:NodeRestriction",
    "taint_nodes_by_condition:TaintNodesByCondition",
    "optional:AlwaysPullImages",
    "pod_security:PodSecurity",
    "optional:PodNodeSelector",
    "priority:Priority",
    "default_toleration_seconds:DefaultTolerationSeconds",
    "optional:ExtendedResourceToleration",
    "default_storage_class:DefaultStorageClass",
    "storage_object_in_use_protection:StorageObjectInUseProtection",
    "persistent_volume_claim_resize:PersistentVolumeClaimResize",
    "runtime_class:RuntimeClass",
    "certificates:Certificates",
    "default_ingress_class:DefaultIngressClass",
    "optional:DenyServiceExternalIPs",
    "webhooks:MutatingAdmissionWebhook",
    "validating_admission_policy:ValidatingAdmissionPolicy",
    "webhooks:ValidatingAdmissionWebhook",
    "resource_quota:ResourceQuota",
)

CHAIN = Chain([resolve_name(f"{__name__}.{path}")() for path in PLUGINS], USUAL_OPTIONS.enabled_plugins)
