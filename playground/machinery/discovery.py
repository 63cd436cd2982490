"""Every resource that a Kubernetes 1.34 server lists, and which of them are simulated."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

_NEVER_EMPTY = (
    "APIService", "CSINode", "Event", "FlowSchema", "IPAddress", "PriorityLevelConfiguration", "ServiceCIDR",
)  # fmt: skip


@dataclass(frozen=True)
class Resource:
    kind: str
    plural: str
    group: str = ""
    version: str = "v1"
    namespaced: bool = True
    short_names: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ("create", "delete", "deletecollection", "get", "list", "patch", "update", "watch")
    simulated: bool = False

    @property
    def vacant(self) -> bool:
        """Not simulated, but a new cluster has none either, so that looking for one has a true answer."""
        return not self.simulated and self.kind not in _NEVER_EMPTY

    @property
    def singular(self) -> str:
        return self.kind.lower()

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def qualified_plural(self) -> str:
        return f"{self.plural}.{self.group}" if self.group else self.plural

    @property
    def qualified_kind(self) -> str:
        return f"{self.singular}.{self.group}" if self.group else self.singular


def _group(api_version: str, *resources: Resource) -> Iterator[Resource]:
    group, _, version = api_version.rpartition("/")
    return (replace(resource, group=group, version=version) for resource in resources)


RESOURCES = (
    *_group(
        "v1",
        Resource("Binding", "bindings", verbs=("create",)),
        Resource(
            "ComponentStatus",
            "componentstatuses",
            namespaced=False,
            short_names=("cs",),
            verbs=("get", "list"),
            simulated=True,
        ),
        Resource("ConfigMap", "configmaps", short_names=("cm",), simulated=True),
        Resource("Endpoints", "endpoints", short_names=("ep",), simulated=True),
        Resource("Event", "events", short_names=("ev",), simulated=True),
        Resource("LimitRange", "limitranges", short_names=("limits",), simulated=True),
        Resource(
            "Namespace",
            "namespaces",
            namespaced=False,
            short_names=("ns",),
            verbs=("create", "delete", "get", "list", "patch", "update", "watch"),
            simulated=True,
        ),
        Resource("Node", "nodes", namespaced=False, short_names=("no",), simulated=True),
        Resource("PersistentVolumeClaim", "persistentvolumeclaims", short_names=("pvc",), simulated=True),
        Resource("PersistentVolume", "persistentvolumes", namespaced=False, short_names=("pv",), simulated=True),
        Resource("Pod", "pods", short_names=("po",), categories=("all",), simulated=True),
        Resource("PodTemplate", "podtemplates"),
        Resource("ReplicationController", "replicationcontrollers", short_names=("rc",), categories=("all",)),
        Resource("ResourceQuota", "resourcequotas", short_names=("quota",), simulated=True),
        Resource("Secret", "secrets", simulated=True),
        Resource("ServiceAccount", "serviceaccounts", short_names=("sa",), simulated=True),
        Resource("Service", "services", short_names=("svc",), categories=("all",), simulated=True),
    ),
    *_group(
        "apiregistration.k8s.io/v1",
        Resource("APIService", "apiservices", namespaced=False, categories=("api-extensions",)),
    ),
    *_group(
        "apps/v1",
        Resource("ControllerRevision", "controllerrevisions", simulated=True),
        Resource("DaemonSet", "daemonsets", short_names=("ds",), categories=("all",), simulated=True),
        Resource("Deployment", "deployments", short_names=("deploy",), categories=("all",), simulated=True),
        Resource("ReplicaSet", "replicasets", short_names=("rs",), categories=("all",), simulated=True),
        Resource("StatefulSet", "statefulsets", short_names=("sts",), categories=("all",), simulated=True),
    ),
    *_group(
        "events.k8s.io/v1",
        Resource("Event", "events", short_names=("ev",)),
    ),
    *_group(
        "authentication.k8s.io/v1",
        Resource("SelfSubjectReview", "selfsubjectreviews", namespaced=False, verbs=("create",)),
        Resource("TokenReview", "tokenreviews", namespaced=False, verbs=("create",)),
    ),
    *_group(
        "authorization.k8s.io/v1",
        Resource("LocalSubjectAccessReview", "localsubjectaccessreviews", verbs=("create",)),
        Resource("SelfSubjectAccessReview", "selfsubjectaccessreviews", namespaced=False, verbs=("create",)),
        Resource("SelfSubjectRulesReview", "selfsubjectrulesreviews", namespaced=False, verbs=("create",)),
        Resource("SubjectAccessReview", "subjectaccessreviews", namespaced=False, verbs=("create",)),
    ),
    *_group(
        "autoscaling/v2",
        Resource("HorizontalPodAutoscaler", "horizontalpodautoscalers", short_names=("hpa",), categories=("all",)),
    ),
    *_group(
        "batch/v1",
        Resource("CronJob", "cronjobs", short_names=("cj",), categories=("all",), simulated=True),
        Resource("Job", "jobs", categories=("all",), simulated=True),
    ),
    *_group(
        "certificates.k8s.io/v1",
        Resource("CertificateSigningRequest", "certificatesigningrequests", namespaced=False, short_names=("csr",)),
    ),
    *_group(
        "networking.k8s.io/v1",
        Resource("IngressClass", "ingressclasses", namespaced=False, simulated=True),
        Resource("Ingress", "ingresses", short_names=("ing",), simulated=True),
        Resource("IPAddress", "ipaddresses", namespaced=False, short_names=("ip",)),
        Resource("NetworkPolicy", "networkpolicies", short_names=("netpol",), simulated=True),
        Resource("ServiceCIDR", "servicecidrs", namespaced=False),
    ),
    *_group(
        "policy/v1",
        Resource("PodDisruptionBudget", "poddisruptionbudgets", short_names=("pdb",), simulated=True),
    ),
    *_group(
        "rbac.authorization.k8s.io/v1",
        Resource("ClusterRoleBinding", "clusterrolebindings", namespaced=False, simulated=True),
        Resource("ClusterRole", "clusterroles", namespaced=False, simulated=True),
        Resource("RoleBinding", "rolebindings", simulated=True),
        Resource("Role", "roles", simulated=True),
    ),
    *_group(
        "storage.k8s.io/v1",
        Resource("CSIDriver", "csidrivers", namespaced=False),
        Resource("CSINode", "csinodes", namespaced=False),
        Resource("CSIStorageCapacity", "csistoragecapacities"),
        Resource("StorageClass", "storageclasses", namespaced=False, short_names=("sc",), simulated=True),
        Resource("VolumeAttachment", "volumeattachments", namespaced=False),
        Resource("VolumeAttributesClass", "volumeattributesclasses", namespaced=False, short_names=("vac",)),
    ),
    *_group(
        "admissionregistration.k8s.io/v1",
        Resource(
            "MutatingWebhookConfiguration",
            "mutatingwebhookconfigurations",
            namespaced=False,
            categories=("api-extensions",),
        ),
        Resource(
            "ValidatingAdmissionPolicy", "validatingadmissionpolicies", namespaced=False, categories=("api-extensions",)
        ),
        Resource(
            "ValidatingAdmissionPolicyBinding",
            "validatingadmissionpolicybindings",
            namespaced=False,
            categories=("api-extensions",),
        ),
        Resource(
            "ValidatingWebhookConfiguration",
            "validatingwebhookconfigurations",
            namespaced=False,
            categories=("api-extensions",),
        ),
    ),
    *_group(
        "apiextensions.k8s.io/v1",
        Resource(
            "CustomResourceDefinition",
            "customresourcedefinitions",
            namespaced=False,
            short_names=("crd", "crds"),
            categories=("api-extensions",),
        ),
    ),
    *_group(
        "scheduling.k8s.io/v1",
        Resource("PriorityClass", "priorityclasses", namespaced=False, short_names=("pc",), simulated=True),
    ),
    *_group(
        "coordination.k8s.io/v1",
        Resource("Lease", "leases", simulated=True),
    ),
    *_group(
        "node.k8s.io/v1",
        Resource("RuntimeClass", "runtimeclasses", namespaced=False),
    ),
    *_group(
        "discovery.k8s.io/v1",
        Resource("EndpointSlice", "endpointslices", simulated=True),
    ),
    *_group(
        "resource.k8s.io/v1",
        Resource("DeviceClass", "deviceclasses", namespaced=False),
        Resource("ResourceClaim", "resourceclaims"),
        Resource("ResourceClaimTemplate", "resourceclaimtemplates"),
        Resource("ResourceSlice", "resourceslices", namespaced=False),
    ),
    *_group(
        "flowcontrol.apiserver.k8s.io/v1",
        Resource("FlowSchema", "flowschemas", namespaced=False),
        Resource("PriorityLevelConfiguration", "prioritylevelconfigurations", namespaced=False),
    ),
)
_BY_KIND = {resource.kind: resource for resource in reversed(RESOURCES)}


def resource_of(kind: str) -> Resource:
    """The resource of a kind; of two, such as Event's, the one listed first."""
    return _BY_KIND[kind]
