import io

import pytest

from playground.course.checking.check_lessons import check_lessons
from playground.course.format.loading import load_lesson
from playground.course.format.spec import LANGUAGES, Goal
from playground.course.format.texts import stamp_line
from playground.course.grading.grader import PassedTrials, grade
from playground.course.running.start import start_sandbox
from tests.support.course import LESSONS

PINNED = """--overrides='{"spec":{"nodeSelector":{"kubernetes.io/hostname":"node01"}}}'"""


def after(commands):
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    assert sandbox.run_script(f"{commands}; sleep 5").status == 0
    return sandbox


@pytest.mark.parametrize(
    ("commands", "met"),
    [
        ("kubectl cordon node02; kubectl run web --image=nginx; kubectl uncordon node02", False),
        (f"kubectl run web --image=nginx {PINNED}", True),
        ("""kubectl run web --image=nginx --overrides='{"spec":{"nodeName":"node01"}}'""", True),
    ],
    ids=["luck fails", "a selector passes", "a node name passes"],
)
def test_a_pod_must_land_well_again(commands, met):
    sandbox = after(commands)
    before = sandbox.dump()
    verdict = grade(Goal(id="x", kind="Pod", name="web", nodes="node01", after_recreating=True), sandbox)
    assert verdict.met == met
    if not met:
        assert "by luck" in verdict.occasion.text
        assert verdict.values == {"object": "Pod `web`", "node": "node02"}
    assert sandbox.dump() == before


def test_a_passed_trial_stands_while_time_passes_and_until_the_learner_changes_something(monkeypatch):
    sandbox = after("kubectl cordon node02; kubectl run web --image=nginx; kubectl run other --image=nosuch")
    goal = Goal(id="x", kind="Pod", name="web", nodes="node01", after_recreating=True)
    passed = PassedTrials()
    assert grade(goal, sandbox, passed).met
    with monkeypatch.context() as patch:
        patch.delattr(type(sandbox), "with_fresh_shell")
        sandbox.run_script("kubectl get pods; sleep 100")
        assert grade(goal, sandbox, passed).met
    sandbox.run_script("kubectl uncordon node02")
    assert not grade(goal, sandbox, passed).met


@pytest.mark.parametrize(
    ("commands", "found"),
    [
        ("kubectl create deployment web --image=nginx --replicas=2", ""),
        (f"kubectl run web -l app=web --image=nginx {PINNED}", "no Pods match `app=web`"),
        (
            "kubectl create deploy web --image=nginx --replicas=2; kubectl create pdb b --selector=app=web "
            "--min-available=2",
            "the drain does not finish",
        ),
    ],
    ids=["a Deployment survives", "a bare pod is lost", "a budget blocks the drain"],
)
def test_a_goal_must_hold_after_a_drain(commands, found):
    goal = Goal(id="x", kind="Pod", selector="app=web", status="Running", after_draining="node01")
    verdict = grade(goal, after(commands))
    assert verdict.found % verdict.values == found


def test_a_script_runs_on_a_copy_without_the_learners_functions():
    sandbox = after("kubectl() { true; }")
    verdict = grade(Goal(id="x", script="touch left; kubectl get pod web"), sandbox)
    assert not verdict.met
    assert sandbox.list_files() == []


@pytest.mark.parametrize(
    ("script", "found"),
    [("echo too few; false", "too few"), ("echo too few >&2; false", "too few"), ("kubectl exec web -- true", "")],
)
def test_a_scripts_finding_is_what_its_author_prints_and_never_a_commands_error(script, found):
    verdict = grade(Goal(id="x", script=script), after("true"))
    assert (verdict.met, verdict.found % verdict.values) == (False, found)


PREDICTION = "  - id: create\n    prediction: {answer: %s, choices: {yes: already exists, no: replaced}}\n"
QUESTION = ("> What happens if you create it a second time?", "::predict An error?\n::choice yes Yes\n::choice no No")
TASK = "    solution: kubectl label pod web tier=front\n"
WRONG = "    wrong: [{id: back, run: kubectl label pod web tier=%s, when: [{kind: Pod, labels: %s}]}]\n"


def report(folder):
    (folder / "de.md").unlink()
    out = io.StringIO()
    return check_lessons([folder], out), out.getvalue()


@pytest.mark.parametrize(("answer", "status"), [("yes", 0), ("no", 1)])
def test_a_predictions_answer_must_be_what_the_cluster_does(example, answer, status):
    folder = example(spec=("  - id: create\n", PREDICTION % answer), en=(QUESTION[0], f"{QUESTION[1]}\n::reveal"))
    found, output = report(folder)
    assert found == status
    assert ('the output fits "yes"' in output) == bool(status)


@pytest.mark.parametrize(
    ("addition", "problem"),
    [
        (WRONG % ("back", "tier=back"), "0 problems"),
        (WRONG % ("front", "tier=front"), "This attempt meets the goals"),
        (WRONG % ("back", "tier=other"), "This attempt is not recognised"),
        (WRONG % ("back", "tier!=front"), "before the learner has tried"),
        (WRONG % ("back", "tier=back") + "    other_solution: kubectl get pods\n", "other solution does not meet"),
    ],
)
def test_wrong_attempts_and_other_solutions_are_played(example, addition, problem):
    folder = example(spec=(TASK, TASK + addition), en=("::goal labelled", "::wrong back Not that.\n::goal labelled"))
    assert problem in report(folder)[1]


def test_a_translation_older_than_its_english_is_reported(example):
    folder = example()
    with (folder / "de.md").open("a", encoding="utf-8") as file:
        print(stamp_line(load_lesson(folder).texts["en"]), file=file)
    out = io.StringIO()
    assert check_lessons([folder], out) == 0
    assert "translations missing: es, ja, ko, ru" in out.getvalue()
    english = folder / "en.md"
    english.write_text(english.read_text(encoding="utf-8").replace("Start a pod", "Run a pod"), encoding="utf-8")
    assert check_lessons([folder], out) == 1
    assert "de.md:1: The translation is older than en.md" in out.getvalue()


@pytest.mark.parametrize("lesson", LESSONS.values(), ids=LESSONS)
def test_every_built_in_lesson_is_whole(lesson):
    task, english = lesson.steps[-1], lesson.texts["en"]
    assert task.solution
    assert task.other_solution
    assert task.wrong
    assert not task.commands
    assert len(english.steps[task.id].hints) >= 2
    assert lesson.challenge or any(step.prediction for step in lesson.steps)
    stamps = {code: text.translates for code, text in lesson.texts.items() if code != "en"}
    assert stamps == {code: english.stamp for code in LANGUAGES if code != "en"}


def test_a_cordon_does_not_confine_a_deployment():
    sandbox = after("kubectl cordon node02; kubectl create deployment web --image=nginx")
    verdict = grade(Goal(id="x", kind="Deployment", name="web", allowed_nodes="node01"), sandbox)
    assert verdict.found % verdict.values == "the pods of Deployment `web` can also run on `node02`"
