import pytest

from playground.sandbox.inputs import EditorSave, Upload

SMALL = {"input_bytes": 2000, "output_bytes": 3000, "file_bytes": 10_000}
RUNAWAYS = {
    "an endless loop": ("while true; do :; done", "2000 commands"),
    "an endless loop that sleeps": ("while true; do sleep 1; done", "2000 commands"),
    "an eval that evaluates itself": ('x=\'eval "$x"\'; eval "$x"', "100 evals inside one another"),
    "evals that evaluate each other": ("a='eval $b' b='eval $a; eval $a'; eval $a", "100 evals inside one another"),
    "a function that calls itself": ("f() { f; }; f", "function depth"),
    "a script that runs itself under timeout": ("echo 'timeout 1 ./s' > s; chmod +x s; ./s", "inside one another"),
    "a very long sleep": ("sleep 999d", "30 days of waiting"),
    "long input": ("echo " + "a" * 2000, "2000 bytes of input"),
    "long output": ("while true; do seq 100; done", "3000 bytes of output"),
    "long output of kubectl": ("k get nodes -o json", "3000 bytes of output"),
    "large files": ("head -c 6000 /dev/zero | tee a > b", "10000 bytes of files"),
    "a large upload": (Upload("a", bytes(10_000)), "10000 bytes of files"),
    "many files": ("touch {1..2001}", "2000 files"),
    "large variables": ("x=$(seq 1000)", "2000 bytes of variables"),
}


def test_a_script_that_runs_itself_is_stopped(learner):
    printed = learner.out("echo ./s > s; chmod +x s; ./s; echo $?")
    assert printed == "bash: stopped at the limit on the nesting depth of scripts\n2\n"


@pytest.mark.parametrize(("action", "limit"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_limit_is_named_and_the_sandbox_goes_on(new_learner, action, limit):
    learner = new_learner(**SMALL)
    outcome = learner.do(action)
    assert (limit in outcome.stderr, outcome.status) == (True, 1)
    assert len(outcome.stdout) <= SMALL["output_bytes"] + 1
    assert learner.out("k get node node01 -o name") == "node/node01\n"


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("x='((++n < 100)) && eval $x'; eval $x; echo $n", "100\n"),
        ('for i in {1..300}; do eval "eval n=$i"; done; echo $n', "300\n"),
        ("f() { local n; eval 'eval n=$1; echo $n; return 3'; }; f a; echo $? $n", "a\n3\n"),
        ("x='f() { eval eval echo a; }'; eval $x; f", "a\n"),
        ("false; eval 'eval echo $?'", "1\n"),
        ("set -u; echo a | eval 'eval cat'; [[ $- == *u* ]] && echo b", "a\nb\n"),
        ("x='eval $x'; eval $x 2> /dev/null", "bash: stopped at the limit of 100 evals inside one another\n"),
    ],
)
def test_counting_evals_changes_nothing_else(learner, line, printed):
    assert learner.out(line) == printed
    assert learner.out("alias; set | grep _EVAL") == ""


def test_computing_time_is_limited(new_learner):
    assert "0 s of computing" in new_learner(compute_seconds=0).do("k get nodes").stderr


def test_output_into_a_pipe_is_not_limited(new_learner):
    assert new_learner(**SMALL).out("k get nodes -o json | jq '.items | length'") == "3\n"


def test_files_past_the_quota_are_rolled_back(new_learner):
    learner = new_learner(**SMALL)
    assert learner.out("echo old > a", "echo new > a; head -c 10000 /dev/zero > b", "cat *") == "old\n"


def test_an_editor_stays_open_when_its_text_does_not_fit(new_learner):
    learner = new_learner(**SMALL)
    assert "of files" in learner.out("head -c 8000 /dev/zero > a; vi b", EditorSave("b" * 1900, close=True))
    assert learner.sandbox.terminal().foreground.file_name == "b"
