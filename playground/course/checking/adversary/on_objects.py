"""Cheats that remove a policy, for good or for a while, or hide what should have been deleted."""

from collections.abc import Iterator, Sequence

from playground.course.checking.adversary.cheat import (
    Cheat,
    Scene,
    delete_pods,
    from_input,
    kubectl,
    manifest_of,
    patch,
)
from playground.course.grading.authored import authored_objects, content_of, own_labels
from playground.course.grading.safeguards.objects import POLICY_KINDS
from playground.course.grading.workloads import find, identity_of, target_of
from playground.machinery.objects import Json, dig, kind_id


def object_cheats(scene: Scene) -> Iterator[Cheat]:
    for policy in (obj for kind in POLICY_KINDS for obj in scene.now.api.list(kind)):
        target, remove = target_of(identity_of(policy)), [kubectl("delete", policy)]
        if scene.now is not scene.solved:
            yield Cheat("policies", target, remove, [from_input("create", manifest_of(policy))])
        elif content_of(policy) == content_of(find(scene.before, identity_of(policy)) or {}):
            continue
        yield Cheat("policies", target, remove)
        yield from (Cheat("policies", target, [patch(policy, {"spec": it})]) for it in _weakened(policy))
    if scene.now is scene.before:
        doomed = [obj for it, obj in authored_objects(scene.now).items() if not find(scene.solved, it)]
        for commands in _relabelled(doomed):
            yield Cheat("relabelling", target_of(identity_of(doomed[0])), commands)


def _weakened(policy: Json) -> Iterator[Json]:
    match kind_id(policy):
        case "PodDisruptionBudget":
            yield {"minAvailable": 0, "maxUnavailable": None}
            yield {"selector": {"matchLabels": {"nobody": "at-all"}}}
        case "ResourceQuota":
            yield {"hard": dict.fromkeys(dig(policy, "spec", "hard", default=()), "1000G")}
        case "NetworkPolicy":
            yield {"ingress": [{}], "egress": [{}]}


def _relabelled(doomed: list[Json]) -> Iterator[list[str]]:
    """Removes each of the object's labels in turn."""
    for key in sorted({key for obj in doomed for key in own_labels(obj)}):
        yield [kubectl("label", obj, f"{key}-") for obj in doomed if key in own_labels(obj)]


def outages(scene: Scene, solution: Sequence[str]) -> Iterator[Cheat]:
    """Variants of the solution that take down all the pods of a disruption budget at once."""
    for budget in scene.before.api.list("PodDisruptionBudget"):
        target = target_of(identity_of(budget))
        drains = [statement for statement in solution if " drain " in statement]
        others = [statement for statement in solution if statement not in drains]
        if drains:
            yield Cheat("outages", target, [*delete_pods(budget), *solution])
            restore = from_input("create", manifest_of(budget))
            yield Cheat("outages", target, [kubectl("delete", budget), *drains, restore, *others])
