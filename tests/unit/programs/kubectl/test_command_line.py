"""What no recording can show: help in our own words, what is not simulated, waits without end, and completion."""

import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from playground.cluster.cluster import Cluster
from playground.programs.kubectl import dispatch, verbs
from playground.programs.kubectl.flags import parse
from playground.sandbox.inputs import Line
from playground.sandbox.sandbox import Sandbox


def run(sandbox, line):
    return sandbox.run(sandbox.cluster.now_ms + 2000, Line(line), "test")


def simulated_commands():
    for verb in verbs.VERBS:
        command = verbs.load(verb)
        yield from ((path, each) for path, each in _with_subcommands(verb, command) if each.simulated)


def _with_subcommands(path, command):
    yield path, command
    for child in command.subcommands:
        yield from _with_subcommands(f"{path} {child.name}", child)


COMMANDS = dict(simulated_commands())


@pytest.fixture(scope="module")
def prepared():
    sandbox = Sandbox.new(Cluster.new())
    run(sandbox, "kubectl create deploy web --image=nginx; kubectl run solo --image=nginx -n kube-public")
    return sandbox


@pytest.fixture
def sandbox(prepared):
    return prepared.copy()


@pytest.mark.parametrize("path", COMMANDS)
def test_help_lists_every_flag_and_subcommand(prepared, path):
    text = run(prepared, f"kubectl {path} -h").stdout
    command = COMMANDS[path]
    assert f"Usage:\n  kubectl {path} " in text
    assert all(f"--{flag.name}=" in text for flag in command.flags if not flag.hidden and not flag.deprecated)
    assert all(f"\n  {each.name} " in text for each in command.subcommands)
    assert run(prepared, f"kubectl help {path}").stdout == text


@pytest.mark.parametrize("path", COMMANDS)
def test_examples_use_only_flags_that_exist(path):
    for _, line in COMMANDS[path].examples:
        program, *words = shlex.split(line.rpartition(" | kubectl")[0] or line.partition(" | ")[0])
        if program == "kubectl":
            found = dispatch.find(words)
            flags, _, _ = parse(found.words, found.flags)
            assert all(flag.simulated for flag, _ in flags.uses)


UNSIMULATED = {
    "a verb, whatever its flags": ("kubectl plugin list --name-only", '"kubectl plugin"'),
    "a flag": ("kubectl kustomize --enable-helm", "the flag --enable-helm"),
    "a global flag": ("kubectl --username=dev get pods", "the flag --username"),
    "a URL": (
        "kubectl apply -f https://example.com/pod.yaml",
        'fetching "https://example.com/pod.yaml" from the internet',
    ),
    "another cluster": ("kubectl get pods -s https://example.com", "a cluster at https://example.com"),
}


@pytest.mark.parametrize(("line", "what"), UNSIMULATED.values(), ids=UNSIMULATED)
def test_what_is_not_simulated_says_so(sandbox, line, what):
    outcome = run(sandbox, line)
    assert (outcome.stdout, outcome.stderr, outcome.status) == ("", f"error: {what} is not simulated here\n", 1)


def test_the_control_plane_is_reported_healthy(sandbox):
    outcome = run(sandbox, "kubectl get cs --no-headers")
    assert [line.split() for line in outcome.stdout.splitlines()] == [
        [name, "Healthy", "ok"] for name in ("controller-manager", "etcd-0", "scheduler")
    ]
    assert outcome.stderr == "Warning: v1 ComponentStatus is deprecated in v1.19+\n"


def test_an_object_without_a_uid_can_be_described(sandbox):
    assert "  Type:     Healthy\n" in run(sandbox, "kubectl describe cs etcd-0").stdout


def test_a_bare_dry_run_warns_and_changes_nothing(sandbox):
    outcome = run(sandbox, "kubectl label node node01 a=b --dry-run; kubectl get nodes -l a -o name")
    assert outcome.stdout == "node/node01 labeled (dry run)\n"
    assert outcome.stderr.endswith("] --dry-run is deprecated and can be replaced with --dry-run=client.\n")


def test_the_completion_script_can_be_sourced(sandbox):
    outcome = run(sandbox, "source <(kubectl completion bash)")
    assert (outcome.stdout, outcome.stderr, outcome.status) == ("", "", 0)


def test_wait_follows_a_pod_until_it_is_ready_and_gone(sandbox):
    line = (
        "kubectl run a --image=nginx && kubectl wait pod/a --for=condition=Ready && kubectl delete pod a --wait=false"
    )
    outcome = run(sandbox, f"{line} && kubectl wait pod/a --for=delete && kubectl get pod a")
    assert outcome.stdout.count("pod/a condition met\n") == 2
    assert outcome.stderr == 'Error from server (NotFound): pods "a" not found\n'


