import pytest

from playground.cluster.cluster import Cluster
from playground.course.running.start import start_sandbox
from playground.insight.causes import recent_stories, story_of
from playground.machinery.objects import labels_of, name_of, uid_of
from playground.sandbox.inputs import EditorSave, Line
from playground.sandbox.sandbox import Sandbox
from tests.support.course import LESSONS

WEB = "kubectl create deployment web --image=nginx --replicas=2"
PICK = "POD=$(kubectl get pods -o name | head -1); "
EXPOSE = "kubectl expose deployment web --port=80"


def controller(kind, api_version="apps/v1", spec="selector: {matchLabels: {app: a}}", pod=""):
    template = f"{{metadata: {{labels: {{app: a}}}}, spec: {{containers: [{{name: a, image: nginx}}], {pod}}}}}"
    manifest = f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\nspec: {{{spec}, template: {template}}}"
    return f"echo '{manifest}' | kubectl apply -f -"


def big_pod(name, priority=""):
    spec = f'"containers":[{{"name":"a","image":"nginx","ports":[{{"containerPort":80,"hostPort":80}}]}}]{priority}'
    return f"""kubectl run {name} --image=nginx --overrides='{{"spec":{{{spec}}}}}'"""


def play(*commands, sandbox=None, nodes=("controlplane", "node01", "node02")):
    sandbox = sandbox or Sandbox.new(Cluster.new(nodes))
    for command in commands:
        outcome = sandbox.run(sandbox.cluster.now_ms, Line(command), f"command-{sandbox.cluster.now_ms}")
        assert outcome.status == 0, outcome.stderr
        sandbox.advance_to(sandbox.cluster.now_ms + 10_000)
    return sandbox


def told(story):
    return [step.worded() for step in story.steps]


def stories(sandbox):
    return [told(story) for story in recent_stories(sandbox.cluster, 50)]


def test_the_extra_pod_of_the_relabelling_lesson_is_explained():
    sandbox = start_sandbox(LESSONS["relabel-a-pod"], seed=0, now_ms=1_767_225_600_000)
    before = sandbox.cluster.api.list("Pod", "default")
    old = before[-1]
    replica_set, labels = old["metadata"]["ownerReferences"][0]["name"], labels_of(old)
    play(f"POD_NAME={name_of(old)}; kubectl label pod $POD_NAME app=v1 --overwrite", sandbox=sandbox)
    (new,) = (pod for pod in sandbox.cluster.api.list("Pod", "default") if name_of(pod) not in map(name_of, before))
    assert told(story_of(sandbox.cluster, uid_of(new))) == [
        f"You ran `kubectl label pod {name_of(old)} app=v1 --overwrite`.",
        f"The label `app` of Pod `{name_of(old)}` changed from `kubernetes-bootcamp` to `v1`.",
        f"The pod no longer matched the selector `app=kubernetes-bootcamp,pod-template-hash="
        f"{labels['pod-template-hash']}`, so ReplicaSet `{replica_set}` let it go.",
        "The pod was not deleted: it stays, with no owner.",
        f"ReplicaSet `{replica_set}` counted its pods: it wanted 2 and had 1.",
        f"ReplicaSet `{replica_set}` created Pod `{name_of(new)}`.",
    ]
    assert told(story_of(sandbox.cluster, uid_of(old))) == told(story_of(sandbox.cluster, uid_of(new)))[:4]
    assert told(story_of(sandbox.cluster, uid_of(before[0])))[0] == "The lesson set this up before you began."


