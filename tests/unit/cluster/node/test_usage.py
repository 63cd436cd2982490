from itertools import pairwise

import pytest

from playground.cluster.client.machines import MachineAccess
from playground.limits import MIB
from playground.machinery.objects import condition_of, dig, to_json

ON_NODE = "nodeName: node01"
MOUNT = "volumeMounts: [{name: v, mountPath: /v}]"


def stress(world, size, resources="{}", spec=ON_NODE, name="p"):
    command = f"[stress, --vm, '1', --vm-bytes, {size}, --vm-hang, '1']"
    world.run(image="polinux/stress", container=f"{{command: {command}, resources: {resources}}}", spec=spec, name=name)


def used(world, name="p"):
    return world.cluster.client().metrics.of_pod("default", name)["c"]


def last_ending(world):
    status = world.container()
    ending = dig(status, "state", "terminated") or status["lastState"]["terminated"]
    return ending["reason"], ending["exitCode"]


def evicted(world):
    pods = world.cluster.api.list("Pod", "default")
    return {pod["metadata"]["name"] for pod in pods if pod["status"].get("reason") == "Evicted"}


def resize(world, resources):
    patch = {"spec": {"containers": [{"name": "c", "resources": resources}]}}
    world.cluster.client().patch("Pod", "default", "p", patch, "strategic", subresource="resize")
    world.wait(1.1)


