import pytest

from playground.sandbox.recorder import MAX_FRAMES

WEB = "k create deployment web --image=nginx"


def running_pods(sandbox):
    return sum(pod["status"].get("phase") == "Running" for pod in sandbox.cluster.api.list("Pod"))


def test_output_and_views_come_at_their_time(learner):
    start_ms = learner.now_ms
    frames = learner.do(f"{WEB} && k rollout status deployment/web", observe=running_pods).frames
    assert (frames[0].time_ms, frames[0].view, frames[-1].view) == (start_ms, 0, 1)
    assert "Waiting for" in frames[0].chunks[-1].text
    assert frames[-1].chunks[-1].text == 'deployment "web" successfully rolled out\n'


def test_a_long_wait_has_few_frames_and_all_its_output(learner):
    outcome = learner.do("for i in $(seq 300); do echo $i; sleep 1; done")
    assert 20 < len(outcome.frames) <= MAX_FRAMES
    assert outcome.stdout.split() == [str(number) for number in range(1, 301)]


def test_ctrl_c_stops_the_clock_and_the_rest_of_the_input(learner):
    at_ms = learner.now_ms + 2500
    outcome = learner.do("for i in 1 2 3 4; do echo $i; sleep 1; done; echo end", interrupt_at_ms=at_ms)
    assert (outcome.stdout, outcome.status, learner.now_ms) == ("1\n2\n3\n", 130, at_ms)


def test_ctrl_c_keeps_what_kubectl_had_printed(learner):
    outcome = learner.do(f"{WEB} && k rollout status deployment/web", interrupt_at_ms=learner.now_ms)
    assert (outcome.stdout.splitlines()[-1][:11], outcome.status) == ("Waiting for", 130)


@pytest.mark.parametrize("line", ["sleep infinity", "k rollout status daemonset/stuck"])
def test_a_wait_that_cannot_end_gives_the_prompt_back(learner, line):
    learner.do(
        "k create deployment stuck --image=nosuch --dry-run=client -o json"
        " | jq '.kind = \"DaemonSet\" | del(.spec.replicas, .spec.strategy, .status)' | k apply -f -"
    )
    outcome = learner.do(f"{line}; echo after")
    assert "would wait for ever for" in outcome.stderr
    assert ("after" in outcome.stdout, outcome.status) == (False, 1)


TIMEOUTS = {
    "ends a longer command": ("timeout 3 sleep 10; echo $?", "124\n", 3000),
    "lets a shorter one finish": ("timeout 3 sleep 1; echo $?", "0\n", 1000),
    "ends a loop in a child": ("timeout 2.5 sh -c 'while :; do echo a; sleep 1; done'", "a\na\na\n", 2500),
    "the outer of two ends both": ("timeout 1 sh -c 'timeout 5 sleep 9; echo inner'; echo $?", "124\n", 1000),
    "the inner of two ends one": ("timeout 5 sh -c 'timeout 1 sleep 9; echo inner'; echo $?", "inner\n0\n", 1000),
    "shares input and files": ("echo a | timeout 1 tee f; cat f", "a\na\n", 0),
}


@pytest.mark.parametrize(("line", "expected", "duration_ms"), TIMEOUTS.values(), ids=TIMEOUTS)
def test_timeout(learner, line, expected, duration_ms):
    start_ms = learner.now_ms
    assert (learner.out(line), learner.now_ms - start_ms) == (expected, duration_ms)


def test_timeout_follows_a_watch_without_a_job(learner):
    assert learner.out(WEB, "timeout 5 k get deployment web -w | awk 'END {print $2}'") == "1/1\n"
    assert learner.sandbox.terminal().foreground is None