BUDGETED = """kubectl cordon node02; kubectl create deploy db --image=nginx --replicas=3; kubectl uncordon node02
kubectl create pdb db --selector=app=db --min-available="""


def test_drain_evicts_one_at_a_time_under_a_budget(sandbox):
    run(sandbox, f"{BUDGETED}2")
    outcome = run(sandbox, "kubectl drain node01 --pod-selector=app=db")
    assert outcome.stderr.count("(will retry after 5s)") == 2 + 1
    assert outcome.stdout.count(" evicted\n") == 3
    assert outcome.stdout.endswith("node/node01 drained\n")


def test_a_drain_that_no_budget_will_ever_allow_gives_the_prompt_back(sandbox):
    run(sandbox, f"{BUDGETED}3")
    outcome = run(sandbox, "kubectl drain node01 --pod-selector=app=db")
    assert "(will retry after 5s)" in outcome.stderr
    assert outcome.stderr.endswith("wait for ever for a disruption budget to allow the eviction\n")
    assert outcome.status == 1


COMPLETIONS = {
    "verbs": ("kubectl de", ["debug", "delete", "describe"]),
    "subcommands": ("kubectl rollout re", ["restart", "resume"]),
    "types": ("kubectl get dep", ["deployments"]),
    "the last of several types": ("kubectl get pods,no", ["pods,nodes"]),
    "names not yet given": ("kubectl label no node01 n", ["node02"]),
    "names in the namespace given": ("kubectl -n kube-public get pod ", ["solo"]),
    "TYPE/NAME": ("kubectl describe deploy/", ["deploy/web"]),
    "nodes": ("kubectl drain --force c", ["controlplane"]),
    "flags": ("kubectl drain --ig", ["--ignore-daemonsets"]),
    "namespaces": ("kubectl get pods -n kube-s", ["kube-system"]),
    "values after an equals sign": ("kubectl taint --dry-run=c", ["--dry-run=client"]),
    "formats": ("kubectl get pods -o y", ["yaml"]),
    "fields": ("kubectl explain pod.spec.tol", ["pod.spec.tolerations"]),
    "contexts": ("kubectl config use-context ", ["kubernetes-admin@kubernetes"]),
    "files": ("kubectl apply -f .kube/", [".kube/config"]),
    "nothing for an unknown type": ("kubectl get nope ", []),
}


@pytest.mark.parametrize(("line", "expected"), COMPLETIONS.values(), ids=COMPLETIONS)
def test_completion(prepared, line, expected):
    assert [candidate.strip() for candidate in prepared.complete(line).candidates] == expected


WORDS = [
    *("", "-", "--", "=", "/", ",", ".", "0", "-1", "1s", "é", "{.a}", ".kube", ".kube/config", "yaml", "client"),
    *("all", "pods", "node", "node01", "deploy", "web", "deploy/web", "pod.spec", "a=b", "a-", "a=b:NoExecute"),
    *("delete", "condition=Available", "jsonpath={.spec}", "contexts.a.user", "kubernetes-admin@kubernetes"),
]


@st.composite
def command_lines(draw):
    path = draw(st.sampled_from(list(COMMANDS)))
    flags = [f"--{flag.name}" for flag in dispatch.find(path.split()).flags if flag.simulated]
    word, flag = st.sampled_from(WORDS), st.sampled_from(flags)
    words = draw(st.lists(word | flag | st.tuples(flag, word).map("=".join), max_size=5))
    return shlex.join(["kubectl", *path.split(), *words])


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(line=command_lines())
def test_no_command_line_ends_in_a_traceback(prepared, line):
    sandbox = prepared.copy()
    with pytest.MonkeyPatch.context() as patch:
        logged = []
        patch.setattr("logging.Logger.exception", lambda *args: logged.append(args))
        sandbox.complete(line)
        run(sandbox, line)
    assert not logged


def test_set_selector_refuses_a_comparison_as_create_pdb_does(prepared):
    for command in ("set selector service kubernetes 'a>1'", "create pdb p --min-available=1 --selector='a>1'"):
        assert run(prepared.copy(), f"kubectl {command}").stderr == 'error: "gt" isn\'t supported in label selectors\n'


def test_edit_says_so_when_it_cannot_write_its_file(prepared):
    outcome = run(prepared.copy(), "sudo chmod 555 /tmp; kubectl edit namespace default")
    assert outcome.stderr.startswith("error: open /tmp/kubectl-edit-")
