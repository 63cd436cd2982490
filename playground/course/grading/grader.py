"""Grading a goal: first as the sandbox is now, and then in trials on copies, such as with its pods recreated."""

import math
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from playground.cluster.cluster import Cluster
from playground.course.format.spec import Goal, Step
from playground.course.goals.base import picked, pods_of
from playground.course.goals.check import check_goal, check_rest
from playground.course.goals.condition import Condition
from playground.course.goals.pods import ON_NODE
from playground.course.goals.throughout import has_held, is_watched
from playground.course.goals.verdict import MET, Verdict, unmet
from playground.course.grading.lasting import later_findings
from playground.machinery.clock import SECOND_MS
from playground.machinery.core.conditions import is_active
from playground.machinery.errors import StatusError
from playground.machinery.objects import Json, clone, controller_of, dig, labels_of, name_of, namespace_of
from playground.messages import N_, Message
from playground.sandbox.sandbox import Sandbox

BY_LUCK = N_("true now, but only by luck. With the pods created again")
RECREATED = N_("true now, but with the pods created again")
AFTER_DRAINING = N_("true now, but with `%(node)s` drained")
DRAIN_FAILS = N_("the drain does not finish")

# A pod that lands on the right node half of the time passes all eight seeds once in 256 times.
OTHER_SEEDS = range(1, 9)
SETTLING_MS = 20 * SECOND_MS
SLOW_START_MS = 180 * SECOND_MS


@dataclass
class PassedTrials:
    """Of one sandbox. Trials are slow, so a goal that passed is not tried again until the learner changes something."""

    learner_revision: int = 0
    goals: list[Goal] = field(default_factory=list)


def grade(goal: Goal, sandbox: Sandbox, passed: PassedTrials | None = None) -> Verdict:
    verdict = _check_with_history(goal, sandbox)
    return (verdict.met and _failed_trial(goal, sandbox, passed or PassedTrials())) or verdict


def are_met(goals: Sequence[Goal], sandbox: Sandbox, passed: PassedTrials | None = None) -> bool:
    """For a step that is not on show. Quicker than grading each: no trial begins until all the goals are met now."""
    cluster = sandbox.cluster
    return (
        all(is_watched(each, cluster) and has_held(each, cluster).met for goal in goals for each in goal.throughout)
        and _check([each for goal in goals for each in goal.conditions], sandbox).met
        and not any(_failed_trial(goal, sandbox, passed or PassedTrials()) for goal in goals)
    )


def recognise(step: Step, sandbox: Sandbox) -> str | None:
    """The first of the step's wrong attempts that the sandbox looks like."""
    return next((wrong.id for wrong in step.wrong if _check(wrong.when, sandbox).met), None)


def _check_with_history(goal: Goal, sandbox: Sandbox) -> Verdict:
    """A broken `throughout` is reported first, since nothing else that the learner does can mend it."""
    history = [verdict for each in goal.throughout if not (verdict := has_held(each, sandbox.cluster)).met]
    return min(history, key=lambda it: it.broke_ms or math.inf) if history else _check(goal.conditions, sandbox)


def _check(conditions: Sequence[Condition], sandbox: Sandbox) -> Verdict:
    """Checks objects first and scripts last, since those are slow.

    Conditions after the first are a goal's `also`, whose findings its author words.
    """
    for check in (partial(check_goal, cluster=sandbox.cluster), partial(check_rest, sandbox=sandbox)):
        for index, each in enumerate(conditions):
            if not (verdict := check(each)).met:
                return verdict._replace(is_vague=True) if index else verdict
    return MET


def _failed_trial(goal: Goal, sandbox: Sandbox, passed: PassedTrials) -> Verdict | None:
    if not (goal.after_recreating or goal.after_draining or goal.lasting):
        return None
    if passed.learner_revision != sandbox.learner_revision:
        passed.learner_revision, passed.goals = sandbox.learner_revision, []
    if goal in passed.goals:
        return None
    failure = next((trial for trial in _trials(goal, sandbox) if not trial.met), None)
    if failure is None:
        passed.goals.append(goal)
    return failure


def _trials(goal: Goal, sandbox: Sandbox) -> Iterator[Verdict]:
    if goal.lasting:
        yield from _later(goal, _copy_for(goal, sandbox), _check_with_history)
    if goal.after_recreating:
        yield from _recreated(goal, sandbox)
    for node in goal.after_draining:
        copy = _copy_for(goal, sandbox)
        drain = f"kubectl drain {shlex.quote(node)} --force --ignore-daemonsets --delete-emptydir-data --timeout=2m"
        verdict = Verdict(False, DRAIN_FAILS, {}) if copy.run_script(drain).status else _drained(goal, copy, node)
        yield verdict._replace(occasion=Message(AFTER_DRAINING, {"node": node}))


