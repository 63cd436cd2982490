import codecs
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st

from playground import paths
from playground.course.checking.playing import Pace, play
from playground.course.format.archive import MAX_ZIP_BYTES
from playground.course.format.bundle import example_files, load_files, read_folder
from playground.course.format.spec import Goal
from playground.engine.studio import edits
from playground.engine.studio.specs import spec_of
from playground.engine.studio.wording import Wording
from playground.engine.worker import WorkerTimedOut
from playground.web import workers
from playground.web.authoring import drafts
from playground.web.authoring.models import Exercise
from playground.web.learn.models import Attempt
from tests.support.author import SHELF, Author, Terminal, text_of, zipped
from tests.support.course import LESSONS

SPEC = """\
# By the networking group.
format: 1
minutes: 5  # a guess

cluster:
  nodes: [controlplane, node01]
  setup:
    # The shop.
    - kubectl create deployment web --image=nginx:1.10

steps:
  - id: task
    goals:
      - {id: three, kind: Deployment, name: web, fields: {.spec.replicas: 3}}  # the point
    solution: 'kubectl scale deployment web --replicas=3'
"""
TEXT = "# Scale\n\nThree\nof them.\n\n## Do it {#task}\n\nScale  *it*.\n\n::goal three Three\n\nGo!\n\n::hint Look\n"
FORM = {"title": "Scale", "summary": "Three of them.", "heading": "Do it", "body": "Scale  *it*.", "hints": "Look"}


def windows(text):
    return codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()


@pytest.fixture
def handwritten(teacher):
    files = {"lesson.yaml": windows(SPEC), "en.md": windows(TEXT), "notes/図.png": b"\x89PNG\0\xff"}
    return Author(teacher, action="upload", zip=zipped(files))


def test_a_zip_goes_in_and_out_byte_for_byte(handwritten):
    for page in ("", "start/", "solution/", "goals/", "text/", "files/", "files/?name=notes/図.png", "publish/"):
        assert "Scale" in handwritten.get(page)
    assert handwritten.files == {"lesson.yaml": windows(SPEC), "en.md": windows(TEXT), "notes/図.png": b"\x89PNG\0\xff"}
    assert handwritten.slug.startswith("mine_")


def test_guided_edits_keep_comments_and_all_that_they_do_not_touch(handwritten):
    before = handwritten.files
    handwritten.post("text/", **FORM)
    assert handwritten.files == before | {"en.md": TEXT.encode()}
    handwritten.mend("start", "kubectl create deployment web --image=nginx:1.10", "kubectl create ns no")
    handwritten.post("text/", **FORM | {"goal-three": "All three", "hints": "Look\r\n\r\nAgain"})
    assert handwritten.files == before | {
        "lesson.yaml": SPEC.replace("1.10\n\n", "1.10\n\n    - kubectl create ns no\n").encode(),
        "en.md": (TEXT.replace("three Three", "three All three") + "::hint Again\n").encode(),
    }


@pytest.mark.parametrize("slug", LESSONS)
def test_editing_the_start_of_any_lesson_of_the_course_changes_nothing_else(slug):
    files = edits.copied(read_folder(paths.LESSONS / slug))
    before = load_files(slug, files)
    after = load_files(slug, edits.set_start(files, [*before.cluster.setup, "true"], before.files))
    assert after.cluster.setup == [*before.cluster.setup, "true"]
    assert after.model_copy(update={"cluster": before.cluster}) == before


@pytest.mark.parametrize(
    "text",
    ["no", "1.10", "a: b #c", "- x", "'q'", '"', "{a}", "*x", "!x", "a\\b", "é\n  b\n\nc", " a\nb", "😀\tx", "~"],
)
def test_any_text_survives_being_written_into_the_spec(text):
    files = edits.set_start({"lesson.yaml": SPEC.encode()}, [f"echo {text}", text.strip()], {"a.txt": f"{text}\n"})
    goal = Goal(id="g", kind="Pod", count=0, annotations={"a": text}, after_recreating=True)
    spec = spec_of(edits.set_goals(files, [], [(goal, {})]))
    assert (spec.cluster.setup, spec.files) == ([f"echo {text}", text.strip()], {"a.txt": f"{text}\n"})
    assert spec.steps[0].goals == [goal]


