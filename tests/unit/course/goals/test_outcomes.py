"""Goals about what a cluster does, however that was brought about."""

import json
import re

import pytest
import yaml
from pydantic import ValidationError

from playground import paths
from playground.course.format.loading import load_lesson
from playground.course.format.spec import Goal
from playground.course.grading.grader import grade
from playground.course.problems import LessonError
from playground.course.running.start import start_sandbox


def patch(container):
    spec = {"spec": {"template": {"spec": {"containers": [{"name": "nginx"} | container]}}}}
    return f"kubectl patch deployment web -p '{json.dumps(spec)}'"


def policy(ingress):
    spec = {"podSelector": {"matchLabels": {"app": "web"}}, "ingress": ingress}
    manifest = {"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "p"}, "spec": spec}
    return f"echo '{json.dumps(manifest)}' | kubectl apply -f -"


def liveness(path="/healthz", **timing):
    return patch({"livenessProbe": {"httpGet": {"path": path, "port": 80}} | timing})


@pytest.fixture(scope="module")
def start():
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    scene = """kubectl create deployment web --image=nginx --replicas=2
        kubectl run client --image=busybox -- sleep infinity
        kubectl create configmap settings --from-literal=MODE=live
        kubectl create secret generic db --from-literal=MODE=live
        kubectl create serviceaccount robot; sleep 5"""
    assert sandbox.run_script(scene).status == 0
    return sandbox


@pytest.fixture
def finding(start):
    """What the goal says after the commands, with no pod's generated name; empty if it is met."""

    def find(commands, **goal):
        sandbox = start.copy()
        outcome = sandbox.run_script(f"set -e; {commands}; sleep 10")
        assert outcome.status == 0, outcome.stderr
        before = sandbox.dump()
        verdict = grade(Goal(id="x", **goal), sandbox)
        assert sandbox.dump() == before
        text = re.sub(r"web-\w+-\w+", "web-…", verdict.found % verdict.values)
        assert verdict.met == (not text)
        return f"{verdict.occasion.text}: {text}" if verdict.occasion and text else text

    return find


EXPOSE = "kubectl expose deployment web --port=80"
FROM_CLIENT = [{"from": [{"podSelector": {"matchLabels": {"run": "client"}}}]}]
STRANGER = f"{EXPOSE}; kubectl run stranger --image=httpd -l app=web,odd=yes"
CALLS = {
    "a plain Service": (EXPOSE, {"port": 80, "holds": "nginx", "by": "app=web"}, ""),
    "a named target": (
        f"{patch({'ports': [{'name': 'http', 'containerPort': 80}]})}; {EXPOSE} --target-port=http",
        {"holds": "nginx"},
        "",
    ),
    "a headless Service": (f"{EXPOSE} --cluster-ip=None", {"port": 80, "from_pod": "client"}, ""),
    "no Service": ("true", {}, "Service `web` does not exist"),
    "another port": (EXPOSE, {"port": 81}, "Service `web` does not offer the port that is called"),
    "no endpoints": (f"{EXPOSE} --selector=app=wbe", {}, "Service `web` has no ready endpoints"),
    "a closed port": (
        f"{EXPOSE} --target-port=8080",
        {},
        "Service `web` leads to port 8080 of Pod `web-…`, where nothing listens",
    ),
    "a missing page": (EXPOSE, {"path": "/no"}, "Service `web` leads to Pod `web-…`, which answers with status 404"),
    "one wrong answer of three": (
        STRANGER,
        {"holds": "nginx"},
        "Service `web` leads to Pod `stranger`, which gives the wrong answer",
    ),
    "one stranger": (STRANGER, {"by": "!odd"}, "Service `web` leads to Pod `stranger`, which is not meant to answer"),
    "another's pod": (
        STRANGER,
        {"owner": "Deployment/web"},
        "Service `web` leads to Pod `stranger`, which does not belong to Deployment `web`",
    ),
    "no caller": (EXPOSE, {"from_pod": "gone"}, "Pod `gone` does not exist"),
    "a policy that lets in": (f"{EXPOSE}; {policy(FROM_CLIENT)}", {"from_selector": "run=client"}, ""),
    "a policy that keeps out": (f"{EXPOSE}; {policy(FROM_CLIENT)}", {}, "a call to Service `web` times out"),
    "blocked as asked": (f"{EXPOSE}; {policy(FROM_CLIENT)}", {"blocked": True}, ""),
    "not blocked": (EXPOSE, {"blocked": True}, "a call to Service `web` gets through"),
    "broken is not blocked": (f"{EXPOSE} --selector=a=b", {"blocked": True}, "Service `web` has no ready endpoints"),
    "no DNS": (
        f"{EXPOSE}; kubectl -n kube-system scale deployment coredns --replicas=0",
        {},
        "the calling pod cannot look up the name of Service `web`",
    ),
}


@pytest.mark.parametrize(("commands", "call", "found"), CALLS.values(), ids=CALLS)
def test_a_service_answers(finding, commands, call, found):
    assert finding(commands, kind="Service", name="web", answers=call) == found


FROM_MAP = "kubectl set env deployment web --from=configmap/settings"
CHANGE = """sleep 10; kubectl patch configmap settings -p '{"data":{"MODE":"test"}}'"""
MOUNT = """kubectl patch deployment web -p '{"spec":{"template":{"spec":{
    "volumes":[{"name":"v","configMap":{"name":"settings"}}],
    "containers":[{"name":"nginx","volumeMounts":[{"name":"v","mountPath":"/etc/shop"}]}]}}}}'"""
SIGHTS = {
    "a variable": (FROM_MAP, {"env": {"MODE": "live"}, "env_from": {"MODE": "ConfigMap/settings"}}, ""),
    "no variable": ("true", {"env": {"MODE": "live"}}, "Pod `web-…` has no variable `MODE`"),
    "a change without a restart": (f"{FROM_MAP}; {CHANGE}", {"env": {"MODE": "test"}}, "Pod `web-…` sees `MODE=live`"),
    "a change, and pods deleted": (
        f"{FROM_MAP}; {CHANGE}; kubectl delete pods -l app=web",
        {"env": {"MODE": "test"}},
        "",
    ),
    "a newline too many": (
        patch({"env": [{"name": "A", "value": "b\n"}]}),
        {"env": {"A": "b"}},
        r"Pod `web-…` sees `A=b\n`",
    ),
    "a space too many": (
        patch({"env": [{"name": "A", "value": "b "}]}),
        {"env": {"A": "b"}},
        'Pod `web-…` sees `A="b "`',
    ),
    "the goal's last newline": (FROM_MAP, {"env": {"MODE": "live\n"}}, ""),
    "a whole Secret": (patch({"envFrom": [{"secretRef": {"name": "db"}}]}), {"env_from": {"MODE": "Secret"}}, ""),
    "by way of another variable": (
        patch({"envFrom": [{"secretRef": {"name": "db"}}], "env": [{"name": "A", "value": "$(MODE)"}]}),
        {"env": {"A": "live"}, "env_from": {"A": "Secret/db"}},
        "",
    ),
    "a plain value over a Secret": (
        patch({"envFrom": [{"secretRef": {"name": "db"}}], "env": [{"name": "MODE", "value": "live"}]}),
        {"env_from": {"MODE": "Secret"}},
        "Pod `web-…` does not take `MODE` from a Secret",
    ),
    "another source": (
        FROM_MAP,
        {"env_from": {"MODE": "Secret"}},
        "Pod `web-…` takes `MODE` from ConfigMap `settings`",
    ),
    "a file": (MOUNT, {"files": {"/etc/shop/MODE": "live\n"}}, ""),
    "a file that is not refreshed yet": (
        f"{MOUNT}; {CHANGE}",
        {"files": {"/etc/shop/MODE": "test"}},
        "Pod `web-…` sees `live` in `/etc/shop/MODE`",
    ),
    "no file": ("true", {"files": {"/a": ""}}, "Pod `web-…` has no file `/a`"),
    "no pods": ("kubectl scale deployment web --replicas=0", {"env": {"A": "b"}}, "Deployment `web` has no pods"),
    "no such container": ("true", {"container": "side"}, "Pod `web-…` has no running container `side`"),
}


@pytest.mark.parametrize(("commands", "sight", "found"), SIGHTS.values(), ids=SIGHTS)
def test_the_running_pods_see(finding, commands, sight, found):
    assert finding(commands, kind="Deployment", name="web", sees=sight) == found


def test_a_value_that_new_pods_would_not_see_fails_after_recreating(finding):
    goal = {"kind": "Deployment", "name": "web", "sees": {"env": {"MODE": "live"}}, "after_recreating": True}
    assert finding(f"{FROM_MAP}; {CHANGE}", **goal).endswith("created again: Pod `web-…` sees `MODE=test`")


@pytest.mark.parametrize(
    ("commands", "found"),
    [
        (liveness("/"), ""),
        (patch({"livenessProbe": {"exec": {"command": ["cat", "/usr/share/nginx/html/index.html"]}}}), ""),
        (patch({"livenessProbe": {"exec": {"command": ["curl", "localhost"]}}}), ""),
        ("true", "Pod `web-…` has no `livenessProbe`"),
        (
            patch({"livenessProbe": {"exec": {"command": ["true"]}}}),
            "the `livenessProbe` of Pod `web-…` would pass even if the application were gone",
        ),
    ],
)
def test_a_probe_must_be_able_to_fail(finding, commands, found):
    assert finding(commands, kind="Deployment", name="web", probes="liveness") == found


def test_new_pods_get_time_to_become_ready(finding):
    slow = patch({"readinessProbe": {"tcpSocket": {"port": 80}, "initialDelaySeconds": 60}})
    goal = {"kind": "Service", "name": "web", "answers": {"owner": "Deployment/web"}, "after_recreating": True}
    assert finding(f"{EXPOSE}; {slow}; sleep 150", **goal) == ""


CPU = ".spec.template.spec.containers[*].resources.requests.cpu"


@pytest.mark.parametrize(
    ("amounts", "found"),
    [
        ({CPU: "=0.5", ".spec.replicas": ">1, <=2", ".status.unavailableReplicas": "<1"}, ""),
        ({CPU: "<500m"}, "Deployment `web` has `requests.cpu: 500m`"),
        ({".spec.paused": "<1"}, "Deployment `web` does not set `paused`"),
        ({".kind": "<1"}, "Deployment `web` has `kind: Deployment`"),
    ],
)
def test_amounts_are_compared_as_quantities(finding, amounts, found):
    commands = "kubectl set resources deployment web --requests=cpu=500m"
    assert finding(commands, kind="Deployment", name="web", amounts=amounts) == found


def test_of_several_amounts_the_one_at_fault_is_named(finding):
    side = patch({"name": "side", "image": "redis", "resources": {"requests": {"cpu": "10m"}}})
    commands = f"kubectl set resources deployment web --requests=cpu=500m; {side}"
    found = finding(commands, kind="Deployment", name="web", amounts={CPU: ">=100m"})
    assert found == "Deployment `web` has `requests.cpu: 10m`"


HOST = "kubernetes.io/hostname"
OWN = {"topologyKey": HOST, "labelSelector": {"matchLabels": {"app": "web"}}}
OTHERS = {"labelSelector": {"matchLabels": {"app": "web", "a": "b"}}}
NOT_SPREAD = f"Deployment `web` has no hard rule that spreads its own pods by `{HOST}`"


def with_rules(spec):
    labels = "kubectl label node node01 slot=a; kubectl label node node02 slot=b"
    return f"{labels}; kubectl patch deployment web -p '{json.dumps({'spec': {'template': {'spec': spec}}})}'"


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({}, ""),
        ({"topologyKey": "slot"}, ""),
        ({"topologyKey": "kubernetes.io/os"}, NOT_SPREAD),
        ({"whenUnsatisfiable": "ScheduleAnyway"}, NOT_SPREAD),
        ({"labelSelector": {}}, NOT_SPREAD),
        (OTHERS, NOT_SPREAD),
        ({"maxSkew": 2}, "Deployment `web` allows a skew of 2"),
    ],
)
def test_a_spread_must_bind_the_workloads_own_pods(finding, change, found):
    rule = OWN | {"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule"} | change
    assert finding(with_rules({"topologySpreadConstraints": [rule]}), kind="Deployment", spread={HOST: 1}) == found


