"""`kube-playground check-lessons` on the built-in course, a lesson at a time so that the cores share the work."""

import io

import pytest

from playground import paths
from playground.course.checking import check_lessons as command
from playground.course.checking.review import Findings
from tests.support.course import LESSONS


def check(*folders):
    out = io.StringIO()
    command.check_lessons(list(folders), out)
    return out.getvalue().splitlines()


@pytest.mark.parametrize("slug", LESSONS)
def test_a_lesson_passes_its_checks_without_a_note(slug):
    assert check(paths.LESSONS / slug) == [f"ok   {slug}", "1 lesson, 0 problems"]


def test_with_no_folder_these_lessons_are_checked_and_the_course_lists_each(monkeypatch):
    monkeypatch.setattr(command, "review", lambda slug, files: Findings())
    assert check() == [*(f"ok   {slug}" for slug in sorted(LESSONS)), f"{len(LESSONS)} lessons, 0 problems"]
