import re

import pytest

from playground.machinery.objects import has_condition

IMAGES = {
    "nginx": "Running",
    "nginx:1.27-alpine": "Running",
    "docker.io/library/httpd:2.4": "Running",
    "redis:7.4": "Running",
    "cassandra:5": "Running",
    "acme/shop": "Running",
    "gcr.io/google-samples/kubernetes-bootcamp:v1": "Running",
    "gcr.io/google-samples/kubernetes-bootcamp:v10": "ErrImagePull",
    "nginx:1.161": "ErrImagePull",
    "ngnix": "ErrImagePull",
    "busyboxx": "ErrImagePull",
    "example.com/nosuch": "ErrImagePull",
    "Nginx": "InvalidImageName",
    "nginx::1": "InvalidImageName",
    "busybox": "Completed",
    "alpine": "Completed",
    "mysql": "Error",
    "postgres": "Error",
}


@pytest.mark.parametrize(("image", "status"), IMAGES.items())
def test_an_image_starts_or_fails(world, image, status):
    world.run(image=image, seconds=0.5)
    assert world.status() == "ContainerCreating"
    world.wait(0.6)
    assert world.status() == status
    assert world.cluster.containers.is_stand_in(image) == (image in ("cassandra:5", "acme/shop"))


def test_a_start_and_a_deletion_leave_events_and_no_state(world):
    world.run(image="nginx")
    assert world.cluster.next_due_ms() is None
    world.delete()
    assert [event.partition(":")[0] for event in world.events()] == [
        "Pulling",
        "Pulled",
        "Created",
        "Started",
        "Killing",
    ]
    assert not world.cluster.kubelet.dump_containers()["pods"]


def test_a_failed_pull_backs_off_and_a_new_image_mends_it(world):
    world.run(image="ngnix")
    seen = world.timeline(1000, world.status)
    assert [second for second, status in seen if status == "ErrImagePull"] == [0, 25, 49, 97, 181, 341, 641, 941]
    assert seen[-1][1] == "ImagePullBackOff"
    assert 'BackOff: Back-off pulling image "ngnix"' in world.events()
    world.patch("Pod", "p", "spec: {containers: [{name: c, image: nginx}]}")
    world.wait(1.1)
    assert (world.status(), world.container()["restartCount"]) == ("Running", 0)


def test_a_crash_restarts_at_once_and_then_backs_off_up_to_five_minutes(world):
    world.run("date +%T; exit 1")
    seen = world.timeline(1000, lambda: world.container()["restartCount"])
    assert [second for second, _ in seen] == [0, 1, 14, 39, 88, 173, 333, 633, 933]
    assert (world.status(), world.pod()["status"]["phase"]) == ("CrashLoopBackOff", "Running")
    assert world.container()["state"]["waiting"]["message"].startswith("back-off 5m0s restarting failed container=c")
    assert world.container()["lastState"]["terminated"]["exitCode"] == 1
    assert world.log() == world.log(previous=True) == ["00:15:34"]


def test_ten_good_minutes_reset_the_back_off(world):
    world.run("sleep 601; exit 1")
    assert [second for second, _ in world.timeline(2000, lambda: world.container()["restartCount"])] == [
        0,
        602,
        1204,
        1806,
    ]


@pytest.mark.parametrize(
    ("policy", "code", "phase", "status"),
    [
        ("Always", 0, "Running", "CrashLoopBackOff"),
        ("OnFailure", 0, "Succeeded", "Completed"),
        ("OnFailure", 1, "Running", "CrashLoopBackOff"),
        ("Never", 0, "Succeeded", "Completed"),
        ("Never", 1, "Failed", "Error"),
    ],
)
def test_the_restart_policy_decides_what_follows_an_exit(world, policy, code, phase, status):
    world.run(f"exit {code}", spec=f"restartPolicy: {policy}", seconds=8)
    assert (world.pod()["status"]["phase"], world.status()) == (phase, status)


def test_mysql_says_why_it_fails_and_runs_with_a_password(world):
    world.run(image="mysql:8.4")
    assert "password option is not specified" in "".join(world.log())
    world.run(image="mysql:8.4", container="env: [{name: MYSQL_ROOT_PASSWORD, value: x}]", name="good")
    assert world.cluster.containers.listener(world.pod("good"), 3306) == "tcp"
    assert world.exec("mysqladmin ping", name="good") == "mysqld is alive\n"


def test_a_command_that_does_not_exist_is_a_start_error(world):
    world.run(container="command: [bash]")
    ended = world.container()["lastState"]["terminated"]
    assert world.status() == "RunContainerError"
    assert (ended["reason"], ended["exitCode"]) == ("StartError", 128)
    assert ended["message"].endswith('exec: "bash": executable file not found in $PATH: unknown')


