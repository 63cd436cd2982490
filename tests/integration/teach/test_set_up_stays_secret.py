"""The command that broke a cluster is the answer to mending it."""

import pytest

from playground.course.format.lesson import Lesson
from playground.course.grading.progress import Progress
from playground.course.running.start import start_sandbox
from playground.engine.protocol.messages import Focus
from playground.engine.view import view_of
from playground.insight.diagram import Drawer
from playground.insight.preview import preview
from playground.insight.tips import with_tips
from playground.insight.why_command import why_command
from playground.machinery.objects import name_of, uid_of
from playground.sandbox.inputs import Line
from playground.sandbox.sandbox import Sandbox
from tests.support.course import LESSONS

HEALTHY = [
    "kubectl create deployment web --image=nginx --replicas=2 --dry-run=client -o yaml | kubectl apply -f -",
    "kubectl expose deployment web --port=80",
    "kubectl run lone --image=nginx -l app=treasure",
    "kubectl expose pod lone --port=80",
    "sleep 20",
]
SECRETS = {
    "kubectl set selector service web app=wbe": "set selector",
    "kubectl set image deployment/web nginx=nginx:nosuch": "set image",
    "kubectl taint nodes --all broken=yes:NoExecute": "taint nodes",
    "kubectl scale deployment web --replicas=0": "scale deployment",
    "kubectl drain node01 node02 --force --ignore-daemonsets": "drain node01",
    "kubectl label pod lone app=other --overwrite": "from `treasure`",
}
LOOKS = """history; echo "$_" "$BASH_COMMAND"; set; alias; cat ~/.bash_history; grep -r kubectl ~ /tmp
kubectl get all,nodes,events -o yaml --show-managed-fields; kubectl rollout history deployment web"""


def all_that_can_be_seen(sandbox):
    objects = [obj for kind in ("Pod", "Node", "Service", "Deployment") for obj in sandbox.cluster.api.list(kind)]
    diagram, progress = Drawer(sandbox.cluster).draw(), Progress(frozenset(), {})
    views = [view_of(sandbox, diagram, progress, Focus(uid=uid_of(obj), events=True)) for obj in objects]
    stories = [story for view in views for story in (*view.stories, view.details.story) if story]
    seen = [views, [step.worded() for story in stories for step in story.steps], preview(sandbox, "sleep 1")]
    whys = [f"why {name_of(pod)}" for pod in sandbox.cluster.api.list("Pod", "default")]
    for line in ["!!", "fc -l", LOOKS, *whys, "kubectl get pod wbe"]:
        commands = {"why": why_command(with_fixes=False)}
        seen.append(with_tips(sandbox, sandbox.run(sandbox.cluster.now_ms, Line(line), line, commands=commands)).chunks)
    return repr(seen)


@pytest.mark.parametrize(("command", "secret"), SECRETS.items())
def test_no_view_or_command_gives_it_away(command, secret):
    lesson = LESSONS["taints-and-tolerations"].model_dump()
    lesson["cluster"] = {"setup": [*HEALTHY, command]}
    start = start_sandbox(Lesson.model_validate(lesson), seed=1, now_ms=1_767_225_600_000)
    seen = all_that_can_be_seen(Sandbox.load(start.dump()))
    assert "The lesson set this up" in seen
    assert secret not in seen
    assert command not in seen
