"""Wrote `0.1-rich.sqlite3`, and in `0.1-rich.yaml` what version 0.1 answered when the work in it went on.

Run it in a checkout of that version (commit e27ebed), whose test helpers it uses:
`PYTHONPATH=. .venv/bin/python PATH/TO/write_rich.py`
"""

import base64
import html
import json
import os
import re
import runpy
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path
from uuid import uuid4

import django
import yaml

from tests.deploy.stored.write import LESSON, SETTINGS
from tests.support.classes import Class
from tests.support.server import Server
from tests.support.sockets import send, socket

FOLDER = Path(__file__).parent
DATABASE = FOLDER / "0.1-rich.sqlite3"
FREE = "/en/sandbox/socket/"
BUSY = runpy.run_path(str(FOLDER.parents[1] / "unit/sandbox/storage/format1/lines.py"))["BUSY"]
UNDO, INTERRUPT = {"type": "undo"}, {"type": "interrupt"}
UPLOAD = {"type": "upload", "name": "all-bytes", "content": base64.b64encode(bytes(range(256))).decode()}
TICKER = "kubectl run ticker --image=busybox -- sh -c 'i=0; while true; do i=$((i+1)); echo tick $i; sleep 5; done'"
WHAT_THERE_IS = "kubectl get pods,nodes,configmaps,services,cronjobs,pvc --no-headers; ls ~ ~/work; date"
CONTAINERS = (
    "kubectl logs writer; kubectl exec writer -- cat /tmp/own /host/note /scratch/first /settings/colour /data/ticks"
)

SANDBOXES = {
    "busy": (
        [*BUSY, UPLOAD, "kubectl label pod writer undone=already", UNDO],
        [
            "pods -o wide --show-labels; kubectl get nodes,jobs,pvc,endpointslices",
            "kubectl get events --field-selector involvedObject.name=crasher",
            "kubectl get pod crasher -o yaml; kubectl logs crasher; why pod crasher",
            CONTAINERS,
            "kubectl exec writer -- base64 /data/raw",
            "cat link; base64 raw; stat -c %a raw; md5sum all-bytes; ls -t; pwd",
            "twice $greeting; echo $COLOUR ${list[1]}; history | head -3",
            "curl -s localhost:8080 | head -4",
            "sleep 65; kubectl get pods,jobs",
            CONTAINERS,
            *[step for _ in range(9) for step in (UNDO, WHAT_THERE_IS)],
        ],
    ),
    "editor": (
        ["kubectl create configmap notes --from-literal=a=b; echo 学習者 > note", "vi note; cat note"],
        [{"type": "editor-save", "text": "saved later\n", "close": True}, UNDO, "cat note"],
    ),
    "watch": (
        ["kubectl run web --image=nginx; sleep 3", "kubectl get pods -w --show-labels | grep -v NAME"],
        [{"type": "aside", "text": "kubectl label pod web seen=later"}, INTERRUPT],
    ),
    "pod-shell": (
        [f"{TICKER}; sleep 12", "kubectl exec -it ticker -- sh", "cd /tmp; mine=kept; echo inside > f"],
        ["echo $mine; pwd; cat f", "exit", "sleep 20; kubectl logs ticker"],
    ),
}
"""Of anonymous learners: what was done before the database was stored, and what was done afterwards."""
IN_THE_LESSON = (
    ["kubectl taint nodes node01 app=fronend:NoSchedule", "kubectl create -f my-pod.yml; sleep 3"],
    ["kubectl get pods -o wide", UNDO, "kubectl get pods; kubectl describe node node01 | grep Taints"],
)
ON_THE_BENCH = (
    ["kubectl create deployment shop --image=nginx", "kubectl create namespace mistake", UNDO, "echo hi > notes.txt"],
    ["kubectl get deployments,namespaces; cat notes.txt"],
)


def message_of(step):
    return {"type": "line", "text": step} if isinstance(step, str) else step


