import json
import random
from contextlib import suppress

import pytest

from playground.cluster.cluster import Cluster
from playground.cluster.node.faults import FAULTS
from playground.limits import Limits
from playground.machinery.errors import StatusError
from playground.machinery.objects import name_of

NODES = ("controlplane", "node01", "node02")
WORKLOADS = {"Deployment": "web", "ReplicaSet": "set", "DaemonSet": "agent"}
BUDGET = {
    "apiVersion": "policy/v1",
    "kind": "PodDisruptionBudget",
    "metadata": {"name": "all"},
    "spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": "web"}}},
}


def act(world, seed):
    pick = random.Random(seed).choice
    kind, name = pick(list(WORKLOADS.items()))
    node, pod = pick(NODES), pick([*map(name_of, world.all("Pod")), "solo"])
    actions = [
        lambda: world.workload(kind, name, minReadySeconds=pick([0, 3])),
        lambda: world.workload(kind, name),
        lambda: world.set_image(kind, pick(["nginx", "httpd", "nosuch"]), name),
        lambda: world.patch("Deployment", "web", spec={"replicas": pick([0, 3, 7, 1000])}),
        lambda: world.patch("Deployment", "web", spec={"paused": pick([True, False, False])}),
        lambda: world.delete(kind, name, propagation=pick(["Background", "Foreground", "Orphan"])),
        lambda: world.pod(nodeName=pick([node, "nowhere"])),
        lambda: world.patch("Pod", pod, metadata={"labels": {"app": pick(["web", "set", "agent", "other"])}}),
        lambda: world.delete("Pod", pod),
        lambda: world.create(BUDGET),
        lambda: world.patch("Node", node, spec={"taints": pick([[], [{"key": "out", "effect": "NoExecute"}]])}),
        lambda: world.delete(*pick([("Node", node), ("Namespace", "kube-node-lease")])),
        lambda: world.fault(pick(["stop_node", "start_node"]), node),
        lambda: world.fault("set_fault", node, pick(FAULTS)),
    ]
    with suppress(StatusError):
        pick(actions)()


def saved(cluster):
    return json.dumps(cluster.dump())


@pytest.mark.parametrize("seed", range(8))
def test_neither_saving_nor_the_size_of_times_steps_changes_anything(make_world, seed):
    limits, dice = Limits(pods=20), random.Random(seed)
    steady, jumpy = (make_world(seed=seed, system_pods=seed % 2 == 1, limits=limits) for _ in range(2))
    for step in range(40):
        for world in (steady, jumpy):
            act(world, f"{seed}:{step}")
        first, second = (dice.choice([0, 0.5, 1.015, 3, 45, 200]) for _ in range(2))
        steady.wait(first + second)
        jumpy.wait(first)
        jumpy.cluster = Cluster.load(*json.loads(saved(jumpy.cluster)), limits)
        jumpy.wait(second)
    assert saved(jumpy.cluster) == saved(steady.cluster)


@pytest.mark.parametrize("seed", range(8))
def test_the_cluster_comes_to_rest_once_the_faults_stop(make_world, seed):
    world = make_world(seed=seed, limits=Limits(pods=40))
    for step in range(50):
        act(world, f"{seed}:{step}")
        world.wait(step % 5 * 10)
    for node in NODES:
        world.fault("start_node", node)
        world.patch("Node", node, spec={"taints": None})
    with suppress(StatusError):
        world.workload("Deployment")
    world.patch("Deployment", "web", spec={"replicas": 3, "paused": False})
    world.set_image("Deployment", "final")
    world.wait(2000)
    status = world.get("Deployment", "web")["status"]
    assert (status["replicas"], status["updatedReplicas"], status["availableReplicas"]) == (3, 3, 3)
    assert "Terminating" not in world.statuses()
    assert world.cluster.next_due_ms() is None
