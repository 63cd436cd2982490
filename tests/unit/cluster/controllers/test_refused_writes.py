import pytest

from playground.cluster.cluster import Cluster

HOOKS = "ValidatingWebhookConfiguration"
LABELS = {"app": "web"}
TEMPLATE = {"metadata": {"labels": LABELS}, "spec": {"containers": [{"name": "web", "image": "nginx"}]}}
WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")


@pytest.mark.parametrize("operation", ["CREATE", "UPDATE", "DELETE"])
def test_controllers_outlast_a_webhook_that_refuses_their_writes(operation):
    cluster = Cluster.new()
    client = cluster.client()
    body = {"metadata": {"name": "web"}, "spec": {"selector": {"matchLabels": LABELS}, "template": TEMPLATE}}
    for kind in WORKLOADS:
        client.create(kind, "default", body)
    resources = ["pods", "replicasets", "controllerrevisions", "endpoints", "endpointslices", "serviceaccounts"]
    hook = {
        "name": "a.example.com",
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
        "clientConfig": {"url": "https://example.com"},
        "rules": [{"apiGroups": ["*"], "apiVersions": ["*"], "operations": [operation], "resources": resources}],
    }
    client.create(HOOKS, "", {"metadata": {"name": "a"}, "webhooks": [hook]})
    client.create("Namespace", "", {"metadata": {"name": "new"}})
    client.create(
        "Service", "default", {"metadata": {"name": "web"}, "spec": {"selector": LABELS, "ports": [{"port": 80}]}}
    )
    newer = {"spec": {"template": {"spec": {"containers": [{"name": "web", "image": "nginx:1.28"}]}}}}
    for kind in WORKLOADS:
        client.patch(kind, "default", "web", newer, "strategic")

    def images():
        cluster.advance_to(cluster.now_ms + 120_000)
        return [pod["spec"]["containers"][0]["image"] for pod in client.list("Pod", "default")]

    assert "nginx" in images()
    client.delete(HOOKS, "", "a")
    images()
    assert images() == ["nginx:1.28"] * 4
    assert client.get("ServiceAccount", "new", "default")
