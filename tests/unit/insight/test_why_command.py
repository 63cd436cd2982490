import re

import pytest

from playground.insight.why_command import why_command
from playground.sandbox.inputs import Line
from tests.support.placing import TAINT_WORKERS, pod, run, sandbox_after


@pytest.fixture(scope="module")
def sandbox():
    return sandbox_after(pod("db"), TAINT_WORKERS, pod(), "kubectl run dns --image=nginx -n kube-system")


def typed(sandbox, line, **options):
    copy = sandbox.copy()
    return copy.run(copy.cluster.now_ms, Line(line), "typed", commands={"why": why_command(**options)})


@pytest.mark.parametrize(
    "line",
    [
        "why pod web",
        "why web",
        "why pod/web",
        "why po dns -n kube-system",
        "why --namespace=kube-system dns",
        "kubectl config set-context --current --namespace=kube-system; why dns",
        "timeout 5 why web | cat",
    ],
)
def test_a_pending_pod_gets_its_nodes_and_fixes(sandbox, line):
    output = typed(sandbox, line).stdout
    assert "  node01        ✗ The pod does not tolerate the taint `gpu=yes:NoSchedule`.\n" in output
    assert "kubectl patch pod" in output


def test_a_placed_pod_gets_its_scores_and_its_story(sandbox):
    output = typed(sandbox, "why db").stdout
    assert re.search(r"→ node0\d +✓ Score \d+ = TaintToleration 300 \+ NodeResourcesFit \d+", output)
    assert "How it came about:" in output


def test_fixes_can_be_off_and_sentences_are_translated(sandbox):
    output = typed(sandbox, "why web", translate=lambda text: f"«{text}»", with_fixes=False).stdout
    assert "«No node can take this pod.»" in output
    assert "kubectl patch" not in output


def test_asking_changes_nothing(sandbox):
    copy = sandbox.copy()
    run(copy, "why web", seconds=0)
    assert copy.dump()["cluster"] == sandbox.dump()["cluster"]


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("why wob", "There is no pod `wob` in the namespace `default`."),
        ("why pod", "name one pod"),
        ("why deployment web", "name one pod"),
        ("why -n default", "name one pod"),
        ("why web -o yaml", "option -o not recognized"),
        ("watch why web", "watching why is not simulated here"),
    ],
)
def test_mistakes(sandbox, line, error):
    outcome = typed(sandbox, line)
    assert outcome.status
    assert error in outcome.stderr


@pytest.mark.parametrize("line", ["help", "why", "why --help"])
def test_help(sandbox, line):
    assert "why pod NAME" in typed(sandbox, line).stdout


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("why", "why "),
        ("why p", "pod "),
        ("why pod w", "web "),
        ("why -n kube-s", "kube-system "),
        ("why -n kube-system d", "dns "),
    ],
)
def test_completion(sandbox, line, word):
    assert sandbox.complete(line, commands={"why": why_command()}).candidates == [word]