@pytest.mark.parametrize("command", ["[python, app.py]", "[sh, -c, 'echo a && python app.py']"])
def test_an_unknown_image_serves_whatever_its_program(world, command):
    world.run(image="example/app", container=f"command: {command}", seconds=5)
    assert (world.status(), world.get(5000).body) == ("Running", "Hello from p\n")


def test_a_shell_with_an_open_input_runs_until_it_is_ended(world):
    world.run(container="{stdin: true, tty: true}", spec="restartPolicy: Never", seconds=30)
    world.runtime.end(world.pod(), "c", 0)
    assert world.status() == "Running"
    world.wait(1.1)
    assert world.status() == "Completed"


def test_init_containers_run_one_after_another(world):
    inits = "[{name: a, image: busybox, command: [sleep, '5']}, {name: b, image: busybox, command: [sleep, '5']}]"
    world.run(image="nginx", spec=f"initContainers: {inits}")
    assert world.timeline(60, world.status) == [
        (0, "Init:0/2"),
        (5, "Init:1/2"),
        (11, "PodInitializing"),
        (12, "Running"),
    ]


@pytest.mark.parametrize(
    ("policy", "phase", "status"), [("Always", "Pending", "Init:CrashLoopBackOff"), ("Never", "Failed", "Init:Error")]
)
def test_a_failing_init_container_holds_the_pod_back(world, policy, phase, status):
    world.run(
        spec=f"{{restartPolicy: {policy}, initContainers: [{{name: a, image: busybox, command: ['false']}}]}}",
        seconds=8,
    )
    assert (world.pod()["status"]["phase"], world.status()) == (phase, status)


def test_a_sidecar_starts_first_and_ends_with_the_pod(world):
    world.run(
        "sleep 5", spec="{restartPolicy: Never, initContainers: [{name: s, image: nginx, restartPolicy: Always}]}"
    )
    assert world.timeline(60, world.status) == [(0, "PodInitializing"), (1, "Running"), (6, "Completed")]
    assert "terminated" in world.pod()["status"]["initContainerStatuses"][0]["state"]


def test_a_failing_liveness_probe_restarts_the_container_after_its_grace_period(world):
    probe = "livenessProbe: {exec: {command: [cat, /tmp/healthy]}, initialDelaySeconds: 5, periodSeconds: 5}"
    world.run("touch /tmp/healthy; sleep 30; rm -f /tmp/healthy; sleep 600", container=probe)
    assert world.timeline(80, lambda: world.container()["restartCount"]) == [(0, 0), (74, 1)]
    assert world.container()["lastState"]["terminated"]["exitCode"] == 137
    assert "Killing: Container c failed liveness probe, will be restarted" in world.events()


def test_an_http_liveness_probe_sees_a_server_turn_bad(world):
    probe = "{httpGet: {path: /healthz, port: 8080}, initialDelaySeconds: 3, periodSeconds: 3}"
    world.run(
        image="registry.k8s.io/e2e-test-images/agnhost:2.40", container=f"{{args: [liveness], livenessProbe: {probe}}}"
    )
    assert world.timeline(25, lambda: world.container()["restartCount"]) == [(0, 0), (17, 1)]
    assert "Unhealthy: Liveness probe failed: HTTP probe failed with statuscode: 500" in world.events()


def test_a_passing_probe_has_no_timer_and_still_sees_a_change(world):
    world.run(image="nginx", container="readinessProbe: {httpGet: {port: 80}}", seconds=3)
    assert (has_condition(world.pod(), "Ready"), world.cluster.next_due_ms()) == (True, None)
    world.exec("rm /usr/share/nginx/html/index.html")
    assert world.timeline(4000, lambda: has_condition(world.pod(), "Ready")) == [(0, True), (28, False)]
    world.exec("echo hi > /usr/share/nginx/html/index.html")
    world.wait(11)
    assert (has_condition(world.pod(), "Ready"), world.container()["restartCount"]) == (True, 0)


def test_a_resting_probe_still_shows_in_the_access_log(world):
    world.run(image="nginx", container="livenessProbe: {httpGet: {port: 80}}", seconds=35)
    world.exec("rm /usr/share/nginx/html/index.html")
    world.wait(10)
    turns = [re.search(r':(\d\d) \+0000.*" (\d+) ', line).groups() for line in world.log() if "kube-probe" in line]
    assert turns == [("10", "200"), ("20", "200"), ("30", "200"), ("40", "403")]


