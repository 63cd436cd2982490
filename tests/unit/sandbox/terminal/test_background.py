import pytest

from playground.cluster.cluster import Cluster
from playground.course.grading.progress import Progress
from playground.engine.protocol.messages import Focus
from playground.engine.view import view_of
from playground.insight.diagram import Drawer
from playground.programs.terminal.background import MAX_JOBS
from playground.sandbox.inputs import Line
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox

COUNTING = "kubectl run c --image=busybox -- sh -c 'for i in 1 2 3; do echo $i; sleep 10; done; sleep 999'; sleep 3"


def typed(*lines):
    """What the last line prints. The sandbox is saved and loaded before each."""
    sandbox = Sandbox.new(Cluster.new(runtime=simulated()))
    for number, line in enumerate(lines):
        sandbox = Sandbox.load(sandbox.dump())
        outcome = sandbox.run(sandbox.cluster.now_ms, Line(line), f"line-{number}")
    return outcome.stdout


GOING_ON = {
    "a drain tries again until a budget allows it": (
        [
            "kubectl create deployment d --image=nginx; kubectl create pdb d --selector=app=d --min-available=1",
            "sleep 5; N=$(kubectl get pods -o jsonpath='{..nodeName}')",
            "kubectl drain $N --ignore-daemonsets --pod-selector=app=d > said 2>&1 &",
            "sleep 7; kubectl delete pdb d",
            "wait $!; echo $?; grep -c 'will retry' said; grep -c -e evicted -e drained said",
        ],
        "0\n2\n2\n",
    ),
    "a forced replacement creates what it has read": (
        [
            "kubectl run p --image=busybox -- sleep 999; sleep 3",
            "kubectl get pod p -o yaml > p.yaml; kubectl replace --force -f p.yaml > said &",
            "sleep 5; rm p.yaml",
            "wait $!; cat said",
        ],
        'pod "p" deleted from default namespace\npod/p replaced\n',
    ),
    "an attached run": (
        [
            "echo hi | kubectl run p -qi --rm --restart=Never --image=busybox -- sh -c 'cat; sleep 9; exit 3' > said &",
            "sleep 5",
            "wait $!; echo $?; cat said; kubectl get pods -o name",
        ],
        "3\nhi\n",
    ),
    "a sleep": (["sleep 5 &", "sleep 4; jobs"], "[1]+  Running                 sleep 5 &\n"),
    "a subshell's status": (["(sleep 5; exit 3) &", "wait $!; echo $?; date +%S"], "3\n05\n"),
    "a loop's variables": (
        ["i=0; while true; do echo $((++i)) >> n; sleep 2; done &", "sleep 5", "cat n"],
        "1\n2\n3\n",
    ),
    "a function's earlier writes happen once": (
        [
            "f() { echo $1 >> n; sleep 2; echo b >> n; sleep 2; echo c >> n; }; f a &",
            "sleep 3; echo x >> n",
            "wait; cat n",
        ],
        "a\nb\nx\nc\n",
    ),
    "a script": (["echo 'for i in 1 2; do sleep 2; echo $1$i; done' > s; bash s x > n &", "sleep 3; cat n"], "x1\n"),
    "a followed log, through a filter": (
        [COUNTING, "kubectl logs -f c | tr 2 x >> n &", "sleep 10", "cat n"],
        "1\nx\n",
    ),
    "a watch": (
        ["kubectl get cm -w -o name --watch-only > n &", "kubectl create cm a", "kubectl create cm b", "cat n"],
        "configmap/a\nconfigmap/b\n",
    ),
    "a watch under timeout": (
        ["timeout 5 kubectl get ns default -w -o name > n &", "wait $!; echo $?; cat n"],
        "124\nnamespace/default\n",
    ),
    "a deletion waits out the grace period": (
        [
            COUNTING,
            "kubectl delete pod c > /dev/null &",
            "sleep 5; kubectl get pods | grep -c Terminating; wait; kubectl get pods -o name",
        ],
        "1\n",
    ),
    "a wait for what another job does": (
        ["(sleep 9; kubectl create cm a) > /dev/null &", "kubectl wait --for=create cm/a -o name; date +%S"],
        "configmap/a\n09\n",
    ),
    "a command in a pod": (
        [COUNTING, "kubectl exec c -- sh -c 'echo a; sleep 5; echo b' > n &", "cat n; wait; cat n"],
        "a\na\nb\n",
    ),
    "a killed job does no more": (["(sleep 2; touch n) &", "kill %1; sleep 3; ls; wait $!; echo $?"], "143\n"),
    "a script waits only for its own jobs": (["sleep infinity &", "bash -c 'sleep 1 & wait; echo over'"], "over\n"),
    "a job's own jobs": (["(sleep 2 & wait; echo over > n) &", "wait; cat n"], "over\n"),
    "a trap at a job's end": (["(trap 'echo over > n' EXIT; sleep 2) &", "ls; wait; cat n"], "over\n"),
}


