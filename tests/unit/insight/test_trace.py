"""`why request` names the step that stops a request, and its fixes work when they are typed."""

import re

import pytest

from playground.course.running.start import start_sandbox
from playground.insight.why_command import why_command
from playground.sandbox.inputs import Line

SHOP = """kubectl create deployment web --image=nginx --replicas=2; kubectl expose deployment web --port=80
kubectl run client --image=busybox -- sleep 1d; kubectl create namespace shop
kubectl run db -n shop --image=nginx --port=80 --expose; sleep 10"""
DENY = """echo '{"apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": {"name": "deny"},
"spec": {"podSelector": {}, "policyTypes": [%s]}}' | kubectl apply -f -"""
PORTS = """kubectl patch service web -p '{"spec": {"ports": [{"port": 80, "targetPort": %s}]}}'"""
NO_PROXY = """kubectl patch daemonset kube-proxy -n kube-system \
-p '{"spec": {"template": {"spec": {"nodeSelector": {"a": "b"}}}}}'; sleep 9"""


@pytest.fixture(scope="module")
def shop():
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    typed(sandbox, SHOP)
    return sandbox


def typed(sandbox, line, **options):
    return sandbox.run(sandbox.cluster.now_ms, Line(line), "typed", commands={"why": why_command(**options)})


@pytest.mark.parametrize(
    ("fault", "url", "stage", "words"),
    [
        ("", "db", "DNS", "There is a Service `db` in the namespace `shop`."),
        ("kubectl scale -n kube-system deploy/coredns --replicas=0; sleep 9", "web", "DNS", "matches no pod"),
        (DENY % '"Egress", "Ingress"', "web", "DNS", "Egress of `client` is restricted by `deny`"),
        ("", "web:8080", "Service", "has no port 8080"),
        (f"{NO_PROXY}; kubectl expose deploy/web --name=new --port=80", "new", "kube-proxy", "knows nothing"),
        ("kubectl set selector service web app=wbe", "web", "Endpoints", "has `app=web`"),
        (PORTS % '"http"', "web", "Endpoints", "has no port of that name"),
        (DENY % '"Ingress"', "web", "NetworkPolicy", "no rule allows this peer on port 80"),
        (PORTS % "8080", "web", "Port", "Open ports there: `80`"),
    ],
)
def test_a_fault_is_named_and_the_fix_mends_it(shop, fault, url, stage, words):
    sandbox = shop.copy()
    typed(sandbox, fault)
    assert typed(sandbox.copy(), f"kubectl exec client -- wget -qO- -T 1 {url}").status == 1
    trace, _, fixes = typed(sandbox, f"why request {url} --from client").stdout.partition("What would let it through:")
    assert trace.splitlines()[0].endswith(f"stops at this step: {stage}")
    assert words in trace
    summary, *commands = fixes.strip().split("\n\n")[0].splitlines()
    other = re.match("Call `(.*?)`", summary)
    typed(sandbox, "\n".join([*commands, "sleep 15"]))
    assert "Welcome to nginx" in typed(sandbox, f"kubectl exec client -- wget -qO- {other[1] if other else url}").stdout


def test_a_request_that_gets_through_lights_its_way_and_leaves_no_trace(shop):
    sandbox = shop.copy()
    revision, api = sandbox.cluster.revision, sandbox.cluster.api
    outcome = typed(sandbox, "why request db.shop --from client")
    assert re.findall(r"✓ (\w+)", outcome.stdout) == ["DNS", "Service", "Endpoints", "NetworkPolicy", "Port", "HTTP"]
    passed = [api.get("Pod", "default", "client"), api.get("Service", "shop", "db"), api.get("Pod", "shop", "db")]
    (way,) = (chunk for chunk in outcome.chunks if chunk.stream == "way")
    assert (way.text.split(), way.values) == ([obj["metadata"]["uid"] for obj in passed], None)
    assert sandbox.cluster.revision == revision


def test_one_bad_endpoint_among_good_ones_is_found(shop):
    sandbox = shop.copy()
    typed(sandbox, "kubectl label pod client app=web")
    assert "Nothing listens on port 80 of `client`" in typed(sandbox, "why service web").stdout


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("why request web", "A node does not use cluster DNS"),
        ("why service web", "gets through"),
        ("why http://web --from shop/db", "There is a Service `web` in the namespace `default`"),
        ("kubectl port-forward svc/web 81:80 & why curl localhost:81", "gets through"),
        ("why service nope", "There is no Service `nope`"),
        ("why request web --from nope", "There is no pod `nope`"),
        ("why request web:http", "is no HTTP address"),
    ],
)
def test_other_ways_to_ask(shop, line, words):
    outcome = typed(shop.copy(), line)
    assert words in outcome.stdout + outcome.stderr


def test_fixes_can_be_off(shop):
    assert "Call `" not in typed(shop.copy(), "why request db --from client", with_fixes=False).stdout
