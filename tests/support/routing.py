"""A free sandbox with two servers that say what they were asked, and objects that lead requests to them."""

import json
import shlex
from functools import cache

from playground.course.running.start import start_sandbox
from playground.insight.why_command import why_command
from playground.sandbox.inputs import Line

INGRESS, GATEWAY = "10.0.100.1", "10.0.101.1"
HTTP = {"name": "http", "port": 80, "protocol": "HTTP"}
HTTPS = {"name": "https", "port": 443, "protocol": "HTTPS", "tls": {"certificateRefs": [{"name": "shop"}]}}
_SERVERS = """kubectl create configmap echo \
  --from-literal='default.conf=server { location / { return 200 "$hostname $http_host $request_uri $http_x_team"; } }'
for name in blue green; do
  kubectl run $name --image=nginx --port=80 --expose --override-type=strategic --overrides='{"spec": {
    "volumes": [{"name": "echo", "configMap": {"name": "echo"}}],
    "containers": [{"name": "'$name'", "volumeMounts": [{"name": "echo", "mountPath": "/etc/nginx/conf.d"}]}]}}'
done
openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.crt -subj /CN=authority
openssl req -new -newkey rsa:2048 -nodes -keyout tls.key -out tls.csr -subj /CN=shop.test
openssl x509 -req -in tls.csr -CA ca.crt -CAkey ca.key -out tls.crt
kubectl create secret tls shop --cert=tls.crt --key=tls.key; kubectl create namespace team; sleep 10"""


def typed(sandbox, line):
    return sandbox.run(sandbox.cluster.now_ms, Line(line), "typed", commands={"why": why_command()})


@cache
def _with_servers():
    sandbox = start_sandbox(None, seed=1, now_ms=1_767_225_600_000)
    typed(sandbox, _SERVERS)
    return sandbox


def shop(*lines):
    sandbox = _with_servers().copy()
    for line in lines:
        outcome = typed(sandbox, line)
        assert outcome.status == 0, outcome.stderr
    return sandbox


def curl(sandbox, words):
    """The status, and then where it redirects to or what one of the servers answered."""
    body, _, status = typed(sandbox, f"curl -s -w '|%{{http_code}} %{{redirect_url}}' {words}").stdout.rpartition("|")
    return f"{status.strip()} {body if status.startswith('200') else ''}".strip()


def applied(kind, name, spec, namespace="default", version="gateway.networking.k8s.io/v1"):
    obj = {"apiVersion": version, "kind": kind, "metadata": {"name": name, "namespace": namespace}, "spec": spec}
    return f"echo {shlex.quote(json.dumps(obj))} | kubectl apply -f -"


def ingress(name, *rules, more="", **annotations):
    words = [f"--rule={rule}" for rule in rules]
    words += [f"--annotation=nginx.ingress.kubernetes.io/{k.replace('_', '-')}={v}" for k, v in annotations.items()]
    return f"kubectl create ingress {name} --class=nginx {shlex.join(words)} {more}"


def gateway(*listeners, name="edge", class_name="nginx"):
    return applied("Gateway", name, {"gatewayClassName": class_name, "listeners": listeners or [HTTP]})


def route(*rules, name="shop", namespace="default", parent=None, **spec):
    parents = [{"name": "edge", "namespace": "default"} | (parent or {})]
    return applied("HTTPRoute", name, {"parentRefs": parents, "rules": rules} | spec, namespace)


def to(name, path="/", filters=(), backend=None, **match):
    """A route's rule."""
    backends = [{"name": name, "port": 80} | (backend or {})] if name else []
    return {"matches": [{"path": {"value": path}} | match], "backendRefs": backends, "filters": filters}
