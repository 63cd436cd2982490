"""Grading by behaviour: a goal that is met now may also have to hold on copies that are put to the test."""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from weakref import WeakKeyDictionary

from playground.cluster.api.errors import StatusError
from playground.cluster.clock import SECOND_MS
from playground.cluster.cluster import Cluster
from playground.cluster.conditions import is_active
from playground.cluster.objects import Json, clone, controller_of, labels_of, name_of, namespace_of
from playground.course.goals import VERBATIM, Verdict, check_goal, picked
from playground.course.spec import Condition, Goal, Step
from playground.messages import N_, Message
from playground.sandbox.sandbox import Sandbox

BY_LUCK = N_("true now, but only by luck. With the pods created again")
AFTER_DRAINING = N_("true now, but with `%(node)s` drained")
DRAIN_FAILS = N_("the drain does not finish")
CHECK_FAILS = N_("the check fails")

# One pod that has an even chance passes them all once in 256 times.
OTHER_SEEDS = range(1, 9)
SETTLING_MS = 20 * SECOND_MS
LONGEST_FINDING = 120
_READS_EVENTS = re.compile(r"\b(ev|events?|describe)\b")

_proven: WeakKeyDictionary[Sandbox, tuple[object, list[Goal]]] = WeakKeyDictionary()


def grade(goal: Goal, sandbox: Sandbox) -> Verdict:
    verdict = _check(goal, sandbox)
    return (verdict.met and _failed_trial(goal, sandbox)) or verdict


def are_met(goals: Sequence[Goal], sandbox: Sandbox) -> bool:
    """Quicker than grading each: no trial begins until all the goals are met now."""
    return _all_hold(goals, sandbox) and not any(_failed_trial(goal, sandbox) for goal in goals)


def recognise(step: Step, sandbox: Sandbox) -> str | None:
    """The first of the step's wrong attempts that the sandbox looks like."""
    return next((wrong.id for wrong in step.wrong if _all_hold(wrong.when, sandbox)), None)


def _all_hold(conditions: Sequence[Condition], sandbox: Sandbox) -> bool:
    """The scripts come last, since they are slow."""
    if not all(check_goal(each, sandbox.cluster).met for each in conditions):
        return False
    return all(_check(each, sandbox).met for each in conditions if each.script)


def _check(condition: Condition, sandbox: Sandbox) -> Verdict:
    verdict = check_goal(condition, sandbox.cluster)
    if not (verdict.met and condition.script):
        return verdict
    outcome = sandbox.try_script(condition.script)
    if outcome.status == 0:
        return verdict
    said = (outcome.stdout.strip() or outcome.stderr.strip()).partition("\n")[0][:LONGEST_FINDING]
    return Verdict(False, VERBATIM, {"what": said}) if said else Verdict(False, CHECK_FAILS, {})


def _failed_trial(goal: Goal, sandbox: Sandbox) -> Verdict | None:
    """Trials test what the learner has asked for, and are slow. So a pass stands until the learner changes that."""
    if not (goal.after_recreating or goal.after_draining):
        return None
    orders = sandbox.orders()
    if sandbox not in _proven or _proven[sandbox][0] != orders:
        _proven[sandbox] = orders, []
    passed = _proven[sandbox][1]
    if goal in passed:
        return None
    failure = next((trial for trial in _trials(goal, sandbox) if not trial.met), None)
    if failure is None:
        passed.append(goal)
    return failure


def _trials(goal: Goal, sandbox: Sandbox) -> Iterator[Verdict]:
    if goal.after_recreating:
        yield from _recreated(goal, sandbox)
    for node in goal.after_draining:
        copy = sandbox.with_fresh_shell()
        drain = f"kubectl drain {shlex.quote(node)} --force --ignore-daemonsets --delete-emptydir-data --timeout=2m"
        verdict = Verdict(False, DRAIN_FAILS, {}) if copy.run_script(drain).status else _settled(goal, copy)
        yield verdict._replace(occasion=Message(AFTER_DRAINING, {"node": node}))


def _recreated(goal: Goal, sandbox: Sandbox) -> Iterator[Verdict]:
    """The seeds only break the scheduler's ties. So no placement is tried twice, and a Service's goal needs one."""
    tried = []
    for seed in OTHER_SEEDS[:1] if goal.kind == "Service" else OTHER_SEEDS:
        copy = sandbox.with_fresh_shell()
        cluster = copy.cluster
        cluster.dice.seed += seed
        cluster.api.records_events = goal.kind == "Event" or bool(_READS_EVENTS.search(goal.script or ""))
        _recreate_pods(cluster, goal)
        cluster.manager.settle()
        pods = [pod for pod in cluster.api.list("Pod", goal.namespace) if is_active(pod)]
        placement = sorted((pod["spec"].get("nodeName", ""), sorted(labels_of(pod).items())) for pod in pods)
        if placement not in tried or not _is_whole(cluster, sandbox.cluster):
            tried.append(placement)
            yield _settled(goal, copy)._replace(occasion=Message(BY_LUCK))


def _is_whole(copy: Cluster, original: Cluster) -> bool:
    """Otherwise pods are still to come or to be placed, as a StatefulSet's are, and with them more ties."""
    return not copy.store.pods_on("") and len(copy.store.of_kind("Pod")) == len(original.store.of_kind("Pod"))


def _settled(goal: Goal, copy: Sandbox) -> Verdict:
    copy.advance_to(copy.cluster.now_ms + SETTLING_MS)
    return _check(goal, copy)


def _recreate_pods(cluster: Cluster, goal: Goal) -> None:
    """Their owners replace them, and those without one are created again as they were written."""
    pods = picked(goal, cluster) if goal.kind == "Pod" else cluster.api.list("Pod", goal.namespace)
    pods = [pod for pod in pods if is_active(pod)]
    bare = [_as_written(cluster, pod) for pod in pods if not controller_of(pod)]
    for pod in pods:
        cluster.api.delete("Pod", namespace_of(pod), name_of(pod), grace_seconds=0)
    for manifest in bare:
        with suppress(StatusError):  # The goal then finds the pod missing.
            cluster.api.create(manifest)


def _as_written(cluster: Cluster, pod: Json) -> Json:
    metadata = {key: pod["metadata"][key] for key in ("name", "namespace", "labels") if key in pod["metadata"]}
    manifest: Json = clone(pod | {"metadata": metadata})
    if cluster.scheduler.refusals_of(pod) is not None:  # Otherwise the learner set nodeName, which is no luck.
        del manifest["spec"]["nodeName"]
    return manifest
