import pytest

from playground.cluster.admission import CHAIN
from playground.cluster.apiserver.internal_client import InternalClient
from playground.cluster.apiserver.request import Request
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.store import Store
from playground.cluster.client import Client
from playground.cluster.kinds import BUILT_IN
from playground.cluster.network.host_network import ClusterNetwork
from playground.cluster.node.kubelet.controller import Kubelet
from playground.limits import Limits
from playground.machinery.clock import Clock
from playground.machinery.dice import Dice


@pytest.fixture
def api():
    """A server with the default namespace and no controllers."""
    server = ApiServer(Store(Clock(1_767_225_600_000)), BUILT_IN.copy(), CHAIN, Dice(0), Limits(pods=3, objects=8))
    api = InternalClient(server, "test")
    api.create({"kind": "Namespace", "metadata": {"name": "default"}})
    return api


@pytest.fixture
def client(api):
    network = ClusterNetwork(api, lambda node: None)
    return Client(api.server, Kubelet(api, network), network, lambda: None, Request("test"))
