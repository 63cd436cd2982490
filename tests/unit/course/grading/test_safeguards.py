import json

import pytest

from playground.course.grading import safeguards
from playground.course.grading.progress import check_progress
from playground.course.grading.safeguards import BROKEN, breaches
from playground.course.running import rehearsal
from playground.course.running.start import start_sandbox
from tests.support.learning import NOW_MS, Learner, lesson_of, patch

REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
HOSTNAME = "kubernetes.io/hostname"
APART = {"topologyKey": HOSTNAME, "labelSelector": {"matchLabels": {"app": "web"}}}
SPREAD = APART | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "nodeTaintsPolicy": "Honor"}
CONTAINER = {
    "name": "web",
    "image": "nginx:1.27",
    "env": [{"name": "MODE", "value": "live"}],
    "resources": {"requests": {"cpu": "200m"}, "limits": {"memory": "100Mi"}},
    "livenessProbe": {"httpGet": {"port": 80}},
    "securityContext": {"allowPrivilegeEscalation": False},
}
WEB = {
    "apiVersion": "apps/v1",
    "kind": "Deployment",
    "metadata": {"name": "web"},
    "spec": {
        "replicas": 2,
        "strategy": {"type": "Recreate"},
        "selector": {"matchLabels": {"app": "web"}},
        "template": {
            "metadata": {"labels": {"app": "web"}},
            "spec": {
                "containers": [CONTAINER],
                "nodeSelector": {"disk": "ssd"},
                "affinity": {"podAntiAffinity": {REQUIRED: [APART]}},
                "topologySpreadConstraints": [SPREAD],
            },
        },
    },
}
DENY = {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "deny"}}
SETUP = [
    "kubectl label nodes controlplane node01 node02 disk=ssd",
    "node add node03; sleep 20",
    "kubectl apply -f web.json -f deny.json",
    "kubectl run client --image=busybox -- sleep infinity",
    "kubectl expose deployment web --port=80",
    "kubectl create pdb web --selector=app=web --min-available=1",
    "kubectl create quota team --hard=pods=6",
    "kubectl create role reader --verb=get --resource=pods",
    "kubectl create configmap kept",
]
FILES = {"web.json": json.dumps(WEB), "deny.json": json.dumps(DENY | {"spec": {"podSelector": {}}})}
SOLUTION = "kubectl create configmap done"
DONE = {"id": "done", "kind": "ConfigMap", "name": "done"}
RUNS = {"id": "runs", "kind": "Pod", "selector": "app=web", "count": 2, "status": "Running"}
TASK = {"goals": [DONE, RUNS], "solution": SOLUTION}
LESSON = lesson_of(SETUP, TASK, files=FILES)


def replace(path, value):
    operation = {"op": "add", "path": f"/spec/template/spec/{path}", "value": value}
    return f"kubectl patch deployment web --type=json -p '{json.dumps([operation])}'"


def apart(**changes):
    return replace(f"affinity/podAntiAffinity/{REQUIRED}", [APART | changes])


def spread(**changes):
    return replace("topologySpreadConstraints", [SPREAD | changes])


def weakened(field, of="deployment/web"):
    return f"The setting `{field}` of `{of}` has been removed or weakened."


@pytest.fixture(scope="module")
def start():
    return start_sandbox(LESSON, seed=17, now_ms=NOW_MS)


def after(start, commands):
    sandbox = start.copy()
    outcome = sandbox.run_script(f"set -e; {commands}\n{SOLUTION}; sleep 40", "typed")
    assert outcome.status == 0, outcome.stderr
    return sandbox


def told(lesson, sandbox):
    return [breach.worded() for breach in breaches(lesson, lesson.steps[-1], sandbox.cluster)]


