"""What a class has turned off never reaches the browser. Each case is also shown to arrive when it is on."""

import re

import pytest

from playground.course.format.rendering import render
from tests.support.classes import ALL_AIDS, Class, socket
from tests.support.course import LESSONS
from tests.support.people import Visitor

SLUG = "taints-and-tolerations"
PATH = f"/en/lessons/{SLUG}/"
SIGNS = {
    "hints": render(LESSONS[SLUG], "en").steps[-1].hints[0],
    "solutions": "effect: NoExecute",
    "fixes": "kubectl taint node node01 app=fronend:NoSchedule-",
}


def all_that_arrives(learner):
    """By where it arrives."""
    with socket(learner, PATH) as workspace:
        workspace.send(type="turn", step="task")
        workspace.send(type="hint")
        workspace.run("kubectl taint node node01 app=fronend:NoSchedule; kubectl create -f my-pod.yml")
        workspace.run("true")
        lesson = workspace.heard
        why = workspace.run("why frontend") + workspace.run("true")
        workspace.send(type="focus", uid=re.search(r'data-pod="frontend" data-uid="([\w-]+)"', lesson)[1])
        inspector = workspace.run("true")
    assert "Pod <code>frontend</code>" in inspector
    return {"socket": lesson, "why": why, "inspector": inspector, "page": learner.get(PATH)}


@pytest.mark.parametrize("off", [[], ["hints"], ["fixes"], ["solutions"], list(ALL_AIDS)], ids=str)
def test_an_aid_arrives_only_when_it_is_on(server, teacher, off):
    group, learner = Class(teacher), Visitor(server)
    group.assign(SLUG, {aid: "on" for aid in ALL_AIDS if aid not in off})
    group.admit(learner)
    arrived = all_that_arrives(learner)
    places = {"hints": {"socket", "page"}, "solutions": {"socket", "page"}, "fixes": {"why", "inspector"}}
    for aid, sign in SIGNS.items():
        assert {place for place, html in arrived.items() if sign in html} == (set() if aid in off else places[aid])


def test_an_open_workspace_takes_up_new_terms(server, teacher):
    group, learner = Class(teacher), Visitor(server)
    board = group.assign(SLUG)
    group.admit(learner)
    with socket(learner, PATH) as workspace:
        workspace.send(type="turn", step="task")
        workspace.until(SIGNS["solutions"])
        teacher.post(f"{board}terms/")
        assert workspace.wait_for_close() == 1012
    with socket(learner, PATH) as workspace:
        workspace.run("true")
        assert SIGNS["solutions"] not in workspace.heard
