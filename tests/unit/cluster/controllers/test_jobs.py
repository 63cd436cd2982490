import pytest

from playground.machinery.clock import parse_timestamp
from playground.machinery.objects import name_of


def job_spec(image="nosuch", restart="Never", **spec):
    return spec | {"template": {"spec": {"restartPolicy": restart, "containers": [{"name": "main", "image": image}]}}}


def make(world, kind, spec):
    world.create({"apiVersion": "batch/v1", "kind": kind, "metadata": {"name": "task"}, "spec": spec})


def make_cron_job(world, image, **spec):
    make(world, "CronJob", spec | {"schedule": "* * * * *", "jobTemplate": {"spec": job_spec(image)}})


def pending(world):
    return [pod for pod in world.all("Pod") if pod["status"]["phase"] == "Pending"]


def report(world, pod, phase, **container):
    containers = [pod["status"]["containerStatuses"][0] | container]
    world.api.update_status(pod, pod["status"] | {"phase": phase, "containerStatuses": containers})
    world.wait(0)


def fail(world, pod, code=1):
    report(world, pod, "Failed", state={"terminated": {"exitCode": code, "finishedAt": world.api.clock.timestamp()}})


def test_the_wait_after_a_failed_pod_doubles_up_to_ten_minutes(world):
    make(world, "Job", job_spec(backoffLimit=8))
    delays = []
    while len(delays) < 8:
        world.wait(1)
        fail(world, pending(world)[0])
        failed_ms = world.cluster.now_ms
        while not pending(world):
            world.cluster.advance_to(world.cluster.next_due_ms())
        delays.append((parse_timestamp(pending(world)[0]["metadata"]["creationTimestamp"]) - failed_ms) // 1000)
    assert delays == [10, 20, 40, 80, 160, 320, 600, 600]
    world.wait(1)
    fail(world, pending(world)[0])
    world.wait(1)
    assert world.condition("Job", "task", "Failed") == ("True", "BackoffLimitExceeded")
    assert world.get("Job", "task")["status"]["failed"] == 9


@pytest.mark.parametrize(("limit", "restarts", "fails"), [(2, 1, False), (2, 2, True), (0, 0, False), (0, 1, True)])
def test_restarts_in_place_count_against_the_limit_and_cost_the_pod(world, limit, restarts, fails):
    make(world, "Job", job_spec(restart="OnFailure", backoffLimit=limit))
    world.wait(1)
    report(world, pending(world)[0], "Running", restartCount=restarts)
    world.wait(5)
    assert (world.condition("Job", "task", "Failed") is not None, not world.all("Pod")) == (fails, fails)


def test_an_ignored_failure_is_not_counted(world):
    rules = [{"action": "Ignore", "onExitCodes": {"operator": "NotIn", "values": [1]}}]
    make(world, "Job", job_spec(backoffLimit=0, podFailurePolicy={"rules": rules}))
    world.wait(1)
    fail(world, pending(world)[0], code=3)
    world.wait(11)
    status = world.get("Job", "task")["status"]
    assert (status.get("failed"), status["active"]) == (None, 1)


def test_a_finished_job_goes_with_its_pods_after_its_time_to_live(world):
    make(world, "Job", job_spec("busybox", ttlSecondsAfterFinished=60))
    world.wait(60)
    assert world.statuses() == ["Completed"]
    world.wait(5)
    assert (world.all("Job"), world.all("Pod"), world.cluster.next_due_ms()) == ([], [], None)


def test_a_cron_job_keeps_its_three_latest_jobs(world):
    make_cron_job(world, "busybox")
    world.wait(605)
    minute = world.cluster.now_ms // 60_000
    assert list(map(name_of, world.all("Job"))) == [f"task-{minute - back}" for back in (2, 1, 0)]
    assert len(world.all("Pod")) == 3


@pytest.mark.parametrize(("policy", "ages"), [("Allow", [2, 1, 0]), ("Forbid", [2]), ("Replace", [0])])
def test_a_run_that_lasts_meets_the_concurrency_policy(world, policy, ages):
    make_cron_job(world, "nosuch", concurrencyPolicy=policy)
    world.wait(185)
    assert [world.cluster.now_ms // 60_000 - int(name_of(job)[5:]) for job in world.all("Job")] == ages


@pytest.mark.parametrize(("deadline", "runs"), [({}, 1), ({"startingDeadlineSeconds": 10}, 0)])
def test_resuming_makes_up_for_the_last_run_unless_it_is_too_late(world, deadline, runs):
    make_cron_job(world, "busybox", suspend=True, **deadline)
    assert world.cluster.next_due_ms() is None
    world.wait(86_430)
    world.patch("CronJob", "task", spec={"suspend": False})
    assert (len(world.all("Job")), "TooManyMissedTimes" in world.reasons("task")) == (runs, bool(runs))
