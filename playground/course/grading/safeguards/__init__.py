"""Safeguards: what a learner must not break while solving a task, although no goal says so.

Candidates are derived from the lesson's start. A candidate is kept if it holds through the lesson's own commands and
after each solution, so whatever the lesson changes is left to the goals.
"""

import re
import time
from collections.abc import Iterator
from functools import lru_cache

from playground.cluster.apiserver.request import SETUP
from playground.cluster.cluster import Cluster
from playground.course.format.lesson import Lesson
from playground.course.format.spec import Step
from playground.course.format.ways import EVERYTHING, is_fair
from playground.course.grading.authored import Identity, authored_objects
from playground.course.grading.machines import authored_machines
from playground.course.grading.safeguards.counted import asks_for_nodes, counted_safeguards, subjects_of
from playground.course.grading.safeguards.machines import machine_safeguards
from playground.course.grading.safeguards.nodes import node_safeguards
from playground.course.grading.safeguards.objects import object_safeguards
from playground.course.grading.safeguards.safeguard import Safeguard
from playground.course.grading.safeguards.workloads import scheduling_safeguards, workload_safeguards
from playground.course.grading.workloads import TEMPLATE_PATHS, find, template_of
from playground.course.running.rehearsal import START_MS, Rehearsal, rehearse
from playground.course.running.start import LessonCommandError, start_sandbox
from playground.host.bash.stack import on_own_stack
from playground.machinery.clock import SECOND_MS, format_timestamp
from playground.machinery.core.pod_resources import pod_requests
from playground.machinery.objects import Json, dig
from playground.messages import Message

BROKEN = "_broken"
"""The id under which a broken safeguard is listed among a step's unmet goals. No goal's id has an underscore."""
# Processor time. The rehearsal runs during a learner's command, which must still meet its deadline.
REHEARSAL_SECONDS = 3
_PLACING = {"nodeSelector", "affinity", "topologySpreadConstraints", "tolerations"}
_LATER_MS = 600 * SECOND_MS
_OTHER_SEEDS = range(3, 8)
# A set-up that reads the cluster may depend on a generated name, or on where a pod has landed.
_MAY_GO_BY_CHANCE = re.compile(r"\$\(|`|RANDOM|kubectl.* get ")
_MAY_CHANGE_MACHINES = re.compile(r"\b(ssh|scp|sudo)\b|/etc/kubernetes/")


class TooSlow(Exception):
    pass


def has_safeguards(step: Step) -> bool:
    """Only a step with a solution has safeguards. Any other step shows the learner what to type."""
    return bool(step.solution) and EVERYTHING not in step.fair


def breaches(lesson: Lesson, step: Step, cluster: Cluster) -> Iterator[Message]:
    """What the learner has broken, the most helpful message first."""
    if has_safeguards(step) and not _is_untouched(lesson, cluster):
        found = (safeguard.breach(cluster) for safeguard in safeguards_of(lesson, step) or ())
        yield from filter(None, found)


def safeguards_of(lesson: Lesson, step: Step) -> list[Safeguard] | None:
    """None if the lesson takes too long to rehearse."""
    known = _known(lesson.digest)
    if step.id not in known:
        try:
            # A command may be waiting, and its thread cannot open the rehearsal's files.
            known[step.id] = on_own_stack(lambda: _derive(lesson, step))
        except LessonCommandError:  # `check-lessons` reports this.
            known[step.id] = []
        except TooSlow:
            known[step.id] = None
    return known[step.id]


@lru_cache(maxsize=64)
def _known(digest: str) -> dict[str, list[Safeguard] | None]:
    return {}


def _is_untouched(lesson: Lesson, cluster: Cluster) -> bool:
    """Whether the learner has changed nothing yet, in which case no rehearsal is needed."""
    # What is done to a machine leaves no write behind, and may take it back to how it was installed.
    if (
        cluster.kubelet.has_faults()
        or authored_machines(cluster)
        or any(map(_MAY_CHANGE_MACHINES.search, lesson.cluster.setup))
    ):
        return False
    for write in reversed(cluster.store.writes):
        if write.cause == SETUP or write.revision == 1:
            return True
        if write.actor in ("kubectl", "node"):
            return False
    return False


