"""An instructor's look at one learner, on a real server."""

import re
import sqlite3
from contextlib import closing

import pytest

from playground.web.learn.stored.parts import EARLIER_STATES_KEPT
from tests.support.classes import Class, socket
from tests.support.course import LESSONS
from tests.support.people import Visitor

LESSON = "/en/lessons/first-steps/"


@pytest.fixture
def learner(server, teacher):
    """With the `watch` path of their work."""
    group, visitor = Class(teacher), Visitor(server)
    visitor.watch = f"{group.assign('first-steps')}learners/{group.admit(visitor)}/"
    return visitor


def replayed(teacher, learner, text):
    """What a fresh page holds at the last input with this text: the moment, the pods and the output."""
    with socket(teacher, learner.watch) as watch:
        inputs = re.findall(r'data-version="(\d+)"(.*?)</button>', watch.first, re.DOTALL)
        watch.send(type="replay", version=[int(version) for version, label in inputs if text in label][-1])
        news = watch.until("data-moment")
    gone = re.findall(r"delete:#pod-([\w-]+)", news)
    pods = {
        name for name, uid in re.findall(r'data-pod="([\w-]+)" data-uid="([\w-]+)"', watch.heard) if uid not in gone
    }
    return re.search(r'data-moment="(\w+)"', news)[1], pods, news


def everything(server):
    with closing(sqlite3.connect(server.data_dir / "playground.sqlite3")) as database:
        newest = "select id from learn_attempt order by step_since_ms desc limit 1"
        tables = {"attempt": "id", "part": "attempt_id", "journalentry": "attempt_id", "earlierstate": "attempt_id"}
        return [
            database.execute(f"select * from learn_{t} where {c} = ({newest})").fetchall() for t, c in tables.items()
        ]


def test_the_cluster_and_the_commands_are_followed_live(teacher, learner):
    with socket(teacher, learner.watch) as watch:
        assert "has not opened" in watch.first
        with socket(learner, LESSON) as workspace:
            workspace.run("kubectl run one --image=nginx")
            watch.until(">Running<")
        assert "pod/one created" in watch.heard
        watch.send(type="focus", uid=re.search(r'data-pod="one" data-uid="([\w-]+)"', watch.heard)[1])
        assert "data-line" not in watch.until("Pod <code>one</code>")


def test_only_the_assigned_lesson_is_shown(teacher, learner):
    for path, text in (
        ("/en/sandbox/", "echo private"),
        ("/en/lessons/manifests/", "echo private"),
        (LESSON, "echo seen"),
    ):
        with socket(learner, path) as workspace:
            workspace.run(text)
    with socket(teacher, learner.watch) as watch:
        assert "seen" in watch.first
        assert "private" not in watch.first


def test_each_command_is_replayed_with_its_output_and_the_cluster_after_it(teacher, learner):
    with socket(learner, LESSON) as workspace:
        for line in ("kubectl run one --image=nginx", "echo between", "kubectl run two --image=nginx", "vi a.txt"):
            workspace.run(line)
        workspace.command(type="editor-save", text="saved <words>", close=True)
    assert replayed(teacher, learner, "The start")[:2] == ("earlier", set())
    moment, pods, output = replayed(teacher, learner, "run one")
    assert (moment, pods) == ("earlier", {"one"})
    assert "pod/one created" in output
    assert "pod/two created" not in output
    assert replayed(teacher, learner, "between")[:2] == ("earlier", {"one"})
    moment, pods, output = replayed(teacher, learner, "Saved in the editor")
    assert (moment, pods) == ("latest", {"one", "two"})
    assert "saved &lt;words&gt;" in output


def test_a_state_that_was_undone_or_reset_is_not_passed_off_with_another(teacher, learner):
    with socket(learner, LESSON) as workspace:
        workspace.run("kubectl run one --image=nginx")
        workspace.run("kubectl run two --image=nginx")
        workspace.command(type="undo")
        workspace.run("kubectl run three --image=nginx")
        assert replayed(teacher, learner, "run two")[0] == "lost"
        assert replayed(teacher, learner, "run one")[:2] == ("earlier", {"one"})
        workspace.send(type="reset")
        workspace.run("true")
    moment, _, output = replayed(teacher, learner, "run one")
    assert moment == "lost"
    assert "pod/one created" in output


def test_undo_redo_restart_and_skip_are_each_replayed_with_their_own_cluster(teacher, learner):
    with socket(learner, LESSON) as workspace:
        workspace.run("kubectl run one --image=nginx")
        workspace.run("kubectl run two --image=nginx")
        workspace.command(type="undo")
        workspace.run("echo undone once")
        assert replayed(teacher, learner, "run two")[:2] == ("earlier", {"one", "two"})
        workspace.command(type="undo")
        workspace.command(type="redo")
        workspace.run("echo redone once")
        workspace.command(type="redo")
        workspace.command(type="skip", seconds=1)
        workspace.command(type="restart", step=LESSONS["first-steps"].steps[0].id)
        workspace.command(type="interrupt", cancels=[{"id": "never", "text": "echo never"}])
    for text, moment, pods in [
        ("run two", "earlier", {"one", "two"}),
        ("undone once", "earlier", {"one"}),
        ("Undo", "earlier", set()),
        ("redone once", "earlier", {"one"}),
        ("Redo", "earlier", {"one", "two"}),
        ("Let time pass", "earlier", {"one", "two"}),
        ("Restart this step", "latest", set()),
        ("<s>echo never", "latest", set()),
    ]:
        assert replayed(teacher, learner, text)[:2] == (moment, pods), text


