"""The last answer is remembered, and must be forgotten in time."""

import pytest

from playground.course.format.lesson import Lesson
from playground.course.grading import grader
from playground.course.grading.progress import ProgressChecker
from playground.course.running.start import start_sandbox

COUNTER = "kubectl run a --image=busybox -- sh -c 'i=0; while true; do i=$((i+1)); echo n$i; sleep 1; done'; sleep 5"


def is_met(script, checker):
    steps = [{"id": "only", "goals": [{"id": "goal", "script": script}]}]
    lesson = Lesson(format=1, minutes=1, docs="https://kubernetes.io", steps=steps, slug="a", texts={})
    return "only" in checker.check(lesson, "only", frozenset()).finished


@pytest.fixture
def sandbox():
    return start_sandbox(None, seed=1, now_ms=1_767_225_600_000)


@pytest.fixture
def checker(sandbox):
    return ProgressChecker(sandbox)


def test_goals_are_not_checked_again_after_a_command_that_only_reads(sandbox, checker, monkeypatch):
    checks, check_goal = [], grader.check_goal
    monkeypatch.setattr(grader, "check_goal", lambda it, **where: checks.append(it) or check_goal(it, **where))
    assert not is_met("test -f done", checker)
    sandbox.run_script("kubectl get nodes; ls; sleep 10")
    assert not is_met("test -f done", checker)
    assert len(checks) == 1


@pytest.mark.parametrize(
    ("before", "script", "change"),
    [
        ("", "test -f done", "touch done"),
        ("", "kubectl get namespace a", "kubectl create namespace a"),
        ("", "sleep 60; kubectl get node node01 | grep NotReady", "node stop node01"),
        ("", "test $(date +%M) != 00", "sleep 60"),
        (COUNTER, "kubectl logs a | grep n9", "sleep 10"),
        ("kubectl run a --image=nginx; sleep 5", "kubectl exec a -- test -f /f", "kubectl exec a -- touch /f"),
    ],
    ids=["a file", "a write", "a fault", "a minute", "a log that grows", "a file in a container"],
)
def test_goals_are_checked_again_after_any_change(sandbox, checker, before, script, change):
    sandbox.run_script(before)
    assert not is_met(script, checker)
    sandbox.run_script(change)
    assert is_met(script, checker)
