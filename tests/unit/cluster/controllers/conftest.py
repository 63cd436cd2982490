import pytest

from playground.cluster.client.machines import MachineAccess
from playground.cluster.cluster import Cluster
from playground.cluster.kinds.pod import pod_status
from playground.machinery.objects import condition_of


class World:
    """A cluster, with short ways to act on the default namespace and to look at it."""

    def __init__(self, *nodes, **options):
        self.cluster = Cluster.new(*nodes, **options)

    @property
    def api(self):
        return self.cluster.api

    def workload(self, kind, name="web", *, image="nginx", pod=None, **spec):
        labels = {"app": name}
        template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": image}]}}
        template["spec"] |= pod or {}
        spec |= {"selector": {"matchLabels": labels}, "template": template}
        self.create({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": name}, "spec": spec})

    def pod(self, name="solo", *, image="nginx", metadata=None, **spec):
        spec["containers"] = [{"name": "main", "image": image}]
        self.create({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name} | (metadata or {}), "spec": spec})

    def create(self, obj):
        self.cluster.client().create(obj["kind"], self._namespace(obj["kind"]), obj)

    def patch(self, kind, name, **patch):
        self.cluster.client().patch(kind, self._namespace(kind), name, patch, "strategic")

    def set_image(self, kind, image, name="web"):
        self.patch(kind, name, spec={"template": {"spec": {"containers": [{"name": "main", "image": image}]}}})

    def delete(self, kind, name, **options):
        self.cluster.client().delete(kind, self._namespace(kind), name, **options)

    def fault(self, verb, *arguments):
        getattr(MachineAccess(self.cluster.kubelet, self.cluster.manager.settle), verb)(*arguments)
        self.cluster.manager.settle()

    def wait(self, seconds):
        self.cluster.advance_to(self.cluster.now_ms + round(seconds * 1000))

    def get(self, kind, name):
        return self.cluster.client().get(kind, self._namespace(kind), name)

    def all(self, kind):
        return self.api.list(kind, self._namespace(kind))

    def statuses(self):
        return sorted(map(pod_status, self.all("Pod")))

    def condition(self, kind, name, condition_type):
        condition = condition_of(self.get(kind, name), condition_type)
        return condition and (condition["status"], condition.get("reason"))

    def taints(self, node):
        taints = self.get("Node", node)["spec"].get("taints", ())
        return [f"{taint['key'].rpartition('/')[2]}:{taint['effect']}" for taint in taints]

    def reasons(self, name):
        return [event["reason"] for event in self.all("Event") if event["involvedObject"]["name"] == name]

    @staticmethod
    def _namespace(kind):
        return "" if kind in ("Node", "Namespace", "PriorityClass") else "default"


@pytest.fixture(scope="session")
def make_world():
    return World


@pytest.fixture
def world():
    return World()
