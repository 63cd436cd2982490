import pytest

from playground.insight.fixes import fixes_for
from tests.support.placing import (
    HOSTNAME,
    TAINT_WORKERS,
    create,
    near,
    on_nodes,
    pod,
    requests,
    run,
    sandbox_after,
    spread,
    template,
    volume,
    waiting_pods,
    workload,
)

SSD = {"disk": "ssd"}
PORT = {"ports": [{"containerPort": 80, "hostPort": 80}]}
JOB = {"template": template("web", restartPolicy="Never")}
CLAIMED = [{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}]
TOLERATE = "Tolerate the taint `gpu=yes:NoSchedule`."
UNTAINT = "Remove the taint `gpu=yes:NoSchedule` from"
TWO_WAYS = [TOLERATE, UNTAINT]


def batch(kind, spec):
    return create({"apiVersion": "batch/v1", "kind": kind, "metadata": {"name": "web"}, "spec": spec})


CASES = {
    "a bare pod's taint": ([TAINT_WORKERS, pod()], TWO_WAYS),
    "a Deployment's": ([TAINT_WORKERS, workload("Deployment")], TWO_WAYS),
    "a ReplicaSet's": ([TAINT_WORKERS, workload("ReplicaSet")], TWO_WAYS),
    "a StatefulSet's": ([TAINT_WORKERS, workload("StatefulSet")], TWO_WAYS),
    "a Job's": ([TAINT_WORKERS, batch("Job", JOB)], TWO_WAYS),
    "a CronJob's": (
        [TAINT_WORKERS, batch("CronJob", {"schedule": "1 0 1 1 *", "jobTemplate": {"spec": JOB}}), "sleep 60"],
        TWO_WAYS,
    ),
    "in another namespace": (
        [TAINT_WORKERS, "kubectl create namespace shop", "kubectl run web --image=nginx -n shop"],
        TWO_WAYS,
    ),
    "a cordon": (["kubectl cordon node01 node02", pod()], ["Uncordon `node01`."]),
    "stopped nodes": (["node stop node01; node stop node02; sleep 90", pod()], ["Bring `node01` back to health."]),
    "a nodeSelector": ([pod(nodeSelector=SSD)], ["Label `node01` with `disk=ssd`.", "Remove `nodeSelector`"]),
    "a label that another pod relies on is left alone": (
        [
            "kubectl cordon node02; kubectl label node node01 disk=hdd",
            pod("db", nodeSelector={"disk": "hdd"}),
            pod(nodeSelector=SSD),
        ],
        ["Remove `nodeSelector`", "Uncordon `node02`. Label `node02`"],
    ),
    "node affinity": (
        [pod(affinity=on_nodes({"key": "cores", "operator": "Gt", "values": ["8"]}))],
        ["Label `node01` with `cores=9`.", "Make the `nodeAffinity` rule a preference"],
    ),
    "a request": ([pod("web", requests(memory="100Gi"))], ["Lower the `memory` request"]),
    "a request that only a limit implies": (
        [workload("Deployment", 4, {"resources": {"limits": {"cpu": "3"}}})],
        ["Lower the `cpu` request to `1`."],
    ),
    "a request that stalls a rollout": (
        [workload("Deployment", 3), "kubectl set resources deployment web --requests=cpu=8"],
        ["Lower the `cpu` request to `1`."],
    ),
    "a DaemonSet's request": (
        [workload("DaemonSet", container=requests(cpu="3"))],
        ["Lower the `cpu` request to `2`."],
    ),
    "a resource that no node has": (
        [pod("web", {"resources": {"limits": {"example.com/gpu": "1"}}})],
        ["Remove `requests.example.com/gpu`"],
    ),
    "a host port": ([workload("Deployment", 3, PORT)], ["Remove `hostPort: 80`"]),
    "a gate": ([pod(schedulingGates=[{"name": "hold"}])], ["Remove `schedulingGates`"]),
    "another scheduler": ([pod(schedulerName="mine")], ["Remove `schedulerName`"]),
    "a missing claim": ([volume(), pod(volumes=CLAIMED)], ["Create the claim `data`."]),
    "a claim that nothing would bind is no fix": ([pod(volumes=CLAIMED)], []),
    "pod affinity": ([pod(affinity=near("podAffinity", "db"))], ["Make the `podAffinity` rule a preference"]),
    "spread": (
        [workload("Deployment", 3, topologySpreadConstraints=spread(HOSTNAME))],
        ["Make the `topologySpreadConstraints` rule a preference"],
    ),
    "a rollout that would get stuck is no fix": (
        [workload("Deployment", 3, affinity=near("podAntiAffinity", "web"))],
        ["Add a node.", "Remove the taint `node-role.kubernetes.io/control-plane:NoSchedule`"],
    ),
    "two changes": (
        [TAINT_WORKERS, pod(schedulerName="mine")],
        [f"Remove `schedulerName` from the pod's spec. {each}" for each in TWO_WAYS],
    ),
    "a fix that preempts is none": (
        [
            "kubectl create priorityclass high --value=9",
            pod("old", requests(cpu="1500m"), nodeName="node01"),
            TAINT_WORKERS,
            pod("web", requests(cpu="1500m"), priorityClassName="high", nodeSelector={HOSTNAME: "node01"}),
        ],
        [f"{TOLERATE} Lower the `cpu`", f"{TOLERATE} Remove `nodeSelector`", f"{UNTAINT} `node02`."],
    ),
}


@pytest.mark.parametrize(("commands", "beginnings"), CASES.values(), ids=CASES)
def test_the_fixes_are_the_smallest_and_leave_no_pod_waiting(commands, beginnings):
    sandbox = sandbox_after(*commands)
    before = sandbox.dump()
    fixes = fixes_for(sandbox, waiting_pods(sandbox)[0])
    assert sandbox.dump() == before
    texts = [" ".join(message.worded() for message in (fix.summary, *fix.also)) for fix in fixes]
    assert len(texts) == len(beginnings), texts
    assert [text[: len(beginning)] for text, beginning in zip(texts, beginnings, strict=True)] == beginnings
    for fix in fixes:
        copy = sandbox.copy()
        run(copy, fix.command, seconds=60)
        assert waiting_pods(copy) == []
        assert copy.cluster.store.pods_on(fix.node)


def test_an_owned_pod_is_changed_through_its_top_owner():
    sandbox = sandbox_after(TAINT_WORKERS, workload("Deployment"))
    assert fixes_for(sandbox, waiting_pods(sandbox)[0])[0].command.startswith("kubectl patch deployment web ")


def test_a_placed_pod_needs_no_fix():
    sandbox = sandbox_after(pod())
    assert fixes_for(sandbox, sandbox.cluster.api.get("Pod", "default", "web")) == ()
