"""Random commands and node faults, thrown at a sandbox. A failure is replayed by its seed."""

import json
import random

import pytest

from playground.cluster.cluster import Cluster
from playground.sandbox.inputs import Interrupt, Line
from playground.sandbox.sandbox import Sandbox

NODES = ["node01", "node02", "node03"]
APPS = ["web", "db", "cache"]
HOSTNAME = "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
NODE_MILLICORES = 2000
COMMANDS = [
    "kubectl apply -f - <<< '{deployment}'",
    "kubectl apply -f - <<< '{deployment}'",
    "kubectl run {app}-{count} --image=nginx -l app={app} --overrides='{overrides}'",
    "kubectl run {app}-{count} --image=nginx -l app={app} --overrides='{overrides}'",
    "kubectl scale deployment {app} --replicas={count}",
    "kubectl set image deployment/{app} main=nginx:1.2{count}",
    "kubectl rollout {rollout} deployment/{app}",
    "kubectl delete pods -l app={app} --wait=false",
    "kubectl delete deployment {app} --cascade={cascade} --wait=false",
    "kubectl label pods -l app={app} app={other_app} --overwrite",
    "kubectl label node {node} zone={zone} --overwrite",
    "kubectl taint node {node} busy:{effect} --overwrite",
    "kubectl taint node {node} busy-",
    "kubectl {cordon} {node}",
    "kubectl drain {node} --force --ignore-daemonsets --timeout=10s",
    "kubectl create pdb {app} --selector=app={app} --min-available={count}",
    "kubectl {read} pods,nodes,deployments",
    "node stop {node}",
    "node pressure {node} {fault}",
    "node start {node}",
]
NONSENSE = ["", "-", "--", "-o", "=", "''", "{", "'{}'", "'[1'", "-1", "9" * 30, "ポッド", "a/b/c", "-l", "--all", "-A"]


def random_spec(dice):
    container = {"name": "main", "image": "nginx", "resources": {"requests": {"cpu": dice.choice(["100m", "700m"])}}}
    term = {
        "labelSelector": {"matchLabels": {"app": dice.choice(APPS)}},
        "topologyKey": dice.choice([HOSTNAME, "zone"]),
    }
    options = [
        {"nodeSelector": {"zone": dice.choice("ab")}},
        {"tolerations": [{"key": "busy", "operator": "Exists"}]},
        {"affinity": {dice.choice(["podAffinity", "podAntiAffinity"]): {REQUIRED: [term]}}},
        {"priorityClassName": "high"},
    ]
    if dice.random() < 0.2:
        container["ports"] = [{"containerPort": 80, "hostPort": 80}]
    return {"containers": [container]} | {k: v for option in options if dice.random() < 0.3 for k, v in option.items()}


