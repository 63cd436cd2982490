"""Over random commands: a preview equals what then happens, and undo restores the exact state."""

import pytest
from asgiref.sync import async_to_sync
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from playground.engine.protocol import messages
from playground.insight.diagram import Drawer
from playground.sandbox.sandbox import Sandbox
from playground.web.learn.models import Attempt
from playground.web.learn.stored import history, parts
from tests.support.attempts import apply, begin, message, run, service_of

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("no_worker_processes")]

TEMPLATES = [
    "kubectl create deployment {app} --image=nginx --replicas={count}",
    "kubectl scale deployment {app} --replicas={count}",
    "kubectl set image deployment/{app} nginx=nginx:1.2{count}",
    "kubectl run {app} --image=nginx",
    "kubectl delete pods -l app={app}",
    "kubectl label pods -l app={app} app=stray --overwrite",
    "kubectl taint node {node} busy:NoExecute",
    "kubectl taint node {node} busy-",
    "kubectl drain {node} --ignore-daemonsets --force",
    "kubectl uncordon {node}",
    "node stop {node}; sleep 360",
    "node start {node}",
    "kubectl get pods -o wide > {app}.txt",
]
commands = st.builds(
    str.format,
    st.sampled_from(TEMPLATES),
    app=st.sampled_from(["web", "db"]),
    node=st.sampled_from(["node01", "node02"]),
    count=st.integers(1, 4),
)


def stored(attempt_id):
    attempt = Attempt.objects.get(id=attempt_id)
    sandbox = Sandbox.load(parts.parts_at(attempt.id, attempt.version))
    sandbox.advance_to(attempt.now_ms)
    return sandbox


def exact_state(attempt_id):
    return {name: part for name, part in stored(attempt_id).dump().items() if name != "shell"}


@settings(max_examples=8, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(commands, min_size=3, max_size=6))
def test_previews_come_true_and_undo_restores_the_exact_state(texts):
    attempt = begin()
    apply(attempt, "pause", paused=True)
    states_before = {}
    for number, text in enumerate(["kubectl create deployment web --image=nginx --replicas=3", *texts]):
        states_before[str(number)] = exact_state(attempt.id)
        pods_before = {pod.uid for pod in Drawer(stored(attempt.id).cluster).draw().pods}
        preview = async_to_sync(service_of(attempt).preview)(
            message("preview", text=text), messages.Focus(), is_aside=False
        )
        assert exact_state(attempt.id) == states_before[str(number)]

        run(attempt, text, id=str(number))
        Attempt.objects.update(clock_ms=preview.until_ms)
        staying = {pod for pod in Drawer(stored(attempt.id).cluster).draw().pods if pod.health != "leaving"}
        foreseen = [pod for pod in preview.diagram.pods if pod.change != "removed"]
        assert {(pod.name, pod.node, pod.status) for pod in foreseen} == {(p.name, p.node, p.status) for p in staying}
        assert {pod.uid for pod in foreseen if pod.change == "created"} == {pod.uid for pod in staying} - pods_before

    changes = history.history_of(attempt).changes
    assert changes[-1].command_id == "0"
    for change in changes:
        undo = messages.Undo(type="undo", id=f"undo-{change.command_id}")
        history.go_back(attempt.id, undo)
        assert exact_state(attempt.id) == states_before[change.command_id]
