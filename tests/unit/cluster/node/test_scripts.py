import json

import pytest

from playground.cluster.cluster import Cluster
from playground.host.processes.running import feed
from playground.host.processes.state import Process
from playground.machinery import records
from playground.programs.table import CONTAINER_PROGRAMS

NEVER = "restartPolicy: Never"
SHARED = """
volumes: [{name: logs, emptyDir: {}}]
containers:
  - name: side
    image: busybox
    args: [/bin/sh, -c, 'tail -n+1 -F /logs/1.log']
    volumeMounts: [{name: logs, mountPath: /logs}]
"""
MOUNT = "volumeMounts: [{name: logs, mountPath: /var/log}]"
COUNTER = 'i=0; while true; do echo "$i: $(date +%T)" >> /var/log/1.log; i=$((i+1)); sleep 1; done'

SCRIPTS = {
    "and and or choose": ("false && echo a || echo b > /tmp/f; cat /tmp/f; ! true; echo $?", ["b", "1"], 0),
    "if takes one branch": ("if false; then echo a; elif sleep 1; then echo b; else echo c; fi", ["b"], 0),
    "for keeps its place over a sleep": ("for i in a $(seq 2); do sleep 1; echo $i; done", ["a", "1", "2"], 0),
    "busybox has no counting for": (
        "for ((i=0; i<2; i++)); do :; done",
        ["sh: syntax error: bad for loop variable"],
        2,
    ),
    "break and continue": (
        "i=0; while :; do i=$((i+1)); case $i in 1) continue;; 3|4) break;; esac; echo $i; sleep 1; done; echo end",
        ["2", "end"],
        0,
    ),
    "exit ends the script from inside a loop": ("while true; do sleep 1; exit 3; done; echo no", [], 3),
    "set -e spares a condition": ("set -e; if false; then :; fi; false || echo a; false; echo b", ["a"], 1),
    "the last status is the exit code": ("sleep 1; false", [], 1),
    "a missing command is 127": ("nope", ["sh: nope: not found"], 127),
    "busybox has no curl": ("curl x", ["sh: curl: not found"], 127),
    "nor bash": ("bash -c 'echo a'; sleep 1; echo 'echo b' | bash", ["sh: bash: not found"] * 2, 127),
    "which finds only what the image has": ("which wget curl bash", ["/bin/wget"], 1),
    "uname names the pod": ("uname -n", ["p"], 0),
    "tail can start at a line": ("seq 3 | tail +3", ["3"], 0),
    "tail names a missing file once": (
        "tail -f /no",
        ["tail: can't open '/no': No such file or directory", "tail: no files"],
        1,
    ),
    "ls has the usual columns": (
        "ls -l /etc/hostname",
        ["-rw-r--r--    1 root     root             2 Jan  1 00:00 /etc/hostname"],
        0,
    ),
    "a loop's redirection covers all turns": ("for i in 1 2; do echo $i; sleep 1; done > /f; cat /f", ["1", "2"], 0),
    "a loop can read a file": ("seq 2 > /f; while read n; do echo x$n; done < /f", ["x1", "x2"], 0),
    "a background task runs beside the script": ("(sleep 2; echo b) & sleep 1; echo a; wait; echo c", [*"abc"], 0),
    "a function can sleep": ("f() { sleep 1; echo a; }; f; f", ["a", "a"], 0),
    "a script file gets arguments": ("echo 'sleep 1; echo $1; exit 4' > /s; sh /s a; echo $?", ["a", "4"], 0),
    "exec does not come back": ("exec /bin/echo a; echo b", ["a"], 0),
    "timeout ends a command": ("timeout 2 sleep 100; echo $?", ["Terminated", "143"], 0),
    "a trap runs at the end": ("trap 'echo bye' EXIT; sleep 1; echo a", ["a", "bye"], 0),
    "a line can be printed in parts": ("printf a; sleep 1; echo b", ["ab"], 0),
    "a here-document is written": ("cat <<E > /f\n$HOSTNAME\nE\ncat /f", ["p"], 0),
    "the directory and variables last": ("cd /tmp; x=1; sleep 1; echo $x $(pwd) $(whoami)", ["1 /tmp root"], 0),
    "a long loop without a sleep ends": ("for i in $(seq 1500); do x=$i; done; echo $x", ["1500"], 0),
}


@pytest.mark.parametrize(("script", "log", "code"), SCRIPTS.values(), ids=SCRIPTS)
def test_a_script_prints_and_exits_as_in_a_shell(world, script, log, code):
    world.run(script, spec=NEVER, seconds=10)
    assert (world.log(), world.container()["state"]["terminated"]["exitCode"]) == (log, code)


def test_a_syntax_error_ends_the_container(world):
    world.run("while true; echo a", spec=NEVER)
    assert world.container()["state"]["terminated"]["exitCode"] == 2
    assert "syntax error" in world.log()[0]


