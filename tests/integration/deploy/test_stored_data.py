"""Every version must go on working in the databases that earlier ones wrote. Never rewrite one: add another."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.deploy.stored.write import FOLDER, LESSON, SETTINGS
from tests.support.people import Visitor
from tests.support.server import Server
from tests.support.sockets import read_until, run, send, socket

NAMES = sorted(path.stem for path in FOLDER.glob("*.json"))


@pytest.fixture(scope="module", params=NAMES)
def stored(request, tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("data"))
    copy = shutil.copy(FOLDER / f"{request.param}.sqlite3", server.data_dir / "playground.sqlite3")
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("UPDATE django_session SET expire_date = '9000-01-01 00:00:00'")
    facts = json.loads((FOLDER / f"{request.param}.json").read_text())
    yield SimpleNamespace(server=server.start(**SETTINGS), facts=facts)
    server.stop()
    assert server.log == ""


def test_the_first_format_is_still_among_them():
    assert "0.1" in NAMES


def test_an_account_goes_on_with_its_lesson_and_can_undo(stored):
    member = Visitor(stored.server).sign_in("Learner 1")
    with socket(stored.server, member.cookie, f"{LESSON}socket/") as opened:
        assert "node/node01 tainted" in opened.first
        assert 'data-pod="frontend"' in opened.first
        send(opened, type="restart", step="tolerate")
        assert "No resources found" in run(opened, "kubectl get pods")
        send(opened, type="undo")
        assert "NotFound" not in run(opened, "kubectl get namespace to-be-undone")
        send(opened, type="undo")
        assert "NotFound" in run(opened, "kubectl get namespace to-be-undone")
        html = run(opened, "kubectl create -f my-mysql-pod.yml")
        while not re.search(r'id="to-tolerate"[^>]*class="finished"', html):
            html += opened.recv(30)


def test_an_open_editor_the_shell_and_running_containers_go_on(stored):
    with socket(stored.server, stored.facts["stranger"]) as opened:
        assert "学習者" in opened.first.partition('data-signal="editor"')[2]
        assert "after-the-editor-42" in send(opened, type="editor-save", text="saved later\n", close=True)
        assert "hello work saved later" in run(opened, "echo $greeting ${PWD##*/} $(cat note)")
        assert run(opened, "pods").partition("STATUS")[2].partition("</div>")[0].count("Running") == 3
        assert "Welcome to nginx" in run(opened, "kubectl exec ticker -- wget -qO- web")
        ticks = "$(kubectl logs ticker | tail -1 | cut -d' ' -f2)"
        run(opened, f"before={ticks}; sleep 50; (({ticks} - before >= 10)); echo ticked=$?")
        read_until(opened, "ticked=0")


def test_an_instructor_finds_their_class_and_exercise(stored):
    teacher, exercise = Visitor(stored.server).sign_in("teacher"), stored.facts["exercise"]
    assert "学習者" in teacher.get(f"{stored.facts['class']}results.csv")
    with socket(stored.server, teacher.cookie, f"{stored.facts['board']}socket/") as board:
        assert "学習者" in board.first
    assert "lesson.yaml" in teacher.get(f"/en/teach/exercises/{exercise}/files/")
    assert "The published files" in teacher.get(f"/en/teach/exercises/{exercise}/earlier/")
    with socket(stored.server, Visitor(stored.server).sign_in().cookie, f"/en/lessons/{exercise}/socket/") as opened:
        assert "pod/mine created" in run(opened, "kubectl run mine --image=nginx")
