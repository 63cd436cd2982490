"""Nothing that the studio does destroys an author's work."""

import re

import pytest

from playground.course.format.archive import from_zip
from playground.course.format.bundle import example_files
from playground.web.authoring import earlier, library
from tests.support.author import Author, zipped

WEB = "kubectl create deployment web --image=nginx"


def listed(author):
    """The addresses of the earlier drafts, newest first."""
    return re.findall(r'action="[^"]*/(earlier/\d+/)"', author.get("earlier/"))


def capture_another_solution(author):
    author.terminal("solution").type("kubectl create namespace shop")
    author.capture("solution")


def overwrite_another_tab(author):
    page = author.post("start/", action="mend", script=f"{WEB}\ntrue", revision=1)
    assert 'name="overwrite" value="True"' in page
    author.post("start/", action="mend", script=f"{WEB}\ntrue", overwrite="True")


def untick_the_goal(author):
    author.post("goals/", goal="namespace-shop-exists")


CHANGES = {
    "a zip": lambda author: author.post("upload/", zip=zipped(example_files())),
    "a removed language": lambda author: author.post("files/remove/", name="en.md"),
    "another solution": capture_another_solution,
    "an emptied start": lambda author: author.mend("start"),
    "an unticked goal": untick_the_goal,
    "commands from another tab": overwrite_another_tab,
    "text from another tab": lambda author: author.post("text/", body="Mine", overwrite="True"),
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_what_a_change_replaces_can_be_downloaded_and_brought_back_and_so_can_the_change(author, change):
    author.finish().mend("solution", *author.spec.steps[0].solution, "kubectl create namespace shop")
    before = author.files
    change(author)
    after = author.files
    assert after != before
    (kept,) = listed(author)
    assert from_zip(author.client.get(author.path + kept).content)[1] == before
    author.post(kept)
    assert author.files == before
    author.post(listed(author)[0])
    assert author.files == after


def test_work_that_only_adds_leaves_no_earlier_draft(author):
    author.finish().mend("start", WEB, "kubectl create namespace shop")
    assert listed(author) == []


@pytest.mark.parametrize("name", ["lesson.yaml", "en.md"])
def test_a_zip_whose_lesson_does_not_load_leaves_the_draft_alone(author, name):
    before = author.finish().files
    page = author.post("upload/", zip=zipped(example_files() | {name: b"steps: ["}))
    assert "The draft is unchanged" in page
    assert re.search(rf"mend them there. {name}:\d+: ", page)
    assert author.files == before


def test_the_author_can_go_back_to_the_published_files_however_much_was_done_since(author, monkeypatch):
    monkeypatch.setattr(earlier, "MOST_EARLIER", 2)
    author.finish().publish()
    published, lesson = author.files, library.published(author.slug)
    assert "Go back to the published files" not in author.get("publish/")
    for number in range(4):
        author.mend("solution", f"echo {number}")
    changed = author.files
    assert len(listed(author)) == 3
    author.post(re.search(r'action="[^"]*/(earlier/\d+/)"', author.get("publish/"))[1])
    assert (author.files, library.published(author.slug)) == (published, lesson)
    assert not author.exercise.has_unpublished_changes
    author.post(listed(author)[0])
    assert author.files == changed
    assert author.exercise.has_unpublished_changes


def test_going_back_is_refused_from_an_outdated_page_and_to_a_draft_of_another_exercise(author):
    author.finish().publish()
    author.post("text/", body="Newer")
    before, (kept,) = author.files, listed(author)
    assert "another tab" in author.post(kept, revision=1)
    assert author.files == before
    assert Author(author.client).send(kept).status_code == 404
    assert author.send(f"earlier/{10**30}/").status_code == 404


def test_saving_the_start_s_commands_leaves_uncaptured_work_in_the_terminal(author):
    author.mend("start", WEB)
    author.terminal().type("kubectl get pods")
    assert "Load the new start" not in author.mend("start", f"{WEB} --replicas=2")
    author.terminal().type("echo an hour of work > notes.txt")
    assert "Load the new start" in author.mend("start", f"{WEB} --replicas=3")
    assert "an hour of work" in author.terminal().type("cat notes.txt").output
