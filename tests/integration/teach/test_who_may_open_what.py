"""Every view and socket, as its owner, another instructor, a member of the class and a stranger."""

from urllib.error import HTTPError
from uuid import uuid4

import pytest
from django.urls import reverse
from websockets.exceptions import InvalidStatus

from playground.web.teach import urls
from playground.web.teach.models import Assignment, Classroom, Membership
from tests.support.classes import Class, socket
from tests.support.people import Visitor, account_holder, stranger

ROLES = ["owner", "other instructor", "member", "member with an account", "stranger"]
SIGN_IN, DONE = "to the sign-in page", "redirected elsewhere"


def owner_only(outcome):
    return [outcome, 404, SIGN_IN, 403, SIGN_IN]


VIEWS = {
    ("teach", "get"): [200, 200, SIGN_IN, 403, SIGN_IN],
    ("teach", "post"): [DONE, DONE, SIGN_IN, 403, SIGN_IN],
    ("class", "get"): owner_only(200),
    ("projector", "get"): owner_only(200),
    ("change-code", "post"): owner_only(DONE),
    ("rename-class", "get"): owner_only(200),
    ("rename-class", "post"): owner_only(DONE),
    ("delete-class", "get"): owner_only(200),
    ("delete-class", "post"): owner_only(DONE),
    ("results", "get"): owner_only(200),
    ("assign", "get"): owner_only(200),
    ("assign", "post"): owner_only(DONE),
    ("board", "get"): owner_only(200),
    ("terms", "get"): owner_only(200),
    ("terms", "post"): owner_only(DONE),
    ("unassign", "post"): owner_only(DONE),
    ("watch", "get"): owner_only(200),
    ("member", "get"): owner_only(200),
    ("member", "post"): owner_only(DONE),
    ("remove-member", "get"): owner_only(200),
    ("remove-member", "post"): owner_only(DONE),
    ("classes", "get"): [200] * 5,
    ("classes", "post"): [DONE] * 5,
    ("leave-class", "get"): [404, 404, 200, 200, 404],
    ("leave-class", "post"): [404, 404, DONE, DONE, 404],
    # The code and the token are the keys to these.
    ("join", "get"): [200] * 5,
    ("join", "post"): [DONE, DONE, 200, 200, DONE],
    ("recover", "get"): [200] * 5,
    ("recover", "post"): [200, DONE, DONE, DONE, DONE],
}
SOCKETS = {"board": "{board}", "watch": "{board}learners/{member}/"}


def stored():
    return [list(model.objects.order_by("id").values()) for model in (Classroom, Assignment, Membership)]


def test_every_route_has_its_rows():
    assert {pattern.name for pattern in urls.urlpatterns} == {name for name, _ in VIEWS}
    assert len(urls.urlpatterns) == len({name for name, _ in VIEWS})
    assert [pattern.name for pattern in urls.sockets] == list(SOCKETS)


@pytest.mark.parametrize("name", [pattern.name for pattern in urls.urlpatterns])
@pytest.mark.parametrize("role", ROLES)
def test_a_view_answers_each_role_as_its_row_says(school, other_school, name, role):
    member = school.admit("Secret name")
    client = {
        "owner": lambda: school.teacher,
        "other instructor": lambda: other_school.teacher,
        "member": lambda: member,
        "member with an account": lambda: school.admit("Learner 2", account_holder()),
        "stranger": stranger,
    }[role]()
    known = {
        "class_id": school.classroom.id,
        "assignment_id": school.assignment.id,
        "member_id": member.member.id,
        "code": school.classroom.code,
        "token": school.recovery_link(member.member).split("/")[-2],
    }
    [pattern] = [it.pattern for it in urls.urlpatterns if it.name == name]
    path = reverse(name, kwargs={key: known[key] for key in pattern.converters})
    fields = {"name": "New", "change": "renew", "slugs": "first-steps", "code": known["code"]}
    for method in ("get", "post"):
        before = stored()
        response = client.get(path) if method == "get" else client.post(path, fields)
        outcome = response.status_code
        if outcome == 302:
            outcome = SIGN_IN if response.url.startswith(reverse("sign-in")) else DONE
        assert outcome == VIEWS.get((name, method), [405] * 5)[ROLES.index(role)], method
        if method == "get" or outcome not in (200, DONE):
            assert stored() == before
        if role in ("other instructor", "stranger") and name != "recover":
            assert "Secret name" not in response.text


def test_a_member_and_an_assignment_must_be_of_the_same_class(school):
    second = school.teacher.user.classrooms.create(name="Class 2").assignments.create(slug="first-steps")
    path = reverse("watch", args=[second.id, school.admit().member.id])
    assert school.teacher.get(path).status_code == 404


def test_a_post_without_a_csrf_token_changes_nothing(school):
    school.teacher.handler.enforce_csrf_checks = True
    assert school.teacher.post(f"{school.path}delete/").status_code == 403
    assert Classroom.objects.exists()


@pytest.fixture(scope="module")
def other_teacher(server):
    return Visitor(server).become_instructor(f"teacher-{uuid4().hex[:8]}")


@pytest.mark.parametrize("name", SOCKETS)
def test_a_socket_opens_for_the_owner_alone(server, teacher, other_teacher, name):
    group, member, holder = Class(teacher), Visitor(server), Visitor(server).sign_up(f"learner-{uuid4().hex[:8]}")
    group.admit(holder)
    path = SOCKETS[name].format(board=group.assign("first-steps"), member=group.admit(member))
    with socket(teacher, path) as opened:
        assert "Not started" in opened.first
    for visitor in (other_teacher, member, holder, Visitor(server)):
        with pytest.raises(InvalidStatus), socket(visitor, path):
            pass


def test_an_instructor_cannot_watch_another_class_s_member_through_an_assignment_of_their_own(
    server, teacher, other_teacher
):
    member = Class(teacher).admit(Visitor(server))
    path = f"{Class(other_teacher).assign('first-steps')}learners/{member}/"
    with pytest.raises(InvalidStatus), socket(other_teacher, path):
        pass
    with pytest.raises(HTTPError, match="404") as refusal:
        other_teacher.get(path)
    refusal.value.close()


@pytest.mark.parametrize(
    ("name", "action"),
    [
        ("board", "{group}delete/"),
        ("board", "{board}remove/"),
        ("watch", "{board}remove/"),
        ("watch", "/en/teach/learners/{member}/remove/"),
    ],
)
def test_an_open_socket_ends_with_the_right_to_it(server, teacher, name, action):
    group = Class(teacher)
    places = {"group": group.path, "board": group.assign("first-steps"), "member": group.admit(Visitor(server))}
    with socket(teacher, SOCKETS[name].format(**places)) as opened:
        teacher.post(action.format(**places))
        assert opened.wait_for_close() == 1013


def test_an_open_board_ends_when_its_instructor_signs_out(server):
    leaving = Visitor(server).become_instructor(f"teacher-{uuid4().hex[:8]}")
    with socket(leaving, Class(leaving).assign("first-steps")) as opened:
        leaving.post("/en/sign-out/")
        assert opened.wait_for_close() == 1013
