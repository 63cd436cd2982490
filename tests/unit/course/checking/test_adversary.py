import io
import json

import pytest

from playground.course.checking import adversary
from playground.course.checking.adversary import passing_cheats
from playground.course.checking.adversary.advice import ADVICE
from playground.course.checking.check_lessons import check_lessons
from playground.course.checking.review import review
from playground.course.format.ways import WAYS
from tests.support.learning import Learner, lesson_of, patch

WEB = "kubectl create deployment web --image=nginx --replicas=2"
RUNS = {"id": "runs", "kind": "Pod", "selector": "app=web", "status": "Running"}
ON_NODE01 = patch("web", nodeSelector={"kubernetes.io/hostname": "node01"})
TAINTED = "kubectl taint nodes node01 node02 a:NoSchedule"
TOLERATE = patch("web", tolerations=[{"key": "a", "operator": "Exists"}])
GREEDY = f"{WEB}; kubectl set resources deployment web --requests=cpu=1500m; kubectl scale deployment web --replicas=3"
THREE = {"goals": [RUNS | {"count": 3}], "solution": "kubectl set resources deployment web --requests=cpu=200m"}
DRAIN = {
    "goals": [RUNS | {"nodes": "node02"}],
    "solution": ["kubectl scale deployment web --replicas=3", "kubectl drain node01 --ignore-daemonsets"],
}
CRASHES = "kubectl create deployment web --image=busybox -- sh -c 'sleep 3; test -n \"$A\" && sleep 1d'; sleep 100"


def probed(path):
    return patch("web", containers=[{"name": "nginx", "livenessProbe": {"httpGet": {"port": 80, "path": path}}}])


# The set-up, the task, and the ways in which it can be cheated.
HOLES = {
    "placed by luck": ([WEB], {"goals": [RUNS | {"nodes": "node01"}], "solution": ON_NODE01}, {"cordons", "placement"}),
    "any request": ([GREEDY], THREE, {"resources"}),
    "any pods": (
        [f"{WEB} --dry-run=client -o yaml > web.yaml"],
        {"goals": [{"id": "a", "script": "kubectl get pods -l app=web | grep Running"}], "solution": WEB},
        {"stand-ins"},
    ),
    "any replicas": (
        [WEB],
        {
            "goals": [{"id": "a", "kind": "Deployment", "name": "api"}],
            "solution": "kubectl create deployment api --image=nginx",
        },
        {"replicas"},
    ),
    "any probe": (
        [WEB],
        {"goals": [{"id": "a", "script": "kubectl get deploy web -o yaml | grep Probe"}], "solution": probed("/")},
        {"probes", "delays"},
    ),
    "up for a moment": ([CRASHES], {"goals": [RUNS], "solution": "kubectl set env deployment web A=b"}, {"delays"}),
    "gone by label": (
        ["kubectl run a --image=nginx -l old=true"],
        {"goals": [{"id": "a", "kind": "Pod", "selector": "old", "count": 0}], "solution": "kubectl delete pod a"},
        {"relabelling"},
    ),
    "a budget": (
        [WEB, "sleep 5; kubectl create pdb web --selector=app=web --min-available=2"],
        DRAIN,
        {"outages", "relabelling"},
    ),
    "a quota for a while": (
        ["kubectl create quota team --hard=pods=2", WEB],
        {
            "goals": [RUNS | {"count": 2, "fields": {".spec.containers[0].image": "nginx:1.28"}}],
            "solution": [
                "kubectl set image deployment web nginx=nginx:1.28",
                """kubectl patch deployment web -p '{"spec":{"strategy":{"rollingUpdate":{"maxUnavailable":2}}}}'""",
            ],
        },
        {"policies"},
    ),
    "nodes of an earlier step": (
        [],
        {"commands": {"taint": TAINTED, "web": WEB}, "goals": [RUNS], "solution": TOLERATE},
        {"taints"},
    ),
}