@contextmanager
def paused(server, cookie, path):
    """With the clock stopped, the answers do not depend on when they are asked for."""
    with socket(server, cookie, path) as opened:
        opened.send(json.dumps({"type": "pause", "paused": True}))
        yield opened


def do(server, cookie, path, steps, first=None):
    """Each step, with what it printed and its status."""
    done = []
    with paused(server, cookie, path) as opened:
        if first:
            opened.send(json.dumps(first))
        for step in steps:
            send(opened, id=(command_id := uuid4().hex), **message_of(step))
            with closing(sqlite3.connect(server.data_dir / "playground.sqlite3")) as database:
                query = "SELECT output, status FROM learn_journalentry WHERE command_id = ?"
                output, status = database.execute(query, [command_id]).fetchone()
            printed = "".join(it["text"] for it in json.loads(output) if it["stream"] in ("stdout", "stderr"))
            done.append({"send": message_of(step), "printed": printed, "status": status})
    return done


def revision_of(page):
    return re.search(r'name="revision" value="(\d+)"', page)[1]


def new_exercise(teacher, **origin):
    teacher.post("/en/teach/exercises/", **origin)
    return re.search(r"/exercises/([-\w]+)/", teacher.url)[1]


def fill(server):
    from tests.support.people import Visitor  # It needs Django to be set up.

    teacher = Visitor(server).become_instructor(**SETTINGS)
    published = new_exercise(teacher, action="copy", lesson="annotations")
    publishing = f"/en/teach/exercises/{published}/publish/"
    teacher.post(publishing, revision=revision_of(teacher.get(publishing)), anyway="on")
    draft = new_exercise(teacher, action="new", title="A shop", language="en")
    teacher.get(f"/en/teach/exercises/{draft}/start/")
    classroom = Class(teacher)
    board = classroom.assign(LESSON.split("/")[-2], {"hints": "on"})
    classroom.assign(published)
    member = Visitor(server).sign_up("Learner 1")
    classroom.admit(member, "学習者")
    places = {name: (Visitor(server).cookie, FREE, *steps) for name, steps in SANDBOXES.items()}
    places["lesson"] = member.cookie, f"{LESSON}socket/", *IN_THE_LESSON
    places["bench"] = teacher.cookie, f"/en/lessons/{draft}_start/socket/", *ON_THE_BENCH
    for name, (cookie, path, before, _) in places.items():
        do(
            server,
            cookie,
            path,
            before,
            {"type": "turn", "step": "tolerate", "read": "look"} if name == "lesson" else None,
        )
    return teacher, places, {"class": classroom.path, "board": board, "published": published, "draft": draft}


def write():
    with tempfile.TemporaryDirectory() as data_dir:
        server = Server(Path(data_dir)).start(**SETTINGS)
        try:
            teacher, places, facts = fill(server)
            server.stop()
            assert server.command("backup", Path(data_dir, "backup"), **SETTINGS).returncode == 0
            shutil.copyfile(Path(data_dir, "backup"), DATABASE)
            server.start(**SETTINGS)
            facts["sandboxes"] = {
                name: {"cookie": cookie, "socket": path, "answers": do(server, cookie, path, after)}
                for name, (cookie, path, _, after) in places.items()
            }
            facts["results"] = teacher.get(f"{facts['class']}results.csv")
            start = f"/en/teach/exercises/{facts['draft']}/start/"
            page = teacher.post(start, action="capture", revision=revision_of(teacher.get(start)))
            facts["captured"] = html.unescape(
                re.search(r'(?s)<textarea[^>]*name="script"[^>]*>(.*?)<', page)[1]
            ).strip()
        finally:
            server.stop()
        assert server.log == ""
    yaml.add_representer(str, as_block)
    DATABASE.with_suffix(".yaml").write_text(yaml.dump(facts, allow_unicode=True, sort_keys=False, width=200))


def as_block(dumper, text):
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.support.settings"
    django.setup()
    write()
