"""Goals that a teacher might set, from the difference between a lesson's start and its solved cluster."""

from playground.cluster.cluster import Cluster
from playground.cluster.objects import Json, controller_of, dig, is_terminating, name_of, namespace_of
from playground.course.authored import authored_objects
from playground.course.suggestions import objects, workloads
from playground.course.suggestions.offers import Offers, Suggestion
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

__all__ = ["Suggestion", "suggest_goals"]

EXISTS = N_("%(kind)s `%(name)s` exists")
GONE = N_("%(kind)s `%(name)s` is gone")


def suggest_goals(start: Sandbox, solved: Sandbox) -> list[Suggestion]:
    """Each fails at the start and passes when solved, ten seconds later in both. Neither sandbox is changed."""
    offers = Offers(start, solved)
    before, after = authored_objects(offers.start.cluster), authored_objects(offers.solved.cluster)
    for identity, old in before.items():
        namespace = namespace_of(old)
        if identity not in after and (not namespace or ("Namespace", "", namespace) in after):
            offers.add(old, "gone", GONE, {}, count=0)
    for identity, new in after.items():
        # A drain moves the system's pods too, but no exercise is about that.
        is_bystander = namespace_of(new) == "kube-system" and dig(before.get(identity), "spec") == new.get("spec", "")
        is_generated = identity not in before and _is_stateful_sets_claim(new, offers.solved.cluster)
        if not (offers.is_full or is_bystander or is_generated):
            _offer_changes(offers, before.get(identity), new)
    for pod in offers.solved.cluster.api.list("Pod"):
        if dig(pod, "metadata", "generateName") and not (controller_of(pod) or is_terminating(pod)):
            workloads.offer_released_pod(offers, pod)
    return list(offers.by_id.values())


def _is_stateful_sets_claim(obj: Json, cluster: Cluster) -> bool:
    """Such a claim has no owner, so only its name tells."""
    return obj["kind"] == "PersistentVolumeClaim" and any(
        name_of(obj).rpartition("-")[0] == f"{name_of(template)}-{name_of(stateful_set)}"
        for stateful_set in cluster.api.list("StatefulSet", namespace_of(obj))
        for template in stateful_set["spec"].get("volumeClaimTemplates", ())
    )


def _offer_changes(offers: Offers, old: Json | None, new: Json) -> None:
    earlier, is_placed = len(offers.by_id), False
    if new["kind"] in workloads.WORKLOADS:
        is_placed = workloads.offer_workload(offers, old, new)
    elif new["kind"] == "Pod":
        is_placed = workloads.offer_pod(offers, old, new)
    if old == new:
        return
    workloads.offer_status(offers, new)
    if new["kind"] == "Node":
        objects.offer_node(offers, old, new)
    else:
        objects.offer_settings(offers, old, new, is_placed=is_placed)
    objects.offer_metadata(offers, old, new)
    if not old:
        is_implied = any(suggestion.is_ticked for suggestion in list(offers.by_id.values())[earlier:])
        offers.add(new, "exists", EXISTS, {}, is_ticked=not is_implied)
