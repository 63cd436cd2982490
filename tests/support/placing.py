"""A sandbox in which to put pods in a spot."""

import json
import shlex

from playground.cluster.cluster import Cluster
from playground.insight.why_command import why_command
from playground.sandbox.sandbox import Sandbox

HOSTNAME = "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
TAINT_WORKERS = "kubectl taint node node01 node02 gpu=yes:NoSchedule"


def sandbox_after(*commands):
    sandbox = Sandbox.new(Cluster.new())
    for command in commands:
        run(sandbox, command)
    return sandbox


def run(sandbox, command, seconds=5):
    outcome = sandbox.run_script(command, commands={"why": why_command()})
    assert outcome.status == 0, outcome.stderr
    sandbox.advance_to(sandbox.cluster.now_ms + seconds * 1000)
    return outcome.stdout


def create(obj):
    return f"echo {shlex.quote(json.dumps(obj))} | kubectl create -f -"


def template(name, container=None, **spec):
    containers = [{"name": "main", "image": "nginx", **(container or {})}]
    return {"metadata": {"labels": {"app": name}}, "spec": {"containers": containers, **spec}}


def pod(name="web", container=None, *, app=None, **spec):
    body = template(app or name, container, **spec)
    return create({"apiVersion": "v1", "kind": "Pod", **body, "metadata": body["metadata"] | {"name": name}})


def workload(kind, replicas=2, container=None, **spec):
    own = {"selector": {"matchLabels": {"app": "web"}}, "template": template("web", container, **spec)}
    own |= {} if kind == "DaemonSet" else {"replicas": replicas}
    return create({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web"}, "spec": own})


def volume(**spec):
    spec |= {"capacity": {"storage": "1Gi"}, "accessModes": ["ReadWriteOnce"], "hostPath": {"path": "/data"}}
    return create({"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "disk"}, "spec": spec})


def requests(**amounts):
    return {"resources": {"requests": amounts}}


def near(affinity, app, key=HOSTNAME):
    return {affinity: {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}]}}


def on_nodes(*terms):
    return {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [term]} for term in terms]}}}


def spread(key):
    selector = {"matchLabels": {"app": "web"}}
    return [{"topologyKey": key, "maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}]


def find_pod(sandbox, name="web"):
    return sandbox.cluster.api.get("Pod", "default", name)


def waiting_pods(sandbox):
    return [each for each in sandbox.cluster.api.list("Pod") if "nodeName" not in each["spec"]]