def test_a_startup_probe_holds_the_other_probes_back(world):
    probes = "{startupProbe: {tcpSocket: {port: 80}, failureThreshold: 30}, livenessProbe: {tcpSocket: {port: 80}}}"
    world.run("sleep 55; nginx -g 'daemon off;'", image="nginx", container=probes)
    assert world.timeline(600, lambda: (world.container()["started"], world.container()["restartCount"])) == [
        (0, (False, 0)),
        (59, (True, 0)),
    ]


def test_a_pod_fails_at_its_deadline(world):
    world.run(image="nginx", spec="activeDeadlineSeconds: 30")
    assert world.timeline(60, world.status)[-1][0] == 30
    assert (world.pod()["status"]["phase"], world.pod()["status"]["reason"]) == ("Failed", "DeadlineExceeded")


def test_a_new_image_restarts_the_container(world):
    world.run(image="nginx:1.27")
    world.patch("Pod", "p", "spec: {containers: [{name: c, image: 'nginx:1.28'}]}")
    world.wait(1.1)
    assert (world.container()["restartCount"], world.get().headers["Server"]) == (1, "nginx/1.28")


@pytest.mark.parametrize(
    ("image", "container", "status"),
    [
        ("nginx", "securityContext: {runAsNonRoot: true}", "CreateContainerConfigError"),
        ("redis", "securityContext: {runAsNonRoot: true, runAsUser: 1000}", "Running"),
        ("nginx", "securityContext: {runAsUser: 1000}", "Error"),
        ("nginx", "imagePullPolicy: Never", "ErrImageNeverPull"),
        ("nginx", "command: [nginx]", "Completed"),
        ("nginx", "resources: {limits: {memory: 1Mi}}", "OOMKilled"),
        ("nginx", "lifecycle: {postStart: {exec: {command: ['false']}}}", "PostStartHookError"),
    ],
)
def test_a_container_setting_decides_whether_it_runs(world, image, container, status):
    world.run(image=image, container=container)
    assert world.status() == status


def test_two_servers_cannot_share_a_port(world):
    world.run(image="nginx", spec="containers: [{name: second, image: nginx}]")
    assert "Address already in use" in world.log("second")[0]


def test_a_server_answers_from_its_files_and_logs_the_access(world):
    world.run(image="nginx")
    assert ("Welcome to nginx!" in world.get().body, world.get(path="/no").status, world.get(8080)) == (True, 404, None)
    assert '"GET /no HTTP/1.1" 404' in world.log()[-1]


def test_added_images_are_saved_with_the_cluster(new_world):
    server = {"run": "shop", "ports": [81], "routes": [{"body": "{env:COLOR}"}]}
    world = new_world([{"names": ["acme/shop"], "tags": "v1", "command": ["shop"], "servers": [server]}])
    world.cluster = world.cluster.copy()
    world.run(image="acme/shop:v1", container="env: [{name: COLOR, value: red}]")
    world.run(image="acme/shop:v2", name="other")
    assert (world.get(81).body, world.status("other")) == ("red", "ErrImagePull")


def test_a_readiness_gate_holds_a_pod_back_until_its_condition_is_true(world):
    world.run(image="nginx", spec="readinessGates: [{conditionType: example.com/open}]")
    assert not has_condition(world.pod(), "Ready")
    patch = {"status": {"conditions": [{"type": "example.com/open", "status": "True"}]}}
    world.cluster.client().patch("Pod", "default", "p", patch, "strategic", subresource="status")
    world.wait(1.1)
    assert (has_condition(world.pod(), "Ready"), world.cluster.next_due_ms()) == (True, None)


@pytest.mark.parametrize("container", [{}, {"command": ["perl", "-e", "print 1"]}])
def test_an_unknown_program_fails_at_once_in_a_job_and_says_that_it_is_not_simulated(world, container):
    spec = {"restartPolicy": "Never", "containers": [{"name": "c", "image": "perl:5.34"} | container]}
    world.create("Job", "pi", apiVersion="batch/v1", spec={"backoffLimit": 0, "template": {"spec": spec}})
    world.wait(10)
    (pod,) = world.cluster.api.list("Pod", "default")
    assert has_condition(world.cluster.api.get("Job", "default", "pi"), "Failed")
    assert "is not simulated here" in world.log(name=pod["metadata"]["name"])[0]


def test_a_deleted_pod_that_a_finalizer_keeps_shows_how_it_ended(world):
    world.run("sleep 100")
    world.patch("Pod", "p", "metadata: {finalizers: [example.com/keep]}")
    world.delete()
    world.wait(30)
    assert (world.pod()["status"]["phase"], world.container()["state"]["terminated"]["exitCode"]) == ("Failed", 137)
