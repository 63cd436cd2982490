"""Safeguards that keep the nodes as they were at the start.

Adding a label is allowed, as many honest solutions do it.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from playground.cluster.cluster import Cluster
from playground.cluster.node.machines.systemd import Systemd
from playground.course.format.spec import Step
from playground.course.format.ways import Way
from playground.course.goals.machine import UNITS
from playground.course.grading.safeguards.machines import no_new_machines
from playground.course.grading.safeguards.safeguard import CHANGED, DELETED, Safeguard, says
from playground.course.grading.workloads import find, nodes_of, written_taints
from playground.course.running.rehearsal import Rehearsal
from playground.machinery.core.pod_resources import allocatable
from playground.machinery.core.taints import format_taint
from playground.machinery.core.well_known import HOSTNAME
from playground.machinery.objects import Json, dig, labels_of, name_of
from playground.messages import N_, Message

ADDED = N_("`%(object)s` has been added to the cluster.")
LOST_LABEL = N_("`%(object)s` no longer has the label `%(label)s`.")
LOST_TAINT = N_("`%(object)s` no longer has the taint `%(taint)s`.")
NEW_TAINT = N_("`%(object)s` has a new taint, `%(taint)s`.")
CORDONED = N_("`%(object)s` is cordoned.")
UNCORDONED = N_("`%(object)s` is no longer cordoned.")
DISABLED = N_("`%(unit)s` no longer starts when `%(object)s` boots.")
HEALTH = N_("The health of `%(object)s` has been changed.")


class _Candidate(NamedTuple):
    node: str
    topic: str
    """What is guarded, such as `cordon`, without the node's name."""
    safeguard: Safeguard


def node_safeguards(step: Step, rehearsal: Rehearsal) -> Iterator[Safeguard]:
    """What an earlier step changes on one node is left unguarded on all nodes.

    So is what a solution changes on a node that it does not name, since that node may differ between learners.
    """
    start = rehearsal.earlier[0]
    candidates = [it for node in nodes_of(start) for it in _candidates(node, start)]
    named = set(re.findall(r"[\w-]+", " ".join([*step.solution, *step.other_solution])))
    solved = [sandbox.cluster for sandbox in rehearsal.solved]
    open_topics = {
        topic
        for node, topic, safeguard in candidates
        if any(map(safeguard.breach, [*rehearsal.earlier, *([] if node in named else solved)]))
    }
    yield from (it.safeguard for it in candidates if it.topic not in open_topics)
    names = {name_of(node) for node in nodes_of(start)}
    yield Safeguard("new-nodes", "", partial(_added, names))
    yield no_new_machines(start)
    yield Safeguard("node-labels", "", partial(_added_without_hostname, names))


def _added(names: set[str], cluster: Cluster) -> Message | None:
    return next((says(ADDED, f"node/{it}") for it in map(name_of, nodes_of(cluster)) if it not in names), None)


def _added_without_hostname(names: set[str], cluster: Cluster) -> Message | None:
    """Where adding a node is fair, the new node must still have its own name as its hostname label."""
    for node in nodes_of(cluster):
        if (name := name_of(node)) not in names and labels_of(node).get(HOSTNAME) != name:
            return says(LOST_LABEL, f"node/{name}", label=f"{HOSTNAME}={name}")
    return None


def _candidates(node: Json, start: Cluster) -> Iterator[_Candidate]:
    name = name_of(node)
    target, identity = f"node/{name}", ("Node", "", name)

    def candidate(way: Way, topic: str, check: Callable[[Json, Cluster], Message | None]) -> _Candidate:
        def breach(cluster: Cluster) -> Message | None:
            now = find(cluster, identity)
            return check(now, cluster) if now else None

        return _Candidate(name, topic, Safeguard(way, target, breach))

    def keeps(way: Way, topic: str, read: Callable[[Json, Cluster], object], message: Message) -> _Candidate:
        wanted = read(node, start)
        return candidate(way, topic, lambda now, cluster: None if read(now, cluster) == wanted else message)

    def keeps_label(key: str, value: str) -> _Candidate:
        lost = says(LOST_LABEL, target, label=f"{key}={value}")
        return keeps("node-labels", f"label {key}", lambda now, _: labels_of(now).get(key), lost)

    def keeps_taint(taint: str) -> _Candidate:
        return keeps("taints", taint, lambda now, _: taint in _taints(now), says(LOST_TAINT, target, taint=taint))

    def new_taint(now: Json, _: Cluster) -> Message | None:
        return next((says(NEW_TAINT, target, taint=it) for it in _taints(now) if it not in taints), None)

    taints, gone = _taints(node), says(DELETED, target)
    yield _Candidate(name, "exists", Safeguard("nodes", target, lambda it: None if find(it, identity) else gone))
    yield from (keeps_label(key, value) for key, value in labels_of(node).items())
    yield from map(keeps_taint, taints)
    yield candidate("taints", "new taint", new_taint)
    cordon = says(UNCORDONED if _is_cordoned(node) else CORDONED, target)
    yield keeps("cordons", "cordon", lambda now, _: _is_cordoned(now), cordon)
    yield keeps("nodes", "capacity", lambda now, _: allocatable(now), says(CHANGED, target, field="allocatable"))
    yield keeps("nodes", "health", lambda _, cluster: cluster.kubelet.faults_of(name), says(HEALTH, target))
    if name in start.machines:
        yield keeps(
            "nodes", "version", lambda now, _: _kubelet_version(now), says(CHANGED, target, field="kubeletVersion")
        )
        for unit in filter(Systemd(start.machines[name]).is_enabled, UNITS):
            disabled = says(DISABLED, target, unit=unit)
            yield keeps("nodes", unit, partial(_is_enabled, unit), disabled)


def _kubelet_version(node: Json) -> object:
    return dig(node, "status", "nodeInfo", "kubeletVersion")


def _is_enabled(unit: str, node: Json, cluster: Cluster) -> bool:
    return Systemd(cluster.machines[name_of(node)]).is_enabled(unit)


def _taints(node: Json) -> list[str]:
    return [format_taint(taint) for taint in written_taints(node)]


def _is_cordoned(node: Json) -> bool:
    return bool(dig(node, "spec", "unschedulable"))
