import os
import subprocess

import pytest

from playground.cli import main
from playground.course.format.bundle import read_folder
from playground.course.format.schema import schema_text
from tests.support.server import PROGRAM


def test_a_new_lesson_passes_the_checks_and_points_editors_at_the_schema(tmp_path, capsys):
    folder = tmp_path / "Meine Übungen" / "web"
    assert main(["new-lesson", str(folder)]) == 0
    assert f"check-lessons '{folder}'" in capsys.readouterr().out
    assert main(["check-lessons", str(folder)]) == 0
    assert "even without" not in capsys.readouterr().out
    first_line = (folder / "lesson.yaml").read_text().partition("\n")[0]
    assert (folder / first_line.removeprefix("# yaml-language-server: $schema=")).read_text() == schema_text("lesson")


def test_the_current_folder_will_do_and_keeps_its_other_files(tmp_path, monkeypatch):
    folder = tmp_path / "web"
    folder.mkdir()
    (folder / "README.md").write_text("mine")
    monkeypatch.chdir(folder)
    assert main(["new-lesson", "."]) == main(["check-lessons", "."]) == 0
    assert (folder / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("begun", "already holds en.md, so nothing was written"),
        ("My Lesson", "lower-case letters"),
        ("first-steps", "taken by a built-in lesson"),
        ("file", "This is a file"),
        ("file/web", "Not a directory"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(tmp_path, capsys, name, words):
    (tmp_path / "begun").mkdir()
    (tmp_path / "begun/en.md").write_text("mine")
    (tmp_path / "file").write_text("mine")
    assert main(["new-lesson", str(tmp_path / name)]) == 1
    assert words in capsys.readouterr().err
    assert read_folder(tmp_path) == {"begun/en.md": b"mine", "file": b"mine"}


def test_the_suggested_check_works_as_printed_though_the_program_is_not_on_the_path(tmp_path):
    options = {"cwd": tmp_path, "env": os.environ | {"PATH": os.defpath}, "capture_output": True, "text": True}
    printed = subprocess.run([PROGRAM, "new-lesson", "web"], **options).stdout
    check = printed.partition("Check it:")[2].splitlines()[0]
    assert "1 lesson, 0 problems" in subprocess.run(check, shell=True, **options).stdout
