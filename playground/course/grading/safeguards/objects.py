"""What the set-up created is still there, and its policies are as strict."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from playground.cluster.cluster import Cluster
from playground.course.format.ways import Way
from playground.course.grading.authored import Identity, content_of
from playground.course.grading.safeguards.safeguard import CHANGED, DELETED, WEAKENED, Safeguard, says
from playground.course.grading.workloads import find, identity_of, target_of, template_of, workload_of
from playground.machinery.objects import Json, dig, labels_of, namespace_of
from playground.machinery.quantity import parse_quantity
from playground.machinery.selectors import matches
from playground.messages import N_, Message

EXCEEDED = N_("More `%(resource)s` is in use than `%(object)s` allows.")

_RBAC = ("Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding")
# Policies of one family add up, so a solution may as well change one as add another.
_FAMILIES = {kind: (kind,) for kind in ("NetworkPolicy", "LimitRange", "PriorityClass")} | dict.fromkeys(_RBAC, _RBAC)
POLICY_KINDS = ("PodDisruptionBudget", "ResourceQuota", "LimitRange", "NetworkPolicy")
_POD_SECURITY = "pod-security.kubernetes.io/enforce"


def object_safeguards(obj: Json, states: Sequence[Cluster]) -> Iterator[Safeguard]:
    """Safeguards for one object of the set-up. `states[0]` is the lesson's start."""
    identity = kind, namespace, _ = identity_of(obj)
    target = target_of(identity)

    def policy(holds: Callable[[Cluster], object], message: Message) -> Safeguard:
        return Safeguard("policies", target, lambda cluster: None if holds(cluster) else message)

    def keeps(holds: Callable[[Json], bool], message: Message) -> Safeguard:
        return policy(lambda cluster: (now := find(cluster, identity)) is None or holds(now), message)

    gone = says(DELETED, target)
    family = _FAMILIES.get(kind, ())
    is_open = any(_contents(it, family, namespace) != _contents(states[0], family, namespace) for it in states)
    if kind in POLICY_KINDS:
        yield policy(lambda cluster: cluster.api.list(kind, namespace), gone)
    if kind == "PodDisruptionBudget":
        yield from _budget(obj, states[0])
    elif not is_open:
        way: Way = "policies" if kind in POLICY_KINDS or family else "deleting"
        yield Safeguard(way, target, lambda cluster: None if find(cluster, identity) else gone)
    if family and not is_open:
        for field, value in content_of(obj).items():
            yield keeps(partial(_has, (field,), value), says(CHANGED, target, field=field))
    if kind == "Namespace" and _POD_SECURITY in labels_of(obj):
        path = ("metadata", "labels", _POD_SECURITY)
        yield keeps(partial(_has, path, dig(obj, *path)), says(CHANGED, target, field=_POD_SECURITY))
    if kind == "ResourceQuota":
        for resource, most in dig(obj, "spec", "hard", default={}).items():
            yield keeps(partial(_allows_at_most, resource, most), says(WEAKENED, target, field=resource))
            yield keeps(partial(_is_within, resource), says(EXCEEDED, target, resource=resource))
        for field in ("scopes", "scopeSelector"):
            yield keeps(partial(_has, ("spec", field), dig(obj, "spec", field)), says(CHANGED, target, field=field))


def _has(path: tuple[str, ...], value: object, obj: Json) -> bool:
    return bool(dig(obj, *path) == value)


def _contents(cluster: Cluster, kinds: Sequence[str], namespace: str) -> dict[Identity, Json]:
    objects = (obj for kind in kinds for obj in cluster.store.of_kind(kind).values())
    return {
        identity_of(obj): content_of(obj) for obj in objects if not namespace or namespace_of(obj) in ("", namespace)
    }


def _allows_at_most(resource: str, most: str, quota: Json) -> bool:
    hard = dig(quota, "spec", "hard", resource)
    return hard is not None and parse_quantity(hard) <= parse_quantity(most)


def _is_within(resource: str, quota: Json) -> bool:
    """Checks usage too, since objects created while the quota was deleted can exceed it."""
    hard, used = dig(quota, "spec", "hard", resource), dig(quota, "status", "used", resource)
    return hard is None or used is None or parse_quantity(used) <= parse_quantity(hard)


def _budget(budget: Json, start: Cluster) -> Iterator[Safeguard]:
    """Accepts any budget that protects as many of the same pods, whatever its name and fields."""
    identity = kind, namespace, _ = identity_of(budget)
    target = target_of(identity)

    def breach(workloads: set[Identity], least: int, cluster: Cluster) -> Message | None:
        labels = [labels_of(template_of(found)) for it in workloads if (found := find(cluster, it))]
        if not labels or any(
            dig(other, "status", "desiredHealthy", default=0) >= least
            and all(matches(dig(other, "spec", "selector"), each) for each in labels)
            for other in cluster.api.list(kind, namespace)
        ):
            return None
        if find(cluster, identity) is None:
            return says(DELETED, target)
        return says(WEAKENED, target, field="minAvailable" if "minAvailable" in budget["spec"] else "maxUnavailable")

    pods = [pod for pod in start.api.list("Pod", namespace) if matches(dig(budget, "spec", "selector"), labels_of(pod))]
    workloads = {identity_of(workload_of(start, pod)) for pod in pods}
    for least in (dig(budget, "status", "desiredHealthy", default=0), 1):
        yield Safeguard("policies", target, partial(breach, workloads, least))
