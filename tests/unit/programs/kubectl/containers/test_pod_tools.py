"""logs, exec, attach, run -it, cp and top, against what the Kubernetes documentation states."""

import pytest

from playground.programs.jobs import Watch
from playground.programs.kubectl.containers.process import USE_CURL, USE_SH, USE_WGET
from playground.sandbox.inputs import Aside, Interrupt

COUNTER = "sh -c 'i=0; while true; do echo $i; i=$((i+1)); sleep 10; done'"
TWO_CONTAINERS = """kubectl apply -f - <<END
apiVersion: v1
kind: Pod
metadata: {name: two, labels: {app: two}}
spec:
  containers:
  - {name: a, image: busybox, command: [sh, -c, 'seq 12; sleep 3600']}
  - {name: b, image: busybox, command: [sh, -c, 'echo bee; sleep 3600']}
END
kubectl wait --for=condition=Ready pod/two"""


def start(learner, name, image, command=""):
    learner.do(f"kubectl run {name} --image={image} {command}; kubectl wait --for=condition=Ready pod/{name}")


def tips(outcome):
    return [chunk.text for chunk in outcome.chunks if chunk.stream == "tip"]


@pytest.fixture
def learner(new_learner):
    return new_learner(runs_containers=True)


@pytest.fixture
def box(learner):
    start(learner, "box", "busybox", "--env=MODE=test -- sleep 3600")
    return learner


def test_logs_choose_containers_and_lines(learner):
    learner.do(TWO_CONTAINERS)
    assert learner.out("kubectl logs two --tail=1") == 'Defaulted container "a" out of: a, b\n12\n'
    assert learner.out("kubectl logs two b") == learner.out("kubectl logs pod/two -c b") == "bee\n"
    assert learner.out("kubectl logs two --all-containers --prefix --tail=1") == "[pod/two/a] 12\n[pod/two/b] bee\n"
    assert learner.out("kubectl logs -l app=two -c a").split() == [str(number) for number in range(3, 13)]
    assert learner.out("kubectl logs two -c b --timestamps").endswith("000000Z bee\n")
    assert learner.out("kubectl logs two -c b --limit-bytes=2") == "be"


def test_asking_a_server_for_its_version_does_not_start_it(learner):
    assert (
        learner.out("kubectl run v --image=nginx:1.24.0 --restart=Never -i -- nginx -v")
        == "nginx version: nginx/1.24.0\n"
    )


def test_since_leaves_out_older_lines(learner):
    start(learner, "count", "busybox", f"-- {COUNTER}")
    assert learner.out("sleep 35; kubectl logs count --since=20s") == "2\n3\n"


def test_previous_is_the_run_that_crashed(learner):
    start(learner, "flaky", "busybox", "-- sh -c 'echo up; sleep 30; echo down; exit 1'")
    assert 'previous terminated container "flaky" in pod "flaky" not found' in learner.out("kubectl logs flaky -p")
    assert learner.out("sleep 40; kubectl logs flaky -p") == "up\ndown\n"
    assert learner.out("kubectl logs flaky") == "up\n"


def test_a_container_that_has_not_started_has_no_log(learner):
    assert learner.out("kubectl run bad --image=ngnix", "sleep 30; kubectl logs bad").startswith(
        'Error from server (BadRequest): container "bad" in pod "bad" is waiting to start: '
    )


def test_a_deployment_stands_for_one_of_its_pods(learner):
    learner.do("kubectl create deploy web --image=nginx --replicas=2; kubectl rollout status deploy/web")
    assert learner.do("kubectl logs deploy/web").stderr.startswith("Found 2 pods, using pod/web-")
    assert learner.out("kubectl exec deploy/web -- hostname").startswith("web-")


def test_following_prints_lines_as_time_passes(learner):
    start(learner, "count", "busybox", f"-- {COUNTER}")
    assert learner.out("kubectl logs -f count") == "0\n"
    learner.let_pass(25_000)
    assert learner.sandbox.terminal().foreground.output == "1\n2\n"
    assert learner.out(Interrupt()) == "1\n2\n"
    outcome = learner.do("timeout 20 kubectl logs -f count --tail=0")
    assert (outcome.stdout, outcome.status) == ("3\n4\n", 124)


def test_following_catches_up_with_a_long_absence(learner):
    start(learner, "count", "busybox", f"-- {COUNTER}")
    learner.do("kubectl logs -f count")
    learner.let_pass(3_605_000)
    assert learner.sandbox.terminal().foreground.output.split()[-100:] == [str(number) for number in range(261, 361)]


