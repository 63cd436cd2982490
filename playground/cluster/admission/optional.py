"""The admission plugins that are off until `--enable-admission-plugins` names them."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core.pod_spec import all_containers

UNSIMULATED = frozenset(
    [
        "AlwaysDeny",
        "EventRateLimit",
        "ExtendedResourceToleration",
        "ImagePolicyWebhook",
        "LimitPodHardAntiAffinityTopology",
        "OwnerReferencesPermissionEnforcement",
        "PodNodeSelector",
        "PodTolerationRestriction",
    ]
)
KNOWN = UNSIMULATED | frozenset(
    [
        "AlwaysAdmit",
        "AlwaysPullImages",
        "CertificateApproval",
        "CertificateSigning",
        "CertificateSubjectRestriction",
        "ClusterTrustBundleAttest",
        "DefaultIngressClass",
        "DefaultStorageClass",
        "DefaultTolerationSeconds",
        "DenyServiceExternalIPs",
        "LimitRanger",
        "MutatingAdmissionPolicy",
        "MutatingAdmissionWebhook",
        "NamespaceAutoProvision",
        "NamespaceExists",
        "NamespaceLifecycle",
        "NodeRestriction",
        "PersistentVolumeClaimResize",
        "PodSecurity",
        "PodTopologyLabels",
        "Priority",
        "ResourceQuota",
        "RuntimeClass",
        "ServiceAccount",
        "StorageObjectInUseProtection",
        "TaintNodesByCondition",
        "ValidatingAdmissionPolicy",
        "ValidatingAdmissionWebhook",
    ]
)
"""All that kube-apiserver knows. NamespaceAutoProvision writes, so the server itself carries it out."""


class AlwaysPullImages(AdmissionPlugin):
    is_on_by_default = False
    on_create = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        for container in all_containers(write.obj["spec"]):
            container["imagePullPolicy"] = "Always"


class DenyServiceExternalIPs(AdmissionPlugin):
    is_on_by_default = False
    on_create = on_update = ("Service",)

    def validate(self, api: Reader, write: Attributes) -> None:
        before = write.old["spec"].get("externalIPs", ()) if write.old else ()
        if set(write.obj["spec"].get("externalIPs", ())).difference(before):
            raise write.forbidden("Use of external IPs is denied by admission control")