def test_memory_within_the_limit_shows_in_the_metrics(world):
    stress(world, "150M", "{limits: {memory: 200Mi}}")
    assert (world.status(), used(world).memory_bytes // MIB, world.cluster.next_due_ms()) == ("Running", 150, None)
    assert world.log() == ["stress: info: [1] dispatching hogs: 0 cpu, 0 io, 1 vm, 0 hdd"]


@pytest.mark.parametrize(
    "script",
    [
        "stress --vm 1 --vm-bytes 250M",
        "tail /dev/zero & sleep 100",
        "head -c 500M /dev/zero | tail > /dev/null; sleep 100",
        "dd if=/dev/zero of=/v/big bs=1M count=200; sleep 100",
    ],
)
def test_memory_over_the_limit_kills_the_whole_container(world, script):
    container = f"{{resources: {{limits: {{memory: 100Mi}}}}, {MOUNT}}}"
    world.run(script, "polinux/stress", container, "volumes: [{name: v, emptyDir: {medium: Memory}}]")
    assert last_ending(world) == ("OOMKilled", 137)


def test_an_exec_can_exhaust_a_container_and_one_without_a_limit_its_node(world):
    world.run(image="nginx")
    world.exec("tail /dev/zero")
    world.wait(3)
    assert (last_ending(world), world.status(), evicted(world)) == (("OOMKilled", 137), "Running", set())
    assert any(it["reason"] == "SystemOOM" for it in world.cluster.api.list("Event"))


def test_memory_that_grows_is_killed_when_it_passes_the_limit(world):
    args = "[-mem-total, 950Mi, -mem-alloc-size, 100Mi, -mem-alloc-sleep, 1s]"
    world.run(image="vish/stress", container=f"{{args: {args}, resources: {{limits: {{memory: 450Mi}}}}}}")
    assert world.timeline(4, world.status)[:2] == [(0, "Running"), (4, "OOMKilled")]


def test_what_an_exec_leaves_running_counts(world):
    world.run("sleep 999", "polinux/stress")
    world.exec("stress --cpu 1 > /dev/null &")
    world.wait(2)
    assert used(world).cpu_millis == 1000


def test_stress_ends_after_its_timeout(world):
    world.run("stress --cpu 1 --timeout 5s; sleep 100", "polinux/stress")
    assert used(world).cpu_millis == 1000
    world.wait(6)
    assert (used(world).cpu_millis, world.log()[-1].endswith("successful run completed in 5s")) == (0, True)


def test_cpu_is_held_to_its_limit_which_a_resize_changes(world):
    resources = "{requests: {cpu: 500m}, limits: {cpu: 1}}"
    world.run(image="vish/stress", container=f"{{args: [-cpus, '2'], resources: {resources}}}")
    assert used(world).cpu_millis == 1000
    resize(world, {"limits": {"cpu": "700m"}})
    assert used(world).cpu_millis == 700


def test_a_busy_node_shares_its_processors_by_requests(world):
    for name, request in ("small", "300m"), ("large", "900m"):
        container = f"resources: {{requests: {{cpu: {request}}}}}"
        world.run("yes > /dev/null & while :; do :; done", container=container, spec=ON_NODE, name=name)
    assert [used(world, name).cpu_millis for name in ("small", "large")] == [494, 1481]


def test_a_memory_limit_is_not_lowered_to_less_than_is_in_use(world):
    stress(world, "150M", "{requests: {memory: 50Mi}, limits: {memory: 200Mi}}")
    resize(world, {"limits": {"memory": "100Mi"}})
    assert (world.status(), condition_of(world.pod(), "PodResizeInProgress")["reason"]) == ("Running", "Error")
    resize(world, {"limits": {"memory": "400Mi"}})
    world.exec("stress --vm 1 --vm-bytes 200M")
    world.wait(2)
    assert (world.container()["restartCount"], used(world).memory_bytes // MIB) == (0, 350)
    assert not condition_of(world.pod(), "PodResizeInProgress")


@pytest.mark.parametrize(
    ("script", "limits", "message"),
    [
        ("dd if=/dev/zero of=/v/a bs=1M count=600", "{}", 'Usage of EmptyDir volume "v" exceeds the limit "500Mi". '),
        (
            "while true; do head -c 100M /dev/urandom >> /v/a; sleep 1; done",
            "{}",
            'Usage of EmptyDir volume "v" exceeds the limit "500Mi". ',
        ),
        (
            "fallocate -l 700M /tmp/a; head -c 400M /dev/zero > /v/a",
            "{ephemeral-storage: 1Gi}",
            "Pod ephemeral local storage usage exceeds the total limit of containers 1Gi. ",
        ),
        ("fallocate -l 400M /v/a", "{ephemeral-storage: 1Gi}", None),
    ],
)
def test_a_pod_over_its_storage_limits_is_evicted(world, script, limits, message):
    container = f"{{resources: {{limits: {limits}}}, {MOUNT}}}"
    world.run(f"{script}; sleep 999", container=container, spec="volumes: [{name: v, emptyDir: {sizeLimit: 500Mi}}]")
    world.wait(25)
    assert (world.pod()["status"].get("message"), condition_of(world.pod(), "DisruptionTarget")) == (message, None)
    assert len(to_json(world.cluster.kubelet.dump_containers())) < 20_000


def test_a_volume_in_memory_is_full_at_its_size_limit(world):
    world.run("sleep 999", container=MOUNT, spec="volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 10Mi}}]")
    assert "dd: error writing '/v/a': No space left on device" in world.exec("dd if=/dev/zero of=/v/a bs=1M count=20")
    assert world.exec("du -h /v/a; wc -c < /v/a; df -h /v | tail -1").split() == [
        *("10.0M", "/v/a", "10485760"),
        *("tmpfs", "10.0M", "10.0M", "0", "100%", "/v"),
    ]


def test_a_large_file_reads_as_its_bytes_or_not_at_all(world):
    world.run("sleep 999")
    assert world.exec("head -c 2M /dev/zero > a; cp a b; md5sum < b") == "b2d1236c286a3c0704224fe4105eca49  -\n"
    assert world.exec("head -c 2M /dev/zero | tr '\\0' a | head -c 3") == "aaa"
    assert "is not simulated here" in world.exec("head -c 2G /dev/zero | md5sum")


def test_programs_that_would_see_a_large_files_mark_refuse_it(world):
    world.run("sleep 999")
    world.exec("head -c 2M /dev/zero > a")
    for command in "grep -c : a", "sed p a", "cat a | awk 1", "tr : x < a":
        said = world.exec(f"{command} || echo failed")
        assert sorted(line[-21:] for line in said.splitlines()) == ["failed", "is not simulated here"]
    assert world.exec("tar cf b a; mkdir c; tar xf b -C c; md5sum < c/a") == "b2d1236c286a3c0704224fe4105eca49  -\n"


@pytest.mark.parametrize("size", ["20M", "600K"])
def test_a_redirection_that_does_not_fit_fails(world, size):
    world.run("sleep 999", container=MOUNT, spec="volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 500Ki}}]")
    said = world.exec(f"echo a > /v/a && echo fits; head -c {size} /dev/zero > /v/b; echo $?")
    assert sorted(said.splitlines()) == ["1", "fits", "sh: write error: No space left on device"]


def test_pressure_evicts_those_over_their_requests_first_and_then_by_priority(world):
    world.create("PriorityClass", "high", apiVersion="scheduling.k8s.io/v1", value=100)
    stress(world, "400M", "{requests: {memory: 500Mi}}", name="honest")
    stress(world, "300M", spec=f"{{{ON_NODE}, priorityClassName: high}}", name="important")
    stress(world, "10M", name="modest")
    stress(world, "200M", "{requests: {memory: 50Mi}}", name="greedy")
    MachineAccess(world.cluster.kubelet, world.cluster.manager.settle).set_fault("node01", "memory")
    world.wait(0)
    steps = [gone for _, gone in world.timeline(60, lambda: evicted(world))]
    order = [min(after - before) for before, after in pairwise(steps)]
    assert (order, world.cluster.next_due_ms()) == (["greedy", "modest", "important", "honest"], None)
    assert condition_of(world.pod("greedy"), "DisruptionTarget")["reason"] == "TerminationByKubelet"
    assert world.pod("greedy")["status"]["message"] == (
        "The node was low on resource: memory. Threshold quantity: 100Mi, available: 41943Ki. "
        "Container c was using 205312Ki, request is 50Mi, has larger consumption of memory. "
    )
    events = (it for it in world.cluster.api.list("Event") if it["reason"] == "Evicted")
    assert next(it["metadata"]["annotations"] for it in events if it["involvedObject"]["name"] == "greedy") == {
        "offending_containers": "c",
        "offending_containers_usage": "205312Ki",
        "starved_resource": "memory",
    }


def test_an_eviction_names_a_pod_with_a_request_of_its_own(world):
    stress(world, "200M", spec=f"{{{ON_NODE}, resources: {{requests: {{memory: 50Mi}}}}}}")
    MachineAccess(world.cluster.kubelet, world.cluster.manager.settle).set_fault("node01", "memory")
    world.wait(15)
    assert "Pod p was using 205312Ki, request is 50Mi, has larger" in world.pod()["status"]["message"]


@pytest.mark.parametrize(
    ("script", "condition"),
    [("stress --vm 1 --vm-bytes 3750M", "MemoryPressure"), ("fallocate -l 15G /a; sleep 999", "DiskPressure")],
)
def test_a_pod_that_fills_its_node_is_evicted_and_the_condition_lasts_five_minutes(world, script, condition):
    world.run("sleep 9999", spec=ON_NODE, name="bystander")
    world.run(script, "polinux/stress", spec=ON_NODE)
    node = lambda: world.cluster.api.get("Node", "", "node01")  # noqa: E731
    assert world.timeline(400, lambda: condition_of(node(), condition)["status"]) == [(0, "True"), (320, "False")]
    assert evicted(world) == {"p"}


def test_a_kubelet_follows_its_own_thresholds(new_learner):
    learner = new_learner(runs_containers=True)
    configure = (
        "echo 'evictionHard: {{{}: 4Gi}}' | sudo tee -a /var/lib/kubelet/config.yaml; sudo systemctl restart kubelet"
    )
    learner.do(f'ssh node01 "{configure.format("memory.available")}"; ssh node02 "{configure.format("memory")}"')
    assert "memory-pressure" in learner.out("kubectl get node node01 -o jsonpath='{.spec.taints}'")
    assert learner.out("kubectl get node node01 -o jsonpath='{.status.allocatable.memory}'") == "0"
    assert "unsupported eviction signal memory" in learner.out("ssh node02 sudo journalctl -u kubelet")


def test_the_metrics_api_answers_by_url(new_learner):
    learner = new_learner(runs_containers=True)
    learner.do("kubectl run web --image=nginx; sleep 2")
    get = "kubectl get --raw /apis/metrics.k8s.io/v1beta1"
    assert learner.out(f"{get}/namespaces/default/pods/web | jq -c .containers") == (
        '[{"name":"web","usage":{"cpu":"1m","memory":"3Mi"}}]\n'
    )
    assert learner.out(f"{get}/nodes | jq '.items | length'") == "3\n"
    assert "not found" in learner.out(f"{get}/nodes/absent")