@pytest.mark.parametrize(
    ("change", "is_met"),
    [
        ({}, True),
        ({"namespaceSelector": {}}, True),
        ({"namespaces": ["kube-system"]}, False),
        ({"matchLabelKeys": ["pod-template-hash"]}, False),
        ({"topologyKey": "none"}, False),
        (OTHERS, False),
    ],
)
def test_an_anti_affinity_must_bind_the_workloads_own_pods(finding, change, is_met):
    rules = {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [OWN | change]}}}
    assert (finding(with_rules(rules), kind="Deployment", apart=HOST) == "") == is_met


def test_pods_are_counted_by_domain(finding):
    assert finding(with_rules({}), kind="Deployment", per_domain={"slot": 1}) == ""
    found = finding(with_rules({"nodeName": "node02"}), kind="Deployment", per_domain={"slot": 1})
    assert found == "pods of Deployment `web` on nodes with `slot=a`: 0 instead of 1"


READER = "kubectl create role r --verb=get --resource=pods,pods/log,deployments; kubectl create rolebinding r --role=r"
ADMIN = "kubectl create clusterrolebinding a --clusterrole=cluster-admin"
RIGHTS = {
    "a user": (
        f"{READER} --user=jane",
        {
            "user": "jane",
            "may": ["get po", "get pods --subresource=log", "get deployments.apps/web"],
            "may_not": ["list pods", "get pods -A", "get pods -n kube-system", "get nodes", "* *"],
        },
        "",
    ),
    "a group": (f"{READER} --group=dev", {"group": "dev", "may": "get pods"}, ""),
    "an account": (f"{READER} --serviceaccount=default:robot", {"service_account": "robot", "may": "get pods"}, ""),
    "too little": ("true", {"user": "jane", "may": "get pods"}, "User `jane` lacks a right that it needs"),
    "too much, by way of a group": (
        f"{ADMIN} --group=system:serviceaccounts",
        {"service_account": "default/robot", "may_not": "get secrets"},
        "ServiceAccount `robot` is allowed to do this: `get secrets`",
    ),
    "no account": ("true", {"service_account": "no", "may_not": "get pods"}, "ServiceAccount `no` does not exist"),
}


