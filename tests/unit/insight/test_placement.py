import pytest

from playground.insight.placement import explain
from playground.sandbox.sandbox import Sandbox
from tests.support.placing import (
    HOSTNAME,
    TAINT_WORKERS,
    create,
    find_pod,
    near,
    on_nodes,
    pod,
    requests,
    run,
    sandbox_after,
    spread,
    volume,
)

PORT = {"ports": [{"containerPort": 80, "hostPort": 80}]}
SSD = {"key": "disk", "operator": "In", "values": ["ssd", "nvme"]}
CLAIMED = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
NEEDS = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
CLAIM = create({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": NEEDS})
ZONED = "kubectl label node node01 node02 zone=a"

REJECTIONS = {
    "a taint": ([TAINT_WORKERS, pod()], "The pod does not tolerate the taint `gpu=yes:NoSchedule`."),
    "a cordon is named once": (["kubectl cordon node01", pod()], "The node is cordoned, so it takes no new pods."),
    "a missing label": (
        [pod(nodeSelector={"disk": "ssd"})],
        "The node lacks the label `disk=ssd`, which the pod's `nodeSelector` asks for.",
    ),
    "a label with another value": (
        ["kubectl label node node01 disk=sdd", pod(nodeSelector={"disk": "ssd"})],
        "The node has `disk=sdd`, and the pod's `nodeSelector` asks for `disk=ssd`.",
    ),
    "an expression": (
        [pod(affinity=on_nodes(SSD))],
        "The node does not match `disk In [ssd, nvme]`, which the pod's node affinity asks for.",
    ),
    "several terms": (
        [pod(affinity=on_nodes(SSD, {"key": "gpu", "operator": "Exists"}))],
        "The node matches none of the choices in the pod's node affinity: `disk In [ssd, nvme] | gpu Exists`.",
    ),
    "a host port": (
        [pod("old", PORT, nodeName="node01"), pod("web", PORT)],
        "The host port `80/TCP` is taken by `old`.",
    ),
    "too little CPU": (
        [pod("old", requests(cpu="1500m"), nodeName="node01"), pod("web", requests(cpu="1"))],
        "The pod requests `cpu: 1`, and the node has only `500m` of `2` left.",
    ),
    "a rival": (
        [pod("db", nodeName="node01"), pod(affinity=near("podAntiAffinity", "db"))],
        "The pod's anti-affinity keeps it away from `db` on this node.",
    ),
    "a rival's own rule": (
        [ZONED, pod("db", nodeName="node02", affinity=near("podAntiAffinity", "web", "zone")), pod()],
        "The anti-affinity of `db` keeps this pod out of `zone=a`.",
    ),
    "no company": (
        [pod(affinity=near("podAffinity", "db"))],
        "The pod must be beside a pod with `app=db`, and no pod here meets its pod affinity.",
    ),
    "skew": (
        [pod("old", app="web", nodeName="node01"), pod(topologySpreadConstraints=spread(HOSTNAME))],
        "With this pod, `node01` would be ahead by 2 in `app=web` pods, and `maxSkew` is 1.",
    ),
    "a volume elsewhere": (
        [
            volume(nodeAffinity={"required": {"nodeSelectorTerms": [{"matchExpressions": [SSD]}]}}),
            CLAIM,
            pod(volumes=CLAIMED),
        ],
        "The volume `disk` of the claim `data` cannot be reached from this node.",
    ),
    "no topology label": (
        [pod(topologySpreadConstraints=spread("zone"))],
        "The node has no `zone` label, which the pod's `topologySpreadConstraints` needs.",
    ),
}

SUMMARIES = {
    "nowhere": ([TAINT_WORKERS, pod()], "No node can take this pod."),
    "a gate": ([pod(schedulingGates=[{"name": "hold"}])], "until its gate `hold` is removed"),
    "another scheduler": ([pod(schedulerName="mine")], "the scheduler `mine`"),
    "a missing claim": ([pod(volumes=CLAIMED)], "the claim `data`, which does not exist"),
    "an unbound claim": ([CLAIM, pod(volumes=CLAIMED)], "until its claim `data` is bound"),
    "by hand": ([pod(nodeName="controlplane")], "`nodeName` put the pod on `controlplane`"),
    "by hand, on no node": ([pod(nodeName="node09")], "there is no such node"),
    "no choice": (["kubectl cordon node01", pod()], "`node02` was the only node"),
    "a tie": ([pod()], "picked at random"),
    "a winner": (["kubectl taint node node01 a:PreferNoSchedule", pod()], "`node02` had the highest score"),
    "the scheduler is yet to notice": (
        [
            "kubectl cordon node02",
            pod("db", nodeName="node01", affinity=near("podAntiAffinity", "web")),
            pod(),
            "kubectl delete pod db",
        ],
        "has not tried again yet",
    ),
}


def explained(sandbox):
    reopened = Sandbox.load(sandbox.dump())
    return explain(reopened.cluster, find_pod(reopened))


def worded(messages):
    return [message.worded() for message in messages]


@pytest.mark.parametrize(("commands", "sentence"), REJECTIONS.values(), ids=REJECTIONS)
def test_a_rejection_names_the_very_thing(commands, sentence):
    _, node01, _ = explained(sandbox_after(*commands)).nodes
    assert worded(node01.rejections) == [sentence]


@pytest.mark.parametrize(("commands", "words"), SUMMARIES.values(), ids=SUMMARIES)
def test_the_summary(commands, words):
    assert words in explained(sandbox_after(*commands)).summary.worded()


def test_a_placed_pod_is_explained_as_things_stood_and_the_notes_say_what_is_different():
    sandbox = sandbox_after("kubectl taint node node01 a:NoSchedule", pod())
    then = explained(sandbox)
    assert then.notes == ()
    run(sandbox, "kubectl taint node node01 a-")
    assert explained(sandbox).nodes == then.nodes
    assert "would now also fit on `node01`" in explained(sandbox).notes[0].worded()
    run(sandbox, "kubectl taint node node02 b:NoSchedule")
    assert explained(sandbox).nodes == then.nodes
    assert worded(explained(sandbox).notes)[1:] == ["The pod does not tolerate the taint `b:NoSchedule`."]


def test_a_pod_that_preempts_waits_and_then_takes_the_freed_node():
    large = requests(cpu="1500m")
    sandbox = sandbox_after("kubectl cordon node02", "kubectl create priorityclass high --value=9", pod("old", large))
    sandbox.run_script(pod("web", large, priorityClassName="high"))
    assert explained(sandbox).summary.worded() == "The pod waits for pods of lower priority to leave `node01`."
    run(sandbox, "sleep 40")
    assert "had made room for it" in explained(sandbox).summary.worded()


def test_beyond_ten_rejected_nodes_only_the_plugin_is_remembered():
    sandbox = sandbox_after(
        "for n in $(seq 10 21); do node add node$n; done; sleep 60", pod(nodeSelector={HOSTNAME: "node01"})
    )
    nodes = explained(sandbox).nodes
    assert [node.name for node in nodes if not node.rejections] == ["node01"]
    assert worded(nodes[-1].rejections) == ["The scheduler's `NodeAffinity` rule turned the pod away."]
