"""Previews and fixes, while something holds the terminal."""

import pytest

from playground.cluster.cluster import Cluster
from playground.insight.fixes import fixes_for
from playground.insight.preview import preview
from playground.sandbox.inputs import Line
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox
from tests.support.placing import pod, waiting_pods

POD_SHELL = "kubectl run box --rm -it --image=busybox -- sh"


def sandbox_held_by(line):
    sandbox = Sandbox.new(Cluster.new(runtime=simulated()))
    for text in (pod(nodeSelector={"disk": "ssd"}), line):
        sandbox.run(sandbox.cluster.now_ms, Line(text), text)
    assert not sandbox.terminal().is_idle
    return sandbox


@pytest.mark.parametrize("line", [POD_SHELL, "if true; then", "vi file", "kubectl get pods -w"])
def test_fixes_are_still_found(line):
    sandbox = sandbox_held_by(line)
    assert "kubectl label node" in fixes_for(sandbox, waiting_pods(sandbox)[0])[0].command


PREVIEWS = {
    "a continued line is completed": ("kubectl delete pod \\", "web", 1),
    "a pod's shell has no kubectl": (POD_SHELL, "kubectl delete pod web", 0),
    "leaving a temporary pod removes it": (POD_SHELL, "exit", 1),
}


@pytest.mark.parametrize(("line", "typed", "removed"), PREVIEWS.values(), ids=PREVIEWS)
def test_a_preview_takes_the_text_as_enter_would(line, typed, removed):
    seen = preview(sandbox_held_by(line), typed)
    assert (seen.changes.get("removed", 0), seen.errors) == (removed, "")