def random_command(dice):
    app, spec = dice.choice(APPS), random_spec(dice)
    template = {"metadata": {"labels": {"app": app}}, "spec": spec}
    deployment = {"replicas": dice.randint(1, 4), "selector": {"matchLabels": {"app": app}}, "template": template}
    command = dice.choice(COMMANDS).format(
        deployment=json.dumps(
            {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": app}, "spec": deployment}
        ),
        overrides=json.dumps({"spec": spec}),
        app=app,
        other_app=dice.choice(APPS),
        count=dice.randint(0, 5),
        node=dice.choice(NODES),
        zone=dice.choice("ab"),
        rollout=dice.choice(["undo", "restart", "history"]),
        cascade=dice.choice(["background", "foreground", "orphan"]),
        effect=dice.choice(["NoSchedule", "NoExecute", "PreferNoSchedule"]),
        cordon=dice.choice(["cordon", "uncordon"]),
        read=dice.choice(["get", "describe", "get -o yaml"]),
        fault=dice.choice(["memory", "disk", "pid", "network", "not-ready"]),
    )
    if dice.random() < 0.2:
        words = command.split(" ")
        words[dice.randrange(1, len(words))] = dice.choice(NONSENSE)
        return " ".join(words)
    return command


def broken_rules(cluster, pod):
    """The hard rules that a pod's node breaks, worked out without the scheduler's code."""
    nodes = {node["metadata"]["name"]: node for node in cluster.api.list("Node")}
    node = nodes[pod["spec"]["nodeName"]]
    others = [p for p in cluster.api.list("Pod") if p["spec"].get("nodeName") and p["metadata"] != pod["metadata"]]
    here = [p for p in others if p["spec"]["nodeName"] == pod["spec"]["nodeName"]]

    def container(p):
        return p["spec"]["containers"][0]

    def terms(p, kind):
        return p["spec"].get("affinity", {}).get(kind, {}).get(REQUIRED, [])

    def matches(term, p):
        return p["metadata"].get("labels", {}).get("app") == term["labelSelector"]["matchLabels"]["app"]

    def domain(term, p):
        return nodes[p["spec"]["nodeName"]]["metadata"]["labels"].get(term["topologyKey"])

    def together(term, p):
        return domain(term, p) is not None and domain(term, p) == domain(term, pod)

    def has_partner(term):
        partners = [p for p in others if matches(term, p) and domain(term, p) is not None]
        return any(together(term, p) for p in partners or [pod] if matches(term, p))

    tolerated = {(t["key"], t.get("effect")) for t in pod["spec"]["tolerations"]}
    hard_taints = [t for t in node["spec"].get("taints", []) if t["effect"] != "PreferNoSchedule"]
    cpu = [container(p)["resources"].get("requests", {}).get("cpu", "0m") for p in [pod, *here]]
    rules = {
        "cordon": not node["spec"].get("unschedulable"),
        "taints": all({(t["key"], t["effect"]), (t["key"], None)} & tolerated for t in hard_taints),
        "selector": pod["spec"].get("nodeSelector", {}).items() <= node["metadata"]["labels"].items(),
        "cpu": sum(int(amount.removesuffix("m")) for amount in cpu) <= NODE_MILLICORES,
        "ports": not ("ports" in container(pod) and any("ports" in container(p) for p in here)),
        "affinity": all(has_partner(term) for term in terms(pod, "podAffinity")),
        "anti": not any(matches(t, p) and together(t, p) for t in terms(pod, "podAntiAffinity") for p in others),
        "symmetry": not any(matches(t, pod) and together(t, p) for p in others for t in terms(p, "podAntiAffinity")),
    }
    return [name for name, holds in rules.items() if not holds]


@pytest.mark.parametrize("seed", range(8))
def test_random_commands_and_faults_break_nothing(seed, caplog):
    dice = random.Random(seed)
    live = Sandbox.new(Cluster.new(["controlplane", *NODES], seed=seed))
    live.run_script("kubectl create priorityclass high --value=100; kubectl create deployment base --image=nginx")
    reloaded, cluster, bindings = Sandbox.load(live.dump()), live.cluster, []

    def check_binding(change):
        was_waiting = change.kind == "Pod" and change.old and "nodeName" not in change.old["spec"]
        if was_waiting and change.new and "nodeName" in change.new["spec"]:
            bindings.append((change.new["metadata"]["name"], broken_rules(cluster, change.new)))

    cluster.store.watchers.append(check_binding)
    for number in range(40):
        command, time_ms = random_command(dice), cluster.now_ms + dice.choice([0, 300, 2000, 60_000, 400_000])
        reloaded.advance_to(dice.randint(cluster.now_ms, time_ms))
        reloaded = Sandbox.load(reloaded.dump())
        for action in (Line(command), Interrupt()):
            answers = [each.run(max(time_ms, each.cluster.now_ms), action, str(number)) for each in (live, reloaded)]
            assert answers[0].chunks == answers[1].chunks, command
    assert live.dump() == reloaded.dump()

    for node in NODES:
        live.run_script(f"node start {node}; kubectl uncordon {node}; kubectl taint node {node} busy-")
    live.advance_to(cluster.now_ms + 3_600_000)
    assert cluster.next_due_ms() is None
    for pod in cluster.api.list("Pod"):
        assert "deletionTimestamp" not in pod["metadata"]
        if "nodeName" in pod["spec"]:
            assert {c["type"]: c["status"] for c in pod["status"]["conditions"]}["Ready"] == "True"
        else:
            assert all(broken_rules(cluster, pod | {"spec": pod["spec"] | {"nodeName": node}}) for node in NODES)
    for replica_set in cluster.api.list("ReplicaSet"):
        assert replica_set["status"]["replicas"] == replica_set["spec"]["replicas"]
    assert bindings
    assert [binding for binding in bindings if binding[1]] == []
    assert not caplog.records
