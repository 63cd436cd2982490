import pytest

VOLUME = "volumes: [{name: v, configMap: {name: settings}}]"
MOUNTED = "volumeMounts: [{name: v, mountPath: /etc/v}]"


def configure(world):
    world.create("ConfigMap", "settings", data={"color": "red"})
    world.create("Secret", "login", stringData={"password": "open"})


def test_the_environment_comes_from_every_source(world):
    configure(world)
    world.create("Service", "my-db", spec={"ports": [{"port": 5432}]})
    container = """
    envFrom: [{configMapRef: {name: settings}, prefix: APP_}, {secretRef: {name: absent, optional: true}}]
    env:
      - {name: A, valueFrom: {secretKeyRef: {name: login, key: password}}}
      - {name: B, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
      - {name: C, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
      - {name: D, value: "$(A)-$(E)-$$(A)"}
      - {name: E, value: late}
    resources: {limits: {memory: 64Mi}}
    """
    world.run("echo $APP_color $A $B $C $D $(E) $HOSTNAME $MY_DB_SERVICE_PORT", container=container)
    assert world.log() == [f"red open {world.pod()['status']['podIP']} 64 open-$(E)-$(A) late p 5432"]


@pytest.mark.parametrize(
    ("container", "spec", "status", "event"),
    [
        (
            "envFrom: [{secretRef: {name: login}}]",
            "{}",
            "CreateContainerConfigError",
            'Failed: Error: secret "login" not found',
        ),
        (
            MOUNTED,
            VOLUME,
            "ContainerCreating",
            'FailedMount: MountVolume.SetUp failed for volume "v" : configmap "settings" not found',
        ),
    ],
)
def test_a_pod_waits_for_what_is_missing(world, container, spec, status, event):
    world.run(image="nginx", container=container, spec=spec, seconds=30)
    assert (world.status(), event in world.events()) == (status, True)
    configure(world)
    world.wait(12)
    assert world.status() == "Running"


def test_a_missing_key_is_named(world):
    configure(world)
    world.run(container="env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: size}}}]")
    assert world.container()["state"]["waiting"]["message"] == "couldn't find key size in ConfigMap default/settings"


def test_an_update_reaches_a_volume_after_a_while_but_never_a_sub_path_or_the_environment(world):
    configure(world)
    container = """
    envFrom: [{configMapRef: {name: settings}}]
    volumeMounts: [{name: v, mountPath: /etc/v}, {name: v, mountPath: /etc/one, subPath: color}]
    """
    world.run(
        "while true; do echo $(cat /etc/v/color) $(cat /etc/one) $color; sleep 50; done",
        container=container,
        spec=VOLUME,
    )
    world.patch("ConfigMap", "settings", "data: {color: blue}")
    world.wait(120)
    assert world.log() == ["red red red", "red red red", "blue red red"]
    assert world.exec("echo x > /etc/v/color; echo x > /etc/one").count("Read-only file system") == 2
    world.delete()
    world.wait(30)
    assert not world.cluster.kubelet.dump_containers()["disks"]


def test_a_projected_volume_gathers_its_sources(world):
    configure(world)
    sources = """[{secret: {name: login, items: [{key: password, path: a/b}]}},
      {downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}]"""
    world.run(image="nginx", container=MOUNTED, spec=f"volumes: [{{name: v, projected: {{sources: {sources}}}}}]")
    world.patch("Pod", "p", "metadata: {labels: {tier: web}}")
    world.wait(2)
    assert world.exec("cat /etc/v/a/b /etc/v/labels") == 'opentier="web"'


def test_an_empty_dir_outlives_a_container_and_its_own_files_do_not(world):
    world.run(
        "echo x >> /etc/v/f; echo x >> /f; cat /etc/v/f /f | wc -l",
        container=MOUNTED,
        spec="volumes: [{name: v, emptyDir: {}}]",
        seconds=3,
    )
    assert (world.log(previous=True), world.log()) == (["3"], ["3"])


@pytest.mark.parametrize("source", ["hostPath: {path: /data}", "persistentVolumeClaim: {claimName: data}"])
def test_lasting_storage_outlives_a_pod(world, source):
    size = {"accessModes": ["ReadWriteOnce"], "storageClassName": "manual"}
    volume = {"capacity": {"storage": "1Gi"}, "hostPath": {"path": "/volume"}}
    world.create("PersistentVolume", "data", spec=size | volume)
    world.create("PersistentVolumeClaim", "data", spec=size | {"resources": {"requests": {"storage": "1Gi"}}})
    spec = f"{{nodeName: node01, volumes: [{{name: v, {source}}}]}}"
    world.run("while true; do date +%T > /etc/v/f; sleep 10; done", container=MOUNTED, spec=spec, seconds=45)
    world.delete()
    world.wait(30)
    world.run("cat /etc/v/f", container=MOUNTED, spec=spec)
    assert world.log() == ["00:01:11"]


def test_nginx_reads_a_mounted_configuration(world):
    world.create("ConfigMap", "settings", data={"a.conf": "server { listen 8080; location /ok { return 200 'yes'; } }"})
    world.run(image="nginx", container="volumeMounts: [{name: v, mountPath: /etc/nginx/conf.d}]", spec=VOLUME)
    assert (world.get(), world.get(8080, "/ok").body) == (None, "yes")


def test_files_past_the_limit_are_refused(world):
    world.run(image="nginx")
    host = world.cluster.containers.running(world.pod())[0][1]
    assert not host.write("/big", bytes(9 * 2**20))
    assert host.write("/tmp/small", b"\xff")
    assert world.exec("wc -c < /tmp/small").strip() == "1"