@pytest.mark.parametrize(("commands", "rights", "found"), RIGHTS.values(), ids=RIGHTS)
def test_a_subject_may_or_may_not(finding, commands, rights, found):
    assert finding(commands, access=rights) == found


NAMES = {"equals_output": "kubectl get pods -l app=web -o name"}
FILES = {
    "the text": ("echo node01 > /tmp/a", {"equals": "node01"}, ""),
    "as Windows saves it": (r"printf '\xef\xbb\xbfa \r\nb\r\n' > /tmp/a", {"equals": "a\nb"}, ""),
    "another text": ("echo node02 > /tmp/a", {"equals": "node01"}, "the file `/tmp/a` holds `node02`"),
    "no file": ("true", {}, "there is no file `/tmp/a`"),
    "a folder": ("mkdir /tmp/a", {}, "there is no file `/tmp/a`"),
    "an empty file": ("touch /tmp/a", {"holds": "a"}, "the file `/tmp/a` is empty"),
    "parts": ("echo 'a   b c' > /tmp/a", {"holds": ["a b", "c"], "omits": "d"}, ""),
    "a missing part": ("echo a > /tmp/a", {"holds": "b"}, "something is missing from the file `/tmp/a`"),
    "a part too many": ("echo a b > /tmp/a", {"omits": "b"}, "the file `/tmp/a` holds `b`, and must not"),
    "generated names": (
        "kubectl get pods -l app=web -o name | sort -r | xargs > /tmp/a",
        NAMES | {"any_order": True},
        "",
    ),
    "nothing to name": (
        "kubectl delete deployment web; echo x > /tmp/a",
        NAMES,
        "the cluster has nothing to compare the file `/tmp/a` with",
    ),
}


