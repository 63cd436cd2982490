"""Several terminals on one sandbox. The `learner` saves and reopens it around every input."""

import pytest

from playground.limits import MOST_TERMINALS
from playground.sandbox.inputs import (
    Aside,
    CloseTerminal,
    EditorClose,
    EditorSave,
    EndOfInput,
    Interrupt,
    OpenTerminal,
    Skip,
    Upload,
)
from playground.sandbox.terminal.editor.editing import HAS_CHANGED, NO_EDITOR
from playground.sandbox.terminal.editor.file_text import checksum
from playground.sandbox.terminal.handler import NO_EXIT, USE_THE_CROSS
from playground.sandbox.terminal.opening import TOO_MANY, WAS_CLOSED
from playground.sandbox.terminal.state import FIRST

WEB = "kubectl run web --image=nginx --port=80; sleep 2"


class OtherTerminal:
    def __init__(self, learner):
        self.learner = learner
        self.id = learner.do(OpenTerminal()).terminal

    @property
    def state(self):
        return self.learner.sandbox.terminals[self.id]

    def do(self, action, **options):
        return self.learner.do(action, terminal_id=self.id, **options)

    def out(self, action):
        outcome = self.do(action)
        return outcome.stdout + outcome.stderr


@pytest.fixture
def learner(new_learner):
    return new_learner(runs_containers=True)


@pytest.fixture
def second(learner):
    return OtherTerminal(learner)


def tips(outcome):
    return [chunk.text for chunk in outcome.chunks if chunk.stream == "tip"]


def watched(sandbox):
    return sandbox.terminal().job.output


def test_terminals_share_files_and_the_cluster_and_nothing_of_the_shell(learner, second):
    learner.do("mkdir work; cd work; export A=1; alias g=ls; echo shared > f; kubectl create namespace team")
    learner.do("cat <<END")
    assert second.out("cat work/f; echo A=$A; pwd; kubectl get ns team -o name") == (
        "shared\nA=\n/home/learner\nnamespace/team\n"
    )
    assert (learner.sandbox.terminal().prompt, second.state.prompt) == ("> ", "~ $ ")
    assert len(second.state.history) == 1
    assert learner.out("$A\nEND") == "1\n"


def test_each_terminal_makes_temporary_names_of_its_own(learner, second):
    assert learner.out("echo $RANDOM $RANDOM; mktemp -u") != second.out("echo $RANDOM $RANDOM; mktemp -u")


def test_a_watch_prints_what_another_terminal_does_as_soon_as_it_is_done(learner, second):
    learner.do("kubectl get configmaps -w -o name")
    second.do("kubectl create configmap one")
    assert watched(learner.sandbox).endswith("configmap/one\n")


def test_a_watch_keeps_up_while_another_terminal_waits(learner, second):
    learner.do("kubectl get pods -w")
    frames = second.do("kubectl run web --image=nginx; sleep 30", observe=watched).frames
    assert ("Running" in frames[0].view, "web" in frames[0].view, "Running" in frames[-2].view) == (False, True, True)
    assert "30s" not in frames[-1].view


@pytest.mark.parametrize("job", ["kubectl get pods -w", "kubectl get pods -w | grep web", "watch kubectl get pods"])
def test_a_job_prints_the_same_whether_time_passes_or_is_waited_out_beside_other_jobs(new_learner, job):
    alone, crowded = new_learner(runs_containers=True), new_learner(runs_containers=True)
    for learner in (alone, crowded):
        learner.do("kubectl create deployment web --image=nginx --replicas=2")
        learner.do(job)
    alone.do(Skip(21_000))
    OtherTerminal(crowded).do("watch -n 0.7 kubectl get nodes")
    OtherTerminal(crowded).do("kubectl get events -w")
    OtherTerminal(crowded).do("sleep 21")
    assert "Running" in watched(alone.sandbox)
    assert watched(crowded.sandbox) == watched(alone.sandbox)


def test_a_log_is_followed_while_another_terminal_calls_the_pod(learner, second):
    learner.do(WEB)
    learner.do("kubectl logs -f web --tail=0")
    second.do("kubectl exec web -- curl -s localhost/from-the-second")
    learner.let_pass(2000)
    assert "GET /from-the-second" in watched(learner.sandbox)


def test_ctrl_c_stops_only_its_own_terminals_job(learner, second):
    learner.do("kubectl get nodes -w")
    second.do("watch date")
    second.do(Interrupt())
    assert second.state.is_idle
    assert "node01" in watched(learner.sandbox)


def test_a_shell_in_a_pod_ends_when_another_terminal_deletes_the_pod(learner, second):
    learner.do(WEB)
    learner.do("kubectl exec -it web -- sh")
    second.do("kubectl delete pod web")
    assert learner.sandbox.terminal().job.is_over


def test_a_port_forward_in_the_foreground_serves_another_terminal(learner, second):
    learner.do(WEB)
    learner.do("kubectl port-forward web 8080:80")
    assert "Welcome to nginx!" in second.out("curl -s localhost:8080")
    assert watched(learner.sandbox).endswith("Handling connection for 8080\n")
    assert "address already in use" in second.out("kubectl port-forward web 8080:80")
    learner.do(Interrupt())
    assert "Failed to connect" in second.out("curl localhost:8080")


def test_a_port_forward_that_has_lost_its_pod_says_so_in_its_own_terminal(learner, second):
    learner.do(WEB)
    learner.do("kubectl port-forward web 8080:80")
    assert "Empty reply" in second.out("kubectl delete pod web; curl localhost:8080")
    assert learner.out(Interrupt()).endswith("error: lost connection to pod\n")
    assert learner.out("echo $?") == "1\n"


