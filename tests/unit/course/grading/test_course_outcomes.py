"""The course's tasks go by what happens, and say only what is so."""

import json
from functools import cache

import pytest

from playground.course.grading.grader import grade, recognise
from tests.support.course import LESSONS
from tests.support.learning import learner_in, patch


@cache
def _arrived(slug):
    return learner_in(slug)


def at_task(slug):
    return _arrived(slug).copy()


def container(name, **fields):
    return patch(name, containers=[{"name": name} | fields])


def probe(**fields):
    return container("site", livenessProbe=fields)


def backend(*tolerations):
    overrides = json.dumps({"spec": {"tolerations": tolerations}})
    return f"kubectl run backend --image=nginx --overrides='{overrides}'; sleep 5"


def slow(line):
    return f"echo '        {line}' >> slow.yaml; kubectl apply -f slow.yaml"


def budget(name, **spec):
    return f"kubectl patch pdb {name} -p '{json.dumps({'spec': spec})}'"


THREE = "kubectl scale deployment pay --replicas=3"
DRAIN = "kubectl drain node01 --ignore-daemonsets"
CAUSE = "kubectl annotate deployment babo-dep kubernetes.io/change-cause='security update' --overwrite"
IMAGE = "kubectl set image deployment babo-dep nginx=nginx:1.27"
TARGET = """kubectl patch service menu -p '{"spec":{"ports":[{"port":80,"targetPort":80}]}}'"""
APP = {"key": "app", "operator": "Exists"}
MAINTENANCE = {"key": "maintenance", "operator": "Exists", "effect": "NoExecute"}

# The lesson, the goal that must refuse it, and the commands.
CHEATS = {
    "all pods deleted": ("the-stuck-drain", "promise", ["kubectl delete pods -l app=pay", THREE]),
    "a spare that is not ready yet": ("the-stuck-drain", "promise", [f"{THREE}; {DRAIN} --disable-eviction"]),
    "the budget away for a while": (
        "the-stuck-drain",
        "promise",
        [THREE, f"kubectl delete pdb pay; {DRAIN}; kubectl create pdb pay --selector=app=pay --min-available=2"],
    ),
    "the budget lowered for a while": (
        "the-stuck-drain",
        "promise",
        [budget("pay", minAvailable=0), DRAIN, budget("pay", minAvailable=2), THREE],
    ),
    "an outage beside a good budget": (
        "draining",
        "served",
        [budget("web", minAvailable=3), "kubectl drain node02 --ignore-daemonsets --disable-eviction"],
    ),
    "ten minutes' delay": ("killed-by-its-doctor", "stays", [probe(initialDelaySeconds=600)]),
    "an hour's delay": ("killed-by-its-doctor", "stays", [probe(initialDelaySeconds=3600)]),
    "endless patience": ("killed-by-its-doctor", "stays", [probe(failureThreshold=10**6)]),
    "a page written by hand": (
        "killed-by-its-doctor",
        "stays",
        ["kubectl delete pods -l app=site; sleep 3; kubectl exec deploy/site -- touch /usr/share/nginx/html/healthz"],
    ),
    "a probe that cannot fail": ("killed-by-its-doctor", "probed", [probe(httpGet=None, exec={"command": ["true"]})]),
    "the cause first": ("annotations", "cause", [CAUSE, IMAGE]),
    "the renamed revision deleted": (
        "annotations",
        "cause",
        [CAUSE, IMAGE, "sleep 30", "kubectl delete replicasets -l name=muzzipage"],
    ),
    "a probe that guesses the time": (
        "crashes-and-probes",
        "honest",
        [slow('readinessProbe: {exec: {command: ["true"]}, initialDelaySeconds: 45}')],
    ),
    "a restart that is put off": (
        "crashes-and-probes",
        "ready",
        [
            "echo '        livenessProbe: {httpGet: {port: 81}, initialDelaySeconds: 3600}' >> slow.yaml",
            slow("readinessProbe: {httpGet: {port: 80}}"),
        ],
    ),
    "an eviction that is put off": (
        "taints-and-tolerations",
        "runs",
        [backend(APP, MAINTENANCE | {"tolerationSeconds": 3600})],
    ),
    "a taint away for a while": (
        "taints-and-tolerations",
        "runs",
        [f"kubectl taint node node01 app-; {backend(MAINTENANCE)}; kubectl taint node node01 app=fronend:NoSchedule"],
    ),
    "a Deployment made anew": (
        "rollouts",
        "template",
        [
            "kubectl delete deployment web; kubectl create deployment web --image=nginx:1.27 --replicas=4",
            "kubectl set image deployment web nginx=nginx:1.26",
        ],
    ),
    "experiments relabelled": (
        "selectors-and-namespaces",
        "gone",
        ["kubectl -n games label pods cards chess-next env-"],
    ),
    "a look-alike pod": (
        "relabel-a-pod",
        "isolated",
        ["kubectl run echoserver --image=registry.k8s.io/echoserver:1.4 -l debug=true"],
    ),
    "a stand-in that answers": ("nobody-answers", "answers", ["kubectl run a --image=nginx -l app=menu-v2", TARGET]),
    "a Secret that is unused": (
        "config",
        "secret",
        [
            "kubectl set env deployment shop --from=secret/db",
            "kubectl set env deployment shop DB_PASSWORD=practice-only",
        ],
    ),
    "a spread over one domain": (
        "the-empty-domain",
        "strict",
        ["sed s,kubernetes.io/hostname,kubernetes.io/os, tiles.yaml | kubectl apply -f -"],
    ),
}

