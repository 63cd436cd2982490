import pytest

from playground.cluster.cluster import Cluster
from playground.host.output import Chunk
from playground.sandbox.inputs import Aside, Interrupt, Line, Upload
from playground.sandbox.sandbox import Sandbox

CARRIED_OVER = {
    "a variable": (["x='a  b'", 'echo "$x"'], "a  b\n"),
    "only an exported variable reaches a child": (["x=1; export y=2", "bash -c 'echo $x$y'"], "2\n"),
    "an unset variable stays unset": (["export x=1", "unset x", "echo ${x-gone}"], "gone\n"),
    "arrays": (["a=(1 $'2\\n3'); declare -A h=([k]=v)", 'echo "${a[1]}" ${h[k]}'], "2\n3 v\n"),
    "a function with a heredoc": (["f() { cat <<E | tr a b\na $1\nE\n}", "true", "f x"], "b x\n"),
    "an alias": (["alias say='echo \"it'\\''s\"'", "say so"], "it's so\n"),
    "the last status": (["(exit 3)", "echo $?"], "3\n"),
    "the status within a line": (["false; echo $?"], "1\n"),
    "a set option": (["set -o pipefail", "false | true; echo $?"], "1\n"),
    "a set option switched off again": (["set -u", "set +u", "echo a$nothing"], "a\n"),
    "not set -n, which would silence the shell": (["set -n", "echo a"], "a\n"),
    "a shopt option": (["shopt -s nullglob", "echo a *.none"], "a\n"),
    "the previous folder": (["cd /tmp", "cd -"], "/home/learner\n"),
    "the folder stack": (["pushd /tmp; pushd /etc", "dirs"], "/etc /tmp ~\n"),
    "a script's mode": (["echo 'echo ran $1' > s; chmod +x s", "./s x"], "ran x\n"),
    "files outside the home folder": (["mkdir /tmp/d; echo a > /tmp/d/f; ln -s /tmp/d/f l", "cat l"], "a\n"),
    "the order in which files were written": (["echo > b; echo > c; echo > a", "ls -t"], "a\nc\nb\n"),
    "history": (["true", "for i in 1", "do :; done", "history 2"], "    2  for i in 1\ndo :; done\n    3  history 2\n"),
    "variables, when builtin is redefined": (["builtin() { :; }; x=1", "echo $x"], "1\n"),
}


@pytest.mark.parametrize(("lines", "expected"), CARRIED_OVER.values(), ids=CARRIED_OVER)
def test_carried_over_between_commands(learner, lines, expected):
    assert learner.out(*lines) == expected


CONTINUED = {
    "a heredoc": (["cat <<EOF", "a", "", "EOF"], "a\n\n"),
    "a quote": (["echo 'a", "b'"], "a\nb\n"),
    "a loop": (["for i in 1 2", "do", "echo $i", "done"], "1\n2\n"),
    "a backslash": (["echo a \\", "b"], "a b\n"),
    "a pipe": (["echo a |", "cat"], "a\n"),
    "an and, with a comment after it": (["true && # why", "echo a"], "a\n"),
    "a substitution": (["echo $(echo a", ")"], "a\n"),
}


@pytest.mark.parametrize(("lines", "expected"), CONTINUED.values(), ids=CONTINUED)
def test_incomplete_input_is_continued(learner, lines, expected):
    for line in lines[:-1]:
        assert (learner.out(line), learner.sandbox.terminal().prompt) == ("", "> ")
    assert (learner.out(lines[-1]), learner.sandbox.terminal().prompt) == (expected, "~ $ ")


ANSWERS = {
    "a pasted block with CRLF": ("x=1\r\n# note\r\ncat <<E\r\n$x\r\nE\r\n", "1\n", 0),
    "an and inside a comment": ("echo a # b &&", "a\n", 0),
    "a syntax error spoils only its line": ("echo a\necho )", "a\nbash: syntax error near unexpected token `)'\n", 2),
    "a placeholder left in": ("kubectl get pod <name>", "bash: syntax error near unexpected token `newline'\n", 2),
    "an unknown command": ("kubeclt get pods", "bash: kubeclt: command not found\n", 127),
    "and-or lists": ("false && echo a || echo b && echo c", "b\nc\n", 0),
    "set -e ends the input": ("set -e; false || echo a; false; echo b", "a\n", 1),
    "exit ends the input": ("if true; then exit 3; fi; echo a", "", 3),
    "exit in a subshell does not": ("(exit 3); echo $?", "3\n", 0),
    "both streams keep their order": ("echo a; echo b >&2; echo c", "a\nb\nc\n", 0),
    "sed appends several lines": ("echo a | sed '/a/a\\  b\\n  c'", "a\n  b\n  c\n", 0),
    "jq deletes in place": ("jq -nc '{a:1,b:2,c:[3,4]} | del(.a, .x.y, .c[0])'", '{"b":2,"c":[4]}\n', 0),
    "date is virtual": ("sleep 1m 30; date -d '1 day ago' '+%F %T'", "2025-12-31 00:01:30\n", 0),
    "sleep by its path is virtual too": ("/bin/sleep 1h; date +%T", "01:00:00\n", 0),
    "tail can start at a line": ("seq 3 | tail +2", "2\n3\n", 0),
    "tail names a missing file": ("tail no", "tail: cannot open 'no' for reading: No such file or directory\n", 1),
    "tail does not follow": ("tail -f no", "tail: following a file is not simulated here\n", 1),
    "ls can reverse": ("echo > b; echo > a; ls -tr --color=auto", "b\na\n", 0),
    "ls has the usual columns": (
        "mkdir -p d/e; seq 9 > d/f; ls -l d",
        "total 8\ndrwxr-xr-x 2 learner learner 4096 Jan  1 00:00 e\n-rw-r--r-- 1 learner learner   18 Jan  1 00:00 f\n",
        0,
    ),
    "ls heads each of several folders": ("mkdir d e; touch f d/g; ls -a f d e", "f\n\nd:\n.\n..\ng\n\ne:\n.\n..\n", 0),
    "a program that is not here": ("k9s", "k9s is not simulated here\n", 127),
    "complete is accepted": ("complete -o default -F __start_kubectl k", "", 0),
    "kubectl can be found": ("which kubectl", "/usr/local/bin/kubectl\n", 0),
    "the kubeconfig is there": ("grep -c current-context ~/.kube/config", "1\n", 0),
}