@pytest.mark.parametrize(("lines", "expected"), GOING_ON.values(), ids=GOING_ON)
def test_a_job_goes_on_after_a_save_and_a_load(lines, expected):
    assert typed(*lines) == expected


def test_a_port_forward_logs_its_connections_to_its_file():
    lines = ["kubectl run web --image=nginx; sleep 3", "kubectl port-forward web 8080:80 > n 2>&1 &"]
    assert typed(*lines, "curl -so /dev/null localhost:8080; tail -1 n") == "Handling connection for 8080\n"


def test_the_prompt_announces_a_job_and_its_end(learner):
    assert learner.out("sleep 1 &") == "[1] 4101\n"
    assert learner.out("sleep 2") == "[1]+  Done                    sleep 1\n"
    assert learner.out("jobs") == ""


@pytest.mark.parametrize("steps", [[6500], [1, 999, 2500, 3000]])
def test_jobs_run_while_nothing_is_typed(steps):
    sandbox = Sandbox.new(Cluster.new())
    sandbox.run(sandbox.cluster.now_ms, Line("for i in 1 2 3 4; do sleep 2; date +%S | tee -a n; done &"), "a")
    assert sandbox.next_due_ms() == sandbox.cluster.now_ms + 2000
    copy = sandbox.copy()
    for step_ms in steps:
        sandbox.advance_to(sandbox.cluster.now_ms + step_ms)
    assert sandbox.read_file("n") == b"02\n04\n06\n"
    assert sandbox.run(sandbox.cluster.now_ms, Line(""), "b").stdout == "02\n04\n06\n"
    assert copy.run(copy.cluster.now_ms, Line("ls"), "b").stdout == ""


def test_a_loop_that_never_sleeps_leaves_the_terminal_usable(learner):
    learner.do("while true; do :; done &")
    assert learner.out("sleep 3; echo a") == "a\n"


def test_the_number_of_jobs_is_limited(learner):
    assert f"limit of {MAX_JOBS} jobs" in learner.out(f"for i in {{0..{MAX_JOBS}}}; do sleep 9 & done")


def test_waiting_for_a_job_that_never_ends_gives_the_prompt_back(learner):
    assert "would wait for ever" in learner.out("sleep infinity &", "wait")


def test_a_script_that_starts_itself_in_the_background_is_stopped(learner):
    assert "jobs that start one another" in learner.out("echo 'bash s &' > s; bash s; sleep 1", "")


def shown_after(learner, duration_ms):
    learner.let_pass(duration_ms)
    diagram = Drawer(learner.sandbox.cluster).draw()
    return view_of(learner.sandbox, diagram, Progress(frozenset(), {}), Focus()).terminal().background_output


def test_the_page_shows_what_a_job_prints_before_the_next_input(learner):
    learner.do("(sleep 5; echo late) &")
    assert shown_after(learner, 6000) == "late\n"
    assert learner.out("true").startswith("late\n[1]+  Done")
    assert shown_after(learner, 1000) == ""
