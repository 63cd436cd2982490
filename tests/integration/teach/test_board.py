import re
from uuid import uuid4

import pytest
from django.utils import timezone

from playground.course.grading.safeguards import BROKEN
from playground.web.learn.models import Attempt, Learner, wall_clock_ms
from playground.web.teach import roster, stuck
from playground.web.teach.board import Board, row_of
from playground.web.teach.results import results_of
from tests.support.classes import Class, socket
from tests.support.people import Visitor


def seat(school, name, **fields):
    learner = Learner.objects.create(id=uuid4())
    school.classroom.memberships.create(learner=learner, name=name)
    return school.attempt(learner, **fields)


def groups(school):
    results = results_of(roster.members_of(school.classroom.id), [school.assignment])
    rows = [row_of(it, "en", wall_clock_ms()) for it in results]
    found = stuck.groups_of((row.member_id, row.name, row.stuck_on) for row in rows)
    return [([cause.kind for cause in it.causes], "".join(name for _, name in it.members)) for it in found]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('Error from server (NotFound): pods "web-7d9f8b6c54-x2k4q" not found', "web-5f6d7c8b9-bcdfg"),
        ("error: pod web-7d9f8b6c54-x2k4q does not have a host assigned", "web-5f6d7c8b9-bcdfg"),
        ('error: container "x" in pod web-7d9f8b6c54-x2k4q is waiting to start', "web-5f6d7c8b9-45678"),
        ('Error from server (NotFound): pods "web-7d9f8b6c54-x2k4q" not found', "fronend"),
    ],
)
def test_errors_that_differ_in_a_pod_s_name_are_the_same(one, other):
    assert stuck.generalised(one) == stuck.generalised(one.replace("web-7d9f8b6c54-x2k4q", other))


@pytest.mark.parametrize(
    ("error", "general"),
    [
        (
            "curl: (7) Failed to connect to 10.0.3.17 port 80 after 2 ms",
            "curl: (7) Failed to connect to … port 80 after … ms",
        ),
        ("error: error parsing a.yaml: yaml: line 7: no key", "error: error parsing …: yaml: line …: no key"),
        ('error: the server doesn\'t have a resource type "pdos"', None),
        ('strict decoding error: unknown field "spec.toleration"', None),
        ("error: unknown flag: --dry-runs", None),
    ],
)
def test_an_error_keeps_what_tells_it_from_others(error, general):
    assert stuck.generalised(error) == (general or error)


def test_learners_are_grouped_by_goal_mistake_and_error_with_the_largest_group_first(school):
    slow = {"step_since_ms": wall_clock_ms() - stuck.STUCK_AFTER_MS}
    seat(school, "a", unmet_goals=["tainted"], **slow)
    seat(school, "b", unmet_goals=["tainted"], hints_shown={"taint": 1})
    seat(school, "c", unmet_goals=["tainted"], last_error='pods "x" not found')
    seat(school, "d", step_id="look", last_error='pods "y" not found')
    seat(school, "e", step_id="task", unmet_goals=["taints", "runs"], mistake="untainted")
    assert groups(school) == [(["goal"], "abc"), (["error"], "cd"), (["goal", "goal"], "e"), (["mistake"], "e")]


def test_nobody_is_stuck_who_has_just_begun_is_reading_or_is_done(school):
    seat(school, "a", unmet_goals=["tainted"])
    seat(school, "b", step_id="look", step_since_ms=1)
    seat(school, "c", unmet_goals=["tainted"], step_since_ms=1, finished_steps={"taint": 1})
    seat(school, "d", last_error="error", completed_at=timezone.now())
    assert groups(school) == []


def test_finish_with_goals_unmet_leaves_a_learner_on_the_board(school):
    for name, finished in [("a", {}), ("b", {"look": 1}), ("c", {"look": 1, "taint": 1})]:
        seat(school, name, step_id="", finished_steps=finished)
    assert groups(school) == [(["skipped"], "ab"), (["skipped"], "c")]
    news = Board().news(school.teacher.user, school.assignment.id, "en")
    assert news.count('class="row stuck"') == 3
    assert "Left unfinished" in news
    assert "2/8" in news


def test_breaking_what_the_task_keeps_shows_at_once(school):
    seat(school, "a", unmet_goals=[BROKEN])
    assert groups(school) == [(["goal"], "a")]


def test_skipping_to_a_step_with_nothing_to_do_and_staying_there_shows(school):
    later = {"step_id": "task", "finished_steps": {"task": 1}}
    seat(school, "a", step_since_ms=1, **later)
    seat(school, "b", **later)
    assert groups(school) == [(["skipped"], "a")]


@pytest.mark.parametrize("size", [2, 200])
def test_a_look_takes_three_queries_and_sends_only_what_changed(school, django_assert_num_queries, size):
    attempts = [seat(school, f"Learner {number}") for number in range(size)]
    board, arguments = Board(), (school.teacher.user, school.assignment.id, "en")
    assert board.news(*arguments).count('role="row"') == size
    with django_assert_num_queries(3):
        assert board.news(*arguments) == ""
    Attempt.objects.filter(id=attempts[1].id).update(hints_used=7, step_id="task", step_since_ms=wall_clock_ms() - 5)
    with django_assert_num_queries(3):
        news = board.news(*arguments)
    assert re.findall(r"Learner \d+", news) == ["Learner 1"]
    assert ">7<" in news
    assert "8/8" in news
    assert f'data-since="{Attempt.objects.get(id=attempts[1].id).step_since_ms}"' in news


def test_learners_are_listed_by_name_and_number(school):
    for name in ("seat 10", "Seat 2", "Learner"):
        seat(school, name)
    assert [it.name for it in roster.members_of(school.classroom.id)] == ["Learner", "Seat 2", "seat 10"]


def test_names_and_errors_stay_text(school):
    seat(school, "<i>name</i>", last_error="<i>error</i>")
    news = Board().news(school.teacher.user, school.assignment.id, "en")
    assert "<i>" not in news
    assert "&lt;i&gt;error" in news


def test_a_learner_who_has_long_done_nothing_is_away(school):
    seat(school, "Learner 1", step_since_ms=1, active_ms=1)
    assert ">away<" in Board().news(school.teacher.user, school.assignment.id, "en")


def test_the_socket_follows_joining_hints_errors_and_leaving_in_the_page_s_language(server, teacher):
    group, learner = Class(teacher), Visitor(server)
    path = group.assign("taints-and-tolerations")
    with socket(teacher, path.replace("/en/", "/de/")) as board:
        member = group.admit(learner, "学習者")
        assert 'href="/de/teach/' in board.until("学習者")
        with socket(learner, "/en/lessons/taints-and-tolerations/") as workspace:
            workspace.send(type="turn", step="task")
            workspace.send(type="hint")
            workspace.run("kubectl get pod web-1")
        board.until("pods &quot;…&quot; not found")
        assert 'data-cause="goal"' in board.heard
        assert re.search(r'class="hints"[^>]*>1<', board.heard)
        teacher.post(f"/en/teach/learners/{member}/remove/")
        assert "学習者" not in board.until("innerHTML:#rows")
        board.send(type="line", id="1", text="true")
        assert board.wait_for_close() == 1008
