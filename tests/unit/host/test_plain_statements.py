"""Statements that skip the interpreter must be indistinguishable from those that go through it."""

import pytest

from playground.course.running.start import start_sandbox
from playground.host.shell import Shell
from playground.sandbox.inputs import Line


def play(lines):
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    outcomes = [sandbox.run(sandbox.cluster.now_ms, Line(line), str(n)) for n, line in enumerate(lines)]
    shown = [([(frame.time_ms, frame.chunks) for frame in it.frames], it.status) for it in outcomes]
    return shown, sandbox.terminal().history, sandbox.terminal().prompt, sandbox.list_files(), sandbox.dump()["cluster"]


@pytest.mark.parametrize(
    "lines",
    [
        ["""kubectl create configmap c --from-literal='a=b  "c"' --from-literal=d="é 'f'"g""", "k get cm c -o yaml"],
        ["kubectl get pod none", "echo $?", "kubectl get pod none || kubectl get ns; echo $?"],
        ["kubectl get ns default; echo $_ ${PIPESTATUS[0]}"],
        ["kubectl run web --image=nginx && kubectl wait --for=condition=Ready pod/web && sleep 3", "kubectl get pods"],
        ["kubectl config set-context --current --namespace=kube-system", "kubectl get pods", "cat .kube/config"],
        ["mkdir d; cd d; kubectl create ns a --dry-run=client -o yaml > a.yaml", "kubectl apply -f a.yaml -f ."],
        ["alias kubectl='echo alias'", "kubectl get pods", "k() { echo function; }", "k get pods"],
        ["set -x", "kubectl get ns default"],
        ["export KUBECONFIG=/nowhere", "kubectl get pods"],
        ["export KUBE_EDITOR='sed -i s/node01/node01/'", "kubectl edit node node01"],
        ["kubectl edit node node01; kubectl get ns"],
        ["kubectl get pods -A -w"],
        ["kubectl run box -it --image=busybox -- sh", "echo inside", "exit"],
        ["kubectl run web --image=nginx; sleep 5", "kubectl cp web:/etc/hostname here", "cat here"],
        ["sleep", "sleep 99d", "echo $RANDOM"],
    ],
    ids=lambda lines: lines[0][:40],
)
def test_skipping_bash_changes_nothing(monkeypatch, lines):
    quick = play(lines)
    monkeypatch.setattr(Shell, "is_plain", lambda *_: False)
    assert quick == play(lines)
