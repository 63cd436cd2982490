import pytest

from playground.machinery.core.storage import reaches
from playground.machinery.objects import clone, name_of

CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}
TEMPLATES = [{"metadata": {"name": "data"}, "spec": CLAIM}]


@pytest.fixture
def world(make_world):
    return make_world(system_pods=True)


def make_claim(world, **spec):
    world.create(
        {"apiVersion": "v1", "kind": "PersistentVolumeClaim", "metadata": {"name": "data"}, "spec": CLAIM | spec}
    )


def make_user(world):
    world.pod(volumes=[{"name": "data", "persistentVolumeClaim": {"claimName": "data"}}])
    world.wait(2)


def volumes(world):
    return world.api.list("PersistentVolume")


def test_the_default_class_provisions_on_the_node_of_the_first_pod_and_cleans_up(world):
    make_claim(world)
    assert (world.reasons("data"), volumes(world)) == (["WaitForFirstConsumer"], [])
    make_user(world)
    assert (world.statuses(), world.reasons("solo")[0]) == (["Running"], "Scheduled")
    reached = [name_of(node) for node in world.all("Node") if reaches(volumes(world)[0], node)]
    assert reached == [world.get("Pod", "solo")["spec"]["nodeName"]]
    world.delete("PersistentVolumeClaim", "data")
    assert len(volumes(world)) == 1
    world.delete("Pod", "solo")
    world.wait(5)
    assert (volumes(world), world.all("PersistentVolumeClaim"), world.cluster.next_due_ms()) == ([], [], None)


def test_a_pod_whose_volume_cannot_be_made_waits_and_the_scheduler_can_say_why(world):
    make_claim(world, accessModes=["ReadWriteMany"])
    make_user(world)
    assert "ProvisioningFailed" in world.reasons("data")
    held_by = world.cluster.scheduler.evaluate(world.get("Pod", "solo")).held_by
    assert [each.facts for each in held_by] == [{"problem": "provisioning", "claim": "data"}]


def test_a_pod_that_came_before_its_claim_is_tried_again(world):
    make_user(world)
    make_claim(world)
    world.wait(2)
    assert world.statuses() == ["Running"]


def test_pods_that_wait_for_volumes_together_still_keep_apart(world):
    term = {"labelSelector": {"matchLabels": {"app": "web"}}, "topologyKey": "kubernetes.io/hostname"}
    pod = {"affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [term]}}}
    world.workload("StatefulSet", replicas=3, podManagementPolicy="Parallel", volumeClaimTemplates=TEMPLATES, pod=pod)
    world.wait(2)
    assert (world.statuses(), len(volumes(world))) == (["Pending", "Running", "Running"], 2)


def test_a_stateful_pod_waits_for_the_node_that_has_its_volume(world):
    world.workload("StatefulSet", volumeClaimTemplates=TEMPLATES)
    world.wait(2)
    home = world.get("Pod", "web-0")["spec"]["nodeName"]
    world.patch("Node", home, spec={"unschedulable": True})
    world.delete("Pod", "web-0")
    world.wait(5)
    rejections = world.cluster.scheduler.evaluate(world.get("Pod", "web-0")).rejections
    (other,) = {"node01", "node02"} - {home}
    facts = {"problem": "node-affinity", "claim": "data-web-0", "volume": name_of(volumes(world)[0])}
    assert [each.facts for each in rejections[other]] == [facts]
    world.patch("Node", home, spec={"unschedulable": False})
    assert world.get("Pod", "web-0")["spec"]["nodeName"] == home


def test_saving_and_loading_during_a_rollout_changes_nothing(make_world):
    dumps = []
    for reloads in (False, True):
        world = make_world(system_pods=True)
        world.workload("StatefulSet", replicas=3, minReadySeconds=2, volumeClaimTemplates=TEMPLATES)
        for step in range(30):
            if step == 12:
                world.set_image("StatefulSet", "nginx:2")
            world.cluster = world.cluster.copy() if reloads else world.cluster
            world.wait(1)
        assert world.get("StatefulSet", "web")["status"]["updatedReplicas"] == 3
        dumps.append(clone(world.cluster.dump()[0]))
    assert dumps[0] == dumps[1]
