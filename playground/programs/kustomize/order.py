"""The order in which a build's objects come out."""

from playground.machinery.objects import Json
from playground.programs.kustomize.errors import KustomizeError
from playground.programs.kustomize.resources import Resource

_FIRST = (
    *("Namespace", "ResourceQuota", "StorageClass", "CustomResourceDefinition", "ServiceAccount", "PodSecurityPolicy"),
    *("Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "ConfigMap", "Secret", "Endpoints", "Service"),
    *("LimitRange", "PriorityClass", "PersistentVolume", "PersistentVolumeClaim", "Deployment", "StatefulSet"),
    *("CronJob", "PodDisruptionBudget"),
)
_LAST = ("MutatingWebhookConfiguration", "ValidatingWebhookConfiguration")


def in_order(resources: list[Resource], options: Json) -> list[Resource]:
    order, legacy = options.get("order"), options.get("legacySortOptions")
    if order not in ("fifo", "legacy"):
        raise KustomizeError("the field 'sortOptions.order' must be one of [fifo, legacy]")
    if order == "fifo" and legacy is not None:
        raise KustomizeError(
            "the field 'sortOptions.legacySortOptions' is set but the selected sort order is 'fifo', not 'legacy'"
        )
    first, last = (_FIRST, _LAST) if legacy is None else (legacy.get("orderFirst", ()), legacy.get("orderLast", ()))
    ranks = {kind: rank for rank, kind in [*enumerate(first, -len(first)), *enumerate(last, 1)]}

    def place(resource: Resource) -> tuple[int, str, str]:
        group, version, kind, name, namespace = resource.id
        return ranks.get(kind, 0), f"{group or '~G'}_{version or '~V'}_{kind}", f"{namespace or '~X'}|{name}"

    return resources if order == "fifo" else sorted(resources, key=place)
