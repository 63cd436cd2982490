"""Interpreters are reused and starts are shared, and no learner may notice."""

import pytest

from playground import paths
from playground.cluster.cluster import Cluster
from playground.course.format.loading import load_lesson
from playground.course.running.start import start_sandbox, warm_up
from playground.engine.starts import PERIOD_MS, SharedStarts
from playground.insight.diagram import Drawer
from playground.sandbox.sandbox import Sandbox
from playground.sandbox.storage.packing import joined

NOW_MS = 1_767_225_600_000
LOOK_AROUND = "cat secret /tmp/secret; echo $x $y; alias; declare -f f; trap; umask; dirs; shopt extglob; history"
IN_A_POD = "kubectl run a --image=busybox -- sleep 999 >/dev/null; sleep 5; kubectl exec a -- sh -c "


def new():
    return start_sandbox(None, seed=1, now_ms=NOW_MS)


def test_nothing_of_one_shell_is_left_for_the_next():
    before = new().run_script(LOOK_AROUND)
    new().run_script("echo 1 | tee secret /tmp/secret; x=1; export y=2; alias a=b; f() { :; }; trap : INT")
    new().run_script("umask 077; shopt -s extglob; pushd /tmp; sleep infinity")
    assert new().run_script(LOOK_AROUND) == before


def test_nothing_of_one_container_is_left_for_another_of_the_same_name():
    assert new().run_script(IN_A_POD + "'x=1; echo mine > /tmp/f; cat /tmp/f'").stdout == "mine\n"
    outcome = new().run_script(IN_A_POD + "'echo [$x]; cat /tmp/f'")
    assert (outcome.stdout, outcome.status) == ("[]\n", 1)


@pytest.mark.parametrize(
    "command", ["touch /bin/x", "mkdir /bin/x", "ln -s /tmp /bin/x", "touch x; mv x /bin; touch -r /usr/bin /bin"]
)
def test_a_file_among_the_programs_is_kept(command):
    sandbox = Sandbox.new(Cluster.new())
    sandbox.run_script(f"sudo sh -c '{command}'")
    assert "x" in Sandbox.load(sandbox.dump()).run_script("ls /bin").stdout.split()


def test_learners_who_share_a_start_go_their_own_ways():
    starts = SharedStarts()
    first, second = (starts.copy(None, seed=seed, now_ms=NOW_MS + seed).live.sandbox for seed in (1, 2))
    untouched = second.dump()
    make = "kubectl create deployment web --image=nginx >/dev/null; kubectl get pods -o name"
    names = first.run_script(f"{make}; touch f; node stop node01; kubectl delete pods -n kube-system --all").stdout
    assert second.dump() == untouched
    assert starts.copy(None, seed=2, now_ms=NOW_MS + 3).live.sandbox.dump() == untouched
    assert second.run_script(make).stdout not in names


def test_each_copy_of_a_shared_start_is_saved_and_drawn_as_its_own():
    starts = SharedStarts()
    for seed in (1, 2):
        live, parts = starts.copy(None, seed=seed, now_ms=NOW_MS)
        assert Sandbox.load(parts).dump() == live.sandbox.dump()
        assert live.drawer.draw() == Drawer(live.sandbox.cluster).draw()
        live.sandbox.run_script(f"kubectl run p{seed} --image=nginx; touch f{seed}; node stop node0{seed}")
        assert Sandbox.load(joined(parts, live.changes_to_save())).dump() == live.sandbox.dump()
        assert live.drawer.draw() == Drawer(live.sandbox.cluster).draw()


def test_lessons_that_share_a_cluster_begin_as_with_their_own():
    starts = SharedStarts()
    for slug in ("relabel-a-pod", "nobody-answers"):
        lesson = load_lesson(paths.LESSONS / slug)
        shared = starts.copy(lesson, seed=1, now_ms=NOW_MS).live.sandbox
        assert shared.dump() == start_sandbox(lesson, seed=1, now_ms=NOW_MS).dump()


def test_what_copies_share_fills_the_cache_once():
    starts = SharedStarts()
    first, *_, last = (starts.copy(None, seed=seed, now_ms=NOW_MS) for seed in range(10))
    assert first.live.sandbox.estimated_bytes() >= Sandbox.load(new().dump()).estimated_bytes() * 0.95
    assert last.live.sandbox.estimated_bytes() < first.live.sandbox.estimated_bytes() / 3


def test_a_new_sandbox_stores_little():
    assert sum(map(len, SharedStarts().copy(None, seed=7, now_ms=NOW_MS + 10**10).parts.values())) < 13_000


def test_a_shared_start_is_never_far_behind_the_clock():
    starts = SharedStarts()
    starts.copy(None, seed=1, now_ms=NOW_MS)
    later_ms = NOW_MS + PERIOD_MS
    later = starts.copy(None, seed=5, now_ms=later_ms).live.sandbox
    assert later.dump() == start_sandbox(None, seed=5, now_ms=later_ms).dump()


def test_warming_up_runs_into_no_error(caplog):
    warm_up()
    assert caplog.records == []