@pytest.mark.parametrize(
    "fields",
    [
        {"body": "## Part\n\nUnder\n---\n\n# Top"},
        {"body": "Type this:\n\n```sh\nkubectl get"},
        {"body": "- a\n  ```\n  b", "hints": "- a\n::goal x y\n```"},
        {"title": "1. First", "summary": ""},
        {"title": "# {#x}", "summary": "- a list", "heading": "a {#b}"},
        {"title": "", "heading": "", "goal-three": "", "body": "", "hints": ""},
        {"summary": "```", "body": "from\x0bWord", "hints": "a\x0bb"},
        {"summary": "[a]: b"},
        {"summary": "::run x"},
    ],
)
def test_whatever_is_typed_into_the_form_leaves_a_lesson_that_loads(handwritten, fields):
    assert handwritten.send("text/", **FORM | fields).json()["problems"].strip() == ""
    assert load_files("x", handwritten.files).texts["en"].steps["task"].goal_labels == {"three": "Three"}


MARKDOWN = st.lists(
    st.sampled_from(
        [
            *"\n\n\n #-=>|`~*\\a\t\r\u2028",
            "```",
            "~~~",
            "    ",
            "1. ",
            "## ",
            "---",
            "[a]: b",
            "::goal x y",
            "::hint h",
            "::debrief",
        ]
    ),
    max_size=12,
).map(lambda parts: "".join(parts).strip())


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(title=MARKDOWN, summary=MARKDOWN, heading=MARKDOWN, body=MARKDOWN)
def test_saving_the_same_form_again_changes_nothing_and_keeps_the_goals(title, summary, heading, body):
    wording = Wording(title or "a", heading or "a", summary, body, {"three": "Three"}, ["Look"])
    once = edits.reword({"lesson.yaml": SPEC.encode(), "en.md": TEXT.encode()}, "en", wording, None)
    assert edits.reword(once, "en", wording, None) == once
    saved = edits.page_in(once, "en.md").wording
    assert (saved.labels, saved.hints) == (wording.labels, wording.hints)


def test_the_preview_is_the_learners_pane_and_shows_html_as_text(handwritten):
    typed = {"title": "<i>x</i>", "body": "**Go** <script>alert(1)</script> [a](javascript:alert(1))"}
    preview = handwritten.send("text/", **FORM | typed).json()["preview"]
    assert "<strong>Go</strong> &lt;script&gt;" in preview
    assert 'data-goal="unmet"' in preview
    assert not re.search('<i>|<script|href="javascript', preview)
    assert b"&lt;i&gt;x" in handwritten.client.get(SHELF).content


def test_a_new_language_starts_with_goal_labels_in_that_language(author):
    author.finish().post("text/", hints="Scale it")
    form = author.get("text/?language=ru")
    assert re.search(r'name="goal-[\w-]+" value="[^"]*[а-я]', form)
    assert "ru.md" not in author.files
    answer = author.send("text/?language=ru", title="Три реплики").json()
    assert "Три реплики" in answer["preview"]
    assert "same number of hints. This one differs: Русский" in answer["problems"]
    author.post("files/remove/", name="ru.md")
    assert list(author.files) == ["en.md", "lesson.yaml"]


def test_goals_are_picked_among_the_suggestions_and_keep_their_labels(author):
    author.finish().mend(
        "solution", "kubectl scale deployment web --replicas=3", "echo a > a; kubectl create cm a --from-file=a"
    )
    (first,) = (goal.id for goal in author.spec.steps[0].goals)
    author.post("text/", **{f"goal-{first}": "Mine"})
    offered = re.findall(r'name="goal" value="([\w-]+)"', author.get("goals/"))
    author.post("goals/", goal=[*offered, "nosuch"])
    assert [goal.id for goal in author.spec.steps[0].goals] == offered != [first]
    assert f"::goal {first} Mine\n" in author.files["en.md"].decode()
    assert "Tick at least one goal" in author.post("goals/")


