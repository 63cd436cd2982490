import pytest

MOUNTED = "volumeMounts: [{name: v, mountPath: /v}]"


def run(world, source, container=MOUNTED, more="", **options):
    spec = f"{{nodeName: node01, volumes: [{{name: v, {source}}}], {more}}}"
    world.run(image="nginx", container=container, spec=spec, **options)


@pytest.mark.parametrize(
    ("source", "why"),
    [
        ("hostPath: {path: /srv/x, type: Directory}", "hostPath type check failed: /srv/x is not a directory"),
        ("hostPath: {path: /, type: File}", "hostPath type check failed: / is not a file"),
        ("hostPath: {path: /no/f, type: FileOrCreate}", "open /no/f: no such file or directory"),
        ("nfs: {server: files, path: /}", "mount failed: exit status 32"),
        ("csi: {driver: a.example.com}", "driver name a.example.com not found"),
        ("persistentVolumeClaim: {claimName: data}", 'persistentvolumeclaims "data" not found'),
        ("projected: {sources: [{secret: {name: a}}, {configMap: {name: b}}]}", '"a" not found, configmap "b" not'),
    ],
)
def test_a_volume_that_cannot_be_mounted_keeps_the_pod_waiting(world, source, why):
    run(world, source, seconds=20)
    (event,) = (it for it in world.cluster.api.list("Event", "default") if it["involvedObject"]["kind"] == "Pod")
    assert (world.status(), event["reason"], event["count"]) == ("ContainerCreating", "FailedMount", 6)
    assert why in event["message"]


def test_a_change_to_the_pod_updates_its_volumes_at_once(world):
    world.create("ConfigMap", "settings", data={"a": "1"})
    run(world, "configMap: {name: settings}")
    world.patch("ConfigMap", "settings", "data: {a: '2'}")
    assert world.exec("cat /v/a") == "1"
    world.patch("Pod", "p", "metadata: {annotations: {nudge: x}}")
    assert world.exec("readlink /v/a; cat /v/a") == "..data/a\n2"


def test_a_mount_is_tried_again_after_its_back_off(world):
    run(world, "hostPath: {path: /srv/x, type: Directory}", seconds=20)
    run(world, "hostPath: {path: /srv/x, type: DirectoryOrCreate}", name="maker")
    assert world.timeline(200, world.status) == [(0, "ContainerCreating"), (11, "Running")]


def test_a_deadline_is_noticed_between_two_waits_for_a_volume(world):
    run(world, "secret: {secretName: a}", more="activeDeadlineSeconds: 10")
    assert world.timeline(200, lambda: world.pod()["status"].get("reason")) == [(0, None), (122, "DeadlineExceeded")]
    assert (world.pod()["status"]["phase"], world.cluster.next_due_ms()) == ("Failed", None)


@pytest.mark.parametrize(
    ("mount", "status"),
    [
        ("mountPath: /etc/nginx/nginx.conf", "RunContainerError"),
        ("mountPath: /etc/nginx/nginx.conf, subPath: absent", "RunContainerError"),
        ("mountPath: /etc/nginx, subPath: a", "RunContainerError"),
        ("mountPath: /etc", "RunContainerError"),
        ("mountPath: /v}, {name: v, mountPath: /v/b, subPath: a", "RunContainerError"),
        ("mountPath: /etc/nginx/a, subPath: a", "Running"),
        ("mountPath: /v, subPathExpr: $(UNSET)", "CreateContainerConfigError"),
    ],
)
def test_a_mount_must_suit_its_place(world, mount, status):
    world.create("ConfigMap", "settings", data={"a": "1"})
    run(world, "configMap: {name: settings}", container=f"volumeMounts: [{{name: v, {mount}}}]")
    assert world.status() == status
