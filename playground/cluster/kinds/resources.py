"""Every resource that a Kubernetes 1.34 server lists, in the order of its discovery."""

from collections.abc import Iterator
from dataclasses import replace

from playground.machinery.discovery import Resource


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
        ),
        Resource("ConfigMap", "configmaps", short_names=("cm",)),
        Resource("Endpoints", "endpoints", short_names=("ep",)),
        Resource("Event", "events", short_names=("ev",)),
        Resource("LimitRange", "limitranges", short_names=("limits",)),
        Resource(
            "Namespace",
            "namespaces",
            namespaced=False,
            short_names=("ns",),
            verbs=("create", "delete", "get", "list", "patch", "update", "watch"),
        ),
        Resource("Node", "nodes", namespaced=False, short_names=("no",)),
        Resource("PersistentVolumeClaim", "persistentvolumeclaims", short_names=("pvc",)),
        Resource("PersistentVolume", "persistentvolumes", namespaced=False, short_names=("pv",)),
        Resource("Pod", "pods", short_names=("po",), categories=("all",)),
        Resource("PodTemplate", "podtemplates"),
        Resource("ReplicationController", "replicationcontrollers", short_names=("rc",), categories=("all",)),
        Resource("ResourceQuota", "resourcequotas", short_names=("quota",)),
        Resource("Secret", "secrets"),
        Resource("ServiceAccount", "serviceaccounts", short_names=("sa",)),
        Resource("Service", "services", short_names=("svc",), categories=("all",)),
    ),
    *_group(
        "apiregistration.k8s.io/v1",
        Resource("APIService", "apiservices", namespaced=False, categories=("api-extensions",)),
    ),
    *_group(
        "apps/v1",
        Resource("ControllerRevision", "controllerrevisions"),
        Resource("DaemonSet", "daemonsets", short_names=("ds",), categories=("all",)),
        Resource("Deployment", "deployments", short_names=("deploy",), categories=("all",)),
        Resource("ReplicaSet", "replicasets", short_names=("rs",), categories=("all",)),
        Resource("StatefulSet", "statefulsets", short_names=("sts",), categories=("all",)),
    ),
    *_group(
        "events.k8s.io/v1",
        Resource("Event", "events", short_names=("ev",), alternate=True),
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
        "autoscaling/v1",
        Resource(
            "HorizontalPodAutoscaler",
            "horizontalpodautoscalers",
            short_names=("hpa",),
            categories=("all",),
            alternate=True,
        ),
    ),
    *_group(
        "batch/v1",
        Resource("CronJob", "cronjobs", short_names=("cj",), categories=("all",)),
        Resource("Job", "jobs", categories=("all",)),
    ),
    *_group(
        "certificates.k8s.io/v1",
        Resource("CertificateSigningRequest", "certificatesigningrequests", namespaced=False, short_names=("csr",)),
    ),
    *_group(
        "networking.k8s.io/v1",
        Resource("IngressClass", "ingressclasses", namespaced=False),
        Resource("Ingress", "ingresses", short_names=("ing",)),
        Resource("IPAddress", "ipaddresses", namespaced=False, short_names=("ip",)),
        Resource("NetworkPolicy", "networkpolicies", short_names=("netpol",)),
        Resource("ServiceCIDR", "servicecidrs", namespaced=False),
    ),
    *_group(
        "policy/v1",
        Resource("PodDisruptionBudget", "poddisruptionbudgets", short_names=("pdb",)),
    ),
    *_group(
        "rbac.authorization.k8s.io/v1",
        Resource("ClusterRoleBinding", "clusterrolebindings", namespaced=False),
        Resource("ClusterRole", "clusterroles", namespaced=False),
        Resource("RoleBinding", "rolebindings"),
        Resource("Role", "roles"),
    ),
    *_group(
        "storage.k8s.io/v1",
        Resource("CSIDriver", "csidrivers", namespaced=False),
        Resource("CSINode", "csinodes", namespaced=False),
        Resource("CSIStorageCapacity", "csistoragecapacities"),
        Resource("StorageClass", "storageclasses", namespaced=False, short_names=("sc",)),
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
        Resource("PriorityClass", "priorityclasses", namespaced=False, short_names=("pc",)),
    ),
    *_group(
        "coordination.k8s.io/v1",
        Resource("Lease", "leases"),
    ),
    *_group(
        "node.k8s.io/v1",
        Resource("RuntimeClass", "runtimeclasses", namespaced=False),
    ),
    *_group(
        "discovery.k8s.io/v1",
        Resource("EndpointSlice", "endpointslices"),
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
