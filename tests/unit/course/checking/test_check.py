import io

import pytest

from playground.cli import main
from playground.course.checking.check_lessons import check_lessons

APPLY = "apply: kubectl apply -f web.yaml"
SETUP = "kubectl label node node01 disk=ssd"
SOLUTION = "solution: kubectl label pod web tier=front"
AGAIN = "run: kubectl create -f web.yaml\n        exit: 1\n        prints: already exists"

BROKEN = {
    "set-up fails": ("node01 disk", "node09 disk", 8, 'nodes "node09" not found'),
    "a command fails": (APPLY, "apply: kubectl apply -f wbe.yaml", 24, "exits with 1, not 0"),
    "a command should fail": ("run: kubectl create", "run: kubectl apply", 25, "exits with 0, not 1"),
    "output is missing": ("already exists", "is forbidden", 25, 'does not print "is forbidden"'),
    "output is unwanted": ("prints:", "omits:", 25, 'prints "already exists", and must not'),
    "a command opens the editor": (APPLY, "apply: vi web.yaml", 24, "waits for the learner"),
    "a command is incomplete": (APPLY, "apply: echo 'web", 24, "is incomplete"),
    "a quick learner sees no running pod": (AGAIN, "run: kubectl get pods\n        prints: Running", 25, "0.1 s"),
    "a slow learner sees an old pod": (AGAIN, "run: kubectl get pods\n        omits: 10m", 25, "600 s"),
    "goals are met from the start": (SETUP, "kubectl apply -f web.yaml", 29, "in a fresh sandbox"),
    "an earlier step meets the goals": (APPLY, f"{APPLY}; kubectl label pod web tier=front", 36, "before the step"),
    "the shown commands give the task away": (
        "status: Running",
        "status: Running\n    solution: ls",
        34,
        "already meet",
    ),
    "a quick learner undoes a step before its tick": (
        "solution: kubectl label",
        "solution: kubectl delete pod web --wait=false; kubectl label",
        29,
        "A later step undoes",
    ),
    "the solution fails": (SOLUTION, "solution: kubectl label pod wbe tier=front", 41, "exits with 1"),
    "the solution is wrong": (SOLUTION, "solution: kubectl label pod web tier=back", 37, "has the label `tier=back`"),
    "the solution is missing": (SOLUTION, "", 37, "has no label `tier`"),
    "the spec does not load": ("minutes: 5", "minute: 5", 2, 'Did you mean "minutes"?'),
}


def check(*folders):
    out = io.StringIO()
    return check_lessons(list(folders), out), out.getvalue()


def test_the_documented_example_passes_alone_and_in_its_course(example):
    folder = example()
    status, output = check(folder)
    assert check(folder.parent) == (status, output)
    assert status == 0
    assert [line for line in output.splitlines() if "note:" not in line] == ["ok   first-pod", "1 lesson, 0 problems"]


@pytest.mark.parametrize(("old", "new", "line", "words"), BROKEN.values(), ids=BROKEN)
def test_a_broken_lesson_fails_with_its_line(example, old, new, line, words):
    folder = example(spec=(old, new))
    status, output = check(folder)
    assert status == 1
    assert output.startswith("FAIL first-pod\n")
    assert words in output.partition(f"{folder / 'lesson.yaml'}:{line}: ")[2]


def test_the_course_must_list_exactly_its_lessons(example):
    status, output = check(example(course=("[first-pod]", "[frist-pod]")).parent)
    assert status == 1
    assert 'course.yaml:5: There is no lesson "frist-pod". Did you mean "first-pod"?' in output
    assert 'course.yaml:2: The lesson "first-pod" is in no section.' in output


def test_a_lesson_with_a_misnamed_spec_is_not_passed_over(example):
    folder = example()
    (folder / "lesson.yaml").rename(folder / "lesson.yml")
    status, output = check(folder.parent)
    assert status == 1
    assert "lesson.yaml:1: The file is missing" in output


@pytest.mark.parametrize(("name", "words"), [(".", "There is no lesson here"), ("nope", "Name a lesson's folder")])
def test_a_folder_without_lessons_fails(tmp_path, name, words):
    status, output = check(tmp_path / name)
    assert status == 1
    assert words in output


def test_a_console_without_unicode_still_gets_the_message(example, monkeypatch):
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    monkeypatch.setattr("sys.stdout", out)
    assert main(["check-lessons", str(example(spec=("minutes: 5", "minutes: 5\n분: 5")))]) == 1
    out.flush()
    assert b'Unknown field "\\ubd84"' in out.buffer.getvalue()
