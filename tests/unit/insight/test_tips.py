import pytest

from playground.cluster.cluster import Cluster
from playground.course.running.start import start_sandbox
from playground.insight.tips import with_tips
from playground.messages import Message
from playground.sandbox.inputs import EditorSave, Line
from playground.sandbox.sandbox import Sandbox
from tests.conformance.reference import transcript
from tests.support.paths import CASES

POD = """\
apiVersion: v1
kind: Pod
metadata:
  name: a
spec:
  containers:
  - name: web
    image: nginx
"""
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
      - name: web
        image: nginx
"""
DAEMON_SET = DEPLOYMENT.replace("Deployment", "DaemonSet")
WEB = "kubectl create deployment web --image=nginx; sleep 5\n"


def apply(manifest):
    return f"kubectl apply -f - <<'EOF'\n{manifest}EOF\n"


def tips_in(outcome):
    return [Message(chunk.text, chunk.values or {}).worded() for chunk in outcome.chunks if chunk.stream == "tip"]


def run(text, sandbox=None):
    sandbox = sandbox or Sandbox.new(Cluster.new(["controlplane", "node01"]), {"pod.yaml": POD})
    plain = sandbox.run(sandbox.cluster.now_ms, Line(text), "command")
    tipped = with_tips(sandbox, plain)
    assert (tipped.stdout, tipped.stderr, tipped.status) == (plain.stdout, plain.stderr, plain.status)
    return tipped


MISTAKES = {
    "a tab is found on its line": (apply(POD.replace("  name: a", "\tname: a")), "Line 4 of the manifest is indented"),
    "a list that lost its only dash is named": (apply(POD.replace("- name", "  name")), "`spec.containers` is a list"),
    "a lost dash that breaks the YAML is put back": (
        apply(POD.replace("- name", "name")),
        "Line 7 of the manifest starts an item of a list, so it needs a dash: `- name: web`",
    ),
    "the first of two items lost its dash": (
        apply(POD.replace("- name", "  name") + "  - name: b\n    image: redis\n"),
        "Line 7 of the manifest starts an item",
    ),
    "a line is one space off": (apply(POD.replace("    image", "     image")), "Put exactly 4 spaces before `image"),
    "YAML that no small change mends gets the rules": (apply(POD + "    args: a: b\n"), "needs quotes"),
    "a dash too many is named": (apply(POD + "  nodeSelector:\n  - a: b\n"), "`spec.nodeSelector` is not a list"),
    "a colon lacks its space": (apply(POD + "  nodeSelector:\n    a:b\n"), "a space after each colon"),
    "an unquoted number is located": (
        apply(POD + "    env:\n    - name: PORT\n      value: 80\n"),
        "`spec.containers[0].env[0].value` must be text",
    ),
    "an unquoted boolean is located": (
        apply(POD.replace("name: a", "name: a\n  labels: {ssd: yes}")),
        "`metadata.labels.ssd` must be text",
    ),
    "a quoted number is located": (apply(DEPLOYMENT + '  replicas: "2"\n'), "`spec.replicas` must be a number"),
    "a field that is too deep is sent up": (apply(POD + "    nodeSelector: {a: b}\n"), "directly under `spec`."),
    "a pod's field on a Deployment is sent to its template": (
        apply(DEPLOYMENT + "  tolerations: []\n"),
        "directly under `spec.template.spec`.",
    ),
    "a container's field on the pod is sent down": (apply(POD + "  env: []\n"), "under `spec.containers[0]`."),
    "a field that skipped a level gets it": (apply(POD + "    limits: {cpu: 1}\n"), "`spec.containers[0].resources`"),
    "an indented spec is sent to the top": (
        apply(POD.partition("spec:")[0] + "  spec:\n    containers: []\n"),
        "`spec` is in the wrong place. It belongs at the top level",
    ),
    "a selector's labels are sent under matchLabels": (
        apply(DEPLOYMENT.replace("    matchLabels:\n  ", "")),
        "under `spec.selector.matchLabels`",
    ),
    "a misspelt field is corrected": (apply(DEPLOYMENT + "  replica: 2\n"), "Did you mean `replicas`?"),
    "a field in a patch is corrected": (
        WEB + """kubectl patch deploy web -p '{"spec":{"replica":3}}'""",
        "`replicas`?",
    ),
    "a bare name gets its full form": (apply(POD + "  volumes: [{name: a, secret: {name: a}}]\n"), "`secretName`?"),
    "a field of another kind leads to explain": (apply(DAEMON_SET + "  replicas: 2\n"), "explain daemonset.spec`"),
    "an outdated apiVersion gets today's": (
        apply(DEPLOYMENT.replace("apps/v1", "extensions/v1beta1")),
        "Write `apiVersion: apps/v1`",
    ),
    "a misspelt kind is corrected": (apply(DEPLOYMENT.replace("Deployment", "Deploymnet")), "mean `Deployment`?"),
    "a kind in lower case is corrected": (apply(POD.replace("Pod", "pod")), "Did you mean `Pod`?"),
    "a misspelt type is corrected": ("kubectl get pdos", "Did you mean `pods`?"),
    "a misspelt verb is corrected": ("kubectl gte pods", "Did you mean `get`?"),
    "a misspelt subcommand is corrected, not its flag": ("kubectl create deploymnet a --image=x", "`deployment`?"),
    "a missing verb is pointed out": ("kubectl pods", "`kubectl get pods`"),
    "a missing type is pointed out": (WEB + "kubectl describe web", "`deployment web`"),
    "a misspelt flag is corrected": ("kubectl get pods --show-label", "Did you mean `--show-labels`?"),
    "a misspelt kubectl is corrected": ("kubeclt get pods", "Did you mean `kubectl`?"),
    "a misspelt name is corrected": (WEB + "kubectl get deploy wbe", "The nearest name is `web`"),
    "a Deployment's name leads to its pod's": (WEB + "kubectl describe pod web-x; kubectl get pod web", "is `web-"),
    "a misspelt file is corrected": ("kubectl apply -f pod.yml", "Did you mean `pod.yaml`?"),
    "a file in another folder is found": ("mkdir a; cd a; kubectl apply -f pod.yaml", "Did you mean `../pod.yaml`?"),
    "an object in another namespace is found": (WEB + "kubectl get deploy web -n kube-system", "Use `-n default`"),
    "the context's namespace counts": (
        WEB + "kubectl config set-context --current --namespace=kube-public; kubectl get deploy web",
        "not in `kube-public`",
    ),
    "a missing namespace can be created": ("kubectl run a --image=nginx -n shop", "`kubectl create namespace shop`"),
    "a selector against its template names the label": (
        apply(DEPLOYMENT.replace("app: web", "app: shop", 1)),
        "asks for `app=shop`",
    ),
    "an immutable selector is named": (
        apply(DEPLOYMENT) + apply(DEPLOYMENT.replace("app: web", "app: shop")),
        "`spec.selector` cannot change",
    ),
    "a pod has to be replaced": (apply(POD) + apply(POD + "  nodeSelector: {a: b}\n"), "Most of a Pod's `spec`"),
    "a label needs --overwrite": (WEB + "kubectl label deploy web app=shop", "Add `--overwrite`"),
    "a taint without an effect gets the form": ("kubectl taint node node01 a=b", "`key=value:Effect`"),
    "a taint with a wrong effect gets the form": ("kubectl taint node node01 a=b:noschedule", "`key=value:Effect`"),
    "a taint that is not there cannot be removed": ("kubectl taint node node01 a-", "not on the node"),
    "drain refuses a DaemonSet's pods": (apply(DAEMON_SET) + "kubectl drain node01", "`--ignore-daemonsets`"),
    "drain refuses a bare pod": (apply(POD) + "kubectl drain node01", "Add `--force`"),
    "drain refuses local data": (
        apply(DEPLOYMENT + "      volumes: [{name: a, emptyDir: {}}]\n") + "kubectl drain node01",
        "`--delete-emptydir-data`",
    ),
    "drain is held by a budget": (
        WEB + "kubectl create pdb web --selector=app=web --min-available=1; kubectl drain node01 --timeout=10s",
        "A PodDisruptionBudget allows no more",
    ),
    "curly quotes in a command are pointed out": ("kubectl get pods -l \u201capp=web\u201d", "curly quotes"),
    "curly quotes in a manifest are pointed out": (apply(POD.replace(": a", ": \u201ca\u201d")), "curly quotes"),
    "a long dash before a flag is pointed out": ("kubectl get pods \u2013n kube-system", "long dash"),
    "a long dash in a list is pointed out": (apply(POD.replace("- ", "\u2013 ")), "long dash"),
    "a non-breaking space after kubectl is shown": ("kubectl\u00a0get pods", "`kubectl␣get`"),
    "a full-width space between words is shown": ("kubectl get\u3000pods", "`get␣pods`"),
    "non-breaking spaces as indentation are shown": (apply(POD.replace("  name", "\u00a0 name")), "`␣ name: a`"),
    "a pasted prompt is pointed out": ("$ kubectl get pods", "is a prompt"),
    "an error behind a pipe gets its tip": ("kubectl get pdos | wc -l", "`pods`?"),
    "an error inside timeout gets its tip": ("timeout 5 kubectl get pdos 2>&1", "`pods`?"),
    "a field with no effect here is owned up to": (apply(POD + "  hostPID: true\n"), "`hostPID` is stored"),
    "a load balancer's address is not waited for": ("kubectl create service loadbalancer a --tcp=80", "stays pending"),
    "an Ingress where no controller is": ("kubectl create ingress a --rule=/=a:80", "no Ingress controller"),
}


@pytest.mark.parametrize(("text", "expected"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_gets_one_tip(text, expected):
    outcome = run(text)
    (tip,) = tips_in(outcome)
    assert expected in tip, outcome.stderr


NO_TIP = {
    "correct commands": WEB + "kubectl apply -f pod.yaml; kubectl get pods -A; kubectl drain node01 --force",
    "curly quotes that are meant": "kubectl annotate node node01 note=\u201chi\u201d",
    "curly quotes that are not the cause": "kubectl annotate node nothing note=\u201chi\u201d",
    "a word too many, which is no misspelt name": "kubectl drain node node01",
    "a name like no other": WEB + "kubectl get deploy database",
    "an object that a later command creates": "kubectl get pod a; kubectl apply -f pod.yaml",
    "an error that is thrown away": "kubectl get pdos 2>/dev/null",
    "a custom resource": apply("apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: {name: a}\n"),
    "a dry run of a field with no effect": apply(POD + "  hostPID: true\n").replace("-f", "--dry-run=server -f"),
}


@pytest.mark.parametrize("text", NO_TIP.values(), ids=NO_TIP)
def test_there_is_no_tip_for(text):
    assert tips_in(run(text)) == []


def test_each_tip_stands_under_its_own_error():
    chunks = run("kubectl get pdos; kubectl get ndoes; echo done").chunks
    assert [chunk.stream for chunk in chunks] == ["input", "stderr", "tip", "stderr", "tip", "stdout"]
    assert [chunk.values["meant"] for chunk in chunks if chunk.values] == ["pods", "nodes"]


def test_a_tip_goes_by_the_file_as_kubectl_read_it():
    assert (
        "Line 4"
        in tips_in(run("sed -i 's/^  name: a/\\tname: a/' pod.yaml; kubectl apply -f pod.yaml; rm pod.yaml"))[0]
    )


def test_each_refusal_of_one_drain_gets_a_line():
    assert len(tips_in(run(apply(DAEMON_SET) + apply(POD) + "kubectl drain node01"))) == 2


def test_an_edit_gets_tips_too():
    sandbox = Sandbox.new(Cluster.new())
    run(apply(DEPLOYMENT) + "kubectl edit deploy web", sandbox)
    text = sandbox.terminal().foreground.text.replace("      dnsPolicy:", "      hostPID: true\n      dnsPolicy:")
    outcome = sandbox.run(sandbox.cluster.now_ms, EditorSave(text, True), "save")
    assert "`hostPID` is stored" in tips_in(with_tips(sandbox, outcome))[0]


def test_a_notice_is_given_although_the_command_prints_nothing():
    sandbox = Sandbox.new(Cluster.new(["controlplane", "node01"]))
    run("kubectl create service clusterip shop --tcp=80; kubectl edit service shop >/dev/null", sandbox)
    text = sandbox.terminal().foreground.text.replace("type: ClusterIP", "type: LoadBalancer")
    outcome = sandbox.run(sandbox.cluster.now_ms, EditorSave(text, True), "save")
    assert "No cloud provider" in tips_in(with_tips(sandbox, outcome))[0]


def test_an_unknown_image_is_said_to_run_as_a_plain_server_once():
    sandbox = start_sandbox(None, seed=0, now_ms=1_767_225_600_000)
    (tip,) = tips_in(run("kubectl create deployment shop --image=example/shop:1", sandbox))
    assert "`example/shop:1`" in tip
    assert tips_in(run("kubectl scale deployment shop --replicas=2; kubectl run a --image=nginx", sandbox)) == []
    assert tips_in(run("kubectl run b --image=example/tool -- sleep 9", sandbox)) == []
    assert "`example/tool`" in tips_in(run("kubectl run c --image=example/tool -- work", sandbox))[0]


@pytest.mark.parametrize("name", ["api/pod-spec-mistakes", "api/everyday-mistakes", "kubectl/reading-manifests"])
def test_recorded_mistakes_get_whole_sentences_and_keep_their_output(name):
    (case,) = transcript.find([CASES / f"{name}.txt"])
    sandbox, tips = Sandbox.new(Cluster.new(case.nodes)), []
    for step in case.steps:
        plain = sandbox.run_script(step.command)
        tipped = with_tips(sandbox, plain)
        assert (tipped.stdout, tipped.stderr) == (plain.stdout, plain.stderr)
        tips += tips_in(tipped)
    assert tips
    assert not [tip for tip in tips if "%(" in tip or "``" in tip]
