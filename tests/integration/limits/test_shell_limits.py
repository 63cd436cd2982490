"""The shell and its tools, with the limits as they are shipped, and ample time unless a test lowers that."""

import pytest

from playground.limits import MIB
from playground.sandbox.inputs import EditorSave, Interrupt, Upload

ALIASES = " ".join(f"a{level}='{';'.join([f'a{level + 1}'] * 8)}'" for level in range(10))
RUNAWAYS = {
    "an endless loop": ("while true; do :; done", "2000 commands"),
    "an endless loop that sleeps": ("while sleep 1; do :; done", "2000 commands"),
    "an endless loop in awk": ("awk 'BEGIN { while (1) {} }'", "iteration limit (100000)"),
    "an endless loop in sed": ("echo a | sed ':a;ba'", "loop limit (1000)"),
    "endless output": ("while :; do seq 100000; done", "1 MiB of output"),
    "yes": ("yes", "output limit (10000 lines)"),
    "a huge seq": ("seq 1000000000000 | wc -l", "line limit (100000)"),
    "a huge range in braces": ("echo {1..1000000000}", "(max 100000)"),
    "ranges that multiply": ("echo {1..999}{1..999}{1..999}", "8000 words from the braces"),
    "choices that multiply": ("echo " + "{a,b}" * 40, "8000 words from the braces"),
    "a function that calls itself": ("f() { f; }; f", "function depth exceeded (16)"),
    "a substitution that calls itself": ("f() { echo $(f); }; f", "function depth exceeded (16)"),
    "an eval that evaluates itself": ("x='eval $x'; eval $x", "100 evals inside one another"),
    "a script that runs itself": ("echo ./s > s; chmod +x s; ./s", "nesting depth"),
    "a script that sources itself": ("echo '. s' > s; . s", "source depth"),
    "a script that starts its own shell": ("echo 'bash s' > s; bash s", "nesting depth"),
    "recursion in awk": ("awk 'function f() { f() } BEGIN { f() }'", "depth limit (64)"),
    "recursion in jq": ("jq -n 'def f: 1 + f; f'", "recursion limit (64)"),
    "aliases that name each other": ("alias a=b b=a\na", "100000 steps to read one command"),
    "aliases that multiply": (f"alias {ALIASES}\na0", "100000 steps to read one command"),
    "a string that doubles": ("x=a; while :; do x=$x$x; done", "1 MiB of variables"),
    "a string that doubles in awk": ("awk 'BEGIN { s = 1; while (1) s = s s }'", "string size limit"),
    "a huge array in jq": ("jq -n '[range(1e9)]'", "value size limit"),
    "a huge width": ("printf '%1000000000s' x", "exceeds limit 10000"),
    "long input": ("echo " + "a" * MIB, "1 MiB of input"),
    "a line of very many words": ("echo " + "a " * 500_000, "20000 words in one line"),
    "a very long pipeline": ("true|" * 100_000 + "true", "100000 steps to read one command"),
    "deep substitutions": ("echo " + "$(echo " * 1000 + ")" * 1000, "max 100"),
    "deep expansions": ("echo " + "${" * 300_000, "nesting too deep"),
    "many files": ("touch {1..2001}", "2000 files"),
    "many folders": ("mkdir {1..2001}", "2000 files"),
    "many files in two goes": ("touch a{1..1001} | touch b{1..1001}", "2000 files"),
    "large files": ("head -c 1000000 /dev/zero | tee {1..9} > /dev/null", "8 MiB of files"),
    "a large upload": (Upload("a", bytes(8 * MIB + 1)), "8 MiB of files"),
    "deep folders": ("mkdir -p " + "a/" * 1500, "Disk quota exceeded"),
    "a sparse file": ("truncate -s 100G a", "exceeds VFS limit"),
    "a write far into a file": ("dd if=/dev/zero of=a bs=1 count=1 seek=100G", "seek is not simulated here"),
    "a copy of a device": ("dd if=/dev/zero of=a bs=1M count=100000", "No space left on device"),
    "an archive that unpacks to too much": (
        "seq 100000 > a; tar cf t a; for i in {1..20}; do mkdir $i; tar xf t -C $i; done",
        "8 MiB of files",
    ),
    "a link to itself": ("ln -s a a; cat a", "Too many levels of symbolic links"),
    "endless jobs": ("while :; do (while :; do :; done) & done", "50 jobs in the background"),
    "an endless sleep": ("sleep infinity", "would wait for ever"),
    "a very long sleep": ("sleep 999d", "30 days of waiting"),
}
SPINNERS = {
    "a loop of slow commands": "while :; do seq 100000 > /dev/null; done",
    "an array that doubles": 'a=(1); while :; do a+=("${a[@]}"); done',
    "nested loops in awk": "awk 'BEGIN { for (i = 0; i < 99999; i++) for (j = 0; j < 99999; j++) n++ }'",
    "a line that doubles in sed": "echo a | sed ':a;s/.*/&&/;ba'",
    "endless output of jq": "jq -n 'repeat(1)'",
    "tail recursion in jq": "jq -n 'def f: f; f'",
    "jq called by its path": "/usr/bin/jq -n 'last(range(1e12))'",
    "a loop under timeout": "timeout 9 bash -c 'while :; do seq 100000 > /dev/null; done'",
}
TEXT = "a" * 50 + "!"
STARS = "*a" * 20 + "*b"
BACKTRACKING = {
    "grep": f"echo {TEXT} | grep -E '^(a+)+$'",
    "grep with a back-reference": rf"echo {TEXT} | grep -P '^(a+)+\1$'",
    "sed": rf"echo {TEXT} | sed -En '/^(a+)+\1$/p'",
    "awk": f"echo {TEXT} | awk '/^(a+)+$/'",
    "jq": f"""jq -n '"{TEXT}" | select(test("^(a+)+$"))'""",
    "bash's =~": f"[[ {TEXT} =~ ^(a+)+$ ]] && echo found",
    "a pattern in a test": f"[[ {TEXT} == {STARS} ]] && echo found",
    "an extended pattern": f"shopt -s extglob\n[[ {TEXT} == +(+(a))b ]] && echo found",
    "a glob": f"touch {TEXT}; shopt -s nullglob; printf %s {STARS}",
    "find": f"touch {TEXT}; find . -name '{STARS}'",
    "kubectl's own glob": f"touch {TEXT}; kubectl get -f '{STARS}' 2> /dev/null",
    "the commands that we mend in sed": f"echo a | sed -n '${' ' * 200_000}d'",
}


