import re

import pytest

from playground.cluster.cluster import Cluster
from playground.sandbox.inputs import Line
from playground.sandbox.sandbox import Sandbox


def watch(setup, command):
    """What `command` has printed a minute after it began, with the sandbox saved and loaded on the way."""
    sandbox = Sandbox.new(Cluster.new(["controlplane", "node01"]))
    sandbox.run(sandbox.cluster.now_ms, Line(f"{setup}; {command}"), "command")
    sandbox = Sandbox.load(sandbox.dump())
    sandbox.advance_to(sandbox.cluster.now_ms + 60_000)
    return sandbox.terminal().foreground.output


START = "kubectl run web --image=nginx"
DELETE = f"{START}; sleep 5; kubectl delete pod web --wait=false"

WATCHES = {
    "later rows keep the widths of earlier ones": (
        START,
        "kubectl get pods -w",
        r"NAME   READY   STATUS              RESTARTS   AGE\n"
        r"(web .*\n)+web    1/1     Running             0          \ds\n",
    ),
    "a removal is reported": (
        DELETE,
        "kubectl get pod web --watch-only --output-watch-events",
        r"EVENT      NAME .*\n(MODIFIED .*\n)*DELETED    web .*\n",
    ),
    "an object that comes to match a selector is added": (
        START,
        "kubectl get pods -w --field-selector status.phase=Running --output-watch-events -o jsonpath='{.type};'",
        r"ADDED;",
    ),
    "custom columns get one header": (
        START,
        "kubectl get pods -w -o custom-columns=PHASE:.status.phase",
        r"PHASE\n(Pending\n)+Running\n",
    ),
    "YAML documents are separated": (START, "kubectl get pods -w -o yaml", r"(?s)apiVersion.*\n---\napiVersion.*"),
    "new events follow the earlier ones": (
        f"{START} --overrides='" + '{"spec":{"tolerations":[{"key":"a","operator":"Exists","effect":"NoExecute",'
        """"tolerationSeconds":9}]}}'; kubectl taint node node01 a:NoExecute""",
        "kubectl events -w --for pod/web",
        r"(?s)LAST SEEN .* Scheduled .* TaintManagerEviction .*",
    ),
}


@pytest.mark.parametrize(("setup", "command", "pattern"), WATCHES.values(), ids=WATCHES)
def test_watch(setup, command, pattern):
    assert re.fullmatch(pattern, watch(setup, command))