def _drained(goal: Goal, copy: Sandbox, node: str) -> Verdict:
    """Fails if pods come back to the drained node, as those that tolerate the cordon do."""
    verdict = _settled(goal, copy)
    pods = (pod for pod in _pods(goal, copy.cluster) if dig(controller_of(pod), "kind") not in ("DaemonSet", "Node"))
    back = (unmet(ON_NODE, pod, node=node) for pod in pods if is_active(pod) and pod["spec"].get("nodeName") == node)
    return next(back, verdict) if verdict.met else verdict


def _pods(goal: Goal, cluster: Cluster) -> list[Json]:
    objects = (obj for condition in goal.conditions for obj in picked(condition, cluster))
    return [pod for obj in objects for pod in pods_of(obj, cluster)]


def _later(goal: Goal, copy: Sandbox, check: Callable[[Goal, Sandbox], Verdict]) -> Iterator[Verdict]:
    return later_findings(copy, partial(check, goal), partial(_pods, goal))


def _copy_for(goal: Goal, sandbox: Sandbox) -> Sandbox:
    """Any script may read Events, and so may the command that gives a file's right content."""
    reads_events = any(each.kind == "Event" or each.script or each.file for each in goal.conditions)
    return sandbox.with_fresh_shell(keeps_events=reads_events)


def _recreated(goal: Goal, sandbox: Sandbox) -> Iterator[Verdict]:
    """Recreates the pods under other seeds.

    Seeds only break the scheduler's ties, so a placement that repeats is not checked again, and some goals need only
    one seed.
    """
    tried: list[object] = []
    is_about_placement = any(
        each.nodes or each.beside or each.fields or each.script or each.per_domain for each in goal.conditions
    )
    needs_one = goal.kind == "Service" or bool((goal.sees or goal.lasting) and not is_about_placement)
    for seed in OTHER_SEEDS[:1] if needs_one else OTHER_SEEDS:
        copy = _copy_for(goal, sandbox)
        cluster = copy.cluster
        cluster.dice.seed += seed
        _recreate_pods(cluster, goal)
        cluster.manager.settle()
        pods = [pod for pod in cluster.api.list("Pod", goal.namespace) if is_active(pod)]
        placement = sorted((pod["spec"].get("nodeName", ""), sorted(labels_of(pod).items())) for pod in pods)
        if placement not in tried or not _is_whole(cluster, sandbox.cluster):
            tried.append(placement)
            occasion = Message(RECREATED if needs_one else BY_LUCK)
            yield (_started if needs_one else _settled)(goal, copy)._replace(occasion=occasion)
            if goal.lasting and len(tried) == 1:
                later = _later(goal, copy, lambda goal, copy: _check(goal.conditions, copy))
                yield from (verdict._replace(occasion=occasion) for verdict in later)


def _is_whole(copy: Cluster, original: Cluster) -> bool:
    """Whether all pods exist and have nodes.

    If not, as with a StatefulSet, later ties may still change the placement.
    """
    return not copy.store.pods_on("") and len(copy.store.of_kind("Pod")) == len(original.store.of_kind("Pod"))


def _settled(goal: Goal, copy: Sandbox) -> Verdict:
    copy.advance_to(copy.cluster.now_ms + SETTLING_MS)
    return _check(goal.conditions, copy)


def _started(goal: Goal, copy: Sandbox) -> Verdict:
    """Waits longer if need be, since a probe's delay may keep new pods unready for minutes."""
    verdict = _settled(goal, copy)
    if verdict.met or copy.cluster.next_due_ms() is None:
        return verdict
    copy.advance_to(copy.cluster.now_ms + SLOW_START_MS)
    return _check(goal.conditions, copy)


def _recreate_pods(cluster: Cluster, goal: Goal) -> None:
    """Deletes the pods.

    Their owners replace them, and those without an owner are created again as they were written.
    """
    pods = picked(goal, cluster) if goal.kind == "Pod" else cluster.api.list("Pod", goal.namespace)
    pods = [pod for pod in pods if is_active(pod)]
    bare = [as_written(cluster, pod) for pod in pods if not controller_of(pod)]
    for pod in pods:
        cluster.api.delete("Pod", namespace_of(pod), name_of(pod), grace_seconds=0)
    for manifest in bare:
        with suppress(StatusError):  # The goal then finds the pod missing.
            cluster.api.create(manifest)


def as_written(cluster: Cluster, pod: Json) -> Json:
    metadata = {key: pod["metadata"][key] for key in ("name", "namespace", "labels") if key in pod["metadata"]}
    manifest: Json = clone(pod | {"metadata": metadata})
    # The scheduler placed it. A `nodeName` that the learner set stays.
    if cluster.scheduler.refusals_of(pod) is not None:
        del manifest["spec"]["nodeName"]
    return manifest
