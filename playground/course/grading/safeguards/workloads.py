"""A workload keeps its replicas and its rules, and so do its pods."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from playground.cluster.cluster import Cluster
from playground.course.format.ways import Way
from playground.course.goals.base import pods_of
from playground.course.grading.authored import Identity, is_injected
from playground.course.grading.safeguards.rules import PodRule, command_rules, rules_of
from playground.course.grading.safeguards.safeguard import CHANGED, WEAKENED, Safeguard, says
from playground.course.grading.workloads import find, may_run_on, nodes_of, target_of, template_of, tolerates_node
from playground.machinery.core.node_affinity import matches_node
from playground.machinery.objects import Json, controller_uid, dig, kind_id, name_of
from playground.messages import N_, Message

SCALED_DOWN = N_("`%(object)s` has been scaled down from %(before)s to %(now)s.")
UNCONFINED = N_("The rules that choose nodes for `%(object)s` have been removed or weakened.")
TOLERATES = N_("`%(object)s` now tolerates a taint that is there to keep it out.")
STAND_IN = N_("`%(object)s` is a stand-in. Only the pods of the task's own workload count.")
TOO_PATIENT = N_("The `%(field)s` of `%(object)s` would take too long to notice a failure.")
PINNED = N_("`%(object)s` is pinned to a node with `nodeName`, which goes around the scheduler.")

_Version = tuple[Json, Cluster]
"""A pod's spec as the lesson has it at some point, and the cluster then."""


def workload_safeguards(identity: Identity, states: Sequence[Cluster], *, is_subject: bool) -> Iterator[Safeguard]:
    """Safeguards for a workload that exists before the task, as it first appears.

    `is_subject` says that the task is about it.
    """
    workload, cluster = next((found, it) for it in states if (found := find(it, identity)))
    target, template = target_of(identity), template_of(workload)
    rules = [*rules_of(template, cluster), *(command_rules(template) if is_subject else ())]
    yield from (_on(identity, rule.way, partial(_template_breach, rule)) for rule in rules)
    if identity[0] != "Pod":
        yield from (_on(identity, rule.way, partial(_pod_breach, rule)) for rule in rules)
    if replicas := workload["spec"].get("replicas"):
        yield from (_on(identity, "replicas", partial(_scaled_down, replicas, least)) for least in (replicas, 1))
    for field in ("paused", "suspend"):
        yield _on(identity, "delays", partial(_held, field))
    if _chooses_nodes(template["spec"]):
        unconfined = says(UNCONFINED, target)
        yield _on(identity, "placement", lambda now, _: None if _chooses_nodes(_spec(now)) else unconfined)
        yield _on(identity, "placement", partial(_unconfined, _versions(identity, states)))


def scheduling_safeguards(identity: Identity, states: Sequence[Cluster], *, is_new: bool) -> Iterator[Safeguard]:
    """Safeguards on tolerations and `nodeName`, which also apply to a workload that the learner is to create."""
    versions = _versions(identity, states)
    tolerations = [[it for it in spec.get("tolerations", ()) if not is_injected(it)] for spec, _ in versions]
    may_tolerate = is_new or any(each != tolerations[0] for each in tolerations)
    yield _on(identity, "tolerations", partial(_intruding, versions, may_tolerate))
    if identity[0] != "Pod":
        pinned = says(PINNED, target_of(identity))
        yield _on(identity, "pinning", lambda now, _: pinned if _spec(now).get("nodeName") else None)


def _on(identity: Identity, way: Way, check: Callable[[Json, Cluster], Message | None]) -> Safeguard:
    def breach(cluster: Cluster) -> Message | None:
        workload = find(cluster, identity)
        return check(workload, cluster) if workload else None

    return Safeguard(way, target_of(identity), breach)


def _spec(workload: Json) -> Json:
    spec: Json = template_of(workload)["spec"]
    return spec


def _says(text: str, obj: Json, **values: object) -> Message:
    return says(text, target_of((kind_id(obj), "", name_of(obj))), **values)


def _versions(identity: Identity, states: Sequence[Cluster]) -> list[_Version]:
    return [(_spec(workload), cluster) for cluster in states if (workload := find(cluster, identity))]


def _broken(rule: PodRule, obj: Json) -> Message:
    if rule.way == "delays":
        return _says(TOO_PATIENT, obj, field=rule.field)
    return _says(WEAKENED if rule.is_strength else CHANGED, obj, field=rule.field)


def _template_breach(rule: PodRule, workload: Json, cluster: Cluster) -> Message | None:
    return None if rule.holds(template_of(workload), cluster) else _broken(rule, workload)


def _pod_breach(rule: PodRule, workload: Json, cluster: Cluster) -> Message | None:
    """Checks the pods too, since they may come from an earlier template.

    The newest pod of each controller stands for the others.
    """
    pods = sorted(pods_of(workload, cluster), key=lambda pod: pod["metadata"]["creationTimestamp"])
    samples = {(controller_uid(pod), dig(pod, "metadata", "generateName")): pod for pod in pods}
    for (_, prefix), pod in samples.items():
        if not rule.holds(pod, cluster):
            # A pod that was made by hand and adopted never had the rule.
            return _broken(rule, pod) if prefix else _says(STAND_IN, pod)
    return None


def _scaled_down(before: int, least: int, workload: Json, _: Cluster) -> Message | None:
    now = workload["spec"]["replicas"]
    return _says(SCALED_DOWN, workload, before=before, now=now) if now < least else None


def _held(field: str, workload: Json, _: Cluster) -> Message | None:
    return _says(CHANGED, workload, field=field) if workload["spec"].get(field) else None


def _chooses_nodes(spec: Json) -> bool:
    return bool(spec.get("nodeSelector") or any(dig(spec, "affinity", "nodeAffinity", default={}).values()))


def _gained_nodes(versions: list[_Version], spec: Json, cluster: Cluster) -> Iterator[Json]:
    """The nodes that the workload may run on now, but at no point of the lesson."""
    for node in nodes_of(cluster):
        then = ((old, state.api.find("Node", "", name_of(node))) for old, state in versions)
        if may_run_on(spec, node) and not any(old_node and may_run_on(old, old_node) for old, old_node in then):
            yield node


def _unconfined(versions: list[_Version], workload: Json, cluster: Cluster) -> Message | None:
    """A node that the learner has labelled to fit the rules is no breach."""
    gained = _gained_nodes(versions, _spec(workload), cluster)
    is_unconfined = any(not any(matches_node(old, node) for old, _ in versions) for node in gained)
    return _says(UNCONFINED, workload) if is_unconfined else None


def _intruding(versions: list[_Version], may_tolerate: bool, workload: Json, cluster: Cluster) -> Message | None:
    """Finds a toleration that opens a new node.

    If the task is to add tolerations, only one that matches every taint is refused.
    """
    spec = _spec(workload)
    named = {"tolerations": [it for it in spec.get("tolerations", ()) if it.get("key")]}
    allowed = [old for old, _ in versions] + ([named] if may_tolerate else [])
    gained = _gained_nodes(versions, spec, cluster)
    intrudes = any(not any(tolerates_node(each, node) for each in allowed) for node in gained)
    return _says(TOLERATES, workload) if intrudes else None
