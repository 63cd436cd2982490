import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from playground.course.format.bundle import example_files, load_files
from playground.course.format.lesson import Lesson
from playground.course.format.loading import load_course, load_lesson
from playground.course.problems import LessonError

BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))

SAVED = {
    "with CRLF": lambda text: text.replace("\n", "\r\n"),
    "with CR": lambda text: text.replace("\n", "\r"),
    "with a byte-order mark": lambda text: "\ufeff" + text,
    "with trailing spaces": lambda text: text.replace("\n", "  \t\n"),
    "with more blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n") + "\n\n",
    "with no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "with decomposed accents": lambda text: text.replace("ü", "u\u0308"),
    "without a last newline": str.rstrip,
}

SPEC_MISTAKES = {
    "a misspelt field": ("status:", "staus:", 33, 'Unknown field "staus". Did you mean "status"?'),
    "a misspelt field of a command": ("prints:", "print:", 28, 'Did you mean "prints"?'),
    "a missing field": ("        kind: Pod\n", "", 30, '"kind" is missing'),
    "a repeated field": ("minutes: 5", "minutes: 5\nminutes: 6", 3, "already stands on line 2"),
    "a repeated step": ("id: task", "id: create", 1, 'The step "create" stands 2 times'),
    "a repeated node": ("node01]", "node01, node01]", 5, 'The node "node01" stands 2 times'),
    "a later format": ("format: 1", "format: 2", 1, "reads format 1"),
    "a word for a number": ("minutes: 5", "minutes: five", 2, "Write a whole number"),
    "a script for a link": ("https://", "javascript:", 3, "starts with https://"),
    "a kind in lower case": ("kind: Pod\n        name", "kind: pod\n        name", 31, 'Did you mean "Pod"?'),
    "a condition of another kind": ("status: Running", "taints: gpu", 30, '"taints" is for a Node'),
    "a bad selector": ("labels: tier=front", "labels: tier in front", 40, "Write it like app=web"),
    "a bad path": ("status: Running", "fields: {'.a[': b}", 33, "Write it like .spec"),
    "a file outside the home folder": ("  web.yaml:", "  ../web.yaml:", 11, "Use a path like"),
    "a file that is also a folder": ("files:", "files:\n  web.yaml/x: y", 1, "both a file and a folder"),
    "a manifest without its bar": ("web.yaml: |", "web.yaml:", 11, "Write text here"),
    "an empty command": ("apply: kubectl apply -f web.yaml", "apply:", 24, "This is empty"),
    "an unquoted colon": ("already exists", "Error: exists", 28, 'quote text that holds ": "'),
    "an unquoted exclamation mark": ("labels: tier=front", "labels: !tier", 40, "Put the text in quotes"),
    "a tab": ("  setup:", "\tsetup:", 7, "Indent with spaces"),
    "a control character": ("minutes: 5", "minutes: 5\0", 2, "control character"),
    "half a character": ("already exists", '"\\ud800"', 28, "half a character"),
    "a list for a name": ("minutes: 5", "[a]: 5", 2, "must be plain text"),
    "an alias of itself": ("minutes: 5", "minutes: &a [*a]", 2, "levels deep"),
    "deep nesting": ("minutes: 5", "minutes:\n" + "- " * 5000, 1, "levels deep"),
    "an alias bomb": ("format", BOMB + "format", 1, "aliases written out"),
    "too many files": ("files:", "files:" + "".join(f"\n  f{n}: x" for n in range(100)), 10, "100 of these at most"),
    "two documents": ("format: 1", "format: 1\n---", 2, "Not valid YAML"),
    "a huge repetition": ("minutes: 5", "minutes: 5\nimages: [{names: [a], tags: 'a{99999999999}'}]", 3, "like v1|v2"),
    "a deep pattern": ("minutes: 5", f"minutes: 5\nimages: [{{names: [a], tags: {'(' * 5000}}}]", 3, "like v1|v2"),
    "a huge file": ("format", "#" * 300_000 + "\nformat", 1, "over 256 KiB"),
}