def test_following_ends_with_the_container(learner):
    start(learner, "once", "busybox", "--restart=Never -- sh -c 'sleep 20; echo done'")
    learner.do("kubectl logs -f once && echo next")
    learner.let_pass(30_000)
    assert learner.sandbox.terminal().foreground.is_over
    assert learner.out(Interrupt()) == "done\nnext\n"
    assert learner.sandbox.terminal().is_idle


def test_following_in_a_script_waits_for_the_end_or_gives_up(learner):
    start(learner, "once", "busybox", "--restart=Never -- sh -c 'sleep 20; echo done'")
    assert learner.out('echo "[$(kubectl logs -f once)]"') == "[done]\n"
    start(learner, "count", "busybox", f"-- {COUNTER}")
    assert "would wait for ever" in learner.out("x=$(kubectl logs -f count)")


def test_exec_runs_a_command_and_passes_on_its_status(box):
    assert box.out("kubectl exec box -- printenv MODE") == "test\n"
    outcome = box.do("kubectl exec box -- sh -c 'exit 3'")
    assert (outcome.stderr, outcome.status) == ("command terminated with exit code 3\n", 3)
    before_ms = box.now_ms
    assert box.out("kubectl exec box -- sh -c 'sleep 5; echo late'") == "late\n"
    assert box.now_ms == before_ms + 5000


def test_exec_passes_input_only_with_stdin(box):
    assert box.out("echo hi | kubectl exec -i box -- cat") == "hi\n"
    assert box.out("echo hi | kubectl exec box -- cat") == ""
    assert box.out("echo 'echo $MODE' | kubectl exec -it box -- sh") == (
        "Unable to use a TTY - input is not a terminal or the right kind of file\ntest\n"
    )


@pytest.mark.parametrize(
    ("image", "program", "tip"),
    [("busybox", "curl", USE_WGET), ("busybox", "bash", USE_SH), ("nginx", "wget", USE_CURL)],
)
def test_an_image_has_only_its_own_programs(learner, image, program, tip):
    start(learner, "p", image, "-- sleep 3600")
    outcome = learner.do(f"kubectl exec p -- {program}")
    assert f'exec: "{program}": executable file not found in $PATH' in outcome.stderr
    assert tips(outcome) == [tip]


def test_a_program_that_is_missing_in_a_shell_gets_the_tip_too(box):
    box.do("kubectl exec -it box -- sh")
    assert tips(box.do("curl web")) == [USE_WGET]


def test_exec_needs_a_running_container(learner):
    learner.do("kubectl run done --image=busybox --restart=Never; kubectl run bad --image=ngnix; sleep 20")
    assert "completed pod; current phase is Succeeded" in learner.out("kubectl exec done -- ls")
    assert 'container not found ("bad")' in learner.out("kubectl exec bad -- ls")


@pytest.mark.parametrize(
    ("command", "denied"),
    [
        ("logs box", 'get resource "pods/log"'),
        ("exec box -- ls", 'create resource "pods/exec"'),
        ("cp box:/etc/hosts hosts", 'create resource "pods/exec"'),
        ("attach box", 'create resource "pods/attach"'),
        ("port-forward box 80", 'create resource "pods/portforward"'),
    ],
)
def test_reading_pods_does_not_allow_reaching_into_them(box, command, denied):
    box.do("kubectl create role r --verb=get --resource=pods; kubectl create rolebinding r --role=r --user=jane")
    assert f'User "jane" cannot {denied}' in box.out(f"kubectl --as=jane {command}")


def test_a_shell_has_its_own_prompt_folder_and_variables(box):
    box.do("kubectl exec -it box -- sh; echo back $?")
    assert (box.sandbox.terminal().prompt, box.sandbox.terminal().foreground, box.sandbox.terminal().is_idle) == (
        "/ # ",
        None,
        False,
    )
    box.do("cd /tmp; word=hello")
    box.do("cat > note <<END")
    assert box.sandbox.terminal().prompt == "> "
    assert box.out("$word $MODE", "END", "cat note") == "hello test\n"
    assert box.sandbox.terminal().prompt == "/tmp # "
    assert box.out("exit 2") == "command terminated with exit code 2\nback 2\n"
    assert box.out("echo [$word]; kubectl exec box -- cat /tmp/note") == "[]\nhello test\n"


def test_pasted_lines_go_to_the_shell_that_the_first_opens(box):
    assert box.out("kubectl exec -it box -- sh\nhostname\nexit\nhostname") == "box\ncontrolplane\n"


