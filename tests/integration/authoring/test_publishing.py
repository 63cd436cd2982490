import re

from django.db.models import F

from playground.course.format.bundle import load_files
from playground.web.authoring import library, publishing
from playground.web.authoring.models import DraftFile, Exercise
from playground.web.learn.models import Attempt, LessonVersion
from tests.support.attempts import begin
from tests.support.author import Author, Terminal, text_of
from tests.support.people import stranger

SCALE = "kubectl scale deployment web --replicas=3"


def test_what_is_published_is_the_draft_that_was_checked(author):
    assert library.published_by(author.client.user) == []
    assert "It is published" in author.finish().publish()
    assert library.published_by(author.client.user) == [load_files(author.slug, author.files)]
    author.post("text/", title="Later")
    assert library.published(author.slug).texts["en"].title == "Three replicas"
    assert "Changed since publishing" in author.get("publish/")


def test_a_draft_that_changes_during_the_check_is_not_published(author, monkeypatch):
    check = publishing.check

    def check_while_another_tab_saves(draft):
        Exercise.objects.update(revision=F("revision") + 1)
        return check(draft)

    monkeypatch.setattr(publishing, "check", check_while_another_tab_saves)
    assert "Not published" in author.finish().publish()
    assert library.published(author.slug) is None


def test_an_exercise_in_japanese_alone_is_published_and_shown_to_anybody(teacher):
    author = Author(teacher, action="new", title="レプリカを増やす", language="ja").finish()
    author.post("text/", body="**3つ**にしてください。")
    assert "It is published" in author.publish()
    assert list(author.files) == ["ja.md", "lesson.yaml"]
    assert "<strong>3つ</strong>" in text_of(teacher.get(f"/ru/lessons/{author.slug}/"))


def test_a_problem_names_its_file_its_line_and_the_stage_that_mends_it(author):
    author.finish().mend("solution", SCALE, "kubectl delete pod nosuch")
    line = author.files["lesson.yaml"].decode().split("\n").index("      - kubectl delete pod nosuch") + 1
    page = author.publish(anyway="1")
    assert f"lesson.yaml:{line}</a>" in page
    assert f'{author.path}solution/">The solution does not work' in page
    author.mend("solution", SCALE)
    author.mend("start", "kubectl create deployment web --image=nginx --replicas=3")
    assert f'{author.path}goals/">Pick goals' in author.publish()
    author.mend("start", "false")
    assert f'{author.path}start/">The start cannot be set up' in author.publish()
    assert "The start cannot be set up" in author.post("try/")
    assert library.published(author.slug) is None


def test_a_solution_without_goals_leads_to_the_goals(author):
    author.mend("solution", "echo a")
    assert "nothing to suggest" in author.get("goals/")
    assert f'{author.path}goals/">Pick goals' in author.publish()


def test_a_part_of_the_solution_that_no_goal_needs_is_a_warning_that_can_be_overruled(author):
    author.finish().mend("solution", SCALE, "kubectl label node node01 disk=ssd")
    assert "met even without <code>kubectl label node node01 disk=ssd</code>" in author.publish()
    assert library.published(author.slug) is None
    assert "It is published" in author.publish(anyway="1")


def test_an_exercise_without_goals_is_a_warning(author):
    assert "There are no goals" in author.publish()
    assert library.published(author.slug) is None


def test_an_exercise_without_task_text_is_a_warning_for_each_language_that_lacks_it(author):
    author.finish().post("text/?language=de", title="Drei", body=" ")
    page = author.publish()
    assert re.findall(r'language=(\w+)">There is no task text', page) == ["de"]
    assert library.published(author.slug) is None
    assert "It is published" in author.publish(anyway="1")


def no_choices(*_):
    return []


def with_cheats(author):
    """Pods that ask for next to nothing fit too."""
    requests = "kubectl set resources deployment web --requests=cpu="
    author.mend("start", "kubectl create deployment web --image=nginx --replicas=0", f"{requests}64", SCALE)
    author.mend("solution", f"{requests}100m")
    author.post("text/", body="Make the pods fit.")
    return author


def test_a_cheat_is_shown_with_a_goal_that_stops_it(author):
    assert "resources.requests" not in with_cheats(author).get("goals/")
    page = author.publish()
    assert '"requests":{"cpu":"1m"}' in page.partition("Learners could cheat")[2]
    (remedy,) = re.findall(
        r'has the right <code>resources.requests</code></span> <button name="goal" value="(.*?)"', page
    )
    assert "finds nothing more" in author.publish(goal=remedy, anyway="1")
    assert library.published(author.slug) is None
    assert f"::goal {remedy} Deployment `web` has the right" in author.files["en.md"].decode()
    assert "It is published" in author.publish()


def test_a_cheat_can_be_called_fair_or_overruled(author):
    assert 'name="fair" value="resources"' in with_cheats(author).publish()
    assert "It is published" in author.publish(anyway="1")
    before = author.files
    for fields in ({"fair": "nosuch"}, {"fair": "resources", "step": 7}, {"goal": "nosuch"}):
        author.publish(**fields)
    assert author.files == before
    assert "finds nothing more" in author.publish(fair="resources", step=0)
    author.mend("solution", "kubectl set resources deployment web --requests=cpu=200m")
    assert author.spec.steps[0].fair == ["resources"]


def test_an_outage_is_stopped_by_a_goal_that_holds_throughout(author):
    author.mend("start", "kubectl create deployment web --image=nginx --replicas=4")
    author.mend("solution", "kubectl drain node01 --ignore-daemonsets")
    author.post("text/", body="Empty `node01`.")
    assert "is never without a ready pod" in author.publish()
    assert "finds nothing more" in author.publish(goal="deployment-web-available")


def test_a_cheat_that_no_suggested_goal_stops_comes_with_advice_and_a_line(author, monkeypatch):
    with_cheats(author)
    monkeypatch.setattr(publishing.surveys, "goal_choices", no_choices)
    assert re.search(r"next to no resources.*lesson.yaml:\d+</a>", author.publish())


def test_a_draft_can_be_tried_as_a_learner_before_it_is_published(author):
    assert "Three replicas" in author.finish().post("try/")
    trial = Attempt.objects.get(slug=f"{author.slug}_trial")
    assert Terminal(trial).type(SCALE, "sleep 5").view.progress.finished == {"task"}
    author.post("text/", title="Changed")
    assert "Changed" in author.post("try/")
    assert Attempt.objects.get(id=trial.id).finished_steps == {}
    assert not LessonVersion.objects.filter(digest=trial.lesson_version_id).exists()


def test_an_attempt_under_way_outlives_editing_republishing_and_deleting(author):
    author.finish().publish()
    first = library.published(author.slug)
    attempt = begin(first, stranger().learner.id)
    author.mend("start", "kubectl create deployment web --image=httpd")
    author.write("lesson.yaml", author.files["lesson.yaml"].decode().replace("id: task", "id: other"))
    author.write("en.md", author.files["en.md"].decode().replace("#task", "#other"))
    assert "It is published" in author.publish()
    assert "nginx" in Terminal(attempt).type("kubectl get deploy -o wide").output
    author.post("delete/")
    assert Terminal(attempt).type(SCALE, "sleep 5").view.progress.finished == {"task"}
    assert Attempt.objects.get().lesson == first
    assert list(LessonVersion.objects.values_list("digest", flat=True)) == [first.digest]


def test_deleting_the_account_withdraws_its_exercises(author):
    author.finish().publish()
    author.client.user.delete()
    assert library.published(author.slug) is None
    assert not DraftFile.objects.exists()
    assert not LessonVersion.objects.exists()