TEXT_MISTAKES = {
    "no title": ("en", "# Your first pod\n", "", 2, 'Start with "# Title"'),
    "a heading without an id": ("en", " {#task}", "", 15, "needs a title and the id"),
    "an unknown step": ("en", "{#task}", "{#tasks}", 15, 'Did you mean "task"?'),
    "an unknown command": ("en", "::run apply", "::run aply", 8, 'Did you mean "apply"?'),
    "a command left out": ("de", "::run again\n", "", 5, 'Add "::run again"'),
    "a command shown twice": ("de", "::run again", "::run again\n::run again", 13, "already stands on line 12"),
    "commands out of order": ("de", "::run apply\n\n> What happens if you create it a second time?\n\n::run again",
                              "::run again\n::run apply", 8, '"apply" comes first'),
    "a goal left out": ("de", "::goal runs The pod `web` is running", "", 5, 'Add "::goal runs LABEL"'),
    "a goal without a label": ("de", " The pod `web` is running", "", 13, '"::goal NAME LABEL"'),
    "an unknown file": ("en", "::file web.yaml", "::file web.yml", 7, 'Did you mean "web.yaml"?'),
    "a file that is never shown": ("en", "::file web.yaml\n", "", 1, 'No step shows the file "web.yaml"'),
    "a file that a translation leaves out": ("de", "::file web.yaml\n", "", 5, 'Add "::file web.yaml"'),
    "an unknown directive": ("en", "::run apply", "::rnu apply", 8, 'Did you mean "run"?'),
    "a directive in a list": ("en", "::run apply", "- ::run apply", 8, "Move it to the margin"),
    "a long title": ("en", "Your first pod", "a" * 201, 1, "The title has 201 characters"),
    "an empty title": ("en", " Your first pod", "", 1, "The title has 0 characters"),
    "a link repeated by references": ("en", "Give", f"[a]: https://{'a' * 9000}\n\n{'[a] ' * 99}", 19, "too many"),
    "a table of empty cells": ("en", "Give", "|a" * 200 + "\n" + "|-" * 200 + "\na" * 200, 220, "too many"),
    "text that grows when escaped": ("en", "Give", "a&b" * 45_000, 17, "too many"),
    "emphasis left open": ("de", "Give the", "**Give the", 17, "makes no emphasis"),
}  # fmt: skip


def problems_of(folder):
    with pytest.raises(LessonError) as caught:
        load_lesson(folder)
    return [(problem.path.name, problem.line, problem.message) for problem in caught.value.problems]


def test_a_lesson_comes_back_from_json(example):
    lesson = load_lesson(example())
    restored = Lesson.model_validate_json(lesson.model_dump_json())
    assert (restored, restored.digest) == (lesson, lesson.digest)
    assert (lesson.slug, lesson.languages) == ("first-pod", ["en", "de"])


def test_a_digest_stays_what_stored_attempts_know_it_as(example):
    assert load_lesson(example()).digest == "e716f96f20113afcf494420e0734f2898967d769997118c567c93b2e0669d3d4"


def test_a_flood_of_mistakes_is_cut_short(example):
    assert len(problems_of(example(en=("::run apply", "::run nope\n" * 2000)))) == 50
    assert len(problems_of(example(spec=("minutes: 5", "".join(f"a{n}: b\n" for n in range(2000)))))) == 50


@pytest.mark.parametrize("name", ["lesson.yml", "Lesson.yaml", "lesson.yaml.txt"])
def test_a_misnamed_spec_is_named(example, name):
    folder = example()
    (folder / "lesson.yaml").rename(folder / name)
    assert problems_of(folder) == [("lesson.yaml", 1, f'The file is missing. Rename "{name}" to exactly this.')]


@pytest.mark.parametrize("change", [{"spec": ("1.27", "1.28")}, {"de": ("Give", "Gib")}])
def test_any_change_gives_a_new_digest(example, change):
    assert load_lesson(example()).digest != load_lesson(example(**change)).digest