@pytest.mark.parametrize("name", HOLES)
def test_a_planted_hole_is_found_with_commands_that_do_finish_the_task(name):
    setup, task, ways = HOLES[name]
    lesson = lesson_of(setup, task)
    cheats, is_complete = passing_cheats(lesson, 0)
    assert is_complete
    assert {cheat.way for cheat in cheats} >= ways
    for cheat in cheats:
        assert Learner(lesson, seed=2).types(*cheat.commands).is_done, cheat


def test_without_the_safeguards_it_finds_what_they_refuse(monkeypatch):
    lesson = lesson_of([TAINTED, WEB], {"goals": [RUNS], "solution": TOLERATE})
    assert passing_cheats(lesson, 0) == ([], True)
    for module in ("playground.course.checking.adversary", "playground.course.checking.playing"):
        monkeypatch.setattr(f"{module}.breaches", lambda *_: ())
    ways = {cheat.way for cheat in passing_cheats(lesson, 0)[0]}
    assert ways >= {"new-nodes", "taints", "tolerations", "pinning", "stand-ins"}


def test_every_way_has_advice():
    assert set(ADVICE) == set(WAYS)


def files_of(setup, task):
    spec = {"format": 1, "minutes": 1, "cluster": {"setup": setup}, "steps": [{"id": "task"} | task]}
    lines = [f"::goal {goal['id']} Done" for goal in task["goals"]]
    lines += [f"::wrong {attempt['id']} No" for attempt in task.get("wrong", ())]
    text = "# Title\n\nSummary\n\n## Task {#task}\n\nDo it.\n\n" + "\n".join(lines)
    return {"lesson.yaml": json.dumps(spec, indent=1).encode(), "en.md": text.encode()}


def test_check_lessons_tells_the_line_the_commands_and_the_mend_and_still_passes(tmp_path):
    files, out, folder = files_of([GREEDY], THREE), io.StringIO(), tmp_path / "greedy"
    folder.mkdir()
    for name, content in files.items():
        (folder / name).write_bytes(content)
    assert check_lessons([folder], out) == 0
    line = files["lesson.yaml"].decode().splitlines().index('   "goals": [') + 1
    assert f"{folder / 'lesson.yaml'}:{line}: A cheat finishes this task. " in out.getvalue()
    assert all(text in out.getvalue() for text in ("`amounts`", '"fair: resources"', '{"cpu":"1m"}'))


@pytest.mark.parametrize(
    "mend",
    [
        {"goals": [RUNS | {"count": 3, "amounts": {".spec.containers[0].resources.requests.cpu": ">=0.1"}}]},
        {"fair": "resources"},
    ],
    ids=["the goal that it advises", "calling it fair"],
)
def test_a_hole_is_closed_by(mend):
    problems, _, _, holes = review("task", files_of([GREEDY], THREE | mend))
    assert (problems, holes) == ([], [])


def test_running_out_of_time_is_a_note(monkeypatch):
    monkeypatch.setattr(adversary, "SECONDS_PER_TASK", -1)
    assert 'there was no time to try every cheat on the step "task"' in review("task", files_of([GREEDY], THREE)).notes


@pytest.mark.parametrize(("mistake", "is_dead_end"), [("rm a", False), ("cd /tmp", True)])
def test_a_restart_must_lead_out_of_each_wrong_attempt(mistake, is_dead_end):
    made = {"kind": "ConfigMap", "name": "a"}
    task = {
        "goals": [made | {"id": "a", "fields": {".data.a": "b"}}],
        "solution": "kubectl create configmap a --from-file=a",
        "wrong": [{"id": "empty", "run": [mistake, "kubectl create configmap a"], "when": [made]}],
    }
    problems, warnings, *_ = review("task", files_of(["printf b > a"], task))
    assert problems == []
    assert ['"Restart this step"' in warning.message for warning in warnings] == [True] * is_dead_end
