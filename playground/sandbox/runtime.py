"""The simulated runtime, with the programs that containers can run."""

from collections.abc import Mapping, Sequence

from playground.cluster.node.kubelet.controller import Simulation
from playground.machinery.objects import Json
from playground.programs.table import CONTAINER_PROGRAMS


def simulated(images: Sequence[Json] = (), urls: Mapping[str, str] = {}) -> Simulation:
    """For `Cluster.new`. The images are added to the catalogue, and the files are served under their addresses."""
    return Simulation(CONTAINER_PROGRAMS, images, urls)
