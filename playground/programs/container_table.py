"""The commands that a container has beside bashkit's, or in their place."""

from playground.cluster.node.runtime import image_programs as programs
from playground.host.processes.call import ContainerCommand
from playground.programs.network import in_container as network
from playground.programs.utilities import container as utilities

COMMANDS: dict[str, ContainerCommand] = {
    **dict.fromkeys(programs.NOT_SIMULATED, programs.not_simulated),
    **network.NETWORK,
    "date": utilities.date,
    "hostname": utilities.hostname,
    "id": utilities.identity,
    "kill": utilities.kill,
    "ls": utilities.ls,
    "mktemp": utilities.mktemp,
    "ps": utilities.ps,
    "sleep": utilities.sleep,
    "tail": utilities.tail,
    "timeout": utilities.timeout,
    "which": utilities.which,
    "whoami": utilities.identity,
}