@pytest.mark.parametrize(("action", "limit"), RUNAWAYS.values(), ids=RUNAWAYS)
def test_a_runaway_is_told_its_limit(learner, action, limit):
    outcome = learner.do(action)
    assert limit in outcome.stderr
    assert len(outcome.stdout) <= MIB + 1
    assert learner.is_usable()


@pytest.mark.parametrize("line", SPINNERS.values(), ids=SPINNERS)
def test_a_command_that_only_computes_is_stopped_without_ending_its_worker(new_learner, line):
    learner = new_learner(shell_seconds=0.1)
    outcome = learner.do(f"{line}; echo after")
    assert f"the limit of {learner.limits.shell_seconds} s of computing in the shell" in outcome.stderr
    assert (outcome.stdout, outcome.status) == ("", 1)
    assert learner.is_usable()


def test_jobs_that_start_jobs_die_out(learner):
    assert learner.do("f() { f | f & }; f; wait; echo after").stdout == "after\n"
    assert "3 jobs that start one another" in learner.do("true").stderr
    assert learner.is_usable()


def test_the_time_that_kubectl_takes_is_not_the_shells(new_learner):
    learner = new_learner(shell_seconds=0.4, compute_seconds=0.5)
    outcome = learner.do("while :; do k get pods,nodes,clusterroles -A -o yaml > a; done")
    assert f"{learner.limits.compute_seconds} s of computing for one command" in outcome.stderr
    assert learner.is_usable()


@pytest.mark.parametrize("line", BACKTRACKING.values(), ids=BACKTRACKING)
def test_a_pattern_made_to_backtrack_simply_finds_nothing(learner, line):
    assert learner.out(line) == ""


@pytest.mark.parametrize("word", ["'{1..999}{1..999}'", r"\{1..999}\{1..999}", "${a:-1,2}" * 20, "{1..80}{1..100}"])
def test_braces_that_stay_small_or_do_not_expand_are_let_through(learner, word):
    assert learner.do(f"echo {word}").stderr == ""


def test_a_long_heredoc_is_not_a_long_line(learner):
    assert learner.out("wc -w <<END\n" + "a b c d\n" * 100_000 + "END") == "400000\n"


def test_a_watch_of_a_runaway_shows_the_limit_and_can_be_ended(new_learner):
    learner = new_learner(shell_seconds=0.1)
    learner.do("watch 'while :; do seq 100000 > /dev/null; done'")
    assert f"{learner.limits.shell_seconds} s of computing" in learner.look_after(3600).terminal().watch_output
    learner.do(Interrupt())
    assert learner.is_usable()


def test_an_editor_keeps_text_that_is_too_long_to_save(learner):
    learner.do("vi a")
    outcome = learner.do(EditorSave("a" * (MIB + 1), close=True))
    assert "1 MiB of input" in outcome.stderr
    assert outcome.frames[-1].view.terminal().editor.name == "a"


def test_a_job_that_prints_much_shows_its_latest_lines_before_the_next_input(learner):
    learner.do("(sleep 5; seq 5000) &")
    shown = learner.look_after(6).terminal().background_output
    assert shown.endswith("4999\n5000\n")
    assert len(shown) <= 4096
    assert learner.do("true").stdout == shown
    assert learner.look_after(1).terminal().background_output == ""
