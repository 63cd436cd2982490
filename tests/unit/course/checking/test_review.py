import json
import pickle

import pytest

from playground.course.checking.review import MAX_OMISSIONS, merge, plan, review
from playground.course.format.bundle import example_files

WEB = "kubectl create configmap web"
WEB_GOAL = {"id": "made", "kind": "ConfigMap", "name": "web"}


def manifest(*names):
    return "---\n".join(f"apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {name}\n" for name in names)


def task(solution, files=None):
    spec = {
        "format": 1,
        "minutes": 1,
        "cluster": {"setup": ["kubectl create deployment old --image=nginx", "kubectl create configmap kept"]},
        "files": files or {},
        "steps": [{"id": "task", "goals": [WEB_GOAL], "solution": solution}],
    }
    text = "# 演習\n\n概要\n\n## 課題 {#task}\n\n::goal made 完成\n" + "".join(
        f"::file {name}\n" for name in files or ()
    )
    return {"lesson.yaml": json.dumps(spec, indent=1).encode(), "ja.md": text.encode()}


def left_out(solution, files=None):
    findings = review("task_12345678", task(solution, files))
    assert findings.problems == []
    return [warning.message.partition(" without ")[2].partition(". Add")[0] for warning in findings.warnings]


UNCHECKED = [
    "kubectl create configmap other",
    "kubectl scale deployment old --replicas=2",
    "kubectl rollout restart deployment old",
    "kubectl delete pods -l app=old",
    "kubectl annotate configmap kept a=b",
    "kubectl cordon node01",
    "node stop node01",
    "echo answer > answer.txt",
]


@pytest.mark.parametrize("command", UNCHECKED)
def test_a_change_that_no_goal_asks_for_is_a_warning(command):
    assert left_out([WEB, command]) == [f"`{command}`"]


@pytest.mark.parametrize("joint", ["; ", " && ", "\n", "\n# and\n"])
def test_each_statement_of_a_command_is_left_out(joint):
    assert left_out([f"kubectl cordon node01{joint}{WEB}"]) == ["`kubectl cordon node01`"]


def test_commands_that_change_nothing_are_no_warning():
    looking = ["kubectl get pods", "sleep 100", "cd /tmp", "kubectl run x --image=nginx --dry-run=server"]
    waiting = ["kubectl rollout status deployment old", "kubectl exec deployment/old -- curl -s localhost"]
    assert left_out([*looking, f"kubectl get configmap web || {WEB}", *waiting]) == []


def test_a_document_of_a_here_document_is_left_out():
    command = f"kubectl apply -f - <<'EOF'\n{manifest('web', 'other')}EOF"
    assert left_out([command]) == ["document 2 (ConfigMap) in `kubectl apply -f - <<'EOF' …`"]


def test_a_document_of_a_file_is_left_out_unless_it_changes_nothing():
    warnings = left_out(["kubectl apply -f all.yaml"], {"all.yaml": manifest("other", "kept", "web")})
    assert warnings == ["document 1 (ConfigMap) in `kubectl apply -f all.yaml`"]


def test_a_warning_has_the_line_of_its_command():
    files = task([WEB, "kubectl cordon node01"])
    [warning] = review("task", files).warnings
    assert "cordon" in files[str(warning.path)].decode().splitlines()[warning.line - 1]


def test_a_solution_that_fails_is_one_problem_and_no_warning():
    problems, warnings, *_ = review("task", task(["kubectl create configmap wbe", "kubectl cordon node01"]))
    assert ([problem.path.name for problem in problems], warnings) == (["lesson.yaml"], [])


def test_a_long_solution_is_tried_only_so_far_and_says_so():
    jobs = plan("task", task([WEB, *["ls"] * 100]))
    assert len(jobs) == 5 + MAX_OMISSIONS
    assert f"only the first {MAX_OMISSIONS} statements" in jobs[0]().notes[-1]


def test_the_jobs_and_their_findings_travel_between_processes():
    files = example_files()
    files["lesson.yaml"] += b"      - kubectl cordon node01\n"
    results = [pickle.loads(pickle.dumps(pickle.loads(pickle.dumps(job))())) for job in plan("web", files)]
    assert merge(results) == review("web", files)
    assert len(merge(results).warnings) == 1
