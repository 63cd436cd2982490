"""Whether a pod's disruption budget lets it be evicted."""

from collections.abc import Iterable

from playground.machinery.errors import StatusError, TooManyRequests
from playground.machinery.objects import Json, has_condition, is_terminating, labels_of, name_of
from playground.machinery.selectors import matches


def budget_to_charge(pod: Json, budgets: Iterable[Json]) -> Json | None:
    """The budget that the eviction would use up a disruption of. Raises if the eviction is refused."""
    if is_terminating(pod) or pod["status"].get("phase") in ("Pending", "Succeeded", "Failed"):
        return None
    covering = [budget for budget in budgets if matches(budget["spec"].get("selector"), labels_of(pod))]
    if not covering:
        return None
    if len(covering) > 1:
        raise StatusError(
            "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
        )
    budget, status = covering[0], covering[0]["status"]
    if not has_condition(pod, "Ready") and (
        budget["spec"].get("unhealthyPodEvictionPolicy") == "AlwaysAllow"
        or status["currentHealthy"] >= status["desiredHealthy"] > 0
    ):
        return None
    if status["disruptionsAllowed"] <= 0:
        why = (
            f"The disruption budget {name_of(budget)} needs {status['desiredHealthy']} healthy pods "
            f"and has {status['currentHealthy']} currently"
        )
        raise TooManyRequests(
            "Cannot evict pod as it would violate the pod's disruption budget.",
            {"causes": [{"field": "", "message": why, "reason": "DisruptionBudget"}]},
        )
    return budget
