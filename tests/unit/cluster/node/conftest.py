import pytest
import yaml

from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.host.network import HttpRequest
from playground.sandbox.runtime import simulated
from tests.support.speed import unhurried_limits


class World:
    """A cluster with the simulated runtime. Unless named, the pod is `p` and its container `c`."""

    def __init__(self, images=()):
        self.cluster = Cluster.new(limits=unhurried_limits(), runtime=simulated(images))

    @property
    def runtime(self):
        return self.cluster.kubelet.access

    def create(self, kind, name, **fields):
        obj = {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}} | fields
        self.cluster.client().create(kind, "default", obj)

    def patch(self, kind, name, patch):
        self.cluster.client().patch(kind, "default", name, yaml.safe_load(patch), "strategic")

    def run(self, script=None, image="busybox", container="{}", spec="{}", name="p", seconds=1.1):
        main = {"name": "c", "image": image} | ({"command": ["sh", "-c", script]} if script else {})
        spec = yaml.safe_load(spec)
        containers = [main | yaml.safe_load(container), *spec.get("containers", ())]
        self.create("Pod", name, spec=spec | {"containers": containers})
        self.wait(seconds)

    def delete(self, name="p"):
        self.cluster.client().delete("Pod", "default", name)
        self.wait(2)

    def wait(self, seconds):
        self.cluster.advance_to(self.cluster.now_ms + round(seconds * 1000))

    def pod(self, name="p"):
        return self.cluster.api.get("Pod", "default", name)

    def status(self, name="p"):
        return pod_status(self.pod(name))

    def container(self):
        return self.pod()["status"]["containerStatuses"][0]

    def log(self, container="c", name="p", **options):
        return [line.text for line in self.runtime.log(self.pod(name), container, **options)]

    def events(self):
        events = self.cluster.store.of_kind("Event").values()
        return [f"{event['reason']}: {event['message']}" for event in events if event["source"].get("host")]

    def exec(self, script, container="c", name="p"):
        process = self.runtime.spawn(self.pod(name), container, ["sh", "-c", script])
        outputs = self.runtime.resume(self.pod(name), container, process)
        self.cluster.manager.settle()
        return "".join(output.text for output in outputs)

    def get(self, port=80, path="/"):
        return self.cluster.containers.http(self.pod(), port, HttpRequest(path))

    def timeline(self, seconds, read):
        """What `read` gives, each time that it changes, with the whole seconds since now."""
        start_ms, seen = self.cluster.now_ms, [(0, read())]
        while (due_ms := self.cluster.next_due_ms()) and due_ms <= start_ms + seconds * 1000:
            self.cluster.advance_to(due_ms)
            if read() != seen[-1][1]:
                seen.append((round((due_ms - start_ms) / 1000), read()))
        return seen


@pytest.fixture
def world():
    return World()


@pytest.fixture
def new_world():
    return World