def ticks_at(teacher, path, text):
    with socket(teacher, path) as watch:
        inputs = re.findall(r'data-version="(\d+)"(.*?)</button>', watch.first, re.DOTALL)
        watch.send(type="replay", version=next(int(version) for version, label in inputs if text in label))
        news = watch.until("replayed-step")
    return re.search(r"Step (\d+)/", news.partition("replayed-step")[2])[1], re.findall(r'data-goal="(\w+)"', news)


@pytest.mark.parametrize("is_recorded", [True, False], ids=["today", "as the release stored it"])
def test_the_ticks_are_replayed_as_they_stood(server, teacher, is_recorded):
    group, learner, slug = Class(teacher), Visitor(server), "taints-and-tolerations"
    path = f"{group.assign(slug)}learners/{group.admit(learner)}/"
    with socket(learner, f"/en/lessons/{slug}/") as workspace:
        workspace.send(type="turn", step="taint")
        workspace.run("kubectl label node node01 undone=yes")
        workspace.command(type="undo")
        workspace.run("kubectl create namespace before")
        workspace.run("kubectl taint nodes node01 app=fronend:NoSchedule")
        workspace.send(type="turn", step="")
        workspace.run("true")
    if not is_recorded:
        with closing(sqlite3.connect(server.data_dir / "playground.sqlite3")) as database, database:
            own = "select attempt_id from learn_journalentry order by id desc limit 1"
            database.execute(
                f"update learn_journalentry set step_id = null, unmet_goals = null where attempt_id = ({own})"
            )
    assert ticks_at(teacher, path, "The start") == ("2", ["unmet"])
    assert ticks_at(teacher, path, "undone=yes") == ("2", ["unmet"] if is_recorded else [])
    assert ticks_at(teacher, path, "namespace before") == ("2", ["unmet"])
    assert ticks_at(teacher, path, "NoSchedule") == ("2", ["met"])


def test_a_state_older_than_those_kept_is_not_passed_off_with_another(teacher, learner):
    with socket(learner, LESSON) as workspace:
        for number in range(EARLIER_STATES_KEPT + 2):
            workspace.run(f"touch file-{number}.txt")
    assert replayed(teacher, learner, "file-0.txt")[0] == "lost"
    assert replayed(teacher, learner, "file-1.txt")[0] == "earlier"


def test_no_message_changes_the_attempt_or_wakes_its_clock(server, teacher, learner):
    with socket(teacher, learner.watch) as watch:
        with socket(learner, LESSON) as workspace:
            workspace.run("kubectl run one --image=nginx")
            watch.until("pod/one created")
        watch.until("running&quot;: false")
        before = everything(server)
        watch.send(type="focus", namespace="*", selector="run=one", events=True)
        watch.send(type="replay", version=2)
        watch.until("data-moment")
        watch.send(type="replay", version=None)
        watch.until('data-moment="live"')
    for message in [
        {"type": "line", "id": "1", "text": "kubectl delete pod one"},
        {"type": "undo", "id": "1"},
        {"type": "skip", "seconds": 60},
        {"type": "pause", "paused": True},
        {"type": "turn", "step": ""},
        {"type": "hint"},
        {"type": "reset"},
        {"type": "replay", "version": 2**70},
    ]:
        with socket(teacher, learner.watch) as watch:
            watch.send(**message)
            assert watch.wait_for_close() == 1008
    assert everything(server) == before


def test_commands_after_an_early_finish_are_replayed_with_the_step_that_was_due(server, teacher):
    group, learner, slug = Class(teacher), Visitor(server), "taints-and-tolerations"
    path = f"{group.assign(slug)}learners/{group.admit(learner)}/"
    with socket(learner, f"/en/lessons/{slug}/") as workspace:
        workspace.send(type="turn", step="")
        workspace.run("kubectl create namespace before")
        workspace.run("kubectl taint nodes node01 app=fronend:NoSchedule")
    assert ticks_at(teacher, path, "namespace before") == ("2", ["unmet"])
    assert ticks_at(teacher, path, "NoSchedule") == ("2", ["met"])


def test_an_input_says_which_terminal_it_was_typed_in(teacher, learner):
    with socket(learner, LESSON) as workspace:
        workspace.send(type="open-terminal", id="gone")
        workspace.send(type="close-terminal", terminal="gone")
        workspace.send(type="open-terminal", id="second")
        workspace.send(type="line", text="echo there", terminal="second")
        workspace.run("echo here")
    with socket(teacher, learner.watch) as watch:
        assert re.search(r"Terminal 2<.*echo there.*Terminal 1<.*echo here", watch.first, re.DOTALL)
    assert re.search("Terminal 2<.*there", replayed(teacher, learner, "echo there")[2], re.DOTALL)