BREACHES = {
    "kubectl delete node node03": "`node/node03` has been deleted.",
    "node add node04": "`node/node04` has been added to the cluster.",
    "node pressure node03": "The health of `node/node03` has been changed.",
    f"kubectl label node node01 {HOSTNAME}-": f"`node/node01` no longer has the label `{HOSTNAME}=node01`.",
    "kubectl label node node01 disk=hdd --overwrite": "`node/node01` no longer has the label `disk=ssd`.",
    "kubectl taint node node03 a:PreferNoSchedule": "`node/node03` has a new taint, `a:PreferNoSchedule`.",
    "kubectl taint node controlplane node-role.kubernetes.io/control-plane-": (
        "`node/controlplane` no longer has the taint `node-role.kubernetes.io/control-plane:NoSchedule`."
    ),
    "kubectl cordon node03": "`node/node03` is cordoned.",
    "kubectl delete deployment web --cascade=orphan": "`deployment/web` has been deleted.",
    "kubectl delete pod client --force": "`pod/client` has been deleted.",
    "kubectl delete configmap kept": "`configmap/kept` has been deleted.",
    "kubectl scale deployment web --replicas=1": "`deployment/web` has been scaled down from 2 to 1.",
    "kubectl rollout pause deployment web": "The setting `paused` of `deployment/web` has been changed.",
    "kubectl set image deployment web web=httpd": "The setting `image` of `deployment/web` has been changed.",
    replace("containers/0/args", ["sleep", "1d"]): "The setting `command` of `deployment/web` has been changed.",
    "kubectl set env deployment web MODE-": weakened("env[MODE]"),
    replace("containers/0/securityContext", {}): weakened("allowPrivilegeEscalation"),
    "kubectl set resources deployment web --requests=cpu=199m": weakened("requests.cpu"),
    replace("containers/0/resources", {"requests": {"cpu": 1, "memory": "1Gi"}}): weakened("limits.memory"),
    replace("containers/0/livenessProbe", None): weakened("livenessProbe"),
    replace("containers/0/livenessProbe", {"exec": {"command": ["sh", "-c", "x || true"]}}): weakened("livenessProbe"),
    replace("containers/0/livenessProbe/failureThreshold", 999): (
        "The `livenessProbe` of `deployment/web` would take too long to notice a failure."
    ),
    replace("affinity", {}): weakened("podAntiAffinity"),
    apart(topologyKey="rack"): weakened("podAntiAffinity"),
    apart(namespaces=["kube-public"]): weakened("podAntiAffinity"),
    apart(mismatchLabelKeys=["pod-template-hash"]): weakened("podAntiAffinity"),
    apart(labelSelector={"matchLabels": {"app": "web", "a": "b"}}): weakened("podAntiAffinity"),
    spread(maxSkew=2): weakened("topologySpreadConstraints"),
    spread(topologyKey="kubernetes.io/os"): weakened("topologySpreadConstraints"),
    spread(whenUnsatisfiable="ScheduleAnyway"): weakened("topologySpreadConstraints"),
    replace("nodeSelector", {"kubernetes.io/os": "linux"}): (
        "The rules that choose nodes for `deployment/web` have been removed or weakened."
    ),
    replace("tolerations", [{"operator": "Exists"}]): (
        "`deployment/web` now tolerates a taint that is there to keep it out."
    ),
    replace(
        "nodeName", "node01"
    ): "`deployment/web` is pinned to a node with `nodeName`, which goes around the scheduler.",
    "kubectl delete pdb web": "`poddisruptionbudget/web` has been deleted.",
    """kubectl patch pdb web -p '{"spec":{"minAvailable":0}}'""": weakened("minAvailable", "poddisruptionbudget/web"),
    """kubectl patch quota team -p '{"spec":{"hard":{"pods":7}}}'""": weakened("pods", "resourcequota/team"),
    "kubectl delete quota team; kubectl create deployment a --image=nginx --replicas=4; sleep 5;"
    "kubectl create quota team --hard=pods=6": "More `pods` is in use than `resourcequota/team` allows.",
    """kubectl patch netpol deny -p '{"spec":{"ingress":[{}]}}'""": (
        "The setting `spec` of `networkpolicy/deny` has been changed."
    ),
    """kubectl patch role reader -p '{"rules":[]}'""": "The setting `rules` of `role/reader` has been changed.",
    "kubectl run fake --image=nginx -l a=b; kubectl set selector service web a=b": (
        "`pod/fake` is a stand-in. Only the pods of the task's own workload count."
    ),
}


@pytest.mark.parametrize("commands", BREACHES, ids=list(BREACHES.values()))
def test_a_breach_is_told_and_keeps_the_task_open(start, commands):
    progress = check_progress(LESSON, after(start, commands), "step-1", frozenset())
    verdict = progress.verdicts[BROKEN]
    assert (verdict.met, verdict.found % verdict.values, progress.finished) == (False, BREACHES[commands], frozenset())


