"""What must hold at every moment of a step."""

import pytest

from playground.course.format.lesson import Lesson
from playground.course.grading.progress import check_progress
from playground.course.running.start import start_sandbox
from playground.course.running.watches import begin_step
from playground.sandbox.sandbox import Sandbox

WEB = "kubectl create deployment web --image=nginx --replicas=2"
TWO_READY = {"kind": "Pod", "selector": "app=web", "ready": True, "at_least": 2}
DONE = {"id": "done", "file": {"path": "done"}}
OUTAGE = "kubectl delete pods -l app=web; kubectl rollout status deployment web"


def begin(setup=WEB, invariant=TWO_READY, before=(), **task):
    steps = [*before, {"id": "task", "goals": [{"id": "up", "throughout": [invariant]}, DONE]} | task]
    lesson = Lesson(format=1, minutes=1, cluster={"setup": setup}, steps=steps, slug="a", texts={})
    return lesson, start_sandbox(lesson, seed=1, now_ms=1_767_225_600_000)


def verdict_of(lesson, sandbox):
    return check_progress(lesson, sandbox, "task", frozenset()).verdicts["up"]


def test_a_rolling_update_keeps_two_ready():
    lesson, sandbox = begin()
    sandbox.run_script("kubectl rollout restart deployment web; sleep 60; touch done")
    assert check_progress(lesson, sandbox, "task", frozenset()).finished == {"task"}


def test_a_workload_may_roll_over_to_another_program():
    lesson, sandbox = begin()
    sandbox.run_script("kubectl set image deployment web nginx=httpd; sleep 60")
    assert verdict_of(lesson, sandbox).met


@pytest.mark.parametrize(("fair", "is_met"), [([], False), (["stand-ins"], True)])
def test_stand_ins_count_only_where_they_are_fair(fair, is_met):
    lesson, sandbox = begin(solution="touch done", fair=fair)
    sandbox.run_script("for n in a b; do kubectl run $n --image=nginx -l app=web -- sleep 1d; done; sleep 9")
    sandbox.run_script("kubectl scale deployment web --replicas=0; sleep 9")
    assert verdict_of(lesson, sandbox).met == is_met


def test_an_outage_inside_one_command_is_told_with_its_time_and_cause():
    lesson, sandbox = begin()
    pod, start_ms = sandbox.cluster.api.list("Pod", "default")[0]["metadata"]["name"], sandbox.cluster.now_ms
    sandbox.run_script(f"sleep 7; {OUTAGE}; kubectl label node node01 a=b; touch done")
    verdict = verdict_of(lesson, sandbox)
    assert (verdict.met, verdict.broke_ms) == (False, start_ms + 7000)
    assert verdict.occasion.values == {"command": "kubectl delete pods -l app=web"}
    assert verdict.found % verdict.values == f"Pod `{pod}` was deleted, which left too few pods ready"


def test_a_breach_that_takes_no_time_is_seen():
    lesson, sandbox = begin(invariant={"kind": "Deployment", "name": "web", "fields": {".spec.replicas": "2"}})
    sandbox.run_script("kubectl scale deployment web --replicas=3; kubectl scale deployment web --replicas=2")
    verdict = verdict_of(lesson, sandbox)
    assert verdict.found % verdict.values == "Deployment `web` has `replicas: 3`"


def test_a_breach_in_idle_time_is_the_same_however_the_time_passes_and_whenever_it_is_saved():
    lesson, sandbox = begin()
    sandbox.run_script("node stop node01")
    assert verdict_of(lesson, sandbox).met
    stepwise, end_ms = Sandbox.load(sandbox.dump()), sandbox.cluster.now_ms + 600_000
    sandbox.advance_to(end_ms)
    for time_ms in range(end_ms - 500_000, end_ms + 1, 100_000):
        stepwise.advance_to(time_ms)
        stepwise = Sandbox.load(stepwise.copy().dump())
    verdict = verdict_of(lesson, sandbox)
    assert verdict.found.endswith("stopped being ready")
    assert verdict.occasion.values == {"command": "node stop node01"}
    assert verdict_of(lesson, stepwise) == verdict


def test_going_back_to_an_earlier_cluster_takes_the_breach_back():
    lesson, sandbox = begin()
    earlier, copy = sandbox.dump(), sandbox.copy()
    sandbox.run_script(OUTAGE)
    assert not verdict_of(lesson, sandbox).met
    assert verdict_of(lesson, copy).met
    assert verdict_of(lesson, Sandbox.load(earlier | {"shell": sandbox.dump()["shell"]})).met


def test_a_start_that_is_broken_counts_from_when_it_is_mended():
    lesson, sandbox = begin(WEB.replace("nginx", "nginx:nosuch"))
    sandbox.run_script("kubectl delete pods -l app=web; sleep 30")
    verdict = verdict_of(lesson, sandbox)
    assert (verdict.met, verdict.broke_ms) == (False, None)
    assert verdict.values["status"] in ("ErrImagePull", "ImagePullBackOff")
    sandbox.run_script("kubectl set image deployment web nginx=nginx; sleep 30")
    assert verdict_of(lesson, sandbox).met
    sandbox.run_script(OUTAGE)
    assert verdict_of(lesson, sandbox).broke_ms


@pytest.mark.parametrize(("in_the_step", "finished"), [("true", {"task"}), (OUTAGE, set())])
def test_a_later_step_is_watched_from_its_own_beginning(in_the_step, finished):
    lesson, sandbox = begin(before=[{"id": "first"}])
    sandbox.run_script(f"{OUTAGE}; touch done")
    assert check_progress(lesson, sandbox, "first", frozenset()).finished == set()
    begin_step(lesson, sandbox, "task")
    sandbox.run_script(in_the_step)
    assert check_progress(lesson, sandbox, "task", frozenset()).finished == finished
