import pytest

from playground.host.output import Chunk
from playground.sandbox.inputs import Aside, EditorClose, EditorSave, Interrupt
from playground.sandbox.terminal.handler import EDITOR_IS_OPEN

WEB = "k create deployment web --image=nginx"
REPLICAS = "k get deployment web -o jsonpath={.spec.replicas}"


@pytest.mark.parametrize("line", ["vi f; cat f", "vim f && cat f || echo no", "alias e=vi\ne f\ncat f"])
def test_the_rest_of_the_input_waits_for_the_editor(learner, line):
    assert learner.out("echo old > f", line) == ""
    assert (learner.sandbox.terminal().foreground.text, learner.sandbox.terminal().foreground.keys) == ("old\n", "vim")
    assert learner.out(EditorSave("new", close=True)) == "new\n"
    assert learner.sandbox.terminal().foreground is None


def test_closing_keeps_only_what_was_saved(learner):
    assert learner.out("nano f; cat f", EditorSave("first\n", close=False), EditorClose()) == "first\n"


def test_a_line_is_not_run_while_a_job_is(learner):
    learner.do("vi f")
    assert learner.do("touch g").chunks == [Chunk("input", "touch g", "~ $ "), Chunk("tip", EDITOR_IS_OPEN, "")]
    assert learner.out(EditorClose(), "ls") == ""


def test_ctrl_c_drops_what_waited(learner):
    assert learner.out("watch date; touch f", Interrupt(), "ls") == ""


@pytest.mark.parametrize(
    "line",
    ["for f in a; do vi $f; done", "echo 'watch date' > s; sh s", "f() { k get pods -w; }; f"],
)
def test_no_job_starts_below_the_top_level(learner, line):
    assert "not simulated here" in learner.out(line)
    assert learner.sandbox.terminal().foreground is None


def test_kubectl_edit_reopens_with_the_error(learner):
    learner.out(WEB, "k edit deployment web && echo next")
    learner.do(
        EditorSave(learner.sandbox.terminal().foreground.text.replace("  replicas: 1", "  replicas: -1", 1), close=True)
    )
    assert "must be greater than or equal to 0" in learner.sandbox.terminal().foreground.text
    mended = EditorSave(learner.sandbox.terminal().foreground.text.replace("replicas: -1", "replicas: 2"), close=True)
    assert learner.out(mended) == "deployment.apps/web edited\nnext\n"
    assert learner.out(REPLICAS) == "2"


def test_kubectl_edit_runs_an_editor_that_is_not_ours(learner):
    line = "KUBE_EDITOR=\"sed -i 's/replicas: 1/replicas: 3/'\" k edit deployment web"
    assert learner.out(WEB, line) == "deployment.apps/web edited\n"
    assert learner.out(REPLICAS) == "3"


def test_kubectl_edit_takes_the_keys_of_the_chosen_editor(learner):
    learner.out(WEB, "export EDITOR=/bin/nano", "k edit deployment web")
    assert learner.sandbox.terminal().foreground.keys == "nano"


def test_a_watch_goes_through_its_filter_and_ends_in_the_outcome(learner):
    learner.out(WEB, "state=Running", "k get pods -w | grep -o $state | tee f")
    assert learner.sandbox.terminal().foreground.output == ""
    learner.let_pass(5000)
    assert learner.sandbox.terminal().foreground.output == "Running\n"
    outcome = learner.do(Interrupt())
    assert (outcome.stdout, outcome.status, learner.out("cat f")) == ("Running\n", 130, "Running\n")


def test_a_watch_shows_what_an_aside_did(learner):
    learner.out("k get namespaces -w -o name", Aside("k create namespace shop"))
    assert learner.sandbox.terminal().foreground.output.endswith("namespace/shop\n")


def test_watch_shows_its_latest_run(learner):
    learner.do("watch -t -n 5 'date +%T | cat'")
    assert learner.sandbox.next_due_ms() <= learner.now_ms + 5000
    learner.let_pass(12_000)
    assert learner.sandbox.terminal().foreground.output == "00:00:10\n"


def test_watch_says_that_it_keeps_no_change(learner):
    learner.do("watch k create namespace shop")
    assert "not simulated here" in learner.sandbox.terminal().foreground.output
    assert "NotFound" in learner.out(Interrupt(), "k get namespace shop")


def test_a_watch_stops_at_the_output_limit(new_learner):
    learner = new_learner(output_bytes=400)
    learner.out(f"{WEB} --replicas=4", "k get pods -w")
    learner.let_pass(5000)
    assert learner.sandbox.terminal().foreground.output.endswith("limit of 400 bytes of output for one command\n")


@pytest.mark.parametrize("line", ["k get pods -w", "k get pods -w | grep -v Pending", "watch -n 0.7 k get pods"])
def test_the_steps_in_which_time_passes_make_no_difference(learner, line):
    learner.out(f"{WEB} --replicas=3; sleep 2; k set image deployment/web nginx=httpd", line)
    at_once = learner.sandbox.copy()
    at_once.advance_to(learner.now_ms + 6000)
    first_output = learner.sandbox.terminal().foreground.output
    for step_ms in (1, 999, 450, 1550, 3000):
        learner.let_pass(step_ms)
        learner.parts = learner.sandbox.dump()
        learner.reopen()
    assert learner.sandbox.terminal().foreground.output != first_output
    assert learner.sandbox.dump() == at_once.dump()


def test_a_watch_stops_when_it_has_compared_too_much(learner, monkeypatch):
    monkeypatch.setattr("playground.sandbox.terminal.watching.MAX_COMPARED_BYTES", 100)
    learner.out(WEB, "k get pods -w")
    learner.let_pass(5000)
    assert learner.sandbox.terminal().foreground.output.endswith("press Ctrl-C and start it again\n")
