import re
from uuid import uuid4

import pytest

from playground.web.learn.course import current_course
from playground.web.learn.lessons import store
from playground.web.learn.models import Attempt, wall_clock_ms
from tests.support.people import Visitor, instructor, stranger


class School:
    """An instructor with a class and an assignment, for tests without a server."""

    slug = "taints-and-tolerations"

    def __init__(self, name="teacher"):
        self.teacher = instructor(name)
        self.classroom = self.teacher.user.classrooms.create(name="Class 1")
        self.assignment = self.classroom.assignments.create(slug=self.slug)
        self.path = f"/en/teach/classes/{self.classroom.id}/"
        self.join_path = f"/en/join/{self.classroom.spelled_code}/"

    def admit(self, name="Learner 1", client=None):
        """A client that has joined, with its `member`."""
        client = client or stranger()
        assert client.post(self.join_path, {"name": name}).status_code == 302
        client.member = self.classroom.memberships.latest("id")
        return client

    def attempt(self, learner, slug=slug, **fields):
        """A row as a workspace would leave it, without its sandbox."""
        now_ms = wall_clock_ms()
        fields = {"step_id": "taint", "step_since_ms": now_ms, "active_ms": now_ms} | fields
        digest = store(current_course().lessons[slug])
        return Attempt.objects.create(
            learner=learner, slug=slug, lesson_version_id=digest, stamp=uuid4(), start_ms=0, clock_ms=0, **fields
        )

    def recovery_link(self, member):
        page = self.teacher.post(f"/en/teach/learners/{member.id}/").text
        found = re.search(r"http://testserver(/recover/\w+/)", page)
        return found and f"/en{found[1]}"


@pytest.fixture
def school(db):
    return School()


@pytest.fixture
def other_school(db):
    return School("another-teacher")


@pytest.fixture(scope="module")
def teacher(server):
    """On the real server."""
    return Visitor(server).become_instructor(f"teacher-{uuid4().hex[:8]}")
