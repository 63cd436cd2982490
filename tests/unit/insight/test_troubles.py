import json

import pytest

from playground.course.running.start import start_sandbox
from playground.insight.details import details_of
from playground.insight.diagram import Drawer
from playground.insight.why_command import why_command

HTTP = {"httpGet": {"path": "/missing", "port": 80}, "periodSeconds": 2}
CRASHING = {"image": "busybox", "command": ["sh", "-c", "seq 7; echo no database; exit 3"]}
PODS = {
    "well": ({}, {}),
    "crashes": (CRASHING, {}),
    "finishes": ({"image": "busybox"}, {}),
    "completed": ({"image": "busybox"}, {"restartPolicy": "Never"}),
    "no-command": ({"command": ["nosuch"]}, {}),
    "no-image": ({"image": "nginx:nosuch"}, {}),
    "no-key": ({"envFrom": [{"configMapRef": {"name": "absent"}}]}, {}),
    "no-volume": (
        {"volumeMounts": [{"name": "v", "mountPath": "/v"}]},
        {"volumes": [{"name": "v", "secret": {"secretName": "absent"}}]},
    ),
    "unready": ({"readinessProbe": HTTP}, {}),
    "unhealthy": ({"livenessProbe": HTTP}, {}),
    "bad-hook": ({"lifecycle": {"postStart": {"exec": {"command": ["false"]}}}}, {}),
    "held-up": ({}, {"initContainers": [{"name": "first", **CRASHING}]}),
    "too-big": ({"resources": {"requests": {"cpu": "500"}}}, {"nodeName": "node01"}),
    "gated": ({}, {"readinessGates": [{"conditionType": "example.com/balanced"}]}),
    "unknown": ({"image": "example.com/team/shop:1"}, {}),
}


@pytest.fixture(scope="module")
def sandbox():
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    for name, (container, spec) in PODS.items():
        spec = spec | {"containers": [{"name": "app", "image": "nginx"} | container]}
        pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}
        assert not sandbox.run_script(f"echo '{json.dumps(pod)}' | kubectl create -f -").status
    # By now the event recorder drops most of what the kubelet reports.
    sandbox.advance_to(sandbox.cluster.now_ms + 500_000)
    return sandbox


def inspected(sandbox, name):
    return details_of(sandbox.cluster, "any", f"Pod/default/{name}")


@pytest.mark.parametrize(
    ("name", "said", "reported"),
    [
        ("crashes", "`app` ended with exit code 3. The kubelet waits 5m0s", ""),
        ("finishes", "finished with exit code 0", ""),
        ("no-command", "could not be started (exit code 128)", "executable file not found"),
        ("no-image", "`nginx:nosuch` of `app` cannot be pulled", "not found"),
        ("no-key", "cannot be created", 'configmap "absent" not found'),
        ("no-volume", "cannot be mounted", 'secret "absent" not found'),
        ("unready", "its `readinessProbe` fails", "statuscode: 404"),
        ("unhealthy", "because its `livenessProbe` failed", "statuscode: 404"),
        ("bad-hook", "because its `postStart` failed", ""),
        ("held-up", "It is an init container", ""),
        ("too-big", "`OutOfcpu`", "requested: 500000"),
        ("gated", "`example.com/balanced`", ""),
    ],
)
def test_a_failing_pod_has_its_cause(sandbox, name, said, reported):
    [trouble] = inspected(sandbox, name).troubles
    assert said in " ".join(sentence.worded() for sentence in trouble.sentences)
    assert reported in trouble.report


@pytest.mark.parametrize("name", ["well", "completed", "unknown"])
def test_a_pod_that_does_its_job_has_no_trouble(sandbox, name):
    assert inspected(sandbox, name).troubles == ()


def test_a_crash_shows_the_end_of_the_log_and_looking_changes_nothing(sandbox):
    before = sandbox.dump()
    assert inspected(sandbox, "crashes").troubles[0].log == ("4", "5", "6", "7", "no database")
    assert sandbox.dump() == before


@pytest.mark.parametrize(("seconds", "causes"), [(45, 1), (200, 0)])
def test_a_ready_pod_tells_for_a_while_that_its_liveness_probe_restarted_it(seconds, causes):
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    container = {"name": "app", "image": "nginx", "livenessProbe": {"exec": {"command": ["test", "!", "-e", "/ill"]}}}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [container]}}
    script = f"echo '{json.dumps(pod)}' | kubectl create -f -; sleep 10; kubectl exec web -- touch /ill"
    assert "1/1     Running   1 (" in sandbox.run_script(f"{script}; sleep {seconds}; kubectl get pods").stdout
    said = [trouble.sentences[0].worded() for trouble in inspected(sandbox, "web").troubles]
    assert said == ["The kubelet stopped `app` because its `livenessProbe` failed (exit code 0)."] * causes


def test_why_begins_with_the_cause(sandbox):
    output = sandbox.copy().run_script("why crashes", commands={"why": why_command()}).stdout
    assert output.startswith("What is wrong:\n  The container `app` ended with exit code 3.")
    assert "\n    no database\n" in output


def test_only_an_unknown_image_is_marked_as_a_stand_in(sandbox):
    assert [card.name for card in Drawer(sandbox.cluster).draw().pods if card.has_stand_in] == ["unknown"]
    assert [len(inspected(sandbox, name).notes) for name in ("unknown", "well")] == [1, 0]