def _derive(lesson: Lesson, step: Step) -> list[Safeguard]:
    deadline = time.process_time() + REHEARSAL_SECONDS

    def check_time() -> None:
        if time.process_time() > deadline:
            raise TooSlow

    rehearsal = rehearse(lesson, lesson.steps.index(step), check_time)
    states = [*rehearsal.earlier, *(sandbox.cluster for sandbox in rehearsal.solved)]
    # What time alone takes away, such as a pod on a failed node, is not the learner's doing.
    states.append(states[-1].copy())
    states[-1].advance_to(states[-1].now_ms + _LATER_MS)
    for seed in _OTHER_SEEDS if any(map(_MAY_GO_BY_CHANCE.search, lesson.cluster.setup)) else ():
        if time.process_time() < deadline:
            states.append(start_sandbox(lesson, seed=seed, now_ms=START_MS).cluster)
    return [
        safeguard
        for safeguard in _candidates(step, rehearsal, states, is_first=step == lesson.steps[0])
        if not is_fair(step.fair, safeguard.way, safeguard.target) and not any(map(safeguard.breach, states))
    ]


def _candidates(step: Step, rehearsal: Rehearsal, states: list[Cluster], *, is_first: bool) -> Iterator[Safeguard]:
    """Possible safeguards. What earlier steps create is not required, since a learner may have skipped them."""
    subjects = subjects_of(step, rehearsal)
    # What a solution deletes may also be changed. A budget is guarded by its effect, under any name.
    start = {
        identity: obj
        for identity, obj in _set_up(states[0]).items()
        if identity[0] == "PodDisruptionBudget" or all(find(it.cluster, identity) for it in rehearsal.solved)
    }
    yield from machine_safeguards(states[0])
    if is_first or _depends_on_nodes(step, rehearsal, subjects):
        yield from node_safeguards(step, rehearsal)
    evicts = any(_may_evict(states[0], cluster) for cluster in states)
    for identity, obj in start.items():
        if not (identity[0] == "Pod" and evicts) and dig(obj, "spec", "ttlSecondsAfterFinished") is None:
            yield from object_safeguards(obj, states)
    for identity in dict.fromkeys([*subjects, *(it for it in start if it[0] in TEMPLATE_PATHS)]):
        is_new = find(rehearsal.before.cluster, identity) is None
        yield from scheduling_safeguards(identity, states, is_new=is_new)
        if not is_new:
            yield from workload_safeguards(identity, states, is_subject=identity in subjects)
    yield from counted_safeguards(step, rehearsal, subjects)


def _depends_on_nodes(step: Step, rehearsal: Rehearsal, subjects: list[Identity]) -> bool:
    """Whether the task is about placing pods.

    If not, the nodes are left unguarded, as an earlier step may have changed them.
    """
    pods = [template_of(it) for each in rehearsal.solved for subject in subjects if (it := find(each.cluster, subject))]
    has_rules = any(pod_requests(pod) or pod["spec"].keys() & _PLACING for pod in pods)
    return asks_for_nodes(step) or has_rules or bool(rehearsal.before.cluster.store.pods_on(""))


def _set_up(start: Cluster) -> dict[Identity, Json]:
    """The objects that the set-up created.

    Built-in ones are left out, since a sandbox from an earlier release may lack some.
    """
    return {
        identity: obj
        for identity, obj in authored_objects(start).items()
        if identity[0] != "Node" and obj["metadata"]["creationTimestamp"] >= format_timestamp(START_MS)
    }


def _may_evict(start: Cluster, later: Cluster) -> bool:
    """Whether the lesson may evict pods. Which ones it evicts depends on where they happened to land."""

    def causes(cluster: Cluster) -> object:
        nodes = [(node["spec"].get("unschedulable"), node["spec"].get("taints")) for node in cluster.api.list("Node")]
        return nodes, {pod["spec"].get("priority", 0) for pod in cluster.api.list("Pod")}

    return causes(start) != causes(later)
