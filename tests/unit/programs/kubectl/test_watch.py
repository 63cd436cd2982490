import random
import re

import pytest

from playground.cluster.apiserver import change_log
from playground.cluster.cluster import Cluster
from playground.machinery.errors import Expired
from playground.sandbox.inputs import Line
from playground.sandbox.sandbox import Sandbox


def watch(setup, command):
    """What `command` has printed a minute after it began, with the sandbox saved and loaded on the way."""
    sandbox = Sandbox.new(Cluster.new(["controlplane", "node01"]))
    sandbox.run(sandbox.cluster.now_ms, Line(f"{setup}; {command}"), "command")
    sandbox = Sandbox.load(sandbox.dump())
    sandbox.advance_to(sandbox.cluster.now_ms + 60_000)
    return sandbox.terminal().foreground.output


START = "kubectl run web --image=nginx"
DELETE = f"{START}; sleep 5; kubectl delete pod web --wait=false"

WATCHES = {
    "later rows keep the widths of earlier ones": (
        START,
        "kubectl get pods -w",
        r"NAME   READY   STATUS              RESTARTS   AGE\n"
        r"(web .*\n)+web    1/1     Running             0          \ds\n",
    ),
    "a removal is reported": (
        DELETE,
        "kubectl get pod web --watch-only --output-watch-events",
        r"EVENT      NAME .*\n(MODIFIED .*\n)*DELETED    web .*\n",
    ),
    "an object that comes to match a selector is added": (
        START,
        "kubectl get pods -w --field-selector status.phase=Running --output-watch-events -o jsonpath='{.type};'",
        r"ADDED;",
    ),
    "custom columns get one header": (
        START,
        "kubectl get pods -w -o custom-columns=PHASE:.status.phase",
        r"PHASE\n(Pending\n)+Running\n",
    ),
    "YAML documents are separated": (START, "kubectl get pods -w -o yaml", r"(?s)apiVersion.*\n---\napiVersion.*"),
    "new events follow the earlier ones": (
        f"{START} --overrides='" + '{"spec":{"tolerations":[{"key":"a","operator":"Exists","effect":"NoExecute",'
        """"tolerationSeconds":9}]}}'; kubectl taint node node01 a:NoExecute""",
        "kubectl events -w --for pod/web",
        r"(?s)LAST SEEN .* Scheduled .* TaintManagerEviction .*",
    ),
}


@pytest.mark.parametrize(("setup", "command", "pattern"), WATCHES.values(), ids=WATCHES)
def test_watch(setup, command, pattern):
    assert re.fullmatch(pattern, watch(setup, command))


ROLLOUT = "kubectl create deployment web --image=nginx --replicas=3; sleep 5; kubectl set image deploy/web nginx=httpd"
FOLLOWERS = ("get pods -w --output-watch-events", "get deployments -w -o wide", "get events -w", "events -w")


def begun(line):
    sandbox = Sandbox.new(Cluster.new(["controlplane", "node01"]))
    return sandbox, sandbox.run(sandbox.cluster.now_ms, Line(line), "command")


def stdout_of(outcome):
    return "".join(chunk.text for chunk in outcome.chunks if chunk.stream == "stdout")


@pytest.mark.parametrize("command", FOLLOWERS)
def test_the_output_is_the_same_however_time_is_cut_and_saved(command):
    sandbox, _ = begun(f"{ROLLOUT}; kubectl {command}")
    end_ms, dice = sandbox.cluster.now_ms + 20_000, random.Random(command)
    while sandbox.cluster.now_ms < end_ms:
        sandbox = Sandbox.load(sandbox.dump())
        sandbox.advance_to(min(end_ms, sandbox.cluster.now_ms + dice.randrange(1, 2500)))
    assert sandbox.terminal().foreground.output == watch(ROLLOUT, f"kubectl {command}")


@pytest.mark.parametrize("command", FOLLOWERS)
def test_a_script_gets_the_rows_that_a_terminal_gets(command):
    expected = watch(ROLLOUT, f"kubectl {command}")
    for line in (f"timeout 20 kubectl {command}", f"kubectl {command} --request-timeout=20s"):
        assert stdout_of(begun(f"{ROLLOUT}; {line}")[1]).endswith(f"image updated\n{expected}")


def test_each_write_is_printed_once():
    sandbox, _ = begun(f"{ROLLOUT}; kubectl get rs --watch-only -o jsonpath='{{.metadata.resourceVersion}} '")
    start = sandbox.cluster.store.revision
    sandbox.advance_to(sandbox.cluster.now_ms + 60_000)
    writes = [write for write in sandbox.cluster.store.writes if write.kind == "ReplicaSet" and write.revision > start]
    assert len(writes) > len({write.time_ms for write in writes})
    assert sandbox.terminal().foreground.output.split() == [str(write.revision) for write in writes]


def test_rollout_status_prints_a_line_for_each_write():
    sandbox, _ = begun(ROLLOUT)
    start = sandbox.cluster.store.revision
    lines = stdout_of(sandbox.run_script("kubectl rollout status deploy/web")).splitlines()
    writes = [write for write in sandbox.cluster.store.writes if write.kind == "Deployment" and write.revision > start]
    assert len({write.time_ms for write in writes}) + 1 < len(lines) <= len(writes) + 1
    assert lines[-1] == 'deployment "web" successfully rolled out'


def test_a_sandbox_keeps_no_past_objects_between_inputs():
    sandbox, _ = begun(f"{ROLLOUT}; kubectl get pods -w")
    start = sandbox.cluster.client().resource_version
    sandbox.advance_to(sandbox.cluster.now_ms + 60_000)
    with pytest.raises(Expired):
        sandbox.cluster.client().watch("Pod", "default", start)


def test_a_watch_that_falls_behind_the_log_says_so(monkeypatch):
    monkeypatch.setattr(change_log, "BYTES_KEPT", 0)
    _, outcome = begun(f"{ROLLOUT}; timeout 20 kubectl get pods -w")
    assert outcome.status == 1
    assert outcome.chunks[-1].text.startswith("Error from server (Expired): too old resource version: ")


def test_rollout_status_lists_again_when_it_falls_behind(monkeypatch):
    monkeypatch.setattr(change_log, "BYTES_KEPT", 0)
    _, outcome = begun(f"{ROLLOUT}; kubectl rollout status deploy/web")
    assert stdout_of(outcome).endswith('deployment "web" successfully rolled out\n')
