"""`python -m tests.deploy.stored.write NAME`: add a database in today's format, made through the real server."""

import json
import os
import re
import sys
import tempfile
from pathlib import Path

import django

from tests.support.classes import Class
from tests.support.server import Server
from tests.support.sockets import run, socket

FOLDER = Path(__file__).parent
SETTINGS = {"PLAYGROUND_SECRET_KEY": "the key of the stored test databases, which is no secret"}
LESSON = "/en/lessons/taints-and-tolerations/"
TICKER = "kubectl run ticker --image=busybox -- sh -c 'i=0; while true; do i=$((i+1)); echo tick $i; sleep 5; done'"


def begin_a_lesson(server, cookie):
    with socket(server, cookie, f"{LESSON}socket/") as opened:
        opened.send(json.dumps({"type": "turn", "step": "tolerate", "read": "look"}))
        run(opened, "kubectl taint nodes node01 app=fronend:NoSchedule")
        run(opened, "kubectl create -f my-pod.yml")
        run(opened, "kubectl create namespace to-be-undone")


def leave_containers_running_and_an_editor_open(server, cookie):
    with socket(server, cookie) as opened:
        run(opened, "kubectl create deployment web --image=nginx --replicas=2; kubectl expose deploy web --port=80")
        run(opened, TICKER)
        run(opened, "greeting=hello; alias pods='kubectl get pods'; mkdir work; cd work; echo 学習者 > note")
        run(opened, "sleep 12; kubectl logs ticker")
        run(opened, "vi note; echo after-the-editor-$((6 * 7))")


def publish_an_exercise(teacher):
    teacher.post("/en/teach/exercises/", action="copy", lesson="annotations")
    slug = re.search(r"/exercises/([-\w]+)/", teacher.url)[1]
    publishing = f"/en/teach/exercises/{slug}/publish/"
    revision = re.search(r'name="revision" value="(\d+)"', teacher.get(publishing))[1]
    teacher.post(publishing, revision=revision, anyway="on")
    return slug


def write(name):
    from tests.support.people import Visitor  # It needs Django to be set up.

    with tempfile.TemporaryDirectory() as data_dir:
        server = Server(Path(data_dir)).start(**SETTINGS)
        try:
            teacher = Visitor(server).become_instructor(**SETTINGS)
            exercise, classroom = publish_an_exercise(teacher), Class(teacher)
            board = classroom.assign(LESSON.split("/")[-2])
            classroom.assign(exercise)
            member, stranger = Visitor(server).sign_up("Learner 1"), Visitor(server)
            classroom.admit(member, "学習者")
            begin_a_lesson(server, member.cookie)
            leave_containers_running_and_an_editor_open(server, stranger.cookie)
        finally:
            server.stop()
        assert server.log == ""
        saved = server.command("backup", FOLDER / f"{name}.sqlite3", **SETTINGS)
    if saved.returncode:
        sys.exit(saved.stderr)
    facts = {"stranger": stranger.cookie, "class": classroom.path, "board": board, "exercise": exercise}
    (FOLDER / f"{name}.json").write_text(json.dumps(facts, indent=2) + "\n")


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.support.settings"
    django.setup()
    write(*sys.argv[1:])
