"""Explanations and fixes for the pods of the generated cases, whose verdicts are the real scheduler's."""

import re
from collections import Counter

import pytest

from playground.cluster.cluster import Cluster
from playground.insight.fixes import fixes_for
from playground.insight.placement import explain, sentences
from playground.sandbox.sandbox import Sandbox
from tests.conformance.reference import transcript
from tests.support.paths import ROOT
from tests.support.placing import find_pod, run

CASES = transcript.find([ROOT / "tests/conformance/cases/generated"])
REASONS = {
    "unschedulable": [sentences.CORDONED],
    "untolerated taint": [sentences.TAINTED],
    "node affinity/selector": [
        sentences.NO_LABEL,
        sentences.OTHER_LABEL,
        sentences.NO_AFFINITY,
        sentences.NO_ALTERNATIVE,
    ],
    "free ports": [sentences.PORT_TAKEN],
    "Insufficient cpu": ["cpu"],
    "Insufficient memory": ["memory"],
    "topology spread": [sentences.SKEWED, "topologySpreadConstraints"],
    "match pod affinity": [sentences.LONELY, sentences.LONELY_HERE, "podAffinity"],
    "match pod anti-affinity": [sentences.SHUNS, sentences.SHUNS_HERE],
    "existing pods anti-affinity": [sentences.SHUNNED, sentences.SHUNNED_HERE],
}


def reason_of(message):
    mark = message.values.get("resource") or message.values.get("field") or message.text
    return next(reason for reason, marks in REASONS.items() if mark in marks)


def explained_reasons(placement):
    """The real scheduler counts only the first plugin to reject each node; that of resources may name several."""
    counts = Counter()
    for node in placement.nodes:
        first, *others = map(reason_of, node.rejections)
        counts.update([first, *(other for other in others if "Insufficient" in first and "Insufficient" in other)])
    return counts


def recorded_reasons(message):
    counts = Counter()
    for number, text in re.findall(r"(\d+) ([^,]+)", message.split(": ")[1].split(". ")[0]):
        counts[next(reason for reason in REASONS if reason in text)] += int(number)
    return counts


def placed(sandbox):
    pods = sandbox.cluster.api.list("Pod")
    return {p["metadata"]["name"]: p["spec"].get("nodeName") for p in pods if "deletionTimestamp" not in p["metadata"]}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.path.name)
def test_explanations_agree_with_the_recording_and_every_fix_places_the_pod(case):
    sandbox = Sandbox.new(Cluster.new(case.nodes))
    fixed = []
    for step in case.steps:
        if step.command.startswith("kubectl get pod probe") and not step.unstable:
            probe, verdict = find_pod(sandbox, "probe"), step.result.stdout.strip()
            placement = explain(sandbox.cluster, probe)
            assert [node.name for node in placement.nodes] == sorted(case.nodes)
            if verdict in case.nodes:
                feasible = [node for node in placement.nodes if not node.rejections]
                assert [node.name for node in feasible if node.is_chosen] == [verdict]
                assert max(feasible, key=lambda node: node.total or 0).name == verdict
                assert placement.notes == ()
            else:
                assert explained_reasons(placement) == recorded_reasons(verdict)
                fixes = fixes_for(sandbox, probe)
                fixed.append(bool(fixes))
                for fix in fixes:
                    copy = sandbox.copy()
                    run(copy, fix.command, seconds=60)
                    assert placed(copy) == placed(sandbox) | {"probe": fix.node}, fix.command
        run(sandbox, step.command, seconds=2)
    assert fixed
    assert all(fixed)
