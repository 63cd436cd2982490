"""A plan takes one remedy for each obstacle on one node. The cheapest plans are tried until the work is used up."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from playground.insight.fixes import remedies
from playground.insight.fixes.edits import edit_commands, owners_of
from playground.insight.fixes.proof import live_pods_under, try_out
from playground.insight.fixes.remedies import DRASTIC, Patient, Remedy
from playground.insight.placement.verdicts import evaluate_unbound
from playground.machinery.core.conditions import is_active
from playground.machinery.objects import Json, name_of
from playground.messages import Message
from playground.sandbox.sandbox import Sandbox

MAX_FIXES = 3
MAX_CHANGES = 3
# Work is counted, not timed, so that the answer is the same on every machine. Its unit is one write to the store.
WORK = 1500
WORK_OF_A_TRIAL = 80
OBJECTS_COPIED_PER_WRITE = 10
WRITES_PER_NEW_POD = 20


@dataclass(frozen=True)
class Fix:
    summary: Message
    command: str
    node: str
    also: tuple[Message, ...] = ()
    """The further changes that the command makes, where one is not enough."""


class FixPlan(NamedTuple):
    node: str
    remedies: tuple[Remedy, ...]

    @property
    def cost(self) -> int:
        return sum(remedy.cost + 1 for remedy in self.remedies)

    @property
    def approach(self) -> frozenset[str]:
        return frozenset(remedy.summary.text + remedy.summary.values.get("field", "") for remedy in self.remedies)

    @property
    def is_drastic(self) -> bool:
        return len(self.remedies) == MAX_CHANGES or any(remedy.cost >= DRASTIC for remedy in self.remedies)


def fixes_for(sandbox: Sandbox, pod: Json) -> tuple[Fix, ...]:
    """Up to three different ways, the smallest first. The sandbox stays as it is."""
    cluster = sandbox.cluster
    if not is_active(pod) or cluster.api.find("Node", "", pod["spec"].get("nodeName", "")):
        return ()
    owners = owners_of(cluster, pod)
    fellows = live_pods_under(cluster, (owners or [pod])[-1])
    patient = Patient(cluster, pod, owners, fellows, evaluate_unbound(cluster, pod))
    work, overhead = WORK, WORK_OF_A_TRIAL + cluster.store.count() // OBJECTS_COPIED_PER_WRITE
    untried = {_command(patient, plan): plan for plan in _plans(patient)}
    fixes: list[Fix] = []
    while untried and len(fixes) < MAX_FIXES:
        taken = {fix.node for fix in fixes}
        command = min(untried, key=lambda command: (untried[command].cost, untried[command].node in taken))
        plan = untried.pop(command)
        replaced = len(fellows) if any(remedy.edits for remedy in plan.remedies) else 1
        if overhead + replaced * WRITES_PER_NEW_POD > work:
            continue
        trial = try_out(sandbox, patient, command, work - overhead)
        work -= overhead + trial.writes
        if trial.node:
            summary, *also = (remedy.summary for remedy in plan.remedies)
            fixes.append(Fix(summary, command, trial.node, tuple(also)))
            untried = {text: other for text, other in untried.items() if _adds_something(other, plan)}
    return tuple(fixes)


def _plans(patient: Patient) -> Iterator[FixPlan]:
    holds = list(remedies.holds(patient))
    nodes = patient.cluster.api.list("Node")
    for node in nodes:
        obstacles = [*holds, *remedies.obstacles(patient, node)]
        if not obstacles:
            # Nothing is in the way: the scheduler has just not tried again yet.
            return
        if len(obstacles) <= MAX_CHANGES:
            yield from (FixPlan(name_of(node), chosen) for chosen in product(*obstacles))
    if not holds:
        yield FixPlan("", (remedies.new_node(patient.cluster),))


def _adds_something(plan: FixPlan, offered: FixPlan) -> bool:
    """A drastic plan is offered only if there is no better one."""
    if plan.is_drastic and not offered.is_drastic:
        return False
    return not offered.approach <= plan.approach


def _command(patient: Patient, plan: FixPlan) -> str:
    commands = [remedy.command for remedy in plan.remedies if remedy.command]
    if edits := [edit for remedy in plan.remedies for edit in remedy.edits]:
        commands += edit_commands(patient.pod, patient.owners, patient.fellows, edits)
    return " && ".join(commands)
