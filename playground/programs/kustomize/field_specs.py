"""Where in an object each transformer works, and the walk that gets there."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from playground.machinery.objects import Json
from playground.programs.kustomize.errors import KustomizeError, doing
from playground.programs.kustomize.resources import ResId, Resource

Slot = tuple[Any, Any]
"""A map and a key, or a list and an index."""


class FieldSpec(NamedTuple):
    kind: ResId
    path: str
    create: bool = False

    @classmethod
    def read(cls, spec: Json) -> "FieldSpec":
        return cls(ResId.from_selector(spec), spec.get("path", ""), spec.get("create", False))


def slots(resource: Resource, specs: Iterable[FieldSpec], *, may_create: bool = True) -> Iterator[Slot]:
    """Each place that the specs lead to. One that is to be created holds None."""
    own = resource.id
    for spec in specs:
        if spec.kind.kind in ("", own.kind) and own.is_selected_by(spec.kind):
            steps = [step.replace("\\/", "/") for step in re.split(r"(?<!\\)/", spec.path.removeprefix("/"))]
            with doing(f"considering field '{spec.path}' of object {own}"):
                yield from _walk(resource.obj, steps, spec.create and may_create)


def _walk(node: Any, steps: Sequence[str], create: bool) -> Iterator[Slot]:
    if isinstance(node, list):
        with doing(f"visit traversal on path: [{' '.join(steps)}]"):
            for item in node:
                yield from _walk(item, steps, create)
    elif isinstance(node, dict):
        key = steps[0].removesuffix("[]")
        if create and key == steps[0] and node.get(key) is None:
            node[key] = {} if steps[1:] else None
        if key in node:
            yield from _walk(node[key], steps[1:], create) if steps[1:] else [(node, key)]
    elif node is not None:
        raise KustomizeError("expected sequence or mapping node")


def _kind(text: str) -> ResId:
    """Written as `Kind`, `group/Kind` or `group/version/Kind`."""
    *before, kind = text.split("/")
    group, version, *_ = *before, "", ""
    return ResId(group, version, kind)


def _specs(kinds: str, *paths: str, create: bool = False) -> list[FieldSpec]:
    return [FieldSpec(_kind(kind), path, create) for kind in kinds.split() or [""] for path in paths]


def _in_pods(kinds: str, *paths: str) -> list[FieldSpec]:
    starts = {"Pod": "spec", "PodTemplate": "template/spec", "CronJob": "spec/jobTemplate/spec/template/spec"}
    return [
        FieldSpec(_kind(kind), f"{starts.get(kind, 'spec/template/spec')}/{path}")
        for kind in kinds.split()
        for path in paths
    ]


def _in_containers(*paths: str) -> list[str]:
    return [f"{group}/{path}" for group in ("containers", "initContainers") for path in paths]


def _in_metadata(key: str, stateful_set: str) -> list[FieldSpec]:
    templated = f"/v1/ReplicationController Deployment ReplicaSet DaemonSet {stateful_set} batch/Job"
    in_job = (f"spec/jobTemplate/metadata/{key}", f"spec/jobTemplate/spec/template/metadata/{key}")
    return [
        *_specs("", f"metadata/{key}", create=True),
        *_specs(templated, f"spec/template/metadata/{key}", create=True),
        *_specs("batch/CronJob", *in_job, create=True),
    ]


_WORKLOADS = "Pod Deployment DaemonSet StatefulSet Job CronJob"
_TEMPLATE_LABELS = [
    *_in_metadata("labels", "apps/StatefulSet"),
    *_specs("apps/StatefulSet", "spec/volumeClaimTemplates[]/metadata/labels", create=True),
]
_AFFINITY_TERMS = [
    f"affinity/{affinity}/{term}"
    for affinity in ("podAffinity", "podAntiAffinity")
    for term in (
        "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
        "requiredDuringSchedulingIgnoredDuringExecution",
    )
]
_SELECTORS = [
    *_specs("/v1/Service /v1/ReplicationController", "spec/selector", create=True),
    *_specs("Deployment ReplicaSet DaemonSet apps/StatefulSet", "spec/selector/matchLabels", create=True),
    *_in_pods(
        "apps/Deployment apps/StatefulSet",
        *(f"{term}/labelSelector/matchLabels" for term in (*_AFFINITY_TERMS, "topologySpreadConstraints")),
    ),
    *_specs("batch/Job policy/PodDisruptionBudget", "spec/selector/matchLabels"),
    *_specs("batch/CronJob", "spec/jobTemplate/spec/selector/matchLabels"),
    *_specs(
        "networking.k8s.io/NetworkPolicy",
        *(f"{peer}/podSelector/matchLabels" for peer in ("spec", "spec/ingress/from", "spec/egress/to")),
    ),
]
DEFAULT_SPECS = {
    "namePrefix": _specs("", "metadata/name"),
    "nameSuffix": _specs("", "metadata/name"),
    "namespace": [
        *_specs("/v1/Namespace", "metadata/name", create=True),
        *_specs("apiregistration.k8s.io/APIService", "spec/service/namespace", create=True),
        *_specs(
            "apiextensions.k8s.io/CustomResourceDefinition", "spec/conversion/webhook/clientConfig/service/namespace"
        ),
    ],
    "labels": [],
    "templateLabels": _TEMPLATE_LABELS,
    "commonLabels": _TEMPLATE_LABELS + _SELECTORS,
    "commonAnnotations": _in_metadata("annotations", "StatefulSet"),
    "images": _specs("", "spec/volumes[]/image/reference", "spec/template/spec/volumes[]/image/reference"),
    "replicas": _specs("Deployment StatefulSet ReplicaSet ReplicationController", "spec/replicas", create=True),
    "varReference": [
        *_in_pods(
            f"{_WORKLOADS} ReplicaSet",
            *_in_containers("args", "command", "env/value", "volumeMounts/mountPath"),
            "volumes/nfs/server",
        ),
        *_specs("Deployment", "spec/template/metadata/annotations"),
        *_specs("Ingress", "spec/rules/host", "spec/tls/hosts", "spec/tls/secretName"),
        *_specs("Service", "spec/ports/port", "spec/ports/targetPort"),
        *_specs("PersistentVolume", "spec/nfs/server"),
        *_specs("", "metadata/labels", "metadata/annotations"),
    ],
}

_RBAC = "rbac.authorization.k8s.io"
_ADMISSION = "admissionregistration.k8s.io"
_NGINX = "metadata/annotations/nginx.ingress.kubernetes.io\\/"
_REFERRERS = {
    **dict.fromkeys(
        ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"),
        _specs("HorizontalPodAutoscaler", "spec/scaleTargetRef/name"),
    ),
    "/v1/ConfigMap": [
        *_in_pods(
            f"{_WORKLOADS} PodTemplate ReplicaSet",
            *("volumes/configMap/name", "volumes/projected/sources/configMap/name"),
            *_in_containers("env/valueFrom/configMapKeyRef/name", "envFrom/configMapRef/name"),
        ),
        *_specs("Role ClusterRole", "rules/resourceNames"),
        *_specs("Ingress", f"{_NGINX}fastcgi-params-configmap"),
    ],
    "/v1/Secret": [
        *_in_pods(
            f"{_WORKLOADS} PodTemplate ReplicaSet",
            *("volumes/secret/secretName", "volumes/projected/sources/secret/name", "imagePullSecrets/name"),
            *_in_containers("env/valueFrom/secretKeyRef/name", "envFrom/secretRef/name"),
        ),
        *_specs("Ingress", "spec/tls/secretName", f"{_NGINX}auth-secret", f"{_NGINX}auth-tls-secret"),
        *_specs("Ingress", "metadata/annotations/ingress.kubernetes.io\\/auth-secret"),
        *_specs("ServiceAccount", "imagePullSecrets/name"),
        *_specs(
            "StorageClass",
            *(f"parameters/{key}" for key in ("secretName", "adminSecretName", "userSecretName", "secretRef")),
        ),
        *_specs("Role ClusterRole", "rules/resourceNames"),
        *_specs("PersistentVolume", "spec/azureFile/secretName"),
    ],
    "/v1/Service": [
        *_specs("apps/StatefulSet", "spec/serviceName"),
        *_specs("Ingress", "spec/rules/http/paths/backend/service/name", "spec/defaultBackend/service/name"),
        *_specs("Ingress", "spec/rules/http/paths/backend/serviceName", "spec/backend/serviceName"),
        *_specs("apiregistration.k8s.io/APIService", "spec/service/name"),
        *_specs(
            f"{_ADMISSION}/ValidatingWebhookConfiguration {_ADMISSION}/MutatingWebhookConfiguration",
            "webhooks/clientConfig/service",
        ),
    ],
    f"{_RBAC}/Role": _specs(f"{_RBAC}/RoleBinding", "roleRef/name"),
    f"{_RBAC}/ClusterRole": _specs(f"{_RBAC}/RoleBinding {_RBAC}/ClusterRoleBinding", "roleRef/name"),
    "/v1/ServiceAccount": [
        *_specs(f"{_RBAC}/RoleBinding {_RBAC}/ClusterRoleBinding", "subjects"),
        *_in_pods(f"{_WORKLOADS} ReplicationController", "serviceAccountName"),
    ],
    "/v1/PersistentVolumeClaim": _in_pods(
        f"{_WORKLOADS} ReplicationController", "volumes/persistentVolumeClaim/claimName"
    ),
    "/v1/PersistentVolume": [
        *_specs("PersistentVolumeClaim", "spec/volumeName"),
        *_specs("ClusterRole", "rules/resourceNames"),
    ],
    "storage.k8s.io/v1/StorageClass": [
        *_specs("PersistentVolume PersistentVolumeClaim", "spec/storageClassName"),
        *_specs("StatefulSet", "spec/volumeClaimTemplates/spec/storageClassName"),
    ],
    "scheduling.k8s.io/v1/PriorityClass": _in_pods(f"{_WORKLOADS} ReplicationController", "priorityClassName"),
    f"{_ADMISSION}/ValidatingAdmissionPolicy": _specs(
        f"{_ADMISSION}/ValidatingAdmissionPolicyBinding", "spec/policyName"
    ),
}
DEFAULT_REFERENCES = {_kind(kind): specs for kind, specs in _REFERRERS.items()}
"""For each kind, the fields that hold the name of such an object."""
