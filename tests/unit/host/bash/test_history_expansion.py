"""What an interactive bash 5.2 does with `!`, and with Ctrl-D on an empty line."""

import pytest

from playground.host.bash.history.expansion import expand, pieces_of
from playground.insight.preview import preview
from playground.limits import DEFAULT_LIMITS
from playground.sandbox.inputs import EndOfInput, Line
from tests.support.course import LESSONS

HISTORY = ["ls -l a/b.c.yaml", """kubectl get po -o jsonpath='{.a b}' 2>&1|grep "x y" >f""", "echo $(a b) one two"]
EXPANDED = {
    "sudo !! | cat": "sudo echo $(a b) one two | cat",
    "x !$ !^": "x two $(a b)",
    "x !*": "x $(a b) one two",
    "!1": HISTORY[0],
    "!-2": HISTORY[1],
    "!l; x": f"{HISTORY[0]}; x",
    "!?get?:0-2 -A": "kubectl get po -A",
    "x !ku:4-": """x jsonpath='{.a b}' 2>&1 | grep "x y" >""",
    "x !:2*": "x one two",
    "x !1:$:h !1:$:t !1:$:r !1:$:e": "x a b.c.yaml a/b.c .yaml",
    "mv a !#:1.old": "mv a a.old",
    "!!:gs/o/[&]/": "ech[o] $(a b) [o]ne tw[o]",
    "^one^1": "echo $(a b) 1 two",
    "^one^^ three": "echo $(a b)  two three",
    'x "!$" "it\'s !$"': 'x "two" "it\'s two"',
    "x $(y !$) a#!$": "x $(y two) a#two",
}
LITERAL = [
    "kubectl get pods -l app!=web --field-selector status.phase!=Running",
    "kubectl get pods -l '!env'",
    'kubectl get pods -o jsonpath="{.items[?(@.a!=1)].b}"',
    "echo \"Hello!\" Hello! Hello\\!x $'a\\'!b'",
    "if ! true; then [ ! -f a ]; fi",
    "echo $! ${!name} [!a]* # and !this",
    "echo \"$(echo '!a')\"",
    "echo a ^b",
]
REFUSED = {
    "kubectl get pods -l !env": "!env: event not found",
    'echo "Hello!world"': "!world: event not found",
    "!9": "!9: event not found",
    "!-9": "!-9: event not found",
    "!" + "9" * 5000: "event not found",
    "echo !:5": ":5: bad word specifier",
    "^zz^y": ":s^zz^y: substitution failed",
    "!!:z": "z: unrecognized history modifier",
    "echo a" + " !#" * 30: "1 MiB of input for one command",
    "!!" + ":gs/o/oooooooo/" * 30: "1 MiB of input for one command",
}


def typed(*lines):
    return [Line(line, is_typed=True) for line in lines]


def expanded(text, history=HISTORY):
    return "\n".join(expand(piece, history, DEFAULT_LIMITS).line for piece in pieces_of(text, ""))


@pytest.mark.parametrize(("line", "result"), [*EXPANDED.items(), *zip(LITERAL, LITERAL, strict=True)])
def test_a_line_expands_as_in_bash(line, result):
    assert expanded(line) == result


@pytest.mark.parametrize(("line", "error"), REFUSED.items(), ids=[line[:30] for line in REFUSED])
def test_a_line_that_cannot_be_expanded_does_not_run_and_is_not_remembered(learner, line, error):
    outcome = [learner.do(action) for action in typed("echo one", line)][-1]
    assert (outcome.stdout, outcome.stderr.endswith(f"{error}\n")) == ("", True)
    assert learner.sandbox.terminal().history == ["echo one"]


def test_the_expanded_line_is_shown_run_and_remembered(learner):
    assert learner.out(*typed("echo one", "!! two")) == "echo one two\none two\n"
    assert learner.out(*typed("^two^2^:p")) == "echo one 2\n"
    assert learner.sandbox.terminal().history == ["echo one", "echo one two", "echo one 2"]


def test_an_event_that_is_not_found_leaves_the_status_and_gets_a_tip(learner):
    outcome = [learner.do(action) for action in typed("(exit 3)", 'echo "a!b"')][-1]
    assert ["single quotes" in chunk.text for chunk in outcome.chunks if chunk.stream == "tip"] == [True]
    assert learner.out("echo $?") == "3\n"


@pytest.mark.parametrize("is_pasted", [False, True], ids=["line by line", "pasted"])
@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("cat <<E\n#!/bin/sh !!\n^a^b it's\nE\necho z\necho !$", "#!/bin/sh !!\n^a^b it's\nz\necho z\nz\n"),
        ("cat <<-'A'; cat <<B\n\t!a\n\tA\n!b\nB", "!a\n!b\n"),
        ('echo "$(cat <<E\na!b\nE\n)"', "a!b\n"),
        ("echo $((1<<2)) '<<E'\necho !$", "4 <<E\necho '<<E'\n<<E\n"),
        ("echo 'a\n!! b' !$", "!! b' x\na\n!! b x\n"),
        ("for i in 1; do\necho !nope\necho !$\ndone", "bash: !nope: event not found\necho x\nx\n"),
        ("set +H\necho a!b\nset -H\necho !$", "a!b\necho -H\n-H\n"),
    ],
)
def test_each_line_is_expanded_in_its_turn_and_no_heredoc_is(learner, text, printed, is_pasted):
    learner.do("echo x")
    assert "".join(map(learner.out, typed(*[text] if is_pasted else text.split("\n")))) == printed


def test_scripts_buttons_and_checks_are_not_expanded(learner):
    assert learner.out("echo a!b") == learner.sandbox.run_script("echo a!b").stdout == "a!b\n"
    assert learner.out(*typed("echo 'echo a!b' > s; bash s")) == "a!b\n"


def test_a_preview_expands_as_enter_would(learner):
    learner.do("kubectl run one --image=nginx")
    assert preview(learner.sandbox, "^one^two").changes["created"] == 1


def test_no_command_that_a_lesson_shows_means_something_else_when_typed():
    steps = [step for lesson in LESSONS.values() for step in lesson.steps]
    commands = [text for step in steps for text in [*step.solution, *(each.run for each in step.commands.values())]]
    assert any("!" in command for command in commands)
    assert [expanded(command) for command in commands] == commands


def test_ctrl_d_leaves_a_pods_shell_and_the_rest_of_the_line_follows(new_learner):
    learner = new_learner(runs_containers=True)
    learner.do("kubectl run a --image=nginx; sleep 5; kubectl exec -it a -- sh; echo left")
    assert learner.out(*typed("echo a!b")) == "a!b\n"
    assert learner.out(EndOfInput()) == "left\n"
    assert (learner.sandbox.terminal().is_idle, learner.sandbox.terminal().history[-1]) == (True, "echo a!b")


def test_ctrl_d_ends_a_heredoc_and_drops_other_incomplete_input(learner):
    assert learner.out("cat <<E", "a", EndOfInput()).endswith("(wanted `E')\na\n")
    assert learner.out("if true", EndOfInput()) == "bash: syntax error: unexpected end of file\n"
    assert learner.out("echo $?") == "2\n"


def test_ctrl_d_ends_neither_the_shell_nor_a_watch(learner):
    assert "stays open" in learner.do(EndOfInput()).chunks[-1].text
    learner.out("kubectl get nodes -w", EndOfInput())
    assert learner.sandbox.terminal().foreground