@pytest.mark.parametrize(("line", "expected", "status"), ANSWERS.values(), ids=ANSWERS)
def test_answers(learner, line, expected, status):
    outcome = learner.do(line)
    shown = "".join(chunk.text for chunk in outcome.chunks if chunk.stream in ("stdout", "stderr"))
    assert (shown, outcome.status) == (expected, status)


@pytest.mark.parametrize("after", ["", " 2>&1 | cat", " &> f; cat f"])
def test_kubectl_keeps_the_order_of_its_streams(learner, after):
    lines = learner.out("k run a --image=nginx", f"k delete pod a --force{after}").splitlines()
    assert [line.split()[0] for line in lines] == ["Warning:", "pod"]


def test_input_is_echoed_with_its_prompt(learner):
    learner.do("mkdir d; cd d")
    assert learner.do("clear").chunks == [Chunk("input", "clear", "~/d $ "), Chunk("clear", "", "")]


def test_ctrl_c_drops_incomplete_input(learner):
    assert learner.out("echo 'a", Interrupt(), "echo $?") == "130\n"


def test_an_aside_leaves_the_shell_alone(learner):
    learner.do("false")
    learner.do("echo $? \\")
    assert learner.do(Aside("node stop node01")).chunks[-1][:2] == ("tip", "The node's kubelet is stopped.")
    assert learner.out("b") == "1 b\n"
    assert learner.sandbox.terminal().history == ["false", "echo $? \\\nb"]
    assert learner.sandbox.cluster.kubelet.faults_of("node01") == ["stopped"]


def test_random_values_follow_the_seed(new_learner):
    def rolls(seed):
        learner = new_learner(seed)
        return [learner.out("echo $RANDOM; mktemp") for _ in range(2)]

    assert rolls(1) == rolls(1) != rolls(2)
    assert len(set(rolls(1))) == 2


def test_the_host_is_out_of_reach(new_learner, tmp_path, monkeypatch):
    (tmp_path / "secret").write_text("host")
    monkeypatch.setenv("HOST_ONLY", "host")
    learner = new_learner()
    assert learner.do(f"cat {tmp_path}/secret; echo -n $HOST_ONLY").stdout == ""
    learner.do(f"mkdir -p {tmp_path}; echo sandbox > {tmp_path}/secret")
    assert (tmp_path / "secret").read_text() == "host"


def test_files_go_up_and_down(new_learner):
    learner = new_learner(files={"app/pod.yaml": "a"})
    learner.do("cd app")
    learner.do(Upload("../b.bin", b"\xff\x00"))
    assert learner.do("download b.bin").chunks[1:] == [Chunk("download", "/home/learner/app/b.bin", "")]
    assert learner.sandbox.read_file("/home/learner/app/b.bin") == b"\xff\x00"
    assert learner.sandbox.list_files() == ["app/b.bin", "app/pod.yaml"]
    with pytest.raises(IsADirectoryError):
        learner.sandbox.read_file("app")


NODE = {
    "a stopped node turns NotReady": ("node stop node01; sleep 60", "k get node node01 --no-headers", " NotReady "),
    "pressure is of memory by default": ("node pressure node01; sleep 15", "k describe node node01", "memory-pressure"),
    "a node can be added": ("node add node03; sleep 30", "k get node node03 --no-headers", " Ready "),
    "an unknown node": ("true", "node stop nope", '"nope" not found'),
    "an unknown fault": ("true", "node pressure node01 heat", "choose one of memory, disk"),
    "alone it explains itself": ("true", "node", "node stop NAME"),
}


@pytest.mark.parametrize(("before", "line", "expected"), NODE.values(), ids=NODE)
def test_node(learner, before, line, expected):
    assert expected in learner.out(before, line)


def test_a_bug_in_kubectl_is_logged_and_shown_in_one_line(learner, monkeypatch, caplog):
    monkeypatch.setattr("playground.programs.kubectl.main.run", lambda argv, context: {}["secret"])
    assert learner.out("kubectl get pods; echo $?") == "kubectl: internal error of the playground (KeyError)\n1\n"
    assert caplog.records[0].exc_info[0] is KeyError
    caplog.clear()


def test_the_playgrounds_own_help_is_translated_and_kubectl_is_not():
    sandbox = Sandbox.new(Cluster.new())
    printed = sandbox.run(0, Line("help; node; kubectl get ns default -o name"), "", translate=str.upper).stdout
    assert "vi, vim, nano FILE  EDIT A FILE" in printed
    assert "JOIN A NEW WORKER NODE" in printed
    assert printed.endswith("namespace/default\n")
