"""The simulated runtime, with the programs that containers can run."""

from collections.abc import Sequence

from playground.cluster.node.kubelet.controller import Simulation
from playground.machinery.objects import Json
from playground.programs.table import CONTAINER_PROGRAMS


def simulated(images: Sequence[Json] = ()) -> Simulation:
    """For `Cluster.new`. The images are added to the catalogue."""
    return Simulation(CONTAINER_PROGRAMS, images)