def test_sleep_keeps_a_container_running_until_its_end(world):
    world.run(container="command: [sleep, '3600']", spec=NEVER)
    assert world.timeline(4000, world.status) == [(0, "Running"), (3600, "Completed")]


@pytest.mark.parametrize("script", ["sleep infinity", "tail -f /dev/null", "while true; do :; done"])
def test_what_never_returns_keeps_running_without_a_timer(world, script):
    world.run(script, seconds=60)
    assert (world.status(), world.container()["restartCount"], world.cluster.next_due_ms()) == ("Running", 0, None)


def test_a_busy_loop_uses_the_cpu_up_to_its_limit(world):
    world.run("while true; do :; done", container="resources: {limits: {cpu: 300m}}")
    assert world.runtime.meter()(world.pod())["c"].cpu_millis == 300


@pytest.mark.parametrize("script", ["while true; do date; sleep 5; done", "while :; do (date; sleep 5); done"])
def test_a_periodic_loop_logs_as_time_passes_and_has_no_timer(world, script):
    world.run(script, seconds=12)
    assert world.cluster.next_due_ms() is None
    assert world.log() == [f"Thu Jan  1 00:00:{second} UTC 2026" for second in ("01", "06", "11")]
    assert world.runtime.next_line_ms(world.pod(), "c") == world.cluster.now_ms + 4000


def test_a_counter_is_right_after_a_week_and_its_log_is_bounded(world):
    world.run("i=0; while true; do echo $i; i=$((i+1)); sleep 1; done", seconds=7 * 86400 + 1.5)
    numbers = list(map(int, world.log()))
    assert numbers == list(range(7 * 86400 - len(numbers) + 1, 7 * 86400 + 1))
    assert 100 < len(numbers) <= 1000


def test_a_sidecar_follows_a_shared_file(world):
    world.run(COUNTER, container=MOUNT, spec=SHARED, seconds=4.5)
    assert world.cluster.next_due_ms() is None
    assert world.log("side") == ["0: 00:00:01", "1: 00:00:02", "2: 00:00:03", "3: 00:00:04"]
    world.wait(3600)
    assert world.log("side")[-1] == world.exec("tail -n 1 /var/log/1.log").strip() == "3603: 01:00:04"


def test_a_loop_that_waits_for_a_name_sees_the_service_appear_even_after_slowing_down(world):
    script = "until nslookup db.default.svc.cluster.local; do sleep 2; done"
    init = f"initContainers: [{{name: wait, image: busybox, command: [sh, -c, '{script}']}}]"
    world.run(image="nginx", spec=init, seconds=400)
    assert world.status() == "Init:0/1"
    assert len(world.timeline(100, lambda: world.cluster.now_ms)) < 10
    world.create("Service", "db", spec={"ports": [{"port": 80}]})
    world.wait(5)
    assert world.status() == "Running"


def test_an_interactive_shell_keeps_its_state_and_can_be_interrupted(world):
    world.run(image="nginx")
    runtime, pod = world.runtime, world.pod()
    process, printed = runtime.spawn(pod, "c", ["bash"], interactive=True), []
    for line in ("cd /tmp; x=1", "sleep 100; echo no", "", "echo $x; false", "exit"):
        feed(process, line)
        printed += [output.text for output in runtime.resume(pod, "c", process)]
        process = records.load(Process, json.loads(json.dumps(records.dump(process))))
    assert (printed, process.cwd, process.exit) == (["1\n"], "/tmp", 1)


def test_copying_saving_reading_and_smaller_steps_change_nothing(new_world):
    straight, jumpy = new_world(), new_world()
    for world in (straight, jumpy):
        world.run(COUNTER, container=MOUNT, spec=SHARED)
        world.run("echo $RANDOM; for i in 1 2; do sleep 3; done & sleep 7; exit 1", name="crash")
        world.run(image="ngnix", name="pull")
        world.run("sleep 99", container="livenessProbe: {exec: {command: [cat, /no]}}", name="probed")
    straight.wait(140)
    for turn in range(20):
        jumpy.wait(7)
        jumpy.log("side")
        saved = json.loads(json.dumps(jumpy.cluster.dump()))
        jumpy.cluster = jumpy.cluster.copy() if turn % 2 else Cluster.load(*saved, programs=CONTAINER_PROGRAMS)
    assert json.dumps(jumpy.cluster.dump()) == json.dumps(straight.cluster.dump())
    assert jumpy.log("side") == straight.log("side")


def test_a_costly_loop_gets_few_turns_at_one_look(world):
    world.run("while true; do seq 5000 | wc -l; sleep 0.01; done", seconds=60)
    assert 0 < len(world.log()) < 50
