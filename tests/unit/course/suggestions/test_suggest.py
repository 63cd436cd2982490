import re

import pytest

from playground.course.format.markdown import parse_inline, to_html
from playground.course.format.spec import Goal
from playground.course.grading.grader import grade
from playground.course.running.start import run_command, start_sandbox
from playground.course.suggestions.offers import MAX_SUGGESTIONS
from playground.course.suggestions.suggest import suggest_goals
from tests.support.course import LESSONS

NOW_MS = 1_800_000_000_000
WEB = "kubectl create deployment web --image=nginx:1.27 --replicas=2"
SERVICE = f"{WEB}; kubectl expose deployment web --port=80"
CHALLENGES = {slug: lesson for slug, lesson in LESSONS.items() if lesson.challenge}


def patch(pod_spec):
    return f"kubectl patch deployment web -p 'spec: {{template: {{spec: {pod_spec}}}}}'"


def apply(manifest):
    return f"kubectl apply -f - <<EOF\n{manifest}\nEOF"


# Set-up, solution, and the labels that are ticked.
ALL_READY = "Deployment `web` has the right number of pods, all up to date and ready"
SCALED = "Deployment `web` runs the right number of pods"
CASES = {
    "nothing": (WEB, "kubectl get pods; sleep 100", []),
    "a pod that its controller replaces": (WEB, "kubectl delete pods -l app=web", []),
    "a new deployment": ("", WEB, [SCALED, "Deployment `web` uses the right image"]),
    "a new pod": ("", "kubectl run db --image=redis -l tier=db", [
        "The pod `db` is running", "Pod `db` uses the right image", "Pod `db` has the right labels"]),
    "a new namespace": ("", "kubectl create namespace shop", ["Namespace `shop` exists"]),
    "a deleted deployment": (WEB, "kubectl delete deployment web", ["Deployment `web` is gone"]),
    "a deleted namespace": (f"kubectl create ns a; {WEB} -n a", "kubectl delete ns a", ["Namespace `a` is gone"]),
    "scaling": (WEB, "kubectl scale deployment web --replicas=1", [SCALED]),
    "scaling to none": (WEB, "kubectl scale deployment web --replicas=0", [SCALED]),
    "an image": (WEB, "kubectl set image deployment web nginx=nginx:1.28", [
        ALL_READY, "Deployment `web` uses the right image"]),
    "a restart": (WEB, "kubectl rollout restart deployment web", [
        ALL_READY, "Deployment `web` has finished rolling out a new version"]),
    "labels": (WEB, "kubectl label deployment web example.com/tier=front app-", [
        "Deployment `web` has the right labels"]),
    "annotations": (WEB, "kubectl annotate deployment web a=b", ["Deployment `web` has the right annotations"]),
    "taints": ("kubectl taint node node01 a=b:NoSchedule", "kubectl taint node node01 a- c:NoExecute", [
        "The node `node01` has the right taints"]),
    "cordons": ("kubectl cordon node02", "kubectl cordon node01; kubectl uncordon node02", [
        "The node `node01` takes no new pods", "The node `node02` takes new pods again"]),
    "a node that is back": ("node stop node01; sleep 60", "node start node01", ["The node `node01` is ready"]),
    "a drain": (WEB, "kubectl drain node01 --ignore-daemonsets", [
        "The pods of Deployment `web` run on the right nodes", "The node `node01` takes no new pods",
        "The node `node01` has been emptied"]),
    "a node selector": (WEB, patch("{nodeSelector: {kubernetes.io/hostname: node01}}"), [
        ALL_READY, "The pods of Deployment `web` may run on the right nodes, and nowhere else",
        "The pods of Deployment `web` run on the right nodes"]),
    "spreading": (WEB, patch(
        "{topologySpreadConstraints: [{maxSkew: 2, topologyKey: kubernetes.io/hostname,"
        " whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}]}"), [
        ALL_READY, "The pods of Deployment `web` are spread evenly"]),
    "a pod bound by hand": ("", """kubectl run db --image=redis --overrides='{"spec":{"nodeName":"node01"}}'""", [
        "The pod `db` is running", "The pod `db` runs on the right node", "Pod `db` uses the right image"]),
    "a toleration": (WEB, patch("{tolerations: [{key: gpu, operator: Exists}]}"), [
        ALL_READY, "Deployment `web` has the right `tolerations`"]),
    "resources": (WEB, "kubectl set resources deployment web --requests=cpu=0.1,memory=64Mi", [
        ALL_READY, "Deployment `web` has the right `resources.requests`"]),
    "a removed variable": (f"{WEB}; kubectl set env deployment web A=b", "kubectl set env deployment web A-", [
        ALL_READY, "Deployment `web` has the right `env`"]),
    "a new service": (WEB, "kubectl expose deployment web --port=80", ["Service `web` answers, from the right pods"]),
    "a service that cannot answer": (WEB, "kubectl expose deployment web --port=80 --target-port=8 --type=NodePort", [
        "Service `web` has the right `ports`", "Service `web` has the right `selector`",
        "Service `web` has the right `type`"]),
    "a headless service": ("", "kubectl create service clusterip db --clusterip=None", [
        "Service `db` has the right `selector`", "Service `db` has the right `clusterIP`"]),
    "a selector": (SERVICE, "kubectl set selector service web a=b", ["Service `web` has the right `selector`"]),
    "data": ("", "printf 'a\\nb\\n' > app.conf; kubectl create cm c --from-file=app.conf --from-literal=mode=on", [
        "ConfigMap `c` holds the right data"]),
    "a secret": ("", "kubectl create secret generic s --from-literal=password=x", ["Secret `s` holds the right data"]),
    "a job": ("", "kubectl create job once --image=busybox -- true", [
        "Job `once` has completed", "Job `once` runs the right command", "Job `once` uses the right image"]),
    "a cron job's jobs": ("kubectl create cronjob c --image=busybox --schedule='* * * * *' -- true", "sleep 200", []),
    "a role": ("", "kubectl create role r --verb=get,list --resource=pods", ["Role `r` has the right `rules`"]),
    "a built-in role for a user": ("", "kubectl create clusterrolebinding r --clusterrole=view --user=jane", [
        "User `jane` has the rights that it needs", "User `jane` has no rights that it should not have"]),
    "a table in a file": (WEB, "kubectl get pods -o wide > pods.txt", ["The file `pods.txt` holds the right answer"]),
    "an answer by way of a variable": (WEB, "cd /tmp; p=$(kubectl get pods -o name | head -1); echo $p | tee a", [
        "The file `/tmp/a` holds the right answer"]),
    "a stateful set's claims": ("", apply(
        "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {selector: {matchLabels: {a: b}},"
        " template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: redis}]}}, volumeClaimTemplates:"
        " [{metadata: {name: v}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}"), [
        "StatefulSet `db` has the right number of pods, all up to date and ready",
        "StatefulSet `db` uses the right image",
        "StatefulSet `db` has the right `volumeClaimTemplates`"]),
}  # fmt: skip