def test_the_author_can_read_the_values_that_a_label_keeps_from_learners(author):
    assert ".spec.replicas: '3'" in author.finish().get("goals/")
    assert "3" not in author.files["en.md"].decode().partition("::goal")[2]


ODD = {
    "volume": """kubectl patch deploy web -p 'spec: {template: {spec: {volumes: [{name: v, hostPath: {path: /a b}}],
        containers: [{name: nginx, volumeMounts: [{name: v, mountPath: /v}]}]}}}'""",
    "values": r"kubectl set env deploy web A=$'a \r\nb\x1b' B= C=no 'D= я'; "
    r"kubectl create cm c --from-literal=a=$'x \n y '",
    "rights": "kubectl create clusterrolebinding b --clusterrole=cluster-admin --group='a b' --user=я",
    "files": "touch empty; kubectl get events > events.txt; date > 'the time'",
}


@pytest.mark.parametrize("solution", ODD.values(), ids=ODD)
def test_the_goals_for_an_odd_solution_are_still_met_once_they_are_written_down(author, solution):
    author.mend("start", "kubectl create deployment web --image=nginx")
    author.mend("solution", solution)
    assert author.spec.steps[0].goals
    assert play(load_files("x", author.files), Pace(5, 1000)) == []


def test_what_the_start_built_is_guarded_without_a_goal(author):
    author.mend("start", "kubectl taint nodes node01 node02 gpu:NoSchedule", "kubectl run job --image=nginx")
    author.mend("solution", "kubectl taint nodes node02 gpu-")
    assert "node-node01" not in author.get("goals/")
    author.post("try/")
    learner = Terminal(Attempt.objects.get(slug=f"{author.slug}_trial"))
    assert not learner.type("kubectl taint nodes node01 node02 gpu-", "sleep 5").view.progress.finished
    learner.go_back(type="restart", step="task")
    assert learner.type("kubectl taint nodes node02 gpu-", "sleep 5").view.progress.finished


def test_a_solution_that_only_writes_an_answer_to_a_file_is_graded(author):
    author.mend("start", "kubectl create deployment web --image=nginx:1.27")
    author.terminal("solution").type("vi answer.txt").save("nginx:1.27\n")
    author.capture("solution")
    author.post("text/", body="Write the image of `web` to `answer.txt`.")
    assert "It is published" in author.publish()
    author.post("try/")
    learner = Terminal(Attempt.objects.get(slug=f"{author.slug}_trial"))
    assert not learner.type("echo nginx > answer.txt").view.progress.finished
    assert learner.type("printf nginx:1.27 > answer.txt").view.progress.finished


def test_an_author_s_sandboxes_are_not_listed_as_lessons(author):
    author.terminal().type("kubectl get pods")
    page = text_of(author.client.get("/en/account/"))
    assert "Your exercise “Three replicas”" in page
    assert "Progress in" not in page


def test_a_goal_that_a_new_solution_misses_is_marked_and_another_is_offered(author):
    author.finish().mend("solution", "kubectl scale deployment web --replicas=2")
    page = author.get("goals/")
    assert "not met by the solution" in page
    author.post("goals/", goal=re.findall(r'name="goal" value="([\w-]+)" checked', page))
    assert "It is published" in author.publish()


def test_a_copy_of_a_lesson_is_edited_as_files_with_errors_by_file_and_line(teacher):
    author = Author(teacher, action="copy", lesson="taints-and-tolerations")
    assert 'name="text"' in author.get("")
    english = author.files["en.md"].decode()
    line = english[: english.index("::run ")].count("\n") + 1
    answer = author.write("en.md", english.replace("::run ", "::rnu ", 1))
    assert f"en.md:{line}</a> Unknown line" in answer["problems"]
    assert b"::rnu" in author.files["en.md"]
    assert "My taints" in author.write("en.md", re.sub("# .*", "# My taints", english, count=1))["preview"]
    assert "It is published" in author.publish(anyway="1")
    assert author.exercise.title == "My taints"