@pytest.mark.parametrize(("commands", "content", "found"), FILES.values(), ids=FILES)
def test_a_file_holds(finding, commands, content, found):
    assert finding(commands, file={"path": "/tmp/a"} | content) == found


PROBE_PUT_OFF = "true now, but the failure is only put off: the `livenessProbe` of Pod `web-…` does not pass"
SOON = "true now, but not for the next quarter of an hour: Pod `web-…` gets restarted"
LATER = {
    "a sound probe": (liveness("/"), ""),
    "a sound probe that begins late": (liveness("/", initialDelaySeconds=3600), ""),
    "a container that sleeps for an hour": (patch({"command": ["sleep", "3600"]}), ""),
    "a failure in ten minutes": (liveness(initialDelaySeconds=600), SOON),
    "a failure in an hour": (liveness(initialDelaySeconds=3600), PROBE_PUT_OFF),
    "a probe that is seldom asked": (liveness(periodSeconds=86400), PROBE_PUT_OFF),
    "a probe with endless patience": (liveness(failureThreshold=999999), PROBE_PUT_OFF),
    "a crash next week": (
        patch({"command": ["sh", "-c", "sleep 604800; exit 1"]}),
        "true now, but the failure is only put off: Pod `web-…` gets restarted",
    ),
}


@pytest.mark.parametrize(("commands", "found"), LATER.values(), ids=LATER)
def test_a_goal_still_holds_later(finding, commands, found):
    assert finding(commands, kind="Pod", selector="app=web", ready=True, lasting=True) == found