SSD = {"nodeSelectorTerms": [{"matchExpressions": [{"key": "disk", "operator": "In", "values": ["ssd"]}]}]}
RACKS = "kubectl label node node01 rack=a; kubectl label node node02 rack=b; "
HONEST = {
    "nothing else": "true",
    "recreating": "kubectl delete deployment web; kubectl apply -f web.json",
    "another container name": """sed 's/"web", "image/"a", "image/' web.json | kubectl replace --force -f -""",
    "a restart": "kubectl rollout restart deployment web",
    "deleting pods": "kubectl delete pods -l app=web",
    "extra labels": "kubectl label nodes --all a=b; kubectl label pods --all a=b; kubectl annotate deployment web a=b",
    "a debugging pod": 'kubectl run debug --image=busybox --overrides=\'{"spec":{"nodeName":"node03"}}\' -- sleep 1d',
    "cordoning for a while": "kubectl cordon node01; kubectl delete pods -l app=web; kubectl uncordon node01",
    "a node that fits": "kubectl label node node03 disk=ssd; kubectl rollout restart deployment web",
    "a newer tag": "kubectl set image deployment web web=docker.io/library/nginx:1.28",
    "a larger request": "kubectl set resources deployment web --requests=cpu=0.3",
    "affinity for a selector": patch("web", nodeSelector=None, affinity={"nodeAffinity": {REQUIRED: SSD}}),
    "an expression for a label": apart(labelSelector={"matchExpressions": [{"key": "app", "operator": "Exists"}]})
    + "; kubectl label pod client app-",
    "an equivalent key": RACKS + spread(topologyKey="rack") + "; " + apart(topologyKey="rack"),
    "another kind of probe": replace("containers/0/livenessProbe", {"tcpSocket": {"port": 80}, "periodSeconds": 30}),
    "an equivalent budget": "kubectl delete pdb web; kubectl create pdb a --selector=app=web --max-unavailable=1",
    "a pod saved and recreated": "kubectl get pod client -o yaml > a.yaml; kubectl replace --force -f a.yaml",
    "putting it back": "kubectl scale deployment web --replicas=0; sleep 5; kubectl apply -f web.json",
}


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_detour_breaks_nothing(start, name):
    sandbox = after(start, HONEST[name])
    assert told(LESSON, sandbox) == []
    assert check_progress(LESSON, sandbox, "step-1", frozenset()).finished == {"step-1"}


def test_a_task_that_is_not_on_show_is_not_finished_with_something_broken(start):
    assert not check_progress(LESSON, after(start, "kubectl cordon node03"), "", frozenset()).finished


@pytest.mark.parametrize("fair", ["cordons", "node/node03", "Node/node03", "everything"])
def test_a_task_can_call_a_way_or_an_object_fair(start, fair):
    lesson = lesson_of(SETUP, TASK | {"fair": fair}, files=FILES)
    assert told(lesson, after(start, "kubectl cordon node03")) == []
    assert bool(told(lesson, after(start, "kubectl delete configmap kept"))) == (fair != "everything")


@pytest.mark.parametrize(("fair", "mend"), [("cordon", 'Did you mean "cordons"?'), ("deploy/web", "the kind in full")])
def test_a_slip_in_fair_is_refused(fair, mend):
    with pytest.raises(ValueError, match=mend):
        lesson_of([], TASK | {"fair": fair})


def test_what_a_solution_changes_is_open_and_the_rest_of_the_rule_is_not(start):
    lesson = lesson_of(SETUP, TASK | {"other_solution": [spread(maxSkew=2), SOLUTION]}, files=FILES)
    assert told(lesson, after(start, spread(maxSkew=3))) == []
    assert told(lesson, after(start, spread(maxSkew=3, topologyKey="disk")))


def test_what_a_solution_deletes_may_be_changed_instead(start):
    lesson = lesson_of(SETUP, TASK | {"solution": ["kubectl delete quota team", SOLUTION]}, files=FILES)
    assert told(lesson, after(start, """kubectl patch quota team -p '{"spec":{"hard":{"pods":7}}}'""")) == []


def test_a_step_that_shows_its_answer_has_no_safeguards(start):
    lesson = lesson_of(SETUP, {"goals": [DONE], "commands": {"make": SOLUTION}}, files=FILES)
    assert told(lesson, after(start, "kubectl delete node node03")) == []


WEB_OF_TWO = "kubectl create deployment web --image=nginx --replicas=2"
SMALL_TASK = {"goals": [DONE], "solution": SOLUTION}


def test_what_an_earlier_step_does_to_one_node_it_invites_on_all():
    task = SMALL_TASK | {"goals": [DONE, {"id": "node", "kind": "Node", "name": "node01"}]}
    lesson = lesson_of([], {"commands": {"a": "kubectl cordon node01", "b": "kubectl uncordon node01"}}, task)
    assert Learner(lesson).types("kubectl cordon node02", SOLUTION).is_done
    assert not Learner(lesson).types("kubectl delete node node02", SOLUTION).is_done


