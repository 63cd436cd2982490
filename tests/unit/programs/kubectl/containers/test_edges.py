"""Where the kubelet, containerd or kubectl does something that one would not guess."""

import json

import pytest


@pytest.fixture
def learner(new_learner):
    return new_learner(runs_containers=True)


def start(learner, name, volumes=(), spec=None, **container):
    container = {"name": "c", "image": "busybox", "command": ["sleep", "999"]} | container
    spec = {"nodeName": "node01", "volumes": list(volumes), "containers": [container]} | (spec or {})
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}
    learner.do(f"kubectl apply -f - <<'END'\n{json.dumps(pod)}\nEND\nsleep 5")


def field(learner, name, path):
    return learner.out(f"kubectl get pod {name} -o jsonpath='{{.status.containerStatuses[0].{path}}}'")


def test_a_sub_path_needs_its_host_path_to_exist_and_is_then_made(learner):
    mounts = [{"name": "v", "mountPath": "/d", "subPath": "a/b"}]
    start(learner, "p", [{"name": "v", "hostPath": {"path": "/mnt/disk"}}], volumeMounts=mounts)
    assert field(learner, "p", "state.waiting.message") == "stat /mnt/disk: no such file or directory"
    learner.do("ssh node01 sudo mkdir -p /mnt/disk; sleep 15")
    assert field(learner, "p", "ready") == "true"
    assert learner.out("ssh node01 ls /mnt/disk/a") == "b\n"


def test_a_missing_sub_path_is_a_folder_in_its_volume(learner):
    learner.do("kubectl create configmap app --from-literal=key=1")
    volumes = [{"name": "e", "emptyDir": {}}, {"name": "m", "configMap": {"name": "app"}}]
    mounts = [{"name": name, "mountPath": f"/{name}"} for name in "em"]
    mounts += [{"name": name, "mountPath": f"/{name}2", "subPath": "new"} for name in "em"]
    start(learner, "p", volumes, volumeMounts=mounts)
    assert learner.out("kubectl exec p -- stat -c %A /e/new /m/new") == "drwxrwxrwx\n" * 2


def test_a_probe_reaches_another_host_from_the_node(learner):
    learner.do("kubectl run web --image=nginx --port=80 --expose; sleep 5")
    address = learner.out("kubectl get service web -o jsonpath='{.spec.clusterIP}'")
    start(learner, "by-address", readinessProbe={"httpGet": {"host": address, "port": 80}})
    start(learner, "by-name", readinessProbe={"tcpSocket": {"host": "web", "port": 80}})
    assert [field(learner, name, "ready") for name in ("by-address", "by-name")] == ["true", "false"]
    learner.do("kubectl delete pod web; sleep 45")
    assert field(learner, "by-address", "ready") == "false"


def test_the_end_of_piped_input_leaves_an_attached_shell_running(learner):
    start(learner, "p", command=["sh"], stdin=True)
    assert learner.do("echo 'touch /tmp/here' | kubectl attach -qi p").status == 0
    assert learner.out("sleep 3; kubectl exec p -- ls /tmp") == "here\n"
    assert field(learner, "p", "restartCount") == "0"


@pytest.mark.parametrize(("image", "ready"), [("nginx:1.27-alpine3.20-slim", "true"), ("nginx:1.27-typo", "false")])
def test_only_real_variants_of_a_tag_exist(learner, image, ready):
    start(learner, "p", image=image)
    assert field(learner, "p", "ready") == ready


def test_a_pod_deleted_before_it_has_started_keeps_its_reason_for_not_being_ready(learner):
    start(learner, "p", image="nginx:nosuch")
    learner.do("""kubectl patch pod p -p '{"metadata":{"finalizers":["example.com/keep"]}}'""")
    learner.do("kubectl delete pod p --wait=false; sleep 5")
    shown = """kubectl get pod p -o jsonpath='{.status.phase} {.status.conditions[?(@.type=="Ready")].reason}'"""
    assert learner.out(shown) == "Failed ContainersNotReady"