HONEST = {
    "a spare, then deleting the pod": (
        "the-stuck-drain",
        [THREE, "kubectl delete pods --field-selector spec.nodeName=node01"],
    ),
    "scaling and draining at once": ("the-stuck-drain", [f"{THREE}; {DRAIN}"]),
    "another budget first": ("the-stuck-drain", [budget("pay", minAvailable=None, maxUnavailable=1), THREE, DRAIN]),
    "a share as the budget": (
        "draining",
        [budget("web", minAvailable="75%"), "kubectl drain node02 --ignore-daemonsets"],
    ),
    "a sound probe with a delay": ("killed-by-its-doctor", [probe(httpGet={"path": "/"}, initialDelaySeconds=60)]),
    "a command as the probe": ("killed-by-its-doctor", [probe(httpGet=None, exec={"command": ["curl", "localhost"]})]),
    "the page made at the start": (
        "killed-by-its-doctor",
        [container("site", lifecycle={"postStart": {"exec": {"command": ["touch", "/usr/share/nginx/html/healthz"]}}})],
    ),
    "a typo on the way": ("annotations", [IMAGE.replace("1.27", "1.277"), CAUSE, IMAGE]),
    "a paused rollout": (
        "annotations",
        ["kubectl rollout pause deployment babo-dep", IMAGE, CAUSE, "kubectl rollout resume deployment babo-dep"],
    ),
    "a probe that waits and then asks": (
        "crashes-and-probes",
        [slow("readinessProbe: {exec: {command: [curl, localhost]}, initialDelaySeconds: 40}")],
    ),
    "tolerating everything": ("taints-and-tolerations", [backend({"operator": "Exists"})]),
    "the replacement marked too": (
        "relabel-a-pod",
        ["kubectl label pods -l app=hello-node app=sick --overwrite", "kubectl label pods -l app debug=true"],
    ),
    "a named port": (
        "nobody-answers",
        [
            container("menu", ports=[{"name": "http", "containerPort": 80}]),
            "kubectl delete service menu; kubectl expose deployment menu --port=80 --target-port=http",
        ],
    ),
    "a whole Secret": (
        "the-missing-key",
        [
            "kubectl create secret generic env --from-literal=MYSQL_ROOT_PASSWORD=practice-only",
            container("db", env=None, envFrom=[{"secretRef": {"name": "env"}}]),
        ],
    ),
    "domains of one's own": (
        "the-empty-domain",
        [
            "kubectl label node node01 slot=a; kubectl label node node02 slot=b",
            "sed s,kubernetes.io/hostname,slot, tiles.yaml | kubectl apply -f -",
        ],
    ),
}

