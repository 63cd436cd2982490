import pytest

from playground.cluster.cluster import Cluster
from playground.machinery.errors import Forbidden
from playground.sandbox.runtime import simulated


@pytest.mark.parametrize("subresource", ["log", "exec", "attach", "portforward"])
def test_no_stream_opens_without_its_permission(subresource):
    cluster = Cluster.new(runtime=simulated())
    client = cluster.client()
    spec = {"containers": [{"name": "web", "image": "nginx"}]}
    client.create("Pod", "default", {"metadata": {"name": "web"}, "spec": spec})
    cluster.advance_to(cluster.now_ms + 9000)
    assert client.reconnect(subresource, "default", "web", "web").log()
    client.impersonate("jane", (), "")
    for open_stream in (client.connect, client.reconnect):
        with pytest.raises(Forbidden, match=f'"pods/{subresource}"'):
            open_stream(subresource, "default", "web", "web")
