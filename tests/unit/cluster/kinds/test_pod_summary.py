import pytest

from playground.cluster.kinds.pod_summary import summarize

RUNNING = {"state": {"running": {}}, "ready": True, "started": True}
CRASHING = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}}
WAITING = {"state": {"waiting": {"reason": "PodInitializing"}}}
DONE = {"state": {"terminated": {"exitCode": 0, "reason": "Completed"}}}
FAILED = {"state": {"terminated": {"exitCode": 2}}}


def pod(inits, containers, *, sidecars=False, **metadata):
    def statuses(prefix, states):
        return [{"name": f"{prefix}{i}", "ready": False, "restartCount": 0} | state for i, state in enumerate(states)]

    status = {"initContainerStatuses": statuses("i", inits), "containerStatuses": statuses("c", containers)}
    policy = {"restartPolicy": "Always"} if sidecars else {}
    spec = {"initContainers": [{"name": f"i{i}"} | policy for i in range(len(inits))], "containers": containers}
    return {"metadata": metadata, "spec": spec, "status": status | {"phase": "Running"}}


@pytest.mark.parametrize(
    ("subject", "shown"),
    [
        pytest.param(pod([DONE, RUNNING], [WAITING]), (0, 1, "Init:1/2"), id="init containers are counted off"),
        pytest.param(pod([CRASHING], [WAITING]), (0, 1, "Init:CrashLoopBackOff"), id="an init container's reason wins"),
        pytest.param(pod([RUNNING], [RUNNING], sidecars=True), (2, 2, "Running"), id="a sidecar counts as a container"),
        pytest.param(pod([], [RUNNING, CRASHING]), (1, 2, "CrashLoopBackOff"), id="any container's reason shows"),
        pytest.param(pod([], [FAILED]), (0, 1, "ExitCode:2"), id="an exit code stands in for a reason"),
        pytest.param(pod([], [DONE, RUNNING]), (1, 2, "NotReady"), id="one completed container is not the pod's end"),
        pytest.param(pod([], [RUNNING], deletionTimestamp=""), (1, 1, "Terminating"), id="deletion overrides all"),
    ],
)
def test_ready_and_status(subject, shown):
    assert summarize(subject)[:3] == shown


def test_restarts_say_when_the_last_one_was():
    restarted = {"restartCount": 3, "lastState": {"terminated": {"finishedAt": "1970-01-01T00:00:10Z"}}}
    assert summarize(pod([], [RUNNING | restarted])).restarts_text(now_ms=15_000) == "3 (5s ago)"
