"""The admission plugins that are off until `--enable-admission-plugins` names them."""

from playground.cluster.apiserver.admission import AdmissionPlugin, Attributes
from playground.cluster.apiserver.reader import Reader
from playground.machinery.core.pod_spec import all_containers
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.objects import annotations_of, dig, namespace_of

UNSIMULATED = frozenset(
    [
        "AlwaysDeny",
        "EventRateLimit",
        "ImagePolicyWebhook",
        "OwnerReferencesPermissionEnforcement",
        "PodTolerationRestriction",
    ]
)
_DEFAULTS = """NamespaceLifecycle LimitRanger ServiceAccount TaintNodesByCondition PodSecurity Priority
    DefaultTolerationSeconds DefaultStorageClass StorageObjectInUseProtection PersistentVolumeClaimResize RuntimeClass
    CertificateApproval CertificateSigning ClusterTrustBundleAttest CertificateSubjectRestriction DefaultIngressClass
    PodTopologyLabels MutatingAdmissionPolicy MutatingAdmissionWebhook ValidatingAdmissionPolicy
    ValidatingAdmissionWebhook ResourceQuota"""
_OTHERS = """AlwaysAdmit AlwaysPullImages DenyServiceExternalIPs ExtendedResourceToleration
    LimitPodHardAntiAffinityTopology NamespaceAutoProvision NamespaceExists NodeRestriction PodNodeSelector"""
ON_BY_DEFAULT = _DEFAULTS.split()
KNOWN = UNSIMULATED.union(ON_BY_DEFAULT, _OTHERS.split())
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


class LimitPodHardAntiAffinityTopology(AdmissionPlugin):
    is_on_by_default = False
    on_create = on_update = ("Pod",)

    def validate(self, api: Reader, write: Attributes) -> None:
        field = "requiredDuringSchedulingIgnoredDuringExecution"
        for term in dig(write.obj, "spec", "affinity", "podAntiAffinity", field, default=()):
            if term["topologyKey"] != HOSTNAME:
                raise write.forbidden(
                    "affinity.PodAntiAffinity.RequiredDuringScheduling has TopologyKey "
                    f"{term['topologyKey']} but only key {HOSTNAME} is allowed"
                )


class PodNodeSelector(AdmissionPlugin):
    is_on_by_default = False
    on_create = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        namespace, spec = api.get("Namespace", "", namespace_of(write.obj)), write.obj["spec"]
        text = annotations_of(namespace).get("scheduler.alpha.kubernetes.io/node-selector", "")
        for pair in text.split(",") if text else ():
            if pair.count("=") != 1:
                raise write.forbidden(f"invalid selector: [{pair.replace('=', ' ')}]")
            key, value = (part.strip() for part in pair.split("="))
            if spec.setdefault("nodeSelector", {}).setdefault(key, value) != value:
                raise write.forbidden("pod node label selector conflicts with its namespace node label selector")


class ExtendedResourceToleration(AdmissionPlugin):
    is_on_by_default = False
    on_create = ("Pod",)

    def mutate(self, api: Reader, write: Attributes) -> None:
        spec = write.obj["spec"]
        requested = {name for it in all_containers(spec) for name in dig(it, "resources", "requests", default=())}
        for name in sorted(name for name in requested if "/" in name and "kubernetes.io/" not in name):
            toleration = {"effect": "NoSchedule", "key": name, "operator": "Exists"}
            if toleration not in spec.setdefault("tolerations", []):
                spec["tolerations"].append(toleration)