def played(setup, solution, seed=1, lesson=None):
    start = start_sandbox(lesson, seed=seed, now_ms=NOW_MS + seed * 1_000_000)
    run_command(start, f"{setup}\nsleep 10", "setup")
    solved = start.copy()
    for command in [solution] if isinstance(solution, str) else solution:
        run_command(solved, command, "solution")
    solved.advance_to(solved.cluster.now_ms + 10_000)
    return start, solved


def suggested(setup, solution, seed=1, lesson=None):
    return suggest_goals(*played(setup, solution, seed, lesson), [solution] if isinstance(solution, str) else solution)


def ticked(suggestions):
    return [suggestion for suggestion in suggestions if suggestion.is_ticked]


@pytest.mark.parametrize(("setup", "solution", "labels"), CASES.values(), ids=CASES)
def test_the_ticked_goals_say_what_the_solution_did(setup, solution, labels):
    suggestions = suggested(setup, solution)
    assert sorted(suggestion.label.worded() for suggestion in ticked(suggestions)) == sorted(labels)
    # Nothing that chance or the clock chose is in a goal: they hold for another learner, on another day.
    start, solved = played(setup, solution, seed=2)
    assert suggest_goals(start, solved, [solution]) == suggestions
    for goal, _, _, is_met_at_start, _ in suggestions:
        assert (grade(goal, start).met, grade(goal, solved).met) == (is_met_at_start, True)
        assert Goal.model_validate(goal.model_dump(exclude_defaults=True)) == goal


@pytest.mark.parametrize("slug", CHALLENGES)
def test_a_challenge_gets_goals_that_its_solution_meets_under_another_seed(slug):
    lesson = CHALLENGES[slug]
    suggestions = ticked(suggested("", lesson.steps[0].solution, 1, lesson))
    start, solved = played("", lesson.steps[0].solution, 2, lesson)
    assert 1 <= len(suggestions) <= 5
    assert all(grade(goal, solved).met for goal, *_ in suggestions)
    assert not all(grade(goal, start).met for goal, *_ in suggestions)


def test_a_manifest_with_other_names_and_another_order_passes():
    solution = "kubectl run db --image=redis --env=A=1 --env=B=2"
    container = "{name: main, image: redis, env: [{name: B, value: '2'}, {name: C}, {name: A, value: '1'}]}"
    _, other = played(
        "", apply(f"{{apiVersion: v1, kind: Pod, metadata: {{name: db}}, spec: {{containers: [{container}]}}}}")
    )
    assert [grade(goal, other).met for goal, *_ in ticked(suggested("", solution))] == [True] * 3


def test_a_value_stays_text_in_its_label():
    [suggestion] = ticked(suggested("", "echo a > '`[a](b) **c'"))
    html = to_html(parse_inline(suggestion.label.worded()))
    assert re.findall("<(.*?)>", html) == ["code", "/code"]


def test_long_and_similar_names_get_ids_of_their_own_and_the_list_is_bounded():
    solution = f"for n in $(seq 30); do kubectl create cm {'a' * 80}$n; kubectl create cm a.$n; done"
    suggestions = suggested("", f"kubectl create cm a-1; {solution}")
    assert len({suggestion.goal.id for suggestion in suggestions}) == len(suggestions) == MAX_SUGGESTIONS


def test_the_sandboxes_are_left_as_they_were():
    start, solved = played(WEB, "kubectl rollout restart deployment web")
    before = start.dump(), solved.dump()
    assert suggest_goals(start, solved, [])
    assert (start.dump(), solved.dump()) == before
