"""Goals that a teacher might set, from the difference between a lesson's start and its solved sandbox.

Outcomes come first. A field gets a goal only if no outcome covers its change.
"""

from collections.abc import Sequence

from playground.cluster.cluster import Cluster
from playground.course.grading.authored import Identity
from playground.course.grading.workloads import TEMPLATE_PATHS
from playground.course.suggestions import containers, files, machines, network, objects, rights, workloads
from playground.course.suggestions.offers import EVERYTHING, Offers, Suggestion
from playground.course.suggestions.repairs import is_means
from playground.machinery.objects import Json, controller_of, dig, is_terminating, kind_id, name_of, namespace_of
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

__all__ = ["Suggestion", "suggest_goals"]

EXISTS = N_("%(kind)s `%(name)s` exists")
GONE = N_("%(kind)s `%(name)s` is gone")


def suggest_goals(start: Sandbox, solved: Sandbox, solution: Sequence[str]) -> list[Suggestion]:
    """Goals that the solved sandbox meets ten seconds later. Neither sandbox is changed."""
    offers = Offers(start, solved)
    if machines.has_run_kubeadm(offers):
        offers.before, offers.after = _without_kubeadms(offers.before), _without_kubeadms(offers.after)
    subjects = [obj for obj in offers.after.values() if _is_subject(offers, obj)]
    _offer_outcomes(offers, subjects)
    machines.offer_machines(offers)
    files.offer_files(offers, solution)
    for identity, old in offers.before.items():
        namespace = namespace_of(old)
        if identity not in offers.after and (not namespace or ("Namespace", "", namespace) in offers.after):
            offers.add(old, "gone", GONE, is_ticked=not _is_covered(offers, old), count=0)
    for new in subjects:
        if offers.old(new) != new and not offers.is_full:
            _offer_fields(offers, offers.old(new), new)
    for new in subjects:
        workloads.offer_rollout(offers, new)
    return list(offers.by_id.values())


def _without_kubeadms(objects: dict[Identity, Json]) -> dict[Identity, Json]:
    return {
        (kind, namespace, name): obj
        for (kind, namespace, name), obj in objects.items()
        if not (namespace.startswith("kube-") or name.startswith(("kubeadm:", "system:")))
    }


def _offer_outcomes(offers: Offers, subjects: list[Json]) -> None:
    """Repairs come first, since they tell which other changes are only a means to them."""
    for obj in subjects:
        if kind_id(obj) == "Service" and not (offers.old(obj) == obj and network.have_policies_changed(offers)):
            network.offer_answers(offers, obj)
        workloads.offer_state(offers, obj)
    network.offer_traffic(offers)
    rights.offer_rights(offers)
    for obj in subjects:
        if kind_id(obj) in TEMPLATE_PATHS and not offers.is_full:
            workloads.offer_placement(offers, obj)
            containers.offer_containers(offers, obj)
    for pod in offers.solved.cluster.api.list("Pod"):
        if dig(pod, "metadata", "generateName") and not (controller_of(pod) or is_terminating(pod)):
            workloads.offer_released_pod(offers, pod)


def _offer_fields(offers: Offers, old: Json | None, new: Json) -> None:
    is_covered = offers.is_covered(new, EVERYTHING) if old else _is_covered(offers, new)
    if kind_id(new) == "Node":
        objects.offer_node(offers, old, new)
        is_covered |= not old and machines.has_run_kubeadm(offers)
    elif not is_covered:
        objects.offer_settings(offers, old, new)
    if not is_covered:
        objects.offer_metadata(offers, old, new)
    if not (old or offers.has_ticked(new)):
        offers.add(new, "exists", EXISTS, is_ticked=not (is_covered or offers.is_covered_in_part(new)))


def _is_covered(offers: Offers, obj: Json) -> bool:
    """Whether other goals cover an object that the solution creates or deletes."""
    return offers.is_covered(obj, EVERYTHING) or (not offers.has_ticked(obj) and is_means(offers, obj))


def _is_subject(offers: Offers, obj: Json) -> bool:
    old = offers.old(obj)
    # A drain moves the system's pods too, but no exercise is about that.
    is_bystander = namespace_of(obj) == "kube-system" and dig(old, "spec") == obj.get("spec", "")
    return not (is_bystander or (not old and _is_stateful_sets_claim(obj, offers.solved.cluster)))


def _is_stateful_sets_claim(obj: Json, cluster: Cluster) -> bool:
    """Such a claim has no owner, so only its name tells."""
    return kind_id(obj) == "PersistentVolumeClaim" and any(
        name_of(obj).rpartition("-")[0] == f"{name_of(template)}-{name_of(stateful_set)}"
        for stateful_set in cluster.api.list("StatefulSet", namespace_of(obj))
        for template in stateful_set["spec"].get("volumeClaimTemplates", ())
    )