def test_a_port_forward_in_the_background_is_its_own_shells_job_and_ends_with_it(learner, second):
    learner.do(WEB)
    second.do("kubectl port-forward web 8080:80 &")
    assert (learner.out("jobs"), "Welcome" in learner.out("curl -s localhost:8080")) == ("", True)
    second.do(CloseTerminal())
    assert "Failed to connect" in learner.out("curl localhost:8080")


def test_the_second_of_two_editors_on_one_file_cannot_overwrite_the_first_unasked(learner, second):
    learner.do("echo old > f; vi f")
    second.do("nano f")
    learner.do(EditorSave("first\n", close=True, base=checksum("old\n")))
    assert learner.sandbox.open_file(second.id).changed_to == "first\n"
    assert tips(second.do(EditorSave("second\n", close=True, base=checksum("old\n")))) == [HAS_CHANGED]
    assert learner.out("cat f") == "first\n"


def test_numbers_are_used_again_and_there_is_a_limit(learner):
    others = [OtherTerminal(learner) for _ in range(MOST_TERMINALS - 1)]
    refused = others[1].do(OpenTerminal())
    assert (refused.status, refused.terminal, tips(refused)) == (1, others[1].id, [TOO_MANY])
    others[0].do(CloseTerminal())
    assert OtherTerminal(learner).state.number == 2


def test_the_first_terminal_stays_open_and_exit_closes_none(learner, second):
    assert tips(learner.do(CloseTerminal())) == [NO_EXIT]
    assert tips(second.do("exit")) == tips(second.do(EndOfInput())) == [USE_THE_CROSS]
    assert list(learner.sandbox.terminals) == [FIRST, second.id]


def test_closing_writes_what_a_watch_has_sent_to_a_file_and_runs_nothing_behind_it(learner, second):
    second.do("kubectl get nodes -w -o name > seen; touch behind")
    second.do(CloseTerminal())
    assert learner.out("ls; grep -c node seen") == "seen\n3\n"


@pytest.mark.parametrize("action", ["touch f", Aside("touch f"), Interrupt(typed="touch f")])
def test_what_was_typed_for_a_closed_terminal_is_shown_in_the_first_and_runs_nowhere(learner, second, action):
    learner.do("kubectl get nodes -w")
    second.do(CloseTerminal())
    OtherTerminal(learner)
    outcome = second.do(action)
    assert (outcome.terminal, [chunk.text for chunk in outcome.chunks]) == (FIRST, ["touch f", WAS_CLOSED])
    assert (learner.sandbox.list_files(), learner.sandbox.terminal().is_idle) == ([], False)


def test_a_closed_terminals_editor_leaves_the_first_ones_alone_and_its_upload_arrives(learner, second):
    learner.do("vi mine")
    second.do("vi theirs")
    editor_id = second.state.job.id
    second.do(CloseTerminal())
    assert tips(second.do(EditorSave("late\n", True, editor_id))) == [NO_EDITOR]
    second.do(EditorClose(editor_id))
    second.do(Upload("sent", b"content"))
    assert (learner.sandbox.list_files(), learner.sandbox.open_file().name) == (["sent"], "mine")


STUCK = "kubectl create deployment web --image=nginx; sleep 5; kubectl set image deployment/web nginx=ngnix"


def test_rollout_status_leaves_time_to_mend_the_rollout_in_another_terminal(learner, second):
    learner.do(STUCK)
    before_ms = learner.now_ms
    assert "Waiting for deployment" in learner.out("kubectl rollout status deployment/web && echo mended")
    assert (tips(learner.do("echo typed ahead")), learner.now_ms) == ([], before_ms)
    second.do("kubectl rollout undo deployment/web; sleep 5")
    assert learner.sandbox.terminal().job.is_over
    assert learner.out(Interrupt()).endswith("successfully rolled out\nmended\ntyped ahead\n")


def test_kubectl_wait_sees_what_another_terminal_creates(learner, second):
    learner.do("kubectl wait --for=create configmap/late")
    learner.let_pass(29_000)
    second.do("kubectl create configmap late")
    assert learner.out("echo $?") == "configmap/late condition met\n0\n"


def test_ctrl_c_ends_such_a_wait_and_the_lines_behind_it(learner, second):
    learner.do("kubectl wait --for=create configmap/never")
    learner.do("touch behind")
    learner.do(Interrupt())
    assert learner.out("echo $?; ls") == "130\n"


WAITS = [
    "kubectl rollout status deployment/good",
    "kubectl rollout status deployment/web",
    "kubectl rollout status deployment --timeout=20s",
    "kubectl rollout status deployment/web deployment/good --timeout=20s",
    "kubectl rollout status deployment/good | tail -1",
    "kubectl wait --for=condition=Ready pods -l app=good",
    "kubectl wait --for=condition=Ready pods --all --timeout=20s",
    "kubectl wait --for=condition=Available deployment/nope deployment/good",
    "kubectl wait --for=delete deployment/good --timeout=5s",
    "kubectl wait --for=create configmap/never",
    "for i in 1; do kubectl rollout status deployment/good; done",
    "timeout 5 kubectl rollout status deployment/web",
]


@pytest.mark.parametrize("line", WAITS)
def test_a_wait_ends_alike_whether_it_moves_the_clock_or_is_a_job(new_learner, line):
    lines = []
    for has_company in (False, True):
        learner = new_learner(runs_containers=True)
        if has_company:
            OtherTerminal(learner)
        learner.do(f"{STUCK}; kubectl create deployment good --image=nginx --replicas=2")
        printed = learner.out(line)
        learner.let_pass(700_000)
        lines.append((printed + learner.out("echo $?")).splitlines())
    assert lines[0] == lines[1]
