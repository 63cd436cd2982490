import pytest

from playground.cluster.apiserver.client import Client
from playground.cluster.apiserver.server import ApiServer
from playground.cluster.apiserver.store import Store
from playground.limits import Limits
from playground.machinery.clock import Clock
from playground.machinery.dice import Dice


@pytest.fixture
def api():
    """A server with the default namespace and no controllers."""
    api = ApiServer(Store(Clock(1_767_225_600_000)), Dice(0), Limits(pods=3, objects=8))
    api.create({"kind": "Namespace", "metadata": {"name": "default"}})
    return api


@pytest.fixture
def client(api):
    return Client(api, settle=lambda: None)
