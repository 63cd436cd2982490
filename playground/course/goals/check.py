"""Whether a sandbox meets a condition now, and if not, what is there instead."""

from collections.abc import Iterator

from playground.cluster.cluster import Cluster
from playground.course.goals.base import STILL_THERE, miscounted, none_picked, picked
from playground.course.goals.condition import Condition
from playground.course.goals.metadata import HAS_FIELD
from playground.course.goals.verdict import MET, Verdict, unmet
from playground.machinery.objects import Json
from playground.messages import N_
from playground.sandbox.sandbox import Sandbox

IN_THE_WAY = N_("%(object)s is not as the task asks")


def check_goal(goal: Condition, cluster: Cluster) -> Verdict:
    """Checks only what the goal asks of objects, which is quick."""
    return next(_object_findings(goal, cluster), MET) if goal.kind else MET


def check_rest(goal: Condition, sandbox: Sandbox) -> Verdict:
    """Checks what needs the whole sandbox, such as files and scripts."""
    return next((it for each in goal.types for it in each.check_sandbox(goal, sandbox, goal.namespace)), MET)


def _distance(findings: list[Verdict]) -> tuple[bool, int]:
    """Ranks failing objects, to report the one that the learner probably meant.

    A wrong field, such as the image, suggests another object.
    """
    return any(each.found == HAS_FIELD for each in findings), len(findings)


def _findings_of(goal: Condition, objects: list[Json], cluster: Cluster) -> Iterator[Verdict]:
    return (it for each in goal.types for obj in objects for it in each.check_object(goal, obj, cluster))


def _object_findings(goal: Condition, cluster: Cluster) -> Iterator[Verdict]:
    objects = picked(goal, cluster)
    if not objects and goal.count != 0 and (goal.at_most is None or goal.at_least or goal.count):
        yield none_picked(goal, cluster)
    if objects and goal.count == 0:
        yield unmet(STILL_THERE, objects[0])
    is_about_each = goal.at_least is None and goal.at_most is None
    if goal.count not in (None, len(objects)):
        if is_about_each and len(objects) > (goal.count or 0):
            # In a stuck rollout, what is wrong with the newest pod helps more than the count.
            yield from _findings_of(goal, objects[::-1], cluster)
        yield miscounted(goal, len(objects), goal.count or 0)
    if is_about_each:
        yield from _findings_of(goal, objects, cluster)
        return
    findings = [list(_findings_of(goal, [obj], cluster)) for obj in objects]
    meeting = [obj for obj, found in zip(objects, findings, strict=True) if not found]
    if len(objects) < (goal.at_least or 0):
        yield miscounted(goal, len(objects), goal.at_least or 0)
    if len(meeting) < (goal.at_least or 0):
        yield from min(filter(None, findings), key=_distance, default=[])
    if goal.at_most is not None and len(meeting) > goal.at_most:
        yield unmet(IN_THE_WAY, meeting[0])._replace(is_vague=True)