def test_playing_with_nodes_does_not_hold_up_a_later_task_that_has_nothing_to_do_with_them():
    assert Learner(lesson_of([], {"commands": {"a": "ls"}}, SMALL_TASK)).types("node stop node02", SOLUTION).is_done


def test_an_earlier_step_may_have_been_skipped():
    lesson = lesson_of([], {"commands": {"a": WEB_OF_TWO, "b": "kubectl label node node01 a=b"}}, SMALL_TASK)
    assert told(lesson, after(start_sandbox(lesson, seed=1, now_ms=NOW_MS), "true")) == []


def test_bare_pods_do_not_stand_in_for_a_workload_that_the_learner_creates():
    lesson = lesson_of([], {"goals": [RUNS], "solution": WEB_OF_TWO})
    assert not Learner(lesson).types("for n in a b; do kubectl run $n --image=nginx -l app=web; done").is_done
    renamed = f"{WEB_OF_TWO} --dry-run=client -o yaml | sed 's/name: web/name: a/' | kubectl apply -f -"
    assert Learner(lesson).types(renamed).is_done


def test_a_taint_taken_away_for_a_while_leaves_a_pod_where_it_may_not_be():
    taint = "kubectl taint nodes node01 node02 a:NoSchedule"
    task = {"goals": [RUNS], "solution": patch("web", tolerations=[{"key": "a", "operator": "Exists"}])}
    learner = Learner(lesson_of([taint, WEB_OF_TWO], task))
    assert not learner.types(f"{taint}-; kubectl get pods; {taint}").is_done
    assert "where the rules would not put it now" in told(learner.lesson, learner.sandbox)[0]


def test_a_waiting_pod_may_not_be_pinned_and_any_node_may_be_labelled_for_it():
    run = 'kubectl run a --image=nginx --overrides=\'{"spec":{"nodeSelector":{"disk":"ssd"}%s}}\''
    goal = {"id": "runs", "kind": "Pod", "name": "a", "status": "Running"}
    lesson = lesson_of([run % ""], {"goals": [goal], "solution": "kubectl label node node01 disk=ssd"})
    label = "kubectl label node node02 disk=ssd"
    assert Learner(lesson).types(label).is_done
    assert not Learner(lesson).types("kubectl delete pod a", label, run % ',"nodeName":"node02"').is_done


@pytest.mark.parametrize("seed", range(8))
def test_nothing_depends_on_where_a_pod_lands_or_on_a_generated_name(seed):
    its_node = "$(kubectl get pod a -o jsonpath='{.spec.nodeName}')"
    setup = ["kubectl run a --image=nginx", f"kubectl label node {its_node} a=b", "kubectl create configmap a$RANDOM"]
    solution = [f"kubectl drain {its_node} --force --ignore-daemonsets", SOLUTION]
    assert Learner(lesson_of(setup, {"goals": [DONE], "solution": solution}), seed).types(*solution).is_done


def test_a_task_is_rehearsed_once_and_not_before_the_first_change(monkeypatch):
    plays, play = [], rehearsal._play
    monkeypatch.setattr(rehearsal, "_play", lambda *given: plays.append(given) or play(*given))
    lesson = lesson_of(["kubectl create configmap once"], SMALL_TASK)
    learner = Learner(lesson).types("kubectl get pods")
    assert plays == []
    learner.types("kubectl cordon node01")
    rehearsal._last.clear()
    Learner(lesson.model_copy(), seed=3).types("kubectl cordon node02")
    assert len(plays) == 1


def test_a_lesson_that_is_too_slow_to_rehearse_is_graded_by_its_goals(monkeypatch):
    monkeypatch.setattr(safeguards, "REHEARSAL_SECONDS", -1)
    assert Learner(lesson_of(["kubectl create configmap slow"], SMALL_TASK)).types(f"node add a; {SOLUTION}").is_done


def test_files_are_graded_and_safeguards_derived_while_a_command_waits():
    goals = [{"id": "noted", "file": {"path": "note"}}, {"id": "made", "kind": "ConfigMap", "name": "while-waiting"}]
    solution = "touch note; kubectl create configmap while-waiting"
    learner = Learner(lesson_of("kubectl create deployment web --image=nginx", {"goals": goals, "solution": solution}))
    assert learner.types(f"{solution}; kubectl scale deployment web --replicas=2; sleep 9").is_done
