import os
import shutil

import pytest

from playground.course.format.bundle import example_files, load_files
from playground.course.format.lesson import Course, Section
from playground.course.hosted import HostedCourse, load

BUILT_IN = Course([Section("basics", {"en": "Basics"}, [load_files("built-in", example_files())])])
OUTLINE = "format: 1\nsections:\n  - {id: week, titles: {ja: 第1週}, lessons: [b, a]}\n"


def write(folder):
    folder.mkdir(parents=True)
    for name, content in example_files().items():
        (folder / name).write_bytes(content)
    return folder


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


class Watched(HostedCourse):
    def __init__(self, *folders):
        super().__init__(BUILT_IN, folders, {"en": "More"})
        self.loads = []
        self.log = self.look()

    def look(self):
        def loader(paths):
            self.loads += [path.name for path in paths]
            return [load(path) for path in paths]

        return "\n".join(map(str, self.refresh(loader)))

    @property
    def outline(self):
        return {it.titles["en"]: [lesson.slug for lesson in it.lessons] for it in self.course.sections[1:]}


def test_a_lesson_a_folder_of_lessons_and_a_course_follow_the_built_in_ones(tmp_path):
    for name in ("alone", "loose/y", "loose/x", "course/a", "course/b"):
        write(tmp_path / name)
    (tmp_path / "course/course.yaml").write_text(OUTLINE, encoding="utf-8")
    shelf = Watched(tmp_path / "alone", tmp_path / "loose", tmp_path / "course", tmp_path / "loose/x")
    assert (shelf.log, shelf.outline) == ("", {"第1週": ["b", "a"], "More": ["alone", "x", "y"]})
    assert shelf.course.sections[0] is BUILT_IN.sections[0]
    assert shelf.folders["x"] == tmp_path / "loose/x"


def test_only_what_changed_is_loaded_again(tmp_path):
    first, _ = write(tmp_path / "a"), write(tmp_path / "b")
    shelf = Watched(tmp_path)
    course = shelf.course
    (first / ".en.md.swp").write_text("an editor's")
    shelf.look()
    assert shelf.course is course
    edit(first / "en.md", "Replace a web server", "Mine")
    shelf.look()
    assert (shelf.course.lessons["a"].texts["en"].title, shelf.loads) == ("Mine", ["a", "b", "a"])


def test_a_replaced_file_is_seen_even_with_the_same_size_and_time(tmp_path):
    spec = write(tmp_path / "a") / "lesson.yaml"
    shelf, draft = Watched(tmp_path), tmp_path / "draft"
    draft.write_text(spec.read_text().replace("minutes: 5", "minutes: 6"))
    os.utime(draft, ns=(spec.stat().st_atime_ns, spec.stat().st_mtime_ns))
    draft.replace(spec)
    shelf.look()
    assert shelf.course.lessons["a"].minutes == 6


BREAKAGES = {
    "a misspelt field": (lambda it: edit(it / "lesson.yaml", "minutes", "minute"), 'yaml:4: Unknown field "minute"'),
    "a failing set-up": (lambda it: edit(it / "lesson.yaml", "kubectl create", "kubctl create"), "yaml:13: Mend"),
    "a half-written text": (lambda it: (it / "en.md").write_text(""), 'en.md:1: Start with "# Title"'),
    "a missing spec": (lambda it: (it / "lesson.yaml").unlink(), "lesson.yaml:1: The file is missing"),
    "a pipe for a file": (lambda it: os.mkfifo(it / "de.md"), "de.md:1: This is not a plain file"),
}


@pytest.mark.parametrize(("damage", "words"), BREAKAGES.values(), ids=BREAKAGES)
def test_a_broken_lesson_keeps_its_last_good_version_and_is_logged_once(tmp_path, damage, words):
    folder = write(tmp_path / "a")
    shelf = Watched(tmp_path)
    good = shelf.course.lessons["a"]
    damage(folder)
    log = shelf.look()
    assert words in log
    assert log.startswith(str(folder))
    assert (shelf.look(), shelf.course.lessons["a"]) == ("", good)
    assert Watched(tmp_path).outline == {}


def test_lessons_and_their_folder_may_come_and_go(tmp_path):
    shelf = Watched(tmp_path / "later")
    assert "No such file or directory" in shelf.log
    assert shelf.look() == ""
    write(tmp_path / "later/a")
    assert (shelf.look(), shelf.outline) == ("", {"More": ["a"]})
    shutil.rmtree(tmp_path / "later/a")
    assert "There is no lesson here" in shelf.look()
    assert shelf.outline == {}


def test_an_address_stays_with_the_lesson_that_has_it(tmp_path):
    served = write(tmp_path / "two/a")
    write(tmp_path / "one/built-in")
    shelf = Watched(tmp_path / "one", tmp_path / "two")
    assert 'The address "built-in" is taken by a built-in lesson. Rename' in shelf.log
    rival = write(tmp_path / "one/a")
    assert f'{rival}/lesson.yaml:1: The address "a" is taken by {served}.' in shelf.look()
    assert (shelf.outline, shelf.folders) == ({"More": ["a"]}, {"a": served})
    shutil.rmtree(served)
    shelf.look()
    assert shelf.folders == {"a": rival}


def test_a_course_file_may_break_or_disagree_with_its_folders(tmp_path):
    write(tmp_path / "a")
    write(tmp_path / "c")
    (tmp_path / "course.yaml").write_text(OUTLINE, encoding="utf-8")
    shelf = Watched(tmp_path)
    assert 'course.yaml:3: There is no lesson "b"' in shelf.log
    assert 'course.yaml:2: The lesson "c" is in no section' in shelf.log
    (tmp_path / "course.yaml").write_text("format: 1\nsection: []")
    assert 'course.yaml:2: Unknown field "section"' in shelf.look()
    assert shelf.outline == {"第1週": ["a"]}