@pytest.mark.parametrize("command", ["su nobody", "sh -c 'nsenter -t 1'", "/bin/chroot /tmp"])
def test_a_program_that_is_there_but_not_simulated_says_so(learner, command):
    start(learner, "p")
    outcome = learner.do(f"kubectl exec p -- {command}")
    assert (outcome.status, "is not simulated here" in outcome.stderr) == (127, True)


def test_net_admin_adds_addresses_and_dummies(learner):
    start(learner, "p", securityContext={"capabilities": {"add": ["NET_ADMIN"]}})
    learner.do("kubectl exec p -- sh -c 'ip link add d0 type dummy; ip addr add 192.0.2.1/24 dev eth0'")
    assert learner.out("kubectl exec p -- ip link show d0").startswith("3: d0: <BROADCAST,NOARP> mtu 1500 qdisc noop")
    assert learner.do("kubectl exec p -- ping -c 1 192.0.2.1").status == 0
    assert "File exists" in learner.do("kubectl exec p -- ip link add d0 type dummy").stderr
    learner.do("kubectl exec p -- ip addr del 192.0.2.1/24 dev eth0")
    assert "192.0.2.1" not in learner.out("kubectl exec p -- ip addr")


def test_a_projected_token_is_renewed_before_it_expires(learner):
    volume = {"name": "t", "projected": {"sources": [{"serviceAccountToken": {"path": "t", "expirationSeconds": 600}}]}}
    start(learner, "p", [volume], volumeMounts=[{"name": "t", "mountPath": "/t"}])
    learner.do("OLD=$(kubectl exec p -- cat /t/t); sleep 700; NEW=$(kubectl exec p -- cat /t/t)")
    assert [learner.do(f"kubectl auth whoami --token=${it}").status for it in ("OLD", "NEW")] == [1, 0]


def test_a_loop_may_redirect_in_each_of_its_turns(new_learner):
    assert new_learner().out("for i in $(seq 400); do echo $i >> a; echo $i > b; done; wc -l < a") == "400\n"


def test_host_pid_shows_the_nodes_services_and_other_pods(learner):
    start(learner, "other", command=["sleep", "777"])
    start(learner, "p", spec={"hostPID": True})
    shown = learner.out("kubectl exec p -- ps")
    assert "/usr/bin/kubelet" in shown
    assert "sleep 777" in shown


def test_busybox_has_its_own_diff_and_date_and_files_have_no_age(learner):
    start(learner, "p")
    script = "cd /tmp; echo a > a; echo b > b; diff a b; date -d tomorrow; find . -mmin -1"
    outcome = learner.do(f"kubectl exec p -- sh -c '{script}'")
    assert outcome.stdout == "--- a\n+++ b\n@@ -1 +1 @@\n-a\n+b\n"
    assert outcome.stderr.startswith("date: invalid date 'tomorrow'\nfind: -mmin is not simulated here")


def test_a_proxy_serves_the_api_under_its_prefix(learner):
    learner.do("kubectl proxy --api-prefix=/k8s >/dev/null & sleep 1")
    assert learner.out("curl -s localhost:8001/k8s/healthz") == "ok"
    assert learner.out("curl -s localhost:8001/healthz") == "404 page not found\n"


def test_only_bash_tests_a_port_with_dev_tcp(learner):
    learner.do("kubectl run web --image=nginx --port=80 --expose; sleep 5")
    tries = [("bash", "echo > /dev/tcp/web/80"), ("bash", "</dev/tcp/localhost/81"), ("sh", "echo > /dev/tcp/web/80")]
    assert [learner.do(f"kubectl exec web -- {shell} -c '{it}'").status for shell, it in tries] == [0, 1, 2]


def test_local_changes_need_no_known_kind(new_learner):
    learner = new_learner()
    learner.do("echo '{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}}' > w.yaml")
    assert learner.out("kubectl label --local -f w.yaml a=b") == "widget.example.com/w labeled\n"
    assert learner.out("kubectl patch --local -f w.yaml --type=merge -p 'a: 1'") == "widget.example.com/w patched\n"
    assert "try --type merge" in learner.do("kubectl patch --local -f w.yaml -p 'a: 1'").stderr
    assert 'no kind "Widget" is registered' in learner.do("kubectl set env --local -f w.yaml a=b").stderr
