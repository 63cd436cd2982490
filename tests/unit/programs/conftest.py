import pytest

from playground.cluster.cluster import Cluster
from playground.sandbox.runtime import simulated
from playground.sandbox.sandbox import Sandbox


@pytest.fixture
def admin(new_learner):
    """A learner at a kubeadm cluster of two machines."""
    learner = new_learner()
    nodes = "controlplane", "node01"
    learner.sandbox = Sandbox.new(Cluster.new(nodes, system_pods=True, limits=learner.limits, runtime=simulated()))
    return learner
