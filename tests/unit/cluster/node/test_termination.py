import pytest

from playground.machinery.objects import has_condition

HOST = "{nodeName: node01, volumes: [{name: v, hostPath: {path: /data}}]}"
MOUNTED = "volumeMounts: [{name: v, mountPath: /v}]"


def delete(world, **options):
    world.cluster.client().delete("Pod", "default", "p", **options)


def ending(world, seconds=100):
    """After how many seconds the deleted pod is gone, and its containers' exit codes."""
    world.patch("Pod", "p", "metadata: {finalizers: [example.com/keep]}")
    delete(world)
    second, _ = world.timeline(seconds, lambda: world.pod()["metadata"]["deletionGracePeriodSeconds"])[-1]
    status = world.pod()["status"]
    statuses = [*status.get("initContainerStatuses", ()), *status["containerStatuses"]]
    return second, [each["state"]["terminated"]["exitCode"] for each in statuses]


@pytest.mark.parametrize(
    ("script", "hook", "grace", "expected"),
    [
        (None, None, 30, (1, [0])),
        ("sleep 999", None, 30, (31, [137])),
        ("sleep 999", None, 1, (3, [137])),
        (None, "sleep: {seconds: 5}", 30, (6, [0])),
        (None, "exec: {command: [sleep, '7']}", 30, (8, [0])),
        (None, "exec: {command: [sleep, '99']}", 10, (11, [0])),
        ("sleep 999", "exec: {command: [sleep, '99']}", 10, (13, [137])),
        ("sleep 999", "sleep: {seconds: 4}", 10, (11, [137])),
    ],
)
def test_a_deletion_takes_as_long_as_the_hook_and_the_process_do(world, script, hook, grace, expected):
    container = f"lifecycle: {{preStop: {{{hook}}}}}" if hook else "{}"
    world.run(script, image="nginx", container=container, spec=f"terminationGracePeriodSeconds: {grace}")
    assert ending(world) == expected


def test_a_terminating_pod_answers_and_survives_a_copy(world):
    world.run(image="nginx", container="lifecycle: {preStop: {exec: {command: [sleep, '10']}}}")
    world.delete()
    world.cluster = world.cluster.copy()
    assert (world.status(), has_condition(world.pod(), "Ready"), world.get().status) == ("Terminating", True, 200)
    world.wait(9.1)
    assert not world.cluster.api.list("Pod", "default")
    assert world.cluster.next_due_ms() is None


def test_a_second_deletion_does_not_shorten_the_grace_period(world):
    world.run("sleep 999")
    world.delete()
    delete(world, grace_seconds=3)
    assert world.timeline(60, lambda: len(world.cluster.api.list("Pod", "default")))[-1] == (29, 0)


def test_a_sidecar_is_signalled_after_the_main_container(world):
    sidecar = "initContainers: [{name: s, image: nginx, restartPolicy: Always}]"
    world.run("sleep 999", spec=f"{{terminationGracePeriodSeconds: 8, {sidecar}}}", seconds=3)
    world.delete()
    assert world.get().status == 200


def test_a_forced_deletion_still_begins_the_hook(world):
    hook = "lifecycle: {preStop: {exec: {command: [sh, -c, 'echo bye > /v/f']}}}"
    world.run("sleep 999", container=f"{{{MOUNTED}, {hook}}}", spec=HOST)
    delete(world, grace_seconds=0)
    world.run("cat /v/f", container=MOUNTED, spec=HOST)
    assert world.log() == ["bye"]


def test_a_forced_deletion_leaves_a_trap_two_seconds(world):
    script = "trap 'sleep 1; echo soon > /v/f; sleep 5; echo late >> /v/f' TERM; sleep 999 & wait"
    world.run(script, container=MOUNTED, spec=HOST)
    delete(world, grace_seconds=0)
    world.run("cat /v/f", container=MOUNTED, spec=HOST)
    assert world.log() == ["soon"]


def test_a_container_that_never_ran_ends_as_unknown(world):
    world.run(image="nginx:nosuch")
    assert (ending(world), world.status()) == ((1, [137]), "ContainerStatusUnknown")


def test_a_failed_hook_is_an_event_and_delays_nothing(world):
    world.run(image="nginx", container="lifecycle: {preStop: {httpGet: {port: 81}}}")
    assert ending(world) == (1, [0])
    assert world.events()[-1] == "FailedPreStopHook: PreStopHook failed"


def test_post_start_holds_up_the_next_container_and_the_status(world):
    second = "containers: [{name: d, image: redis}]"
    world.run(image="nginx", container="lifecycle: {postStart: {exec: {command: [sleep, '8']}}}", spec=second)
    assert "Started: Started container d" not in world.events()
    assert world.timeline(60, world.status) == [(0, "ContainerCreating"), (8, "Running")]


def test_a_failed_post_start_says_what_it_printed(world):
    world.run(image="nginx", container="lifecycle: {postStart: {exec: {command: [sh, -c, 'echo no; exit 4']}}}")
    message = world.container()["state"]["waiting"]["message"]
    assert message.endswith("""failed - error: command 'sh -c echo no; exit 4' exited with 4: , message: "no\\n\"""")


def test_after_a_liveness_kill_the_back_off_counts_from_the_run_before(world):
    world.run(image="nginx", container="livenessProbe: {tcpSocket: {port: 81}, periodSeconds: 2, failureThreshold: 2}")
    seen = world.timeline(50, lambda: (world.status(), world.container()["restartCount"]))
    assert [state for _, state in seen[:5]] == [
        ("Running", 0),
        ("Running", 1),
        ("Running", 2),
        ("CrashLoopBackOff", 2),
        ("Running", 3),
    ]


def test_a_probe_that_cannot_be_carried_out_kills_nothing(world):
    world.run(image="nginx", container="livenessProbe: {httpGet: {port: web}}", seconds=100)
    assert world.container()["restartCount"] == 0
    assert "Liveness probe errored and resulted in unknown state" in world.events()[-1]