STORIES = {
    "a deleted pod is replaced": ([WEB, PICK + "kubectl delete $POD"], ["delete pod/", "deleted", "had 1", "created"]),
    "an adopted pod makes one too many": (
        [WEB, PICK + "kubectl label $POD app-", "kubectl label $POD app=web"],
        ["app=web`", "got the label `app=web`", "adopted it", "wanted 2 and had 3", "deleted Pod"],
    ),
    "scaling passes through the ReplicaSet": (
        [WEB, "kubectl scale deployment web --replicas=5"],
        ["scale", "from 2 to 5", "scaled ReplicaSet", "wanted 5 and had 2", "created Pod", "same story: 2"],
    ),
    "a rollout removes the old pods": (
        [WEB, "kubectl set image deployment web nginx=nginx:1.27"],
        ["set image", "`nginx:1.27`", "has to shrink", "from 2 to 1", "wanted 1 and had 2", "deleted Pod", "story: 1"],
    ),
    "a stuck rollout names what holds it": (
        [WEB, "kubectl set resources deployment web --requests=cpu=99", "sleep 601"],
        ["set resources", "template", "no node can take it", "is stuck", "old pods: 2", "does not roll back"],
    ),
    "a taint evicts": (
        ["kubectl run a --image=nginx", "kubectl taint nodes --all a=b:NoExecute"],
        ["taint", "got the taint `a=b:NoExecute`", "did not tolerate"],
    ),
    "a drain evicts, and the pod is replaced": (
        [WEB, "kubectl drain node01"],
        ["drain node01", "evicted from node `node01`", "had 1", "created Pod"],
    ),
    "a failed node loses its pod after the toleration": (
        [WEB, "node stop node01", "kubectl label node node01 a=b", "sleep 400"],
        ["`node stop node01`", "stopped reporting", "unreachable", "only 300 s", "had 1", "created Pod"],
    ),
    "a deleted node's pod is removed": (
        [WEB, "kubectl delete node node01", "sleep 100"],
        ["delete node", "Node `node01` was deleted", "node was gone"],
    ),
    "a pod is preempted for the one that came": (
        [
            *("kubectl cordon node02; kubectl create priorityclass high --value=9", big_pod("low")),
            big_pod("high", ',"priorityClassName":"high"'),
        ],
        ["run high", "Pod `high` was created", "removed pod `low`"],
    ),
    "pods go with their owners": (
        [WEB, "kubectl delete deployment web"],
        ["delete deployment", "Deployment `web` was deleted", "ReplicaSet", "goes with its owner", "story: 1"],
    ),
    "an orphaned pod stays": (
        [controller("ReplicaSet"), "kubectl delete rs a --cascade=orphan"],
        ["orphan", "was deleted", "lost its owner", "it stays"],
    ),
    "pods go with their namespace": (
        ["kubectl create namespace n; kubectl run a --image=nginx -n n", "kubectl delete namespace n"],
        ["delete namespace", "Namespace `n` was deleted", "in that namespace"],
    ),
    "a DaemonSet follows a node's label": (
        [controller("DaemonSet", pod="nodeSelector: {a: b}"), "kubectl label node node01 a=b"],
        ["label node", "got the label", "node `node01` needed one", "DaemonSet `a` created Pod"],
    ),
    "a DaemonSet leaves a node that lost the label": (
        [
            controller("DaemonSet", pod="nodeSelector: {a: b}"),
            *(f"kubectl label node node01 {a}" for a in ("a=b", "a-")),
        ],
        ["a-`", "lost the label `a`", "no longer suited", "deleted Pod"],
    ),
    "a quota refuses a ReplicaSet's pod": (
        [controller("ReplicaSet"), "kubectl create quota q --hard=pods=1", "kubectl scale rs a --replicas=2"],
        ["scale", "from 1 to 2", "was refused: `exceeded quota: q"],
    ),
    "a Job creates its pod": (
        ["kubectl create job a --image=busybox"],
        ["create job", "Job `a` was created", "Job `a` created Pod"],
    ),
    "a CronJob's pod goes back to the CronJob": (
        ["kubectl create cronjob a --image=busybox --schedule='* * * * *'", "sleep 60"],
        ["create cronjob", "CronJob `a` was created", "schedule", "created Job", "created Pod"],
    ),
    "a StatefulSet brings back the same name": (
        [controller("StatefulSet"), "kubectl delete pod a-0"],
        ["delete pod a-0", "Pod `a-0` was deleted", "StatefulSet `a` created Pod `a-0`"],
    ),
    "a Service's selector matches nothing": (
        [WEB, EXPOSE + " --selector=app=wbe"],
        ["expose", "Service `web` was created", "`app=wbe`", "has `app=web` instead", "no endpoints"],
    ),
    "a Service lost its pods": (
        [WEB, EXPOSE, "kubectl scale deployment web --replicas=0"],
        ["--replicas=0", "from 2 to 0", "scaled", "wanted 0", "deleted Pod", "No pod in namespace", "no endpoints"],
    ),
    "a Service has only unready pods": (
        ["kubectl cordon node01 node02", WEB, EXPOSE],
        ["expose", "was created", "only pods that are not ready", "no node can take it", "no endpoints"],
    ),
    "a Service names a port that its pods lack": (
        [WEB, EXPOSE + " --target-port=http"],
        ["expose", "was created", "no port with the name", "no endpoints"],
    ),
}


