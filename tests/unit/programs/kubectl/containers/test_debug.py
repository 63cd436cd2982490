import pytest

DEBUG = "kubectl debug web --image=busybox --profile=general"


@pytest.fixture
def learner(new_learner):
    learner = new_learner(runs_containers=True)
    learner.do("kubectl run web --image=nginx --labels=app=web; kubectl wait pod/web --for=condition=Ready")
    return learner


def test_an_ephemeral_shell_shares_the_pods_network_and_is_not_restarted(learner):
    assert learner.out(f"{DEBUG} -it").startswith("Defaulting debug container name to debugger-")
    assert "Welcome to nginx!" in learner.out("wget -qO- localhost")
    learner.do("exit 3")
    ended = "kubectl get pod web -o jsonpath='{.status.ephemeralContainerStatuses[0].state.terminated.exitCode}'"
    assert learner.out(f"sleep 60; {ended}") == "3"
    assert learner.out("kubectl get pod web --no-headers").split()[1:4] == ["1/1", "Running", "0"]


def test_a_command_that_has_ended_is_shown_from_its_log(learner):
    assert learner.out(f"{DEBUG} -i -c once -- hostname") == "web\n"
    assert learner.out("kubectl logs web -c once") == "web\n"


def test_a_copy_of_a_crashing_pod_runs_a_shell_in_its_place(learner):
    learner.do("kubectl run bad --image=busybox --env=MODE=odd -- false")
    learner.do("kubectl debug bad -it --copy-to=try -c bad --profile=general -- sh")
    assert learner.out("echo $MODE $(hostname)") == "odd try\n"


def test_a_pod_on_a_node_has_its_files_under_host(learner):
    learner.do("kubectl debug node/node01 --image=busybox --profile=general -- sh -c 'echo seen > /host/note'")
    again = "sleep 3; kubectl debug node/node01 -qi --image=busybox --profile=general -- cat /host/note"
    assert learner.out(again) == "seen\n"


def test_chroot_leads_to_the_node_and_exit_back_to_the_pod(learner):
    learner.do("kubectl debug node/node01 -it --image=busybox --profile=sysadmin; echo after")
    assert learner.out("chroot /host systemctl is-active kubelet") == "active\n"
    learner.do("chroot /host")
    assert learner.out("whoami; hostname; pwd; touch /opt/note") == "root\nnode01\n/\n"
    learner.do("exit 3")
    assert learner.out("echo $?; ls /host/opt/note") == "3\n/host/opt/note\n"
    assert learner.out("exit").endswith("after\n")


def test_chroot_as_the_command_of_a_pod_or_of_exec(learner):
    learner.do("kubectl debug node/node01 -it --image=ubuntu --profile=general -- chroot /host bash")
    assert learner.out("systemctl is-active kubelet") == "active\n"
    learner.do("exit")
    assert "Completed" in learner.out("kubectl get pods | grep debugger")
    learner.do("kubectl debug node/node01 --image=busybox --profile=general -- sleep 999; sleep 3")
    pod = "$(kubectl get pods --field-selector=status.phase=Running -o name | grep debugger)"
    outcome = learner.do(f"kubectl exec {pod} -- chroot /host systemctl is-active nothing")
    assert (outcome.stdout, outcome.stderr.startswith("command terminated")) == ("inactive\n", True)


def test_a_pod_without_the_nodes_files_cannot_chroot_to_them(learner):
    outcome = learner.do("kubectl exec web -- chroot /host hostname")
    assert (outcome.stdout, bool(outcome.status)) == ("", True)


def test_a_custom_profile_is_laid_over_the_built_in_one(learner):
    learner.do(r"printf '\xef\xbb\xbfsecurityContext:\r\n  runAsUser: 7\r\n' > custom.yaml")
    assert learner.out(f"{DEBUG} -qi --custom=custom.yaml -- id -u") == "7\n"


@pytest.mark.parametrize("text", ["[1]", "a: [", "env: 3", "securityContext: yes", "image: x"])
def test_a_bad_custom_profile_is_refused(learner, text):
    outcome = learner.do(f"echo '{text}' > custom.yaml; {DEBUG} -c x --custom=custom.yaml")
    assert (outcome.status, outcome.stdout) == (1, "")


def test_waiting_for_a_container_that_cannot_start_says_why(learner):
    outcome = learner.do("kubectl debug web -it -c x --image=busybox --profile=restricted")
    assert "Warning: container x: container has runAsNonRoot and image will run as root" in outcome.stderr


def test_pod_security_judges_an_ephemeral_container(learner):
    learner.do("kubectl label namespace default pod-security.kubernetes.io/enforce=baseline")
    assert 'violates PodSecurity "baseline:latest": non-default capabilities' in learner.out(f"{DEBUG} -c x")


def test_a_quota_judges_a_resize(learner):
    learner.do("kubectl delete pod web; kubectl create quota small --hard=requests.cpu=1")
    learner.do(
        """kubectl run p --image=nginx --override-type=strategic \\
        --overrides='{"spec":{"containers":[{"name":"p","resources":{"requests":{"cpu":"500m"}}}]}}'"""
    )
    resize = "kubectl patch pod p --subresource=resize "
    resize += "-p 'spec: {containers: [{name: p, resources: {requests: {cpu: %s}}}]}'"
    assert "exceeded quota: small, requested: requests.cpu=1500m" in learner.out(resize % "2")
    assert learner.out(resize % "1") == "pod/p patched\n"