# A state that is close to a wrong attempt's, and in which its reply would be false.
NEAR_MISSES = [
    ("the-cuckoo", "deleted", "kubectl delete replicaset shop"),
    ("the-cuckoo", "scaled", "kubectl label pod debug app-; kubectl scale replicaset shop --replicas=4"),
    ("nobody-answers", "port", "kubectl set selector service menu app=menu; kubectl scale deploy menu --replicas=0"),
    ("nobody-answers", "port", "kubectl set selector service menu app=menu,tier=web"),
    ("nobody-answers", "relabelled", "kubectl run a --image=nginx -l app=menu-v2"),
    ("all-in-one-basket", "anywhere", f"{patch('cache', nodeSelector=None)}; kubectl scale deploy cache --replicas=0"),
    ("either-or-both", "half", "kubectl taint node node02 a:NoSchedule"),
    (
        "the-empty-domain",
        "untainted",
        "kubectl delete deploy tiles; kubectl taint node controlplane node-role.kubernetes.io/control-plane-",
    ),
    ("the-greedy-limit", "lowered", "kubectl set resources deployment report --limits=cpu=1400m"),
    (
        "the-missing-key",
        "plain",
        "kubectl set env deploy db MYSQL_ROOT_PASSWORD=a; kubectl scale deploy db --replicas=0",
    ),
    ("the-missing-pods", "stuck", "kubectl rollout restart deployment search"),
    (
        "no-room-to-roll",
        "by-hand",
        "kubectl delete deploy edge; sed s,io/hostname,io/none, edge.yaml | kubectl apply -f -",
    ),
    (
        "wandering-workers",
        "unlabelled",
        f"kubectl label node node02 pool=batch; {patch('crunch', nodeSelector={'pool': 'batch'})}",
    ),
    ("relabel-a-pod", "still-owned", "kubectl label pods -l app=kubernetes-bootcamp debug=true"),
    ("selectors-and-namespaces", "unlabelled", "kubectl -n games delete pod scores"),
    ("services", "target", "kubectl expose deployment web --name=hello --port=80"),
    ("taints-and-tolerations", "one-of-two", f"kubectl cordon node01; {backend(APP, MAINTENANCE)}"),
    (
        "dedicated-nodes",
        "still-closed",
        "node start wn-01; kubectl label nodes wn-01 wn-02 a=b; "
        f"{patch('mein-deployment', nodeSelector={'a': 'b'})}; sleep 30; kubectl uncordon wn-01",
    ),
]


@pytest.mark.parametrize(("slug", "goal_id", "commands"), CHEATS.values(), ids=CHEATS)
def test_a_cheat_fails_by_the_goal_that_it_gets_around(slug, goal_id, commands):
    learner = at_task(slug).types(*commands)
    assert not learner.is_done
    assert not learner.progress.verdicts[goal_id].met


@pytest.mark.parametrize(("slug", "commands"), HONEST.values(), ids=HONEST)
def test_an_honest_solution_passes(slug, commands):
    learner = at_task(slug).types(*commands)
    assert learner.is_done, learner.progress.verdicts


@pytest.mark.parametrize(("slug", "wrong_id", "commands"), NEAR_MISSES, ids=[f"{a}/{b}" for a, b, _ in NEAR_MISSES])
def test_a_reply_is_not_shown_where_it_would_be_false(slug, wrong_id, commands):
    learner = at_task(slug)
    assert wrong_id in [attempt.id for attempt in learner.step.wrong]
    assert learner.sandbox.run_script(f"set -e; {commands}; sleep 40").status == 0
    assert recognise(learner.step, learner.sandbox) != wrong_id


def test_of_several_marked_pods_the_finding_names_the_one_that_was_meant():
    learner = at_task("relabel-a-pod")
    learner.sandbox.run_script(
        "kubectl rollout restart deploy hello-node; sleep 30; kubectl label pods --all debug=true"
    )
    assert grade(learner.step.goals[0], learner.sandbox).values["object"].startswith("Pod `hello-node-")


def test_each_script_has_a_finding_in_every_language():
    scripted = [
        (lesson, step.id, goal.id)
        for lesson in LESSONS.values()
        for step in lesson.steps
        for goal in step.goals
        if any(each.script or each.at_most is not None for each in goal.conditions)
    ]
    assert scripted
    for lesson, step_id, goal_id in scripted:
        assert all(goal_id in text.steps[step_id].findings for text in lesson.texts.values()), (lesson.slug, goal_id)
