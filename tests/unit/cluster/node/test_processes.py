"""Signals, input, and programs that cannot be run."""

import pytest

NEVER = "restartPolicy: Never"
JOB_LIKE = "initContainers: [{name: i, image: %s, command: %s}]"


def test_process_1_gets_only_the_signals_that_it_traps(world):
    world.run("trap 'echo again' HUP; trap 'sleep 2; exit 5' USR1; while :; do sleep 1; done", spec=NEVER)
    assert world.exec("kill 1; kill -9 1; kill -HUP 1") == ""
    world.wait(30)
    assert (world.status(), world.log()) == ("Running", ["again"])
    world.exec("kill -USR1 1")
    world.wait(5)
    assert world.container()["state"]["terminated"]["exitCode"] == 5


def test_a_trap_interrupts_wait_but_not_a_command(world):
    script = "trap 'date +%s' TERM; sleep 20 & wait $!; echo $?; sleep 5; echo end"
    world.run(script, spec=NEVER)
    for _ in range(2):
        world.wait(2)
        world.exec("kill 1")
    world.wait(10)
    first, status, second, end = world.log()
    assert (status, int(second) - int(first), end) == ("143", 5, "end")


def test_what_exec_leaves_in_the_background_goes_on_until_it_is_killed(world):
    world.run(image="nginx:alpine")
    world.exec("while :; do echo x >> /tmp/f; sleep 10; done & sleep 500 &")
    world.wait(25)
    assert world.exec("wc -l < /tmp/f; ps -o args | grep '^sleep 5'") == "3\nsleep 500\n"
    world.exec("pkill -f '^sleep 5'")
    assert world.exec("ps -o args | grep '^sleep 5'") == ""


def test_a_function_takes_its_time_and_returns(world):
    script = "f() { local x=$1; sleep 2; date +%S; return $x; }; x=9; f 3; echo $? $x"
    world.run(script, spec=NEVER, seconds=6)
    assert world.log() == ["03", "3 9"]


def test_an_endless_loop_can_be_piped_into_tee(world):
    world.run("i=0; while true; do echo $i; i=$((i+1)); sleep 1; done | tee /tmp/f", seconds=3.5)
    assert world.log() == world.exec("cat /tmp/f").split() == ["0", "1", "2"]


def test_a_program_that_reads_an_open_input_waits(world):
    world.run(container="{command: [cat], stdin: true}", seconds=60)
    assert (world.status(), world.container()["restartCount"]) == ("Running", 0)


def test_a_script_goes_on_after_a_program_that_is_not_simulated(world):
    world.run("migrate --all; echo status $?", image="acme/shop", spec=NEVER, seconds=3)
    assert world.log() == ["migrate is not simulated here", "status 127"]


@pytest.mark.parametrize(
    ("image", "command", "code"),
    [
        ("python", "[python, -c, 'import sys; sys.exit(3)']", 3),
        ("python", "[python, -c, 'import requests']", 127),
        ("acme/shop", "[migrate]", 1),
    ],
)
def test_a_program_that_cannot_be_run_does_not_succeed(world, image, command, code):
    world.run(image="nginx", spec=f"{NEVER}\n{JOB_LIKE % (image, command)}", seconds=3)
    assert world.pod()["status"]["initContainerStatuses"][0]["state"]["terminated"]["exitCode"] == code


@pytest.mark.parametrize(
    ("image", "is_there", "is_stand_in"),
    [
        ("nonexistent-image", False, False),
        ("cassandra", True, True),
        ("public.ecr.aws/docker/library/busybox:1.36", True, False),
        ("mirror.gcr.io/library/nginx:9.9", False, False),
    ],
)
def test_which_images_exist(world, image, is_there, is_stand_in):
    world.run(image=image, seconds=2)
    assert (world.status() != "ErrImagePull") == is_there
    assert world.cluster.containers.stand_ins(world.pod()) == ["c"] * is_stand_in