def test_values_that_look_like_numbers_or_booleans_stay_as_written(example):
    lesson = load_lesson(example(spec=("already exists", "[no, 1.10, 010]")))
    assert lesson.steps[0].commands["again"].prints == ["no", "1.10", "010"]


def test_an_alias_repeats_a_value(example):
    lesson = load_lesson(example(spec=("already exists", "[&word exists, *word]")))
    assert lesson.steps[0].commands["again"].prints == ["exists", "exists"]


def test_a_section_title_falls_back_to_english(example):
    course = load_course(example().parent)
    assert [course.sections[0].titles[code] for code in ("de", "ko")] == ["Grundlagen", "Basics"]
    assert list(course.lessons) == ["first-pod"]


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_files_as_people_save_them_give_the_same_lesson(example, save):
    folder = example(de=("Your", "Für"))
    digest = load_lesson(folder).digest
    for path in folder.iterdir():
        path.write_bytes(save(path.read_text(encoding="utf-8")).encode())
    assert load_lesson(folder).digest == digest


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_the_new_lesson_example_as_people_save_it_is_the_same_lesson(save):
    saved = {name: save(content.decode()).encode() for name, content in example_files().items()}
    assert load_files("web", saved) == load_files("web", example_files())


@pytest.mark.parametrize(("old", "new", "line", "words"), SPEC_MISTAKES.values(), ids=SPEC_MISTAKES)
def test_a_mistake_in_the_spec_gets_its_line_and_a_mend(example, old, new, line, words):
    [(name, found_line, message)] = problems_of(example(spec=(old, new)))
    assert (name, found_line) == ("lesson.yaml", line)
    assert words in message


@pytest.mark.parametrize(("language", "old", "new", "line", "words"), TEXT_MISTAKES.values(), ids=TEXT_MISTAKES)
def test_a_mistake_in_a_text_gets_its_line_and_a_mend(example, language, old, new, line, words):
    problems = problems_of(example(**{language: (old, new)}))
    assert [problem[:2] for problem in problems if words in problem[2]][:1] == [(f"{language}.md", line)]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named_and_not_guessed(example, encoding):
    path = example(de=("Your", "Für")) / "de.md"
    path.write_bytes(path.read_text(encoding="utf-8").encode(encoding))
    assert problems_of(path.parent) == [("de.md", 1, "The file is not UTF-8. Save it again as UTF-8.")]


@pytest.mark.parametrize("name", ["fr.md", "DE.md", "de-DE.md", "de.md.txt"])
def test_a_misnamed_translation_is_not_passed_over(example, name):
    folder = example()
    (folder / "de.md").rename(folder / name)
    assert [problem[0] for problem in problems_of(folder)] == [name]


def test_a_lesson_needs_a_text_in_some_language(example):
    folder = example()
    (folder / "en.md").unlink()
    assert load_lesson(folder).languages == ["de"]
    (folder / "de.md").unlink()
    [(name, _, message)] = problems_of(folder)
    assert name == "en.md"
    assert message.startswith("The lesson has no text. Create one of: en.md, de.md")


def test_without_english_a_translation_is_held_to_the_first_language(example):
    folder = example(en=("::file web.yaml\n", ""))
    (folder / "en.md").rename(folder / "ru.md")
    assert problems_of(folder) == [("ru.md", 5, 'The file "web.yaml" is missing. Add "::file web.yaml".')]


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["lesson.yaml", "en.md"]), st.integers(0, 800), st.integers(0, 30), st.text("\n :-#[{&*!|>'a"))
def test_a_damaged_file_loads_or_gets_a_message(example, name, start, length, typed):
    path = example() / name
    text = path.read_text(encoding="utf-8")
    start %= len(text)
    path.write_text(text[:start] + typed + text[start + length :], encoding="utf-8")
    try:
        outcome = load_lesson(path.parent).slug
    except LessonError as error:
        outcome = error.problems[0].path.parent.name
    assert outcome == "first-pod"
