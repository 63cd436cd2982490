"""The goals that the studio ticks by itself, with the safeguards, as a marker of typical exercises."""

import re
from functools import cache

import pytest

from playground.course.running.rehearsal import START_MS, after
from playground.course.running.start import start_sandbox
from playground.course.suggestions.suggest import suggest_goals
from tests.support.learning import Learner, lesson_of
from tests.unit.course.suggestions.typical_exercises import EXERCISES, MEND_SERVICE, RESTART, data, pod_spec

ANSWERS = [
    pytest.param(name, answer, is_right, id=f"{name}: {title}")
    for name, exercise in EXERCISES.items()
    for is_right, answers in ((True, {"the solution": exercise.solution} | exercise.right), (False, exercise.wrong))
    for title, answer in answers.items()
]


@cache
def defaults_of(name):
    exercise = EXERCISES[name]
    start = start_sandbox(lesson_of(exercise.start or [], {}), seed=1, now_ms=START_MS)
    start.advance_to(start.cluster.now_ms + 10_000)
    suggestions = suggest_goals(start, after(start, [exercise.solution], 10_000), [exercise.solution])
    return [it for it in suggestions if it.is_ticked]


@cache
def _at_the_start(name):
    task = {"goals": [it.goal for it in defaults_of(name)], "solution": EXERCISES[name].solution}
    return Learner(lesson_of(EXERCISES[name].start or [], task))


def learner_of(name):
    return _at_the_start(name).copy()


@pytest.mark.parametrize(("name", "answer", "is_right"), ANSWERS)
def test_right_answers_pass_and_wrong_ones_fail(name, answer, is_right):
    learner = learner_of(name)
    assert not learner.is_done
    assert learner.types(answer).is_done == is_right, learner.progress


def _wanted_texts(value):
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in ("id", "kind", "name", "namespace", "path", "service_account", "owner", "env_from", "probes"):
                yield from _wanted_texts(item)
    elif isinstance(value, list):
        for item in value:
            yield from _wanted_texts(item)
    elif not isinstance(value, bool):
        yield str(value)


@pytest.mark.parametrize("name", EXERCISES)
def test_no_label_names_a_value_that_the_goal_asks_for(name):
    for goal, label, *_ in defaults_of(name):
        shown = {value for key, value in label.values.items() if key not in ("kind", "name")}
        wanted = set(_wanted_texts(goal.model_dump(exclude_defaults=True)))
        assert not {text for text in wanted if any(text in value for value in shown)}
        assert not re.search(r"\d|=", label.text)


@pytest.mark.parametrize(
    ("name", "attempt", "answer"),
    [
        ("a pod set aside", "true", "quarantine"),
        ("choosing nodes", pod_spec("{nodeSelector: {disk: none}}"), "run on `"),
    ],
)
def test_no_finding_spells_out_the_answer(name, attempt, answer):
    findings = [it.found % it.values for it in learner_of(name).types(attempt).progress.verdicts.values() if not it.met]
    assert findings
    assert not [it for it in findings if answer in it or "client" in it]


@pytest.mark.parametrize(
    ("value", "shown"), [("live ", '`MODE="live "`'), ("live\n", r"live\n"), ("li\xa0ve", r"\xa0")]
)
def test_a_value_that_differs_only_invisibly_is_shown_so_that_one_sees_how(value, shown):
    learner = learner_of("a Service and a ConfigMap").types(f"{MEND_SERVICE}; {data('MODE', value)}; {RESTART}")
    finding = next(it.found % it.values for it in learner.progress.verdicts.values() if not it.met)
    assert shown in finding
