import pytest

from playground import paths
from playground.cluster.cluster import DEFAULT_NODES
from playground.course.format.document import Document
from playground.course.format.spec import LANGUAGES, CourseSpec
from playground.course.running.start import run_command, start_sandbox
from tests.support.course import LESSONS
from tests.support.learning import NOW_MS, learner_in, patch


def on_host(name, node):
    return patch(name, nodeSelector={"kubernetes.io/hostname": node})


# For each lesson's last task: a wrong attempt, and a solution other than the lesson's own that follows it.
ATTEMPTS = {
    "relabel-a-pod": (
        "kubectl label pods -l app=hello-node debug=true",
        "kubectl label pods -l debug=true pod-template-hash-",
    ),
    "taints-and-tolerations": (
        "kubectl create -f my-mysql-pod.yml",
        """kubectl delete pod backend
        kubectl run backend --image=mysql --env=MYSQL_ROOT_PASSWORD=x --overrides='{"spec": {"tolerations": [
            {"key": "app", "operator": "Exists"}, {"key": "maintenance"}]}}'""",
    ),
    "node-labels": (
        "kubectl label node worker2 gpu=nvidia; kubectl apply -f trainer.yaml",
        on_host("trainer", "worker2"),
    ),
    "deployment-labels": (
        "sed '/tier: web/d' shop.yaml | kubectl apply -f -",
        "kubectl delete deployment shop; sed 's/version: v1/&\\n        tier: web/' shop.yaml | kubectl create -f -",
    ),
    "annotations": (
        "kubectl set image deployment babo-dep nginx=nginx:1.27 --record",
        "sed 's/nginx:1.14/nginx:1.27/; s/back-to-1.14/security update/' test-deploy.yaml | kubectl apply -f -",
    ),
    "dedicated-nodes": (
        "node start wn-01; kubectl uncordon wn-01; kubectl rollout restart deployment mein-deployment",
        "kubectl label nodes wn-01 wn-02 a=b; " + patch("mein-deployment", nodeSelector={"a": "b"}),
    ),
    "node-affinity": (
        "kubectl apply -f archive.yaml; " + patch("archive", nodeSelector={"disktype": "ssd"}),
        "kubectl label node wn-01 disktype=ssd",
    ),
    "pod-affinity": ("kubectl apply -f backup.yaml", on_host("backup", "wn-03")),
}


def test_every_section_has_a_title_in_every_language():
    for section in Document(paths.LESSONS / "course.yaml").validate(CourseSpec).sections:
        assert set(section.titles) == set(LANGUAGES)


@pytest.mark.parametrize("slug", ATTEMPTS)
def test_a_task_refuses_a_wrong_attempt_and_accepts_another_solution(slug):
    learner = learner_in(slug)
    assert [learner.types(attempt).is_done for attempt in ATTEMPTS[slug]] == [False, True]


@pytest.mark.parametrize("slug", ["first-steps", "selectors-and-namespaces", "requests", "services"])
def test_deleting_pods_takes_no_grace_period(slug):
    sandbox, waits_ms = start_sandbox(LESSONS[slug], seed=1, now_ms=NOW_MS), []
    for step in LESSONS[slug].steps:
        for text, status in [*((it.run, it.exit) for it in step.commands.values()), *((it, 0) for it in step.solution)]:
            before_ms = sandbox.cluster.now_ms
            run_command(sandbox, text, step.id, status)
            waits_ms += [sandbox.cluster.now_ms - before_ms] * ("delete pod" in text)
    assert max(waits_ms) <= 3000


def test_set_up_is_settled_and_leaves_no_history():
    sandbox = start_sandbox(LESSONS["relabel-a-pod"], seed=1, now_ms=NOW_MS)
    assert [pod["status"]["phase"] for pod in sandbox.cluster.api.list("Pod", "default")] == ["Running"] * 3
    assert sandbox.terminal().history == []


def test_the_free_sandbox_has_the_default_nodes_and_system_pods():
    api = start_sandbox(None, seed=1, now_ms=NOW_MS).cluster.api
    assert tuple(node["metadata"]["name"] for node in api.list("Node")) == DEFAULT_NODES
    assert api.list("Pod", "kube-system")