@pytest.mark.parametrize("spec", ["", "steps: [", "- a", "format: 1\nminutes: 1\nsteps: &a [*a]"])
def test_a_draft_whose_spec_is_broken_is_saved_and_every_page_leads_to_the_error(author, spec):
    assert "lesson.yaml:" in author.write("lesson.yaml", spec)["problems"]
    for page in ("", "start/", "solution/", "goals/", "text/"):
        assert 'name="text"' in author.get(page)
    assert "lesson.yaml:" in author.publish()
    assert "lesson.yaml:" in author.post("try/")
    assert author.files["lesson.yaml"] == spec.encode()


def test_a_second_tab_does_not_overwrite_the_first(author):
    revision = author.exercise.revision
    author.post("text/", body="From the first tab")
    before = author.files
    assert author.send("text/", body="From the second", revision=revision).status_code == 409
    assert author.send("files/", text="", revision=revision).status_code == 409
    page = author.post("start/", action="mend", script="echo typed", revision=revision)
    assert "another tab" in page
    assert "echo typed</textarea>" in page
    assert "another tab" in author.post("upload/", zip=zipped(example_files()), revision=revision)
    assert author.files == before


def test_a_zip_replaces_all_of_a_draft(handwritten):
    handwritten.post("upload/", zip=zipped(example_files()))
    assert handwritten.files == example_files()


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"text", "not a zip"), (b"", "is empty"), (b"0" * (MAX_ZIP_BYTES + 1), "may have up to")],
    ids=["text", "empty", "large"],
)
def test_a_bad_zip_is_refused_with_its_cause(author, content, cause):
    before = author.files
    assert cause in text_of(
        author.client.post(SHELF, {"action": "upload", "zip": SimpleUploadedFile("a.zip", content)})
    )
    assert cause in author.post("upload/", zip=SimpleUploadedFile("a.zip", content))
    assert (author.files, Exercise.objects.count()) == (before, 1)


def test_bad_input_is_refused_and_changes_nothing(author):
    before = author.files
    for fields in ({"title": "a\0"}, {"body": "x" * 20_001}, {"minutes": "0"}, {"revision": "x"}):
        assert author.send("text/", **fields).status_code == 422
    for text in ("x" * 300_000, "я" * 200_000):
        assert author.send("files/", text=text).status_code == 422
    assert "Null characters" in author.mend("start", "a\0")
    assert "256 KiB" in author.mend("start", "echo " + "я" * 200_000)
    for page in ("text/?language=xx", "files/?name=../x", "files/?name=%00", "nosuch/file/"):
        assert author.client.get(author.path + page).status_code == 404
    author.post("files/remove/", name="lesson.yaml")
    author.post("files/remove/", name="\0")
    for fields in ({"action": "new", "title": "\0", "language": "en"}, {"action": "copy", "lesson": ".."}, {}):
        assert author.client.post(SHELF, fields).status_code == 200
    assert (author.files, Exercise.objects.count()) == (before, 1)


def test_markdown_that_would_swell_is_refused_by_the_form_and_an_error_in_a_file(author):
    swelling = "[a]: /" + "x" * 9000 + "\n\n" + "[a] " * 2500
    assert "too involved" in author.send("text/", body=swelling).json()["error"]
    assert "en.md:" in author.write("en.md", author.files["en.md"].decode() + swelling)["problems"]
    assert 'name="text"' in author.get("text/")


def test_the_number_of_exercises_is_bounded(author, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_EXERCISES", 1)
    page = text_of(author.client.post(SHELF, {"action": "new", "title": "Second", "language": "en"}))
    assert "Delete one to make room" in page
    assert 'value="Second"' in page


def test_a_start_that_overtaxes_its_worker_can_still_be_mended(author, monkeypatch):
    author.finish()
    call = workers.shared_pool.call

    async def slow_replays(self, learner_id, task, *arguments, **options):
        if task.__name__ in ("failure_of", "goal_choices"):
            raise WorkerTimedOut
        return await call(self, learner_id, task, *arguments, **options)

    monkeypatch.setattr(workers.shared_pool, "call", slow_replays)
    page = author.get("start/")
    assert "too much time or memory" in page
    assert "--image=nginx</textarea>" in page
    assert "too much time or memory" in author.get("goals/")
