import re

import pytest

from playground.web.learn.models import wall_clock_ms
from tests.support.accounts import attempt
from tests.support.people import instructor, stranger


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
        assert client.post(self.join_path, {"name": name, "work": "add"}).status_code == 302
        client.member = self.classroom.memberships.latest("id")
        return client

    def attempt(self, learner, slug=slug, **fields):
        now_ms = wall_clock_ms()
        fields = {"step_id": "taint", "step_since_ms": now_ms, "active_ms": now_ms} | fields
        return attempt(learner, slug, commands=0, **fields)

    def recovery_link(self, member):
        """A new one, in place of any that is out."""
        path = f"/en/teach/learners/{member.id}/"
        earlier = re.findall(r'name="replace" value="(\d+)"', self.teacher.get(path).text)
        page = self.teacher.post(path, {"replace": earlier}, follow=True).text
        found = re.search(r"http://testserver(/recover/\w+/)", page)
        return found and f"/en{found[1]}"


@pytest.fixture
def school(db):
    return School()


@pytest.fixture
def other_school(db):
    return School("another-teacher")