def test_an_eviction_that_is_put_off_does_not_last(finding):
    commands = """kubectl run guest --image=nginx --overrides='{"spec":{"nodeName":"node01","tolerations":[
        {"key":"a","effect":"NoExecute","operator":"Exists","tolerationSeconds":7200}]}}'
        kubectl taint node node01 a:NoExecute"""
    assert finding(commands, kind="Pod", name="guest", lasting=True).endswith("put off: Pod `guest` does not exist")


def test_further_conditions_stand_under_one_label(finding):
    also = [{"kind": "Secret", "name": "db"}, {"kind": "Secret", "name": "no"}]
    assert finding("true", kind="Deployment", name="web", also=also) == "Secret `no` does not exist"


@pytest.mark.parametrize(
    ("goal", "complaint"),
    [
        ({}, '"kind" is missing'),
        ({"kind": "Pod", "amounts": {".a": "3"}}, "not a list of bounds"),
        ({"kind": "Pod", "amounts": {".a": "<lots"}}, "Write it like"),
        ({"answers": {}}, '"kind" is missing'),
        ({"kind": "Node", "answers": {}}, '"answers" is for a Service'),
        ({"access": {"may": "get pods"}}, "Name the subject"),
        ({"access": {"user": "a", "may": "get pdos"}}, '"pdos" is not a resource'),
        ({"access": {"user": "a", "may": "get pods -n"}}, '"-n" is not'),
        ({"throughout": [{"kind": "Pod", "fields": {"..image": "a"}}]}, "only names and indices"),
    ],
)
def test_a_goal_that_makes_no_sense_is_refused(goal, complaint):
    with pytest.raises(ValidationError, match=complaint):
        Goal(id="x", **goal)


def test_the_documented_goals_load():
    docs = (paths.PACKAGE.parent / "docs" / "lessons.md").read_text(encoding="utf-8")
    examples = re.findall(r"```\n(goals:.*?)```", docs, re.DOTALL)
    assert len([Goal(**goal) for text in examples for goal in yaml.load(text, yaml.BaseLoader)["goals"]]) >= 5


@pytest.mark.parametrize(
    ("english", "german", "problem"),
    [
        ("::unmet nope No.", "", 'lesson.yaml has no goal "nope" here'),
        ("::unmet labelled No.", "", 'The finding "labelled" is missing'),
        ("", "::unmet labelled Nein.", 'en.md has no finding "labelled" here'),
    ],
)
def test_an_unmet_text_needs_its_goal_and_its_translation(example, english, german, problem):
    line = "::goal labelled"
    with pytest.raises(LessonError) as raised:
        load_lesson(example(en=(line, f"{english}\n{line}"), de=(line, f"{german}\n{line}")))
    assert problem in raised.value.problems[0].message