def test_ctrl_c_ends_a_command_and_not_the_shell(box):
    box.out("kubectl exec -it box -- sh", "sleep infinity")
    assert isinstance(box.sandbox.terminal().foreground, Watch)
    box.do(Interrupt())
    box.do(Interrupt())
    box.do("sleep 60", interrupt_at_ms=box.now_ms + 1000)
    assert box.out("hostname") == "box\n"
    box.do(Interrupt(everything=True))
    assert box.sandbox.terminal().is_idle


def test_a_long_command_gives_the_prompt_back_to_the_shell(box):
    box.out("kubectl exec -it box -- sh", "sleep 600; echo woke")
    box.let_pass(600_000)
    assert box.out("hostname") == "woke\nbox\n"


def test_a_shell_ends_with_its_container(box):
    box.do("kubectl exec -it box -- sh")
    box.do(Aside("kubectl delete pod box --force"))
    assert box.sandbox.terminal().foreground.is_over
    assert box.out(Interrupt()) == "command terminated with exit code 137\n"
    assert box.sandbox.terminal().prompt == "~ $ "


def test_run_prints_the_output_and_removes_the_pod(learner):
    run = "kubectl run tmp --rm -it --image=busybox --restart=Never --"
    assert learner.out(f"{run} echo hi") == 'hi\npod "tmp" deleted from default namespace\n'
    outcome = learner.do(f"{run} sh -c 'sleep 20; exit 4'")
    assert (outcome.stderr.splitlines()[-1], outcome.status) == ("pod default/tmp terminated (Error)", 4)
    assert tips(learner.do(f"{run} curl web")) == [USE_WGET]
    assert learner.out("kubectl get pods -o name") == ""


def test_run_opens_a_shell_whose_exit_ends_the_pod(learner):
    assert "If you don't see a command prompt" in learner.out(
        "kubectl run tmp --rm -it --image=busybox --restart=Never"
    )
    assert learner.out("hostname") == "tmp\n"
    assert learner.out("exit") == 'pod "tmp" deleted from default namespace\n'
    assert learner.sandbox.terminal().is_idle


def test_a_kept_pod_restarts_and_can_be_attached_again(learner):
    assert "resume using 'kubectl attach tmp" in learner.out(
        "kubectl run tmp -it --image=busybox -- sh", "echo a", "exit"
    )
    assert learner.out("sleep 5; kubectl logs tmp -p") == "a\n"
    assert learner.out("kubectl attach -it tmp", "hostname") == "tmp\n"


def test_run_takes_a_script_on_standard_input(learner):
    assert learner.out("echo hostname | kubectl run tmp -qi --rm --image=busybox --restart=Never -- sh") == "tmp\n"


def test_ctrl_c_ends_an_attached_loop(learner):
    learner.do(f"kubectl run tmp --rm -it --image=busybox --restart=Never -- {COUNTER}")
    assert 'pod "tmp" deleted' in learner.out(Interrupt())
    assert learner.sandbox.terminal().is_idle


def test_cp_copies_files_and_folders_both_ways(box):
    box.do("mkdir -p site/css; echo page > site/css/a; kubectl cp site box:/tmp")
    assert box.out("kubectl exec box -- cat /tmp/site/css/a") == "page\n"
    assert box.out("kubectl cp box:tmp/site back; kubectl cp box:tmp/site/css/a b; cat back/css/a b") == "page\npage\n"


def test_top_shows_pods_and_nodes(box):
    start(box, "web", "nginx")
    rows = [line.split() for line in box.out("kubectl top pod --sort-by=memory").splitlines()]
    assert [row[0] for row in rows] == ["NAME", "web", "box"]
    assert box.out("kubectl top pod web --containers").split()[:2] == ["POD", "NAME"]
    rows = [line.split() for line in box.out("node stop node02", "kubectl top node --no-headers").splitlines()]
    assert [row[2].endswith("%") for row in rows] == [True, True, False]


def test_a_pod_with_a_long_name_goes_by_its_shortened_host_name(learner):
    name = "w" * 70
    start(learner, name, "nginx", """-l app=w --overrides='{"spec":{"containers":[{"name":"w","image":"nginx"}]}}'""")
    assert "Welcome to nginx" in learner.out(f"kubectl exec {name} -- sh -c 'curl -sS $(hostname)'")
    learner.do(f"kubectl exec -it {name} -- bash")
    assert learner.sandbox.terminal().prompt == f"root@{name[:63]}:/# "