@pytest.mark.parametrize(("commands", "expected"), STORIES.values(), ids=STORIES)
def test_a_story_leads_from_the_command_to_the_outcome(commands, expected):
    all_told = stories(play(*commands))
    assert any(
        len(steps) == len(expected) and all(words in step for words, step in zip(expected, steps, strict=True))
        for steps in all_told
    ), "\n\n".join("\n".join(steps) for steps in all_told)


def test_a_standing_story_ends_with_its_trouble():
    sandbox = play(WEB, EXPOSE + " --selector=app=wbe", "kubectl set resources deployment web --requests=cpu=99")
    uid = uid_of(sandbox.cluster.api.get("Service", "default", "web"))
    assert story_of(sandbox.cluster, uid).is_trouble
    assert [story.kind for story in recent_stories(sandbox.cluster, 2)] == ["Deployment", "Service"]
    play("kubectl set selector service web app=web", "kubectl rollout undo deployment web", sandbox=sandbox)
    assert story_of(sandbox.cluster, uid) is None
    assert not any(story.is_trouble for story in recent_stories(sandbox.cluster, 50))


def test_an_edit_is_put_down_to_its_command_line():
    sandbox = play(WEB, "kubectl edit deployment web")
    sandbox.run(
        sandbox.cluster.now_ms,
        EditorSave(sandbox.terminal().foreground.text.replace("replicas: 2", "replicas: 3"), True),
        "save",
    )
    assert stories(sandbox)[0][0] == "You ran `kubectl edit deployment web`."


def test_a_pod_that_is_gone_still_has_its_story():
    sandbox = play("kubectl run a --image=nginx")
    uid = uid_of(sandbox.cluster.api.get("Pod", "default", "a"))
    play("kubectl delete pod a", sandbox=sandbox)
    assert told(story_of(sandbox.cluster, uid)) == ["You ran `kubectl delete pod a`.", "Pod `a` was deleted."]


def test_a_system_pod_was_there_from_the_start():
    cluster = Cluster.new(system_pods=True)
    assert "since the cluster started" in told(story_of(cluster, uid_of(cluster.api.list("Pod")[0])))[0]
    assert recent_stories(cluster, 10) == ()


def test_a_static_pod_is_put_back_by_its_kubelet():
    sandbox = Sandbox.new(Cluster.new(system_pods=True))
    play("kubectl delete pod etcd-controlplane -n kube-system", sandbox=sandbox)
    assert "the kubelet put it back" in stories(sandbox)[0][-1]


def test_a_living_pods_story_outlasts_many_others_and_the_chronicle_stays_small():
    sandbox = play("kubectl run a --image=nginx; kubectl cordon node01 node02", WEB)
    play(*(f"kubectl scale deployment web --replicas={count}" for count in (100, 0) * 4), sandbox=sandbox)
    cluster = sandbox.cluster
    assert told(story_of(cluster, uid_of(cluster.api.get("Pod", "default", "a"))))[0].startswith("You ran `kubectl run")
    assert len(cluster.dump()[0]["memory"]["chronicler"]["entries"]) < 650
    assert stories(sandbox)[0][-1] == "Other pods with the same story: 99."


def test_saving_and_loading_changes_no_story():
    kept = play(WEB, "node stop node01")
    loaded = Sandbox.load(kept.dump())
    assert stories(play("sleep 400", sandbox=loaded)) == stories(play("sleep 400", sandbox=kept))
