"""A database that version 0.1 wrote, with all sorts of work under way, gives the answers that version 0.1 gave."""

import html
import json
import re
import shutil
import sqlite3
from contextlib import closing
from uuid import uuid4

import pytest
import yaml

from tests.deploy.stored.write import FOLDER, SETTINGS
from tests.support.people import Visitor
from tests.support.server import DATABASE, Server
from tests.support.sockets import send, socket

FACTS = yaml.safe_load((FOLDER / "0.1-rich.yaml").read_text())
# Where version 0.1 answered otherwise than a real cluster, and what `why` has since come to add.
MENDED = {
    "10250: i/o timeout\n": """10250: connect: connection refused
What is wrong:
  The container `crasher` ended with exit code 3. The kubelet waits 20s before the next start. \
The wait doubles each time, up to five minutes.
  The last lines of its log:
    about to fail

What is wrong on `node02`:
  The service `kubelet` is stopped.

""",
    "    ready: false\n    restartCount": "    ready: false\n    resources: {}\n    restartCount",
    "work': No such file or directory\n": "work': No such file or directory\n/home/learner:\n",
    "<!DOCTYPE html>\n": "Handling connection for 8080\n<!DOCTYPE html>\n",
}


def mended(printed):
    for old, new in MENDED.items():
        printed = printed.replace(old, new)
    return printed


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The file is a backup, so it is restored."""
    server = Server(tmp_path_factory.mktemp("data"))
    backup = shutil.copy(FOLDER / "0.1-rich.sqlite3", tmp_path_factory.mktemp("backup"))
    with closing(sqlite3.connect(backup)) as database, database:
        database.execute("UPDATE django_session SET expire_date = '9000-01-01 00:00:00'")
    assert server.command("restore", backup).returncode == 0
    yield server.start(**SETTINGS)
    server.stop()
    assert server.log == ""


@pytest.fixture(scope="module")
def teacher(server):
    return Visitor(server).sign_in("teacher")


def answer(server, opened, message):
    send(opened, id=(command_id := uuid4().hex), **message)
    with closing(sqlite3.connect(server.data_dir / DATABASE)) as database:
        query = "SELECT output, status FROM learn_journalentry WHERE command_id = ?"
        output, status = database.execute(query, [command_id]).fetchone()
    printed = "".join(chunk["text"] for chunk in json.loads(output) if chunk["stream"] in ("stdout", "stderr"))
    return {"send": message, "printed": printed, "status": status}


@pytest.mark.parametrize("name", FACTS["sandboxes"])
def test_a_sandbox_goes_on_and_is_undone_as_in_the_release(server, name):
    sandbox = FACTS["sandboxes"][name]
    with socket(server, sandbox["cookie"], sandbox["socket"]) as opened:
        for expected in sandbox["answers"]:
            assert answer(server, opened, expected["send"]) == expected | {"printed": mended(expected["printed"])}


def test_the_class_has_its_results_and_its_board(server, teacher):
    def progress(results):
        return [line.split(",")[:4] for line in results.splitlines()]

    assert progress(teacher.get(f"{FACTS['class']}results.csv")) == progress(FACTS["results"])
    with socket(server, teacher.cookie, f"{FACTS['board']}socket/") as board:
        assert "学習者" in board.first


def test_the_work_on_a_bench_is_captured_into_its_draft(teacher):
    start = f"/en/teach/exercises/{FACTS['draft']}/start/"
    revision = re.search(r'name="revision" value="(\d+)"', teacher.get(start))[1]
    page = teacher.post(start, action="capture", revision=revision)
    script = re.search(r'(?s)<textarea[^>]*name="script"[^>]*>(.*?)<', page)[1]
    assert html.unescape(script).strip() == FACTS["captured"]
    assert "notes.txt" in teacher.get(f"/en/teach/exercises/{FACTS['draft']}/files/")


def test_a_member_begins_the_published_exercise(server):
    member = Visitor(server).sign_in()
    with socket(server, member.cookie, f"/en/lessons/{FACTS['published']}/socket/") as opened:
        line = {"type": "line", "text": "kubectl run mine --image=nginx"}
        assert answer(server, opened, line)["printed"] == "pod/mine created\n"
