import pytest
import yaml

from playground.cluster.client.machines import MachineAccess
from playground.machinery.objects import condition_of

ON_NODE = "nodeName: node01"
PORT = "ports: [{containerPort: 80, hostPort: 80}]"
SMALL = "resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 128Mi}}"


def resize(world, resources, name="p"):
    patch = {"spec": {"containers": [{"name": "c", "resources": yaml.safe_load(resources)}]}}
    world.cluster.client().patch("Pod", "default", name, patch, "strategic", subresource="resize")
    world.wait(1.1)


@pytest.mark.parametrize(
    ("container", "spec", "status"),
    [
        ("resources: {requests: {cpu: 1500m}}", "", "OutOfcpu"),
        ("resources: {requests: {cpu: 1}}", "", "Running"),
        ("resources: {requests: {memory: 5Gi}}", "", "OutOfmemory"),
        ("resources: {limits: {example.com/unknown: 1}}", "", "Running"),
        (PORT, "", "NodePorts"),
        ("{}", "nodeSelector: {disk: ssd}", "NodeAffinity"),
        ("{}", "os: {name: windows}", "PodOSNotSupported"),
        ("{}", "securityContext: {sysctls: [{name: kernel.msgmax, value: '1'}]}", "SysctlForbidden"),
    ],
)
def test_a_kubelet_judges_a_pod_that_skips_the_scheduler(world, container, spec, status):
    world.run(image="nginx", container=f"{{{PORT}, resources: {{requests: {{cpu: 1}}}}}}", spec=ON_NODE, name="first")
    world.run(image="nginx", container=container, spec=f"{{{ON_NODE}, {spec}}}")
    assert (world.status(), world.cluster.next_due_ms()) == (status, None)


def test_a_node_under_pressure_turns_pods_away(world):
    MachineAccess(world.cluster.kubelet, world.cluster.manager.settle).set_fault("node01", "memory")
    world.run(image="nginx", spec=ON_NODE)
    world.run(image="nginx", container=SMALL, spec=ON_NODE, name="modest")
    assert world.pod()["status"]["message"] == "Pod was rejected: The node had condition: [MemoryPressure]. "
    assert world.status("modest") == "Running"


def test_a_replica_set_replaces_rejected_pods_without_stopping_the_clock(world):
    spec = {"nodeName": "node01", "nodeSelector": {"a": "b"}, "containers": [{"name": "c", "image": "nginx"}]}
    template = {"metadata": {"labels": {"a": "b"}}, "spec": spec}
    world.create(
        "ReplicaSet", "r", apiVersion="apps/v1", spec={"selector": {"matchLabels": {"a": "b"}}, "template": template}
    )
    world.wait(5.5)
    assert sorted(pod["status"]["phase"] for pod in world.cluster.api.list("Pod", "default")) == ["Failed"] * 5 + [
        "Pending"
    ]


def test_a_daemon_set_replaces_a_rejected_pod_ever_more_slowly(world):
    spec = {"os": {"name": "windows"}, "nodeSelector": {"kubernetes.io/hostname": "node01"}}
    template = {"metadata": {"labels": {"a": "b"}}, "spec": spec | {"containers": [{"name": "c", "image": "nginx"}]}}
    world.create(
        "DaemonSet", "d", apiVersion="apps/v1", spec={"selector": {"matchLabels": {"a": "b"}}, "template": template}
    )
    seen = world.timeline(100, lambda: [pod["metadata"]["uid"] for pod in world.cluster.api.list("Pod", "default")])
    assert [second for second, _ in seen] == [0, 1, 2, 4, 8, 16, 32, 64]


def test_a_restarted_kubelet_stops_a_pod_that_no_longer_suits_its_node(world):
    world.patch("Node", "node01", "metadata: {labels: {disk: ssd}}")
    world.run(image="nginx", spec="nodeSelector: {disk: ssd}")
    world.patch("Node", "node01", "metadata: {labels: {disk: null}}")
    MachineAccess(world.cluster.kubelet, world.cluster.manager.settle).stop_node("node01")
    MachineAccess(world.cluster.kubelet, world.cluster.manager.settle).start_node("node01")
    world.wait(15)
    assert (world.status(), world.events()[-2].partition(":")[0]) == ("Completed", "NodeAffinity")


def test_a_critical_pod_has_room_made_for_it(world):
    world.run(image="nginx", container="resources: {requests: {cpu: 1500m}}", spec=ON_NODE)
    world.run(image="nginx", spec=ON_NODE, name="bystander")
    critical = f"{{{ON_NODE}, priorityClassName: system-node-critical}}"
    world.run(image="nginx", container="resources: {requests: {cpu: 1}}", spec=critical, name="vital", seconds=3)
    assert (world.pod()["status"]["reason"], world.status("vital"), world.status("bystander")) == (
        "Preempting",
        "Running",
        "Running",
    )


def test_a_resize_changes_a_running_container_in_place(world):
    world.run(image="nginx", container=SMALL)
    resize(world, "requests: {cpu: 300m}")
    status = world.container()
    assert (status["resources"]["requests"]["cpu"], status["allocatedResources"]["cpu"]) == ("300m", "300m")
    assert (status["restartCount"], world.events()[-1].partition(":")[0]) == (0, "ResizeCompleted")


def test_a_resize_policy_restarts_the_container(world):
    policy = "resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]"
    world.run("sleep 999", container=f"{{{SMALL}, {policy}}}", spec="terminationGracePeriodSeconds: 5")
    resize(world, "requests: {cpu: 200m}")
    assert not condition_of(world.pod(), "PodResizeInProgress")
    resize(world, "limits: {memory: 256Mi}")
    assert condition_of(world.pod(), "PodResizeInProgress")
    assert world.container()["resources"]["limits"] == {"memory": "128Mi"}
    world.wait(5)
    assert (world.container()["restartCount"], world.container()["resources"]["limits"]) == (1, {"memory": "256Mi"})
    assert not condition_of(world.pod(), "PodResizeInProgress")


def test_an_infeasible_resize_leaves_the_pod_and_the_node_as_they_were(world):
    world.run(image="nginx", container=SMALL, spec=ON_NODE)
    resize(world, "requests: {cpu: 9}")
    pending = condition_of(world.pod(), "PodResizePending")
    assert pending["message"] == "Node didn't have enough capacity: cpu, requested: 9000, capacity: 2000"
    assert (pending["reason"], world.container()["resources"]["requests"]["cpu"]) == ("Infeasible", "100m")
    world.run(image="nginx", container=SMALL, spec="nodeSelector: {kubernetes.io/hostname: node01}", name="next")
    assert world.status("next") == "Running"


def test_a_deferred_resize_is_granted_when_there_is_room(world):
    world.run(image="nginx", container="resources: {requests: {cpu: 1}}", spec=ON_NODE, name="other")
    world.run(image="nginx", container=SMALL, spec=ON_NODE)
    resize(world, "requests: {cpu: 1500m}")
    assert condition_of(world.pod(), "PodResizePending")["reason"] == "Deferred"
    world.cluster = world.cluster.copy()
    world.delete("other")
    world.wait(1)
    assert (condition_of(world.pod(), "PodResizePending"), world.container()["allocatedResources"]["cpu"]) == (
        None,
        "1500m",
    )
